"""In a large node with many tests, a sample of the examples picks those that are then tried on all of them."""

import math
from dataclasses import replace

from pyilp.coverage.bitsets import from_mask, to_mask, to_positions
from pyilp.coverage.cache import CoverageTable
from pyilp.coverage.candidates import CandidateSet, Split, distinct_splits, varying_columns
from pyilp.language.query import Query
from pyilp.language.refinements import Refinement
from pyilp.learners.tree.criterion import ENTROPY
from pyilp.learners.tree.splitter import Splitter
from pyilp.learners.tree.thresholds import sweep
from pyilp.models.tree import Counts

SAMPLE = 4096
"""The fewest examples in a sample, on average."""

SHORTLIST = 16
"""Refinements, each with all its constants and thresholds."""

SAVING = 4
"""A sample is taken if the node has this many times as many examples, and as many refinements, as those."""

_PER_CLASS = 16
"""The fewest examples of each of the node's classes in a sample, on average."""


def shortlist(
    coverage: CoverageTable, splitter: Splitter, query: Query, examples: int, counts: Counts, threads: int
) -> tuple[CandidateSet, int] | None:
    """The candidates that do best on a sample, and how many tests were left out. None if that saves little."""
    one_in = examples.bit_count() / SAMPLE
    if splitter.criterion is ENTROPY:
        one_in = min(one_in, min(filter(None, counts)) / _PER_CLASS)
    if one_in < SAVING or len(coverage.cache.data.language.refinements(query)) < SAVING * SHORTLIST:
        return None
    # Powers of two, so that nodes and folds share a few samples and what the cache knows of them.
    positions, table = coverage.sample(2 ** int(math.log2(one_in)))
    some = from_mask(to_mask(examples, coverage.width)[positions])
    if not some:
        return None
    tried = table.candidates(query, some, None, threads)
    gains, n_tests = _gains(tried, splitter.narrowed(positions), some)
    best = sorted(gains, key=lambda refinement: -gains[refinement])[:SHORTLIST]
    found = coverage.generated_candidates(query, best, examples, threads)
    return replace(found, generated=tried.generated), sum(n_tests.values()) - sum(
        n_tests[each] for each in best
    )


def _gains(
    candidates: CandidateSet, splitter: Splitter, examples: int
) -> tuple[dict[Refinement, float], dict[Refinement, int]]:
    """For each refinement that divides the examples: its best gain, and its tests, as `count_choices` counts them."""
    alike: dict[Refinement, list[Split]] = {}
    for split in distinct_splits(candidates.splits, examples):
        alike.setdefault(split[1].refinement, []).append(split)
    counts, n_tests = splitter.counts(examples), dict.fromkeys(alike, 1)
    gains = {each: splitter.choose(splits, examples, counts, 1, False)[0] for each, splits in alike.items()}
    if rows := varying_columns(candidates, examples):
        scores = sweep(candidates.values, to_positions(examples), splitter, 1, False)[0]
        for row in rows:
            refinement = candidates.columns[row].refinement
            gains[refinement] = max(gains.get(refinement, -math.inf), scores[row])
            n_tests[refinement] = n_tests.get(refinement, 0) + 1
    return gains, n_tests
