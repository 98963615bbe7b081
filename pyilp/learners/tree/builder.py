"""Tilde: grows a tree from the top, and prunes each subtree as soon as it is complete."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pyilp.coverage import cache
from pyilp.coverage.bitsets import from_mask, to_mask, to_positions
from pyilp.coverage.cache import CoverageTable
from pyilp.coverage.candidates import CandidateSet, Split
from pyilp.language.query import Query
from pyilp.language.refinements import Test
from pyilp.language.settings import Settings
from pyilp.learners.tree.criterion import TOLERANCE
from pyilp.learners.tree.description_length import PATIENCE, added_bits, choose_charged, count_choices
from pyilp.learners.tree.pruning import leaf_estimate
from pyilp.learners.tree.splitter import Choice, Sample
from pyilp.learners.tree.thresholds import best_threshold
from pyilp.models.tree import Counts, Tree


class _Node(NamedTuple):
    """A node that is still to be grown."""

    coverage: CoverageTable
    sample: Sample
    query: Query
    examples: int
    depth: int
    candidates: CandidateSet | None
    """Its own, or one from above."""
    splits: list[Split] | None
    """If the candidate set is its own, the splits that are still in play."""
    reach: int
    """In a wide coverage table, all of the data's examples that get here."""
    unpaid: int
    """How many tests in a row, just above it, cost more bits than they saved."""


