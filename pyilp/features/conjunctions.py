"""Conditions within one linked thing, such as "the largest amount among the returned orders"."""

import itertools
from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from pyilp.features.aggregates import Condition, Selection, follow
from pyilp.features.paths import MetaPath, Walk, end_of, length, undoes
from pyilp.features.steps import NUMBER, Graph

_SELECTIONS, _WORK = 400, 50_000_000
"""For all paths together. Work is the number of things that the selections go through."""

_LOOKUP = 2
"""The relations that may be followed from a thing to the values that describe it."""
_FAN_OUT = 4
"""The ways, for each thing, that such a lookup may have. More would make it a path of its own."""
_CATEGORIES = 30
_QUANTILES = ((">=", 2 / 3), ("=<", 1 / 3))


def conjunctions(walk: Walk, paths: Sequence[MetaPath], budget: float) -> Iterator[Selection]:
    """Each path that leads to several things gets its turn, and offers its likeliest selections first."""
    several = [path for path in paths if length(path) <= 2 and not walk.is_to_one(path)]
    turns = itertools.zip_longest(*(_selections(walk, path) for path in several))
    work = 0
    for selection in itertools.islice(
        filter(None, itertools.chain.from_iterable(turns)), int(budget * _SELECTIONS)
    ):
        work += walk.reach(selection.path).nnz
        if work > budget * _WORK:
            return
        yield selection


def _selections(walk: Walk, path: MetaPath) -> Iterator[Selection]:
    graph, visits = walk.graph, walk.reach(path).sum(axis=0)
    described = list(_descriptions(graph, path, ()))
    lookups = [length(value[:-1]) for value in described]
    conditions = [
        (lookups[at] + rank, at, condition)
        for at, value in enumerate(described)
        for rank, condition in _conditions(graph, value, visits @ follow(graph, value), visits.sum())
    ]
    # A pair of categories is found from either side, so it is tried from the earlier one alone.
    pairs = [
        (cost + lookups[at], value, condition)
        for cost, own, condition in conditions
        for at, value in enumerate(described)
        if at != own and (value[-1].target == NUMBER or (condition.operator == "==" and at > own))
    ]
    return (Selection(path, value, condition) for _, value, condition in sorted(pairs, key=itemgetter(0)))


def _descriptions(graph: Graph, path: MetaPath, lookup: MetaPath) -> Iterator[MetaPath]:
    """The ways from a thing at the end of `path` to values: its own, and those of the few things next to it."""
    whole = path + lookup
    yield from ((*lookup, step) for step in graph.values_of(end_of(whole)) if step not in graph.degrees)
    for step in graph.steps_from(end_of(whole)):
        longer = (*lookup, step)
        if length(longer) > _LOOKUP or step.target == graph.example_type or undoes(step, whole[-1]):
            continue
        if graph.is_timed(step):
            continue
        ways = graph.matrices[step].sum(axis=1)
        if (
            0
            < (follow(graph, lookup) @ ways if lookup else ways).sum()
            <= _FAN_OUT * graph.sizes[end_of(path)]
        ):
            yield from _descriptions(graph, path, longer)


def _conditions(
    graph: Graph, value: MetaPath, counts: np.ndarray, total: float
) -> Iterator[tuple[float, Condition]]:
    """Each with a cost: categories before thresholds, and common ones before rare."""
    text = graph.values[value[-1]].text
    if value[-1].target == NUMBER:
        if np.count_nonzero(counts) > 1:
            for operator, quantile in _QUANTILES:
                place = int(counts.cumsum().searchsorted(quantile * counts.sum()))
                yield 1.0, Condition(value, operator, text(place))
        return
    for rank, number in enumerate(np.argsort(-counts, kind="stable")[:_CATEGORIES].tolist()):
        if counts[number] > 1 and counts[number] != total:
            yield rank / 10, Condition(value, "==", text(number))
