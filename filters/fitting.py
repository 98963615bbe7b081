"""Fitting one learner on many subsets of the same examples."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter


class TrainTest(NamedTuple):
    """Positions of the examples to learn from, and of those to vote on. `train` may repeat a position."""

    train: np.ndarray
    test: np.ndarray


@dataclass
class Ballot:
    """What one model says about the examples at the positions `test`."""

    test: np.ndarray
    predicted: np.ndarray  # class codes
    support: np.ndarray  # the probability that it gives to each example's own label
    size: float  # inner nodes of the model


class Voter:
    """A learner bound to labelled examples.

    An estimator with a `__refitter__` method is refitted through it, which saves cloning and validation.
    """

    def __init__(self, estimator: Any, X: Any, y: np.ndarray):
        self.estimator, self.X, self.y = estimator, X, y
        self.classes, self.codes = np.unique(y, return_inverse=True)
        self._refit = estimator.__refitter__(X, y) if hasattr(estimator, "__refitter__") else None
        self._takes_weights: bool | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Voter, (self.estimator, self.X, self.y)

    def vote(self, split: TrainTest, resampled: bool = False) -> Ballot:
        train, test = split
        first = self.codes[train[0]]
        if first == self.codes[train[-1]] and not np.count_nonzero(self.codes[train] - first):
            # Many learners refuse to fit a single class.
            return self._ballot(test, self.classes[np.full(len(test), first)], None, 0)
        weights = None
        if resampled and self._can_weigh():
            train, counts = np.unique(train, return_counts=True)
            weights = counts.astype(float)
        if self._refit is None:
            return self._vote_by_clone(train, test, weights)
        predicted = self._refit(train, test, weights)
        probabilities = self._refit.probabilities() if hasattr(self._refit, "probabilities") else None
        return self._ballot(test, predicted, probabilities, getattr(self._refit, "n_nodes", 0))

    def _can_weigh(self) -> bool:
        if self._takes_weights is None:
            self._takes_weights = has_fit_parameter(self.estimator, "sample_weight")
        return self._takes_weights

    def _vote_by_clone(self, train: np.ndarray, test: np.ndarray, weights: np.ndarray | None) -> Ballot:
        model = clone(self.estimator)
        keywords = {} if weights is None else {"sample_weight": weights}
        model.fit(take(self.X, train), self.y[train], **keywords)
        X_test = take(self.X, test)
        probabilities = None
        if hasattr(model, "predict_proba"):
            probabilities = np.zeros((len(test), len(self.classes)))
            probabilities[:, self.classes.searchsorted(model.classes_)] = model.predict_proba(X_test)
        return self._ballot(test, model.predict(X_test), probabilities, _inner_nodes(model))

    def _ballot(self, test: np.ndarray, labels: Any, probabilities: np.ndarray | None, size: float) -> Ballot:
        predicted = self.classes.searchsorted(labels)
        own = self.codes[test]
        support = predicted == own if probabilities is None else probabilities[np.arange(len(test)), own]
        return Ballot(test, predicted, support, size)


def take(X: Any, positions: np.ndarray) -> Any:
    """The examples at these positions. scikit-learn takes as long as a fit to find that X is no kind of table."""
    is_plain = isinstance(X, np.ndarray) or (hasattr(X, "ids") and not hasattr(X, "columns"))
    return X[positions] if is_plain else _safe_indexing(X, positions)


def seeded(estimator: Any, seed: int) -> Any:
    """Return the estimator or, if it or a part of it has no `random_state` set, a clone that has."""
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed)) if unset else estimator


def _inner_nodes(model: Any) -> float:
    """The size of a tree, the mean size of a forest's trees, and 0 for a model of fixed size."""
    if isinstance(model, Pipeline):
        return _inner_nodes(model[-1])
    if hasattr(model, "tree_"):
        return float(model.tree_.node_count // 2)
    if isinstance(getattr(model, "estimators_", None), list):
        return float(np.mean([_inner_nodes(member) for member in model.estimators_]))
    return getattr(model, "n_nodes_", 0)
