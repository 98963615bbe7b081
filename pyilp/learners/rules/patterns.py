"""Lists a language's short conjunctions, the likeliest first, until a budget of work is spent.

A pattern's prior is the chance of reaching its examples by adding random tests to the root's query. Work is
counted in tests times examples, whether Prolog or the cache answers, so the same examples give the same patterns.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from pyilp.coverage.bitsets import from_positions, to_positions
from pyilp.coverage.cache import CoverageTable
from pyilp.coverage.candidates import CandidateSet, Split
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


@dataclass(eq=False)
class Pattern:
    path: tuple[Test, ...]
    """The tests that follow the root's query."""
    cover: int
    reach: float
    """The chance of getting here by the ways that were known when it was found."""
    children: list[tuple["Pattern", float]] = field(default_factory=list)
    """Each with its chance, given that a test is added."""
    n_choices: int = 0
    """The distinct tests that can be added; 0 until they have been listed."""
    expanded: bool = False


class PatternSearch:
    """Of the conjunctions that cover the same `examples`, the first to be found stands for all."""

    def __init__(self, coverage: CoverageTable, examples: int):
        self._coverage = coverage
        self.root = Pattern((), examples, 1.0)
        self._by_cover = {examples: self.root}
        self._price = min(1, _FULL_PRICE_EXAMPLES / examples.bit_count())
        self.work = 0.0

    def widen(self, most: int, budget: float, promise: Callable[[Pattern], float] | None = None) -> None:
        """Extend at `most` so many patterns, by their log prior plus `promise`, for `budget` more work."""
        limit, seen = self.work + budget, 0
        waiting: list[tuple[float, int]] = []
        for _ in range(most):
            found = list(self._by_cover.values())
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
                self._link(parent, tuple(path[:length]), cover, 1 / choices)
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
        return list(reach), (1 - GOING_ON) * np.array(list(reach.values()))

    def _expand(self, pattern: Pattern) -> None:
        coverage, examples = self._coverage, pattern.cover
        query = query_of(coverage, pattern.path)
        candidate_sets = [coverage.candidates(query, examples)]
        if candidate_sets[0].generated:
            candidate_sets.append(coverage.generated_candidates(query, candidate_sets[0].generated, examples))
        plain: dict[int, Test] = {}
        for candidates in candidate_sets:
            for cover, test in candidates.splits:
                plain.setdefault(cover & examples, test)
        choices = [[(cover, test)] for cover, test in plain.items() if cover and cover != examples]
        choices += [
            splits for candidates in candidate_sets for splits in self._comparisons(candidates, examples)
        ]
        for splits in choices:
            for cover, test in splits:
                self._link(pattern, (*pattern.path, test), cover, 1 / (len(choices) * len(splits)))
        pattern.expanded, pattern.n_choices = True, len(choices)
        self.work += (
            examples.bit_count() * self._price * sum(len(candidates.entries) for candidates in candidate_sets)
        )
        self.work += _WORK_PER_PATTERN * sum(map(len, choices))

    def _link(self, parent: Pattern, path: tuple[Test, ...], cover: int, chance: float) -> None:
        child = self._by_cover.get(cover)
        if child is None:
            child = self._by_cover[cover] = Pattern(path, cover, 0.0)
        child.reach += parent.reach * GOING_ON * chance
        parent.children.append((child, chance))

    def _comparisons(self, candidates: CandidateSet, examples: int) -> Iterator[list[Split]]:
        """For each number that varies among the examples, its tests at a few quantiles."""
        if not candidates.columns:
            return
        positions = to_positions(examples)
        for test, values in zip(candidates.columns, candidates.values[:, positions], strict=True):
            assert test.refinement.comparison is not None
            ordered = np.sort(values[np.isfinite(values)])
            steps = (ordered[:-1] < ordered[1:]).nonzero()[0]
            if not len(steps):
                continue
            if len(steps) > THRESHOLDS:
                quantiles = np.arange(1, THRESHOLDS + 1) * len(ordered) // (THRESHOLDS + 1)
                steps = np.unique(steps[steps.searchsorted(quantiles).clip(max=len(steps) - 1)])
            yield [
                (
                    from_positions(positions[values <= low], self._coverage.width),
                    test._replace(threshold=threshold_between(low, high, test.refinement.comparison)),
                )
                for low, high in zip(ordered[steps].tolist(), ordered[steps + 1].tolist(), strict=True)
            ]


def query_of(coverage: CoverageTable, path: Sequence[Test]) -> Query:
    query = coverage.root_query()
    for test in path:
        query = coverage.cache.extend(query, test)
    return query
