"""The examples that are linked to a suspect, by a citation, a border or the same album."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pyilp.coverage.bitsets import from_mask
from pyilp.export.words import name_text
from pyilp.features.entities import Indices
from pyilp.features.neighbours import Neighbourhood
from pyilp.features.paths import MetaPath, length
from pyilp.features.steps import Matrix
from pyilp.reasons.naming import Names
from pyilp.reasons.phrasing import Phraser

SUSPECT = "\0"
"""Stands for the suspect's name. No other name can hold it."""

_LONGEST, _KEPT_GROUPS = 2, 1_000


class Links:
    """The paths that are said in the same words, as both directions of a citation are."""

    def __init__(self, text: str, ways: list[Neighbourhood]):
        self.text, self.ways = text, ways
        """The text is such as `linked to SUSPECT through cites`."""
        self._beyond = lru_cache(_KEPT_GROUPS)(self._examples_beyond)

    def of(self, example: int) -> int:
        """As a bitset."""
        things = tuple(tuple(_row(way.outward, example).tolist()) for way in self.ways)
        return self._beyond(things) & ~(1 << example)

    def _examples_beyond(self, things: tuple[tuple[int, ...], ...]) -> int:
        reached = np.zeros(self.ways[0].inward.shape[1], dtype=np.bool_)
        for way, some in zip(self.ways, things, strict=True):
            for thing in some:
                reached[_row(way.inward, thing)] = True
        return from_mask(reached)


def _row(matrix: Matrix, row: int) -> Indices:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def find_links(neighbourhoods: Sequence[Neighbourhood], phraser: Phraser, names: Names) -> list[Links]:
    found: dict[str, list[Neighbourhood]] = {}
    for each in (each for each in neighbourhoods if length(each.path) <= _LONGEST):
        found.setdefault(_worded(each.path, phraser, names), []).append(each)
    return [Links(*each) for each in found.items()]


def _worded(path: MetaPath, phraser: Phraser, names: Names) -> str:
    steps = [step for step in path if step.goal]
    first, last = map(phraser.link_of, (steps[0], steps[-1])) if steps else (None, None)
    if not (names.tables and first and last):
        return (
            f"linked to {SUSPECT} by {' and then '.join(name_text(step.name) for step in steps) or 'a key'}"
        )
    (link, upward), (back, _) = first, last
    if len(steps) == 2 and upward and link == back:
        return f"with the same {names.tables.linked(link, upward).noun} as {SUSPECT}"
    if link.table == link.parent:
        return f"linked to {SUSPECT} by {name_text('+'.join(link.columns))}" + " in two steps" * (
            len(steps) - 1
        )
    return f"linked to {SUSPECT} through {name_text(link.parent if upward else link.table)}"
