"""Grows the trees of a forest: unpruned, and with a random part of the candidates at each node."""

import math
from dataclasses import replace

import numpy as np

from pyilp.coverage.candidates import CandidateSet, Split, distinct_splits, varying_columns
from pyilp.language.query import Query
from pyilp.language.settings import Settings
from pyilp.learners.tree.builder import TreeBuilder
from pyilp.learners.tree.splitter import Choice, Splitter
from pyilp.learners.tree.thresholds import best_threshold
from pyilp.models.tree import Counts

LONGEST_QUERY = 7
"""Tests that share variables. Longer queries can have too many solutions to try."""

_FEWEST_TRIED = 3
_WORK_PER_CANDIDATE = 20


class RandomTreeBuilder(TreeBuilder):
    """`work` counts tests times examples, whether Prolog or the cache answers."""

    takes_best = False

    def __init__(self, minimal_cases: float, share: float, threads: int, rng: np.random.Generator):
        super().__init__(Settings(heuristic="gain", minimal_cases=minimal_cases, prune=False), threads)
        self._share, self._rng = share, rng
        self.work = 0

    def choose(
        self,
        splitter: Splitter,
        query: Query,
        examples: int,
        counts: Counts,
        candidate_sets: list[CandidateSet],
        splits: list[Split],
    ) -> Choice:
        # A candidate set also lists tests that matter only to other fits. The draw must not depend on those.
        plain = live = distinct_splits(splits, examples)
        if len(candidate_sets) > 1:
            plain = distinct_splits(live + candidate_sets[1].splits, examples)
        columns = [(each, row) for each in candidate_sets for row in varying_columns(each, examples)]
        if query.depth >= LONGEST_QUERY:
            plain = [split for split in plain if query.extend(split[1]) is query]
            columns = [(each, row) for each, row in columns if query.extend(each.columns[row]) is query]
        n_candidates, least = len(plain) + len(columns), self.settings.minimal_cases
        self.work += (
            examples.bit_count() * (len(candidate_sets[0].entries) + len(columns))
            + _WORK_PER_CANDIDATE * n_candidates
        )

        order = self._rng.permutation(n_candidates).tolist()
        size = max(_FEWEST_TRIED, math.ceil(self._share * n_candidates))
        for tried in (order[:size], order[size:]):
            drawn = [plain[number] for number in tried if number < len(plain)]
            rivals = [splitter.choose(drawn, examples, counts, least, False)[:2]]
            measured = [columns[number - len(plain)] for number in tried if number >= len(plain)]
            for each in candidate_sets:
                if rows := [row for source, row in measured if source is each]:
                    part = replace(
                        each, columns=[each.columns[row] for row in rows], values=each.values[rows]
                    )
                    rivals.append(best_threshold(part, splitter, examples, least, False))
            score, best = max(rivals, key=lambda rival: rival[0])
            if best is not None:
                return score, best, live
        return 0.0, None, live
