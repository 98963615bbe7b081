"""Lists a language's short conjunctions, the likeliest first, until a budget of work is spent.

A pattern's prior is the chance of reaching its examples by adding random tests to the root's query. Work is
counted in tests times examples, whether Prolog or the cache answers, so the same examples give the same patterns.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import msgspec
import numpy as np

from pyilp.coverage.bitsets import Positions, to_positions
from pyilp.coverage.cache import CoverageTable
from pyilp.coverage.candidates import CandidateSet
from pyilp.language.query import Query
from pyilp.language.refinements import Test
from pyilp.learners.tree.thresholds import threshold_between
from pyilp.models.tree import Floats

GOING_ON = 0.6
"""The prior chance that a conjunction has another test."""

THRESHOLDS = 6
"""Quantiles at which a number is tried."""

_WORK_PER_PATTERN = 200
_FULL_PRICE_EXAMPLES = 400
"""More examples than this count as this many, so that more data never means a shorter search."""

_LEAST_CHANCE = 1e-300
"""That of a long path would round to zero, which has no logarithm."""

_CELLS = 2**18
"""Values that are compared at once."""

Step = tuple[Test, float, float]
"""A test. If it lacks its threshold, the two values that this lies between: few patterns ever need it."""


class Pattern(msgspec.Struct, eq=False):
    before: tuple[Test, ...]
    step: Step | None
    cover: int
    reach: float
    """The chance of getting here by the ways that were known when it was found."""
    children: list[tuple["Pattern", float]] = []
    """Each with its chance, given that a test is added."""
    n_choices: int = 0
    """The distinct tests that can be added; 0 until they have been listed."""
    expanded: bool = False

    @property
    def path(self) -> tuple[Test, ...]:
        """The tests that follow the root's query."""
        if self.step is None:
            return self.before
        test, low, high = self.step
        if test.refinement.comparison and test.threshold is None:
            test = test._replace(threshold=threshold_between(low, high, test.refinement.comparison))
        return *self.before, test


class PatternSearch:
    """Of the conjunctions that cover the same `examples`, the first to be found stands for all."""

    def __init__(self, coverage: CoverageTable, examples: int):
        self._coverage = coverage
        self.root = Pattern((), None, examples, 1.0)
        self._by_cover = {examples: self.root}
        self._price = min(1, _FULL_PRICE_EXAMPLES / examples.bit_count())
        self.work = 0.0

    def widen(self, most: int, budget: float, promise: Callable[[Pattern], float] | None = None) -> None:
        """Extend at `most` so many patterns, by their log prior plus `promise`, for `budget` more work."""
        limit, seen = self.work + budget, 0
        found: list[Pattern] = []
        waiting: list[tuple[float, int]] = []
        for _ in range(most):
            found += islice(self._by_cover.values(), seen, None)
            for number, pattern in enumerate(found[seen:], seen):
                if not pattern.expanded and pattern.cover.bit_count() > 1:
                    priority = math.log(pattern.reach) + (promise(pattern) if promise else 0.0)
                    heapq.heappush(waiting, (-priority, number))
            seen = len(found)
            if not waiting or self.work >= limit:
                return
            self._expand(found[heapq.heappop(waiting)[1]])

    def follow(self, path: Sequence[Test]) -> list[Pattern]:
        """Add a conjunction that was found elsewhere, and its beginnings. Returns their patterns."""
        found = []
        parent, query = self.root, self._coverage.root_query()
        for length, test in enumerate(path, 1):
            cover = self._coverage.covered(query, test, parent.cover)
            if not cover:
                break
            if cover not in self._by_cover:
                choices = max(parent.n_choices or self.root.n_choices, 1)
                if test.threshold is not None:
                    choices *= THRESHOLDS + math.isqrt(parent.cover.bit_count())
                self._link(parent, tuple(path[: length - 1]), [(cover, (test, 0.0, 0.0))], 1 / choices)
            parent, query = self._by_cover[cover], self._coverage.cache.extend(query, test)
            found.append(parent)
        return found

    def patterns(self) -> tuple[list[Pattern], Floats]:
        """The patterns in the order in which they were found, and their priors."""
        reach = dict.fromkeys(self._by_cover.values(), 0.0)
        reach[self.root] = 1 / GOING_ON
        for pattern in sorted(reach, key=lambda each: -each.cover.bit_count()):
            for child, chance in pattern.children:
                reach[child] += reach[pattern] * GOING_ON * chance
        del reach[self.root]
        return list(reach), np.maximum((1 - GOING_ON) * np.array(list(reach.values())), _LEAST_CHANCE)

    def _expand(self, pattern: Pattern) -> None:
        coverage, examples = self._coverage, pattern.cover
        query = query_of(coverage, path := pattern.path)
        parent = coverage.known_candidates(query_of(coverage, path[:-1]), examples)
        candidate_sets = [coverage.candidates(query, examples, parent)]
        if candidate_sets[0].generated:
            candidate_sets.append(coverage.generated_candidates(query, candidate_sets[0].generated, examples))
        plain: dict[int, Test] = {}
        for candidates in candidate_sets:
            for cover, test in candidates.splits:
                plain.setdefault(cover & examples, test)
        choices = [
            [(cover, (test, 0.0, 0.0))] for cover, test in plain.items() if cover and cover != examples
        ]
        choices += [steps for candidates in candidate_sets for steps in _comparisons(candidates, examples)]
        for steps in choices:
            self._link(pattern, path, steps, 1 / (len(choices) * len(steps)))
        pattern.expanded, pattern.n_choices = True, len(choices)
        self.work += (
            examples.bit_count() * self._price * sum(len(candidates.entries) for candidates in candidate_sets)
        )
        self.work += _WORK_PER_PATTERN * sum(map(len, choices))

    def _link(
        self, parent: Pattern, path: tuple[Test, ...], steps: list[tuple[int, Step]], chance: float
    ) -> None:
        """`steps` are tests, with their covers, that each follow `path` with this chance."""
        reach = max(parent.reach * GOING_ON * chance, _LEAST_CHANCE)
        for cover, step in steps:
            child = self._by_cover.setdefault(cover, Pattern(path, step, cover, 0.0))
            child.reach += reach
            parent.children.append((child, chance))


