"""The features as a scikit-learn transformer."""

import itertools
from collections import Counter
from collections.abc import Iterator
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pyilp.dataset import Dataset, Examples
from pyilp.errors import InputError
from pyilp.features.aggregates import COUNT, Feature, Floats, ValueCounts
from pyilp.features.bags import choose_bags
from pyilp.features.choosing import choose_aggregates
from pyilp.features.paths import Walk
from pyilp.features.relations import Relation
from pyilp.features.spelling import goal_of, name_of
from pyilp.features.steps import Graph, called, graph_of
from pyilp.readers.loading import as_examples
from pyilp.schema import Schema

_BAG_VALUES, _BAG_CELLS = 5_000, 30_000_000
"""The matrix is dense, so the bags add no more columns and cells than these."""


class RelationalFeatures(TransformerMixin, BaseEstimator):
    """Turns examples into a matrix of numbers, for any learner. No label is ever looked at.

    The features follow the data set's modes, or its tables' links, up to three relations away from the example.
    They count what they find there, aggregate its numbers, and do both under a condition on the same thing.

    Parameters
    ----------
    budget : the work and the room to spend, as a multiple of the default.

    Attributes
    ----------
    goals_ : for each column, a Prolog goal. Given `Key`, or `Key1`, `Key2` and so on, it binds `Value`.
        It fails where the matrix has NaN, as for the mean of no values.

    Examples
    --------
    >>> import pyilp
    >>> data = pyilp.load("examples/shop", target="customers.churned")
    >>> names = pyilp.RelationalFeatures().fit(data.examples).get_feature_names_out()
    >>> "count of orders where status = returned" in names
    True
    """

    input_kind = "examples"

    _schema: Schema
    _features: list[Feature]
    _relations: tuple[Relation, ...]
    _key_types: tuple[str, ...]

    def __init__(self, *, budget: float = 1.0):
        self.budget = budget

    def fit(self, X: Examples, y: Any = None) -> Self:
        """Choose the features that vary among these examples. `y` is ignored."""
        X = as_examples(X)
        if not isinstance(self.budget, Real) or not 0 < float(self.budget) < np.inf:
            raise InputError(f"budget must be a number above 0, not {self.budget!r}.")
        if not len(X):
            raise InputError("there are no examples to choose features for.", X.dataset.place)
        graph = graph_of(X.dataset)
        walk = Walk(graph, X.indices)
        paths = walk.paths(self.budget)
        features = choose_aggregates(walk, paths, self.budget).features
        known = set(features)
        in_bags = (
            Feature(bag.selection, COUNT, constant)
            for bag in choose_bags(walk, paths, self.budget)
            for constant in bag.constants
        )
        room = int(self.budget * min(_BAG_VALUES, _BAG_CELLS / len(X)))
        self._features = [*features, *itertools.islice((each for each in in_bags if each not in known), room)]
        self._relations, self._key_types = graph.relations, graph.key_types
        self._schema = X.dataset.schema
        self.goals_ = [goal_of(feature, graph) for feature in self._features]
        return self

    def transform(self, X: Examples) -> Floats:
        """A row per example. They may be of another data set, with the same predicates."""
        check_is_fitted(self)
        X = as_examples(X, like=self._schema)
        walk = Walk(self._graph_for(X.dataset), X.indices)
        matrix, start = np.empty((len(X), len(self._features))), 0
        for selection, group in itertools.groupby(self._features, key=lambda feature: feature.selection):
            features = list(group)
            matrix[:, start : start + len(features)] = ValueCounts(walk, selection).compute(features).T
            start += len(features)
        return matrix

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Readable and distinct, such as `max of orders.amount where status = returned`."""
        check_is_fitted(self)
        seen: Counter[str] = Counter()
        names = []
        for name in map(name_of, self._features):
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        return np.array(names, dtype=object)

    def _graph_for(self, data: Dataset) -> Graph:
        if data.target.n_keys != len(self._key_types):
            raise InputError(
                f"the features take {len(self._key_types)} keys, but these examples have {data.target.n_keys}.",
                data.place,
            )
        graph = graph_of(data, self._relations, self._key_types)
        for relation in self._used_relations() if graph.failed else ():
            if relation in graph.failed:
                raise InputError(
                    f"the features call {called(relation, data)}, which broke: {graph.failed[relation]}.",
                    data.place,
                )
        return graph

    def _used_relations(self) -> Iterator[Relation]:
        for selection in dict.fromkeys(feature.selection for feature in self._features):
            yield from (step.relation for step in selection.steps if step.relation)
