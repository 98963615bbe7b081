"""A filter and a final learner as one classifier."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .base import NoFilter
from .fitting import seeded
from .run import Progress, make_generator


def _learner_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(getattr(self, "estimator_", self.estimator), method)


class FilteredClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Filter the training examples, then fit `estimator` on the result.

    Cross-validating it filters the training folds only. Once fitted, it has `filter_` and `estimator_`, and
    offers the final learner's own methods and attributes, such as `to_prolog` and `n_nodes_`.

    Parameters
    ----------
    filter : a filter, or None.
    estimator : the final learner.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from pyilp.filters import SingleFilter
    >>> X, y = load_iris(return_X_y=True)
    >>> y[0], tree = 2, DecisionTreeClassifier()
    >>> FilteredClassifier(SingleFilter(tree, random_state=0), tree).fit(X, y).predict(X[:1])
    array([0])
    """

    def __init__(self, filter: Any, estimator: Any):
        self.filter = filter
        self.estimator = estimator

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        trusted: Any = None,
        progress: Progress | None = None,
    ) -> Self:
        """`sample_weight` goes to the final learner; `trusted` and `progress` go to the filter."""
        self.filter_ = NoFilter() if self.filter is None else clone(self.filter)
        X_kept, y_kept = self.filter_.fit_resample(X, y, trusted=trusted, progress=progress)
        weights = {}
        if sample_weight is not None:
            sample_weight = np.asarray(sample_weight)
            if sample_weight.shape != self.filter_.flagged_.shape:
                raise ValueError("sample_weight must have one entry for each example.")
            weights["sample_weight"] = sample_weight[self.filter_.sample_indices_]
        learner = clone(self.estimator)
        if self.filter_.random_state is not None:
            learner = seeded(learner, int(make_generator(self.filter_.random_state).integers(2**31 - 1)))
        learner.fit(X_kept, y_kept, **weights)
        self.estimator_ = learner
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "estimator_")
        return np.asarray(self.estimator_.predict(X))

    @available_if(_learner_has("predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "estimator_")
        return np.asarray(self.estimator_.predict_proba(X))

    @available_if(_learner_has("decision_function"))
    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "estimator_")
        return np.asarray(self.estimator_.decision_function(X))

    def __getattr__(self, name: str) -> Any:
        # Only results pass through: the learner's `partial_fit`, say, would bypass the filter.
        passes = name.startswith("to_") or (name.endswith("_") and not name.startswith("_"))
        if passes and "estimator_" in vars(self):
            return getattr(self.estimator_, name)
        hint = " Has it been fitted?" if passes else ""
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.{hint}")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags
