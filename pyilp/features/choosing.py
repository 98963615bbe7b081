"""Chooses the aggregates of some examples, without a look at their labels."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyilp.features.aggregates import COUNT, ONLY, SHARE, Feature, Floats, Selection, ValueCounts
from pyilp.features.conjunctions import conjunctions
from pyilp.features.paths import MetaPath, Walk, end_of, length
from pyilp.features.recency import recency
from pyilp.features.steps import NUMBER, Graph

COMMON_VALUES = 30
"""Of a category, so many get a feature of their own. The rest are left to the bags."""

CODES = 12
"""A whole number with no more values than this may be a code, and is counted like a category too."""

_FEWEST_HOLDERS = 2
_SMALL_MATRIX, _CELLS = 200, 20_000_000
"""Features beyond the examples' own values stop at this many cells, but not before this many columns."""
_MOST_FEATURES = 3_000


class Aggregates(NamedTuple):
    features: list[Feature]
    matrix: Floats
    """A row per example and a column per feature."""


def choose_aggregates(walk: Walk, paths: Sequence[MetaPath], budget: float = 1.0) -> Aggregates:
    """Those that vary, and differ from the ones before them. Short paths come first, in case room runs out."""
    room = budget * min(_MOST_FEATURES, max(_SMALL_MATRIX, _CELLS // len(walk.examples)))
    features: list[Feature] = []
    columns: list[Floats] = []
    seen: set[bytes] = set()
    for selection in _selections(walk, paths, budget):
        if length(selection.path) and len(features) >= room:
            break
        counted = ValueCounts(walk, selection)
        candidates = list(_features(selection, counted, walk.graph))
        for feature, column in zip(candidates, counted.compute(candidates), strict=True):
            signature = hashlib.sha256(column).digest()
            if signature not in seen and _varies(column):
                seen.add(signature)
                features.append(feature)
                columns.append(column)
    return Aggregates(features, np.array(columns).reshape(len(columns), len(walk.examples)).T)


def _varies(column: Floats) -> bool:
    known = column[~np.isnan(column)]
    return bool(len(known) and (len(known) < len(column) or known.min() < known.max()))


def _selections(walk: Walk, paths: Sequence[MetaPath], budget: float) -> Iterator[Selection]:
    def plain(some: list[MetaPath]) -> Iterator[Selection]:
        for path in some:
            yield Selection(path)
            yield from (Selection(path, (step,)) for step in walk.graph.values_of(end_of(path)))

    yield from plain([path for path in paths if length(path) <= 2])
    yield from recency(walk, paths)
    yield from conjunctions(walk, paths, budget)
    yield from plain([path for path in paths if length(path) > 2])


def _features(selection: Selection, counted: ValueCounts, graph: Graph) -> Iterator[Feature]:
    if not selection.value:
        yield Feature(selection, COUNT)
        return
    single = counted.n_things.max() <= 1
    holders = counted.holders
    if selection.value[-1].target == NUMBER:
        is_age = selection.value[-1] in graph.ages
        if selection.condition and selection.condition.path[-1] in graph.ages:
            functions = ["sum", "mean", "min", "max"]
        elif selection.condition or (is_age and not single):
            functions = ["max", "min"]
        elif counted.n_values.max() <= 1:
            functions = [ONLY]
        else:
            functions = ["mean", "min", "max", "sum", "deviation"]
        yield from (Feature(selection, function) for function in functions)
        if (
            selection.condition
            or is_age
            or not 2 < np.count_nonzero(holders) <= CODES
            or (counted.values.numbers % 1).any()
        ):
            return
    for number in np.argsort(-holders, kind="stable")[:COMMON_VALUES].tolist():
        if holders[number] >= _FEWEST_HOLDERS:
            yield Feature(selection, COUNT, counted.values.text(number))
            if not single and not selection.condition:
                yield Feature(selection, SHARE, counted.values.text(number))