def _comparisons(candidates: CandidateSet, examples: int) -> Iterator[list[tuple[int, Step]]]:
    """For each number that varies among the examples, its tests at a few quantiles, with their covers."""
    if not candidates.columns:
        return
    positions = to_positions(examples)
    size = max(1, _CELLS // candidates.values.shape[1])
    for start in range(0, len(candidates.columns), size):
        values = candidates.values[start : start + size]
        ordered = np.sort(values.take(positions, axis=1), axis=1)
        rows, cuts = _quantile_cuts(ordered)
        lows, highs = (np.take_along_axis(ordered[rows], at, axis=1) for at in (cuts, cuts + 1))
        covers = np.packbits(values[rows, None] <= lows[..., None], axis=2, bitorder="little")
        data, length = covers.tobytes(), covers.shape[2]
        for number, (row, own_lows, own_highs) in enumerate(
            zip(rows.tolist(), lows.tolist(), highs.tolist(), strict=True)
        ):
            test, steps = candidates.columns[start + row], {}
            for at, (low, high) in enumerate(zip(own_lows, own_highs, strict=True), number * THRESHOLDS):
                if low not in steps:
                    cover = int.from_bytes(data[at * length : (at + 1) * length], "little")
                    steps[low] = cover & examples, (test, low, high)
            yield list(steps.values())


def _quantile_cuts(ordered: Floats) -> tuple[Positions, Positions]:
    """The sorted rows whose values vary, and for each THRESHOLDS places after which they rise. Places may repeat."""
    width, measured = ordered.shape[1], ordered < np.inf
    rises = np.zeros(ordered.shape, dtype=np.bool_)
    rises[:, :-1] = (ordered[:, :-1] < ordered[:, 1:]) & measured[:, 1:]
    rows, cells = np.flatnonzero(rises.any(axis=1)), np.flatnonzero(rises)
    starts = rows[:, None] * width
    first, last = cells.searchsorted(starts), cells.searchsorted(starts + width) - 1
    quantiles = np.arange(1, THRESHOLDS + 1) * measured.sum(axis=1)[rows, None] // (THRESHOLDS + 1)
    chosen = np.where(
        last - first < THRESHOLDS, first + np.arange(THRESHOLDS), cells.searchsorted(starts + quantiles)
    )
    return rows, cells[np.minimum(chosen, last)] - starts


def query_of(coverage: CoverageTable, path: Sequence[Test]) -> Query:
    query = coverage.root_query()
    for test in path:
        query = coverage.cache.extend(query, test)
    return query
