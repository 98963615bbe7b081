"""Grows the trees of a forest: unpruned, and with a random part of the candidates at each node."""

import math
from dataclasses import replace

import numpy as np

from pyilp.coverage.bitsets import to_positions
from pyilp.coverage.cache import Frame
from pyilp.coverage.menu import Menu, Split
from pyilp.language.query import Query
from pyilp.language.settings import Settings
from pyilp.learners.growing import Grower
from pyilp.learners.samples import Counts, Sample
from pyilp.learners.thresholds import best_threshold

LONGEST_QUERY = 7
"""Tests that share variables. Longer queries can have too many solutions to try."""

_FEWEST_TRIED = 3
_WORK_PER_CANDIDATE = 20


class RandomGrower(Grower):
    """`work` counts tests times examples, whether Prolog or the cache answers."""

    def __init__(self, minimal_cases: float, share: float, threads: int, rng: np.random.Generator):
        super().__init__(Settings(heuristic="gain", minimal_cases=minimal_cases, prune=False), threads)
        self._share, self._rng = share, rng
        self.work = 0

    def choose(
        self,
        frame: Frame,
        sample: Sample,
        query: Query,
        examples: int,
        counts: Counts,
        menu: Menu,
        splits: list[Split],
    ) -> tuple[Split | None, list[Split]]:
        # A menu also lists tests that matter only to other fits. The draw must not depend on those.
        live = _distinct(splits, examples)
        menus, plain = [menu], live
        if menu.generated:
            menus.append(frame.generated_menu(query, menu.generated, examples, self.threads))
            plain = _distinct(live + menus[1].splits, examples)
        columns = [(each, row) for each in menus for row in _varying(each, examples)]
        if query.depth >= LONGEST_QUERY:
            plain = [split for split in plain if query.extend(split[1]) is query]
            columns = [(each, row) for each, row in columns if query.extend(each.columns[row]) is query]
        n_candidates, least = len(plain) + len(columns), self.settings.minimal_cases
        self.work += (
            examples.bit_count() * (len(menu.entries) + len(columns)) + _WORK_PER_CANDIDATE * n_candidates
        )

        order = self._rng.permutation(n_candidates).tolist()
        size = max(_FEWEST_TRIED, math.ceil(self._share * n_candidates))
        for tried in (order[:size], order[size:]):
            drawn = [plain[number] for number in tried if number < len(plain)]
            rivals = [sample.choose(drawn, examples, counts, least, False)[:2]]
            measured = [columns[number - len(plain)] for number in tried if number >= len(plain)]
            for each in menus:
                if rows := [row for source, row in measured if source is each]:
                    part = replace(
                        each, columns=[each.columns[row] for row in rows], values=each.values[rows]
                    )
                    rivals.append(best_threshold(part, sample, examples, least, False))
            if (best := max(rivals, key=lambda rival: rival[0])[1]) is not None:
                return best, live
        return None, live


def _distinct(splits: list[Split], examples: int) -> list[Split]:
    """The first split for each way to divide the examples."""
    found: dict[int, Split] = {}
    for split in splits:
        found.setdefault(split[0] & examples, split)
    return [split for cover, split in found.items() if cover and cover != examples]


def _varying(menu: Menu, examples: int) -> list[int]:
    if not menu.columns:
        return []
    values = menu.values[:, to_positions(examples)]
    return (values.min(axis=1) < values.max(axis=1)).nonzero()[0].tolist()
