"""Marks: a few of an example's values, by which it is known again. In other data its key may name another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.dataset import Dataset
from pyilp.features.aggregates import Floats, Selection, ValueCounts
from pyilp.features.entities import Texts
from pyilp.features.paths import Walk, end_of, length
from pyilp.features.steps import rows_of

_MOST_MARKS = 6
_CHANCE = 0.001
"""Marks are added until another example has all of an example's with no more than this chance."""


class Mark(NamedTuple):
    selection: Selection
    constants: Texts
    """For each example the rarest value that it has there, or None. Rows that are added later do not take it away."""

    def is_borne(self, walk: Walk, places: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Whether the walk's examples have the values of the marked ones at `places`."""
        wanted, counted = self.constants[places], ValueCounts(walk, self.selection)
        rows, borne = rows_of(counted.counts), np.array([each is None for each in wanted], dtype=bool)
        borne[rows[counted.values.texts[counted.counts.indices] == wanted[rows]]] = True
        return borne


def choose_marks(walk: Walk, data: Dataset) -> list[Mark]:
    """The nearest values that tell the walk's examples apart."""
    marks: list[Mark] = []
    chances = np.ones(len(walk.examples))
    for selections in _candidates(walk, data):
        offered = [_rarest(walk, selection) for selection in selections]
        while offered and len(marks) < _MOST_MARKS:
            mark, shares = offered.pop(int(np.argmin([(chances * shares).mean() for _, shares in offered])))
            if (chances * shares).mean() > 0.9 * chances.mean():
                break
            marks.append(mark)
            chances *= shares
            if chances.mean() <= _CHANCE:
                return marks
    return marks


def _candidates(walk: Walk, data: Dataset) -> list[list[Selection]]:
    """Best first. Other data may lack the columns that no mode tests, and may number its rows alike by chance."""
    graph, tested = walk.graph, set(data.language.called)
    ranked: dict[tuple[int, int], list[Selection]] = {}
    for path in walk.paths():
        for step in (step for step in graph.values_of(end_of(path)) if step not in graph.degrees):
            untested = step.relation is not None and step.relation.predicate not in tested
            ranked.setdefault((int(untested), length(path)), []).append(Selection(path, (step,)))
        if (
            length(path)
            and end_of(path) in graph.identities
            and graph.matrices[path[-1]].sum(axis=0).max() > 1
        ):
            ranked.setdefault((2, length(path)), []).append(
                Selection(path, (graph.identities[end_of(path)],))
            )
    return [ranked[rank] for rank in sorted(ranked)]


def _rarest(walk: Walk, selection: Selection) -> tuple[Mark, Floats]:
    """The mark, and for each example the share of the others that have its value."""
    counted, n = ValueCounts(walk, selection), len(walk.examples)
    rows, values = rows_of(counted.counts), counted.counts.indices
    holders = counted.holders[values]
    order = np.lexsort((values, holders, rows))
    firsts = order[np.unique(rows[order], return_index=True)[1]]
    constants, shares = np.full(n, None, dtype=object), np.ones(n)
    constants[rows[firsts]] = counted.values.texts[values[firsts]]
    shares[rows[firsts]] = (holders[firsts] - 1) / max(1, n - 1)
    return Mark(selection, constants), shares