class Grower:
    """Subclasses can change how a split is chosen."""

    def __init__(self, settings: Settings, threads: int = 1, advance: Callable[[int], object] | None = None):
        self.settings = settings
        self.threads = threads
        self._advance = advance
        """Told of the examples that have reached a leaf."""
        self._ratio = settings.by_ratio
        # With fewer errors than `least`, some leaf keeps one and there is a second leaf: no split does better.
        least, confidence = settings.minimal_cases, settings.confidence_level
        self._floor = leaf_estimate(least, 1, confidence) + leaf_estimate(least, 0, confidence)

    def choose(
        self,
        sample: Sample,
        query: Query,
        examples: int,
        counts: Counts,
        candidate_sets: list[CandidateSet],
        splits: list[Split],
    ) -> Choice:
        """The node's best split with its score, and those of `splits` that could still serve below it.

        `splits` are from the first candidate set. The second, if there is one, has the tests with generated constants.
        """
        least = self.settings.minimal_cases
        choose = partial(choose_charged, sample) if self.settings.mdl else sample.choose
        score, best, live = choose(splits, examples, counts, least, self._ratio)
        if len(candidate_sets) == 1 and not candidate_sets[0].columns:
            return score, best, live
        rivals = [
            choose(each.splits, examples, counts, least, self._ratio)[:2] for each in candidate_sets[1:]
        ]
        rivals += [
            best_threshold(each, sample, examples, least, self._ratio)
            for each in candidate_sets
            if each.columns
        ]
        for rival_score, rival in rivals:
            if rival is None or rival_score < score - TOLERANCE:
                continue
            if best is None or rival_score > score + TOLERANCE or rival[1].order < best[1].order:
                score, best = rival_score, rival
        return score, best, live

    def grow(self, coverage: CoverageTable, sample: Sample, examples: int | None = None) -> Tree:
        """A tree for `examples`, by default all that the sample has."""
        settings, language = self.settings, coverage.cache.data.language
        tests: list[Test | None] = []
        no_branch: list[int] = []
        all_counts: list[Counts] = []
        # Pruning compares costs: C4.5's estimated errors, or else bits, counted from those of a leaf.
        costs: list[float] = []
        prices: list[float] = []

        examples = sample.examples if examples is None else examples
        reach = (1 << coverage.width) - 1 if coverage.width > cache.WIDE else 0
        waiting: list[_Node | int] = [
            _Node(coverage, sample, coverage.root_query(), examples, 0, None, None, reach, 0)
        ]
        while waiting:
            item = waiting.pop()
            if isinstance(item, int):
                if item < 0:
                    no_branch[~item] = len(tests)
                    continue
                below = prices[item] + costs[item + 1] + costs[no_branch[item]]
                if settings.prune and costs[item] <= below + TOLERANCE:
                    tests[item] = None
                    for each in (tests, no_branch, all_counts, costs, prices):
                        del each[item + 1 :]
                else:
                    costs[item] = below
                continue

            coverage, sample, query, examples, depth, candidates, splits, reach, unpaid = item
            counts = sample.counts(examples)
            cost, price, split = 0.0 if settings.mdl else self._estimate(counts), 0.0, None
            if depth != settings.max_depth and unpaid <= PATIENCE and self._is_open(counts, cost):
                if reach and reach.bit_count() * cache.NARROWING <= coverage.width:
                    coverage, sample, examples, reach = _narrowed(coverage, sample, examples, reach)
                    candidates = splits = None
                if candidates is None or splits is None:
                    candidates = coverage.candidates(query, examples, candidates, self.threads)
                    splits = candidates.splits
                candidate_sets = [candidates]
                if candidates.generated:
                    candidate_sets.append(
                        coverage.generated_candidates(query, candidates.generated, examples, self.threads)
                    )
                score, split, splits = self.choose(sample, query, examples, counts, candidate_sets, splits)
                if split and settings.mdl:
                    passing, n_choices = (
                        sample.counts(split[0] & examples),
                        count_choices(examples, candidate_sets, splits),
                    )
                    price = added_bits(score, self._ratio, counts, passing, n_choices)

            node = len(tests)
            tests.append(split and split[1])
            no_branch.append(0)
            all_counts.append(counts)
            costs.append(cost)
            prices.append(price)
            if split is None:
                if self._advance:
                    self._advance(examples.bit_count())
                continue
            cover, test = split
            yes = cover & examples
            yes_reach = reach and coverage.covered(query, test, reach)
            child = coverage.cache.extend(query, test)
            yes_splits = splits if child is query else None
            unpaid = unpaid + 1 if price > 0 else 0
            waiting += (
                node,
                _Node(
                    coverage,
                    sample,
                    query,
                    examples ^ yes,
                    depth + 1,
                    candidates,
                    splits,
                    reach ^ yes_reach,
                    unpaid,
                ),
                ~node,
                _Node(coverage, sample, child, yes, depth + 1, candidates, yes_splits, yes_reach, unpaid),
            )
        estimate = costs[0]
        if settings.mdl:
            estimate = sum(
                self._estimate(c) for c, test in zip(all_counts, tests, strict=True) if test is None
            )
        return Tree(language.key_types, language.start, tests, no_branch, all_counts, estimate, settings.mdl)

    def _estimate(self, counts: Counts) -> float:
        total = sum(counts)
        errors = total - max(counts)
        return leaf_estimate(total, errors if errors > 1e-9 else 0, self.settings.confidence_level)

    def _is_open(self, counts: Counts, cost: float) -> bool:
        """Is it worth looking for a split?"""
        settings, total, most = self.settings, sum(counts), max(counts)
        if most >= settings.accuracy * total - 1e-9 or total < 2 * settings.minimal_cases - 1e-9:
            return False
        return not (
            settings.prune
            and not settings.mdl
            and total - most == 1 < settings.minimal_cases
            and cost <= self._floor
            and len(counts) - counts.count(0) == 2
            and type(most) is int
        )


def _narrowed(
    coverage: CoverageTable, sample: Sample, examples: int, reach: int
) -> tuple[CoverageTable, Sample, int, int]:
    """Move to the coverage table of all examples that reach the node, which other folds and rounds will find again."""
    narrow, positions = coverage.narrowed(reach), to_positions(reach)
    examples = from_mask(to_mask(examples, coverage.width)[positions])
    return (
        narrow,
        sample.narrowed(positions),
        examples,
        (1 << narrow.width) - 1 if narrow.width > cache.WIDE else 0,
    )
