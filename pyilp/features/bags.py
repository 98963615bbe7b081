"""Bags: every value that a path leads to, however many there are, and which shared things it reaches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyilp.features.aggregates import Selection, ValueCounts
from pyilp.features.entities import Indices, Texts
from pyilp.features.paths import MetaPath, Walk, end_of
from pyilp.features.steps import NUMBER, Matrix, Step

_FEWEST_HOLDERS = 2
"""A value that one example has says nothing about any other."""

_CODES = 100
"""Whole numbers with more values than this are amounts."""

_SMALL_BAGS, _ENTRIES_PER_LINK = 5_000_000, 5


class Bag(NamedTuple):
    selection: Selection
    constants: list[str]
    """The most common first."""
    counts: Matrix

    def of_rows(self, rows: Indices) -> "Bag | None":
        return _shared(self.selection, np.array(self.constants, dtype=object), self.counts[rows])


def choose_bags(walk: Walk, paths: Sequence[MetaPath], budget: float = 1.0) -> list[Bag]:
    room = budget * max(_SMALL_BAGS, _ENTRIES_PER_LINK * walk.graph.n_links)
    bags = []
    for path in paths:
        for step in _counted(walk, path):
            if (cost := walk.cost(path, step)) > room:
                continue
            counted = ValueCounts(walk, Selection(path, (step,)))
            if bag := _shared(Selection(path, (step,)), counted.values.texts, counted.counts):
                room -= cost
                bags.append(bag)
    return bags


def _shared(selection: Selection, texts: Texts, counts: Matrix) -> Bag | None:
    """The values that several examples have, if those tell any apart."""
    holders = np.bincount(counts.indices, minlength=len(texts))
    kept = np.flatnonzero(holders >= _FEWEST_HOLDERS)
    if not len(kept) or (len(kept) == 1 and holders[kept[0]] == counts.shape[0]):
        return None
    # Ties go by name, so that the order of the rows has no say.
    kept = kept[texts[kept].argsort()]
    kept = kept[np.argsort(-holders[kept], kind="stable")]
    counts = counts[:, kept]
    # SciPy would do this in place on first use, which may be in two threads at once.
    counts.sum_duplicates()
    return Bag(selection, texts[kept].tolist(), counts)


def _counted(walk: Walk, path: MetaPath) -> Iterator[Step]:
    graph, kind = walk.graph, end_of(path)
    for step in graph.values_of(kind):
        numbers = graph.values[step].numbers
        if step.target != NUMBER or (
            step not in graph.degrees and len(numbers) <= _CODES and not (numbers % 1).any()
        ):
            yield step
    # Where each thing has one way to it, the thing before it says the same.
    if kind in graph.identities and graph.matrices[path[-1]].sum(axis=0).max() > 1:
        yield graph.identities[kind]
