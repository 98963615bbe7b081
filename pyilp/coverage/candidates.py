"""A query's candidate tests with their coverage: all that a learner needs to choose a split."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import to_positions
from pyilp.coverage.cover import CachedCover
from pyilp.language.refinements import Refinement, Test

Split = tuple[int, Test]
"""The examples that a test covers, and the test."""


@dataclass(frozen=True, slots=True)
class CandidateSet:
    """Valid for the examples in `known` that satisfy the query."""

    known: int
    splits: list[Split]
    """In ACE's order. Of tests that cover the same examples only the first is here, and none covers all or none."""
    columns: list[Test]
    """The tests that still need a threshold, in ACE's order."""
    values: NDArray[np.float64]
    """A row per column. Its test holds where the value is below the threshold, negated if it is upward."""
    generated: list[Refinement]
    """The refinements whose constants depend on a node's training examples."""
    entries: dict[Refinement, CachedCover]

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return (
            200 * len(self.entries)
            + len(self.splits) * (150 + self.known.bit_length() // 8)
            + self.values.nbytes
        )


_NO_VALUES = np.empty((0, 0))


def make_candidates(
    known: int, entries: dict[Refinement, CachedCover], generated: list[Refinement]
) -> CandidateSet:
    found, columns = [], []
    for refinement, entry in entries.items():
        if not entry.succeeds:
            continue
        if refinement.comparison:
            for constants, extremes in entry.extremes.items():
                if (order := refinement.order_of(constants)) is not None:
                    columns.append(
                        (order, Test(refinement, constants), extremes[int(refinement.comparison.upward)])
                    )
            continue
        for constants, cover in entry.covers.items():
            cover &= known
            if cover and cover != known:
                order = refinement.order_of(constants) if constants else refinement.order
                if order is not None:
                    found.append((order, cover, refinement, constants))
    found.sort(key=itemgetter(0))
    columns.sort(key=itemgetter(0))
    distinct: dict[int, Test] = {}
    for _, cover, refinement, constants in found:
        if cover not in distinct:
            distinct[cover] = Test(refinement, constants)
    values = np.array([row for _, _, row in columns]) if columns else _NO_VALUES
    return CandidateSet(
        known, list(distinct.items()), [test for _, test, _ in columns], values, generated, entries
    )


def distinct_splits(splits: list[Split], examples: int) -> list[Split]:
    """The first split for each way to divide the examples."""
    found: dict[int, Split] = {}
    for split in splits:
        found.setdefault(split[0] & examples, split)
    return [split for cover, split in found.items() if cover and cover != examples]


def varying_columns(candidates: CandidateSet, examples: int) -> list[int]:
    """The rows of `candidates.values` in which the examples differ."""
    if not candidates.columns:
        return []
    values = candidates.values.take(to_positions(examples), axis=1)
    return list((values.min(axis=1) < values.max(axis=1)).nonzero()[0].tolist())
