"""What a feature is: a function of the values at the end of a path. And its value for each example."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import matmul
from typing import cast

import numpy as np
from numpy.typing import NDArray

from pyilp.arrays import DAY
from pyilp.features.entities import Indices
from pyilp.features.paths import MetaPath, Walk
from pyilp.features.steps import Graph, Matrix, Timeline, row_sums, rows_of

Floats = NDArray[np.float64]

COUNT, SHARE, ONLY = "count", "share", "only"
"""ONLY is the mean, of a value that no example had more than once."""

SIZE, FRACTION = "size", "fraction"
"""The number of values, and a constant's part of those. COUNT and SHARE go by the things, which may have none."""


@dataclass(frozen=True)
class Condition:
    """The value that `path` leads to is `constant`, or is on one side of it."""

    path: MetaPath
    operator: str
    constant: str


@dataclass(frozen=True)
class Selection:
    """The things at the end of `path` that meet the condition, and the values that `value` leads to from them."""

    path: MetaPath
    value: MetaPath = ()
    condition: Condition | None = None

    @property
    def steps(self) -> MetaPath:
        return self.path + self.value + (self.condition.path if self.condition else ())


@dataclass(frozen=True)
class Feature:
    selection: Selection
    function: str
    constant: str | None = None
    """The value that is counted. Without one, the things are."""


def follow(graph: Graph, path: MetaPath) -> Matrix:
    """The ways along a path, from each thing at its start."""
    return reduce(matmul, (graph.matrices[step] for step in path))


def meeting(graph: Graph, condition: Condition) -> Floats:
    """For each thing, the number of ways in which it meets the condition."""
    values = graph.values[condition.path[-1]]
    if condition.operator == "==":
        chosen = np.arange(len(values)) == values.places.get(condition.constant, -1)
    else:
        bound = float(condition.constant)
        chosen = values.numbers >= bound if condition.operator == ">=" else values.numbers <= bound
    return np.asarray(
        reduce(lambda ways, step: graph.matrices[step] @ ways, condition.path[::-1], chosen.astype(float))
    )


class ValueCounts:
    """How often each example (rows) has each of a selection's values. A function is NaN where it has no meaning."""

    def __init__(self, walk: Walk, selection: Selection, things: Matrix | None = None):
        """`things` stands in for those at the end of the path."""
        self.things = walk.reach(selection.path) if things is None else things
        self._walk, self._selection = walk, selection
        if condition := selection.condition:
            self.things = self.things.copy()
            if condition.path[-1] in walk.graph.ages:
                ages = self._ages(self.things, walk.graph.number_of_each(condition.path[-1]))
                self.things.data *= ages <= float(condition.constant)
            else:
                self.things.data *= meeting(walk.graph, condition)[self.things.indices]
            self.things.eliminate_zeros()
        if selection.value:
            self.values = walk.graph.values[selection.value[-1]]
            self.counts = reduce(matmul, (walk.graph.matrices[step] for step in selection.value), self.things)

    @property
    def holders(self) -> NDArray[np.intp]:
        """The number of examples that have each value."""
        return np.bincount(self.counts.indices, minlength=len(self.values))

    def _counts_of(self, constants: Sequence[str]) -> Floats:
        """A row for each. Other data need not have them all."""
        wanted = np.array([self.values.places.get(constant, -1) for constant in constants])
        distinct, rows = np.unique(wanted, return_inverse=True)
        places = np.full(len(self.values) + 1, len(distinct))
        places[distinct] = np.arange(len(distinct))
        found = np.zeros((len(distinct) + 1, self.counts.shape[0]))
        found[places[self.counts.indices], self._rows] = self.counts.data
        return found[rows]

    def compute(self, features: Sequence[Feature]) -> Floats:
        """A row for each of `features`, which are all of this selection."""
        found = np.empty((len(features), self.things.shape[0]))
        counted = [at for at, feature in enumerate(features) if feature.constant is not None]
        if counted:
            found[counted] = self._counts_of([str(features[at].constant) for at in counted])
        with np.errstate(all="ignore"):
            for row, feature in zip(found, features, strict=True):
                if feature.function == SHARE:
                    row /= self.n_things
                elif feature.function == FRACTION:
                    row /= self.n_values
                elif feature.constant is None:
                    row[:] = _FUNCTIONS[feature.function](self)
        found[~np.isfinite(found)] = np.nan
        return found

    @cached_property
    def n_things(self) -> Floats:
        return row_sums(self.things)

    @cached_property
    def n_values(self) -> Floats:
        return row_sums(self.counts)

    @cached_property
    def _rows(self) -> Indices:
        return rows_of(self.counts)

    @cached_property
    def _entries(self) -> Floats:
        """The number that each entry of `counts` stands for."""
        if self._selection.value[-1] in self._walk.graph.ages:
            return self._ages(self.counts, self.values.numbers)
        return np.asarray(self.values.numbers[self.counts.indices])

    def _ages(self, matrix: Matrix, seconds: Floats) -> Floats:
        moments = cast(Timeline, self._walk.graph.timeline).moments[self._walk.examples]
        return np.asarray((moments[rows_of(matrix)] - seconds[matrix.indices]) / DAY)

    def _sum(self) -> Floats:
        sums = np.bincount(self._rows, self.counts.data * self._entries, self.counts.shape[0])
        return sums.astype(np.float64)

    def _mean(self) -> Floats:
        return self._sum() / self.n_values

    def _deviation(self) -> Floats:
        squares = self.counts.data * (self._entries - self._mean()[self._rows]) ** 2
        return np.sqrt(np.bincount(self._rows, squares, self.counts.shape[0]) / self.n_values)

    def _extreme(self, choose: np.ufunc) -> Floats:
        found, some = np.full(self.counts.shape[0], np.nan), self.n_values > 0
        found[some] = choose.reduceat(self._entries, self.counts.indptr[:-1][some])
        return found


_FUNCTIONS: dict[str, Callable[[ValueCounts], Floats]] = {
    COUNT: lambda tally: tally.n_things,
    SIZE: lambda tally: tally.n_values,
    ONLY: ValueCounts._mean,
    "sum": ValueCounts._sum,
    "mean": ValueCounts._mean,
    "min": lambda tally: tally._extreme(np.minimum),
    "max": lambda tally: tally._extreme(np.maximum),
    "deviation": ValueCounts._deviation,
}


def feature_matrix(walk: Walk, features: Sequence[Feature]) -> Floats:
    """A row for each of the walk's examples. Features of one selection should stand together."""
    matrix, start = np.empty((len(walk.examples), len(features))), 0
    for selection, group in itertools.groupby(features, key=lambda feature: feature.selection):
        alike = list(group)
        matrix[:, start : start + len(alike)] = ValueCounts(walk, selection).compute(alike).T
        start += len(alike)
    return matrix
