"""The conjunctions from which rule lists are drawn: the likeliest, those near a good one, and a tree's paths."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from pyilp.coverage.cache import CoverageTable
from pyilp.learners.rules.patterns import Pattern, PatternSearch, query_of
from pyilp.learners.rules.rule_list import Body
from pyilp.learners.rules.sampling import count_slots
from pyilp.learners.tree.builder import TreeBuilder
from pyilp.learners.tree.splitter import Splitter

# Each is for a budget of 1.
_BLIND_EXPANSIONS, _BLIND_WORK = 110, 400_000
_GUIDED_EXPANSIONS, _GUIDED_WORK = 40, 300_000

_SPARE_DEPTH = 2
"""A tree may need a level for each rule of a list, since a test can set just one class apart. It gets so many more."""


class Rule(NamedTuple):
    path: Body
    cover: int
    number: int
    """The place of its prior."""


def tree_paths(coverage: CoverageTable, splitter: Splitter) -> list[Body]:
    """The query of each leaf."""
    depth = count_slots(len(splitter.counts(splitter.examples))) + _SPARE_DEPTH
    settings = replace(coverage.cache.data.settings, max_depth=depth)
    tree = TreeBuilder(settings).build(coverage, splitter)
    return [tuple(path[len(tree.start) :]) for node, path, _ in tree.walk() if tree.tests[node] is None]


class Candidates:
    """Those that a search among the splitter's examples finds. The tree's paths may come from more examples."""

    def __init__(self, coverage: CoverageTable, splitter: Splitter, paths: Sequence[Body], budget: float):
        merit, search = _merits(splitter), PatternSearch(coverage, splitter.examples)
        search.widen(math.ceil(budget * _BLIND_EXPANSIONS), budget * _BLIND_WORK)
        self._on_paths: dict[Body, Pattern | None] = {}
        for path in paths:
            followed = dict(enumerate(search.follow(path), 1))
            self._on_paths |= {path[:length]: followed.get(length) for length in range(1, len(path) + 1)}
        search.widen(
            math.ceil(budget * _GUIDED_EXPANSIONS), budget * _GUIDED_WORK, lambda each: merit(each.cover)
        )
        self._patterns, self.priors = search.patterns()
        # A tree's path may be of use only after the rules before it, so its own merit says too little.
        on_paths, whole = set(self._on_paths.values()), _cost(splitter.counts(splitter.examples))
        self._merits = np.array([merit(each.cover) + whole * (each in on_paths) for each in self._patterns])

    def shortlist(self, size: int) -> list[Rule]:
        """Half by prior alone, since the parts of a concept may each say nothing about the labels."""
        scores = np.log(self.priors) + self._merits
        scores[np.argsort(-self.priors, kind="stable")[: size // 2]] = np.inf
        chosen = np.sort(np.argsort(-scores, kind="stable")[:size]).tolist()
        return [Rule(self._patterns[number].path, self._patterns[number].cover, number) for number in chosen]

    def verified(
        self, picked: Sequence[Rule], coverage: CoverageTable, splitter: Splitter, n_paths: int
    ) -> list[Rule]:
        """The picked rules and the tree's best paths, with their covers among more examples."""

        @cache
        def cover(path: Body) -> int:
            before = cover(path[:-1]) if len(path) > 1 else splitter.examples
            return before and coverage.covered(query_of(coverage, path[:-1]), path[-1], before)

        numbers: dict[Pattern | None, int] = {each: at for at, each in enumerate(self._patterns)}
        merit, rarest = _merits(splitter), int(self.priors.argmin())
        best = sorted(self._on_paths, key=lambda path: -merit(cover(path)))[:n_paths]
        rules = [rule._replace(cover=cover(rule.path)) for rule in picked]
        rules += [Rule(path, cover(path), numbers.get(self._on_paths[path], rarest)) for path in best]
        return list({rule.cover: rule for rule in reversed(rules)}.values())


def _merits(splitter: Splitter) -> Callable[[int], float]:
    """What a cover tells about the labels, in nats."""
    every = splitter.counts(splitter.examples)
    whole = _cost(every)

    @cache
    def merit(cover: int) -> float:
        inside = splitter.counts(cover)
        return whole - _cost(inside) - _cost([a - b for a, b in zip(every, inside, strict=True)])

    return merit


def _cost(counts: Sequence[float]) -> float:
    """The nats that it takes to name the classes of these examples."""
    total = sum(counts)
    return sum([count * math.log(total / count) for count in counts if count > 1e-9])
