"""Boosted trees for classes, as a scikit-learn estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from pyilp.dataset import Examples
from pyilp.errors import InputError
from pyilp.export.scores import ClassAnswers
from pyilp.features.aggregates import FRACTION, SIZE, Feature, Floats, Selection
from pyilp.features.entities import Indices
from pyilp.learners.base import RelationalClassifier, Seed
from pyilp.learners.boosted.estimator import BoostedEstimator
from pyilp.learners.inputs import scaled_weights
from pyilp.logic.writing import quote_atom
from pyilp.models.ensemble import Ensemble
from pyilp.phrases import listed

_FACTOR_SPREAD, _SHIFT_SPREAD = 0.3, 0.3
"""The prior deviations of calibration's changes, which keep a few held-out examples from making large ones."""


class BoostedClassifier(BoostedEstimator, RelationalClassifier):
    """Gradient-boosted trees on the features of `RelationalFeatures`, and on the labels of linked examples.

    Inner folds choose the number of rounds, and their held-out scores calibrate the probabilities.

    Parameters
    ----------
    n_estimators : the most rounds. Each has a tree for each class, or one for two classes.
    learning_rate : the share of each tree's correction that is made.
    class_weight : "balanced", or a weight by class. Probabilities are then those of the weighted classes.
    linked_labels : whether the labels of linked training examples are features. The model then holds them.
    budget : the work and the room for features, as a multiple of the default.
    random_state : seeds the inner folds and the trees.
    n_jobs : cores for growing the trees. The model is the same.

    Attributes
    ----------
    classes_ : the sorted classes.
    feature_importances_ : a Series with each used feature's share of the gain, by name, the largest first.
    n_rounds_, n_nodes_ : the number of rounds, and of inner nodes in all their trees.

    References
    ----------
    Ke and others (2017), LightGBM: a highly efficient gradient boosting decision tree, NeurIPS 30.

    Examples
    --------
    >>> import pyilp
    >>> data = pyilp.load("examples/shop", target="customers.churned")
    >>> model = pyilp.BoostedClassifier().fit(data.examples, data.labels)
    >>> "returned" in model.feature_importances_.index[0]
    True
    """

    def __init__(
        self,
        n_estimators: int = 1000,
        *,
        learning_rate: float = 0.1,
        class_weight: str | Mapping[Any, float] | None = None,
        linked_labels: bool = True,
        budget: float = 1.0,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ):
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.class_weight = class_weight
        self.linked_labels = linked_labels
        self.budget = budget
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A weight counts as that many examples. Weights that average below 1 are first scaled up to it."""
        X, codes, weights = self._training_data(X, y, sample_weight)
        weights = np.ones(len(X)) if weights is None else weights
        weights = scaled_weights(weights * self._class_weights(X, codes, weights)[codes], len(X))
        model = self._boost(_LogLoss(self.classes_.tolist()), X, codes.astype(float), weights)
        start, rounds = model.ensemble.start, model.ensemble.rounds
        if len(self.classes_) == 2:
            model = replace(model, ensemble=Ensemble([0.0, *start], [[0.0, *trees] for trees in rounds]))
        self.model_ = model
        return self

    def predict_proba(self, X: Examples) -> Floats:
        """The softmax of each class's score."""
        return np.asarray(softmax(self._model().scores(self._examples(X)), axis=1))

    def to_prolog(self, name: str = "predicted") -> str:
        """A program that defines `name(Key..., Class)` and `name_probability(Key..., Class, P)`."""
        model = self._model()
        return model.to_prolog(
            name, ClassAnswers(model.vocabulary.target, self.classes_.tolist(), softmax=True)
        )

    def _class_weights(self, X: Examples, codes: Indices, weights: Floats) -> Floats:
        given, classes = self.class_weight, self.classes_.tolist()
        if given == "balanced":
            totals = np.bincount(codes, weights, len(classes))
            return np.asarray(totals.sum() / np.count_nonzero(totals) / np.where(totals, totals, 1))
        if given is None:
            return np.ones(len(classes))
        if not isinstance(given, Mapping) or not all(
            isinstance(w, Real) and 0 < float(w) < np.inf for w in given.values()
        ):
            raise InputError(f"class_weight must be 'balanced', or a number above 0 by class, not {given!r}.")
        # A fold may lack a class of its data set.
        for label in (label for label in given if label not in {*classes, *X.dataset.classes.tolist()}):
            raise InputError(
                f"class_weight names {label!r}, but the classes are {listed(map(repr, classes), 10)}."
            )
        return np.array([given.get(label, 1) for label in classes], dtype=float)


@dataclass(frozen=True)
class _LogLoss:
    """Of two classes, only the second has a score."""

    classes: Sequence[Any]
    most_features: int = 300
    fewest_bins: ClassVar[int] = 32

    @property
    def parameters(self) -> dict[str, object]:
        if len(self.classes) == 2:
            return {"objective": "binary", "metric": "binary_logloss"}
        return {"objective": "multiclass", "metric": "multi_logloss", "num_class": len(self.classes)}

    def strata(self, y: Floats) -> Indices:
        return y.astype(np.intp)

    def columns(self, y: Floats) -> Floats:
        return np.asarray(y[:, None] == np.arange(len(self.classes)), dtype=float)

    def start(self, y: Floats, weights: Floats) -> Floats:
        logs = np.log(np.bincount(self.strata(y), weights, len(self.classes)) / weights.sum() + 1e-9)
        return np.asarray(logs[1:] - logs[0] if len(logs) == 2 else logs).round(7)

    def calibrate(self, start: Floats, sums: Floats, y: Floats, weights: Floats) -> tuple[Floats, float]:
        """Temperature scaling, with a shift for each class."""
        labels, unscored = self.columns(y), len(self.classes) - len(start)
        precisions = np.array([_FACTOR_SPREAD, *[_SHIFT_SPREAD] * len(start)]) ** -2

        def loss(changes: Floats) -> tuple[float, Floats]:
            factor = np.exp(changes[0])
            logs = log_softmax(np.pad(start + changes[1:] + factor * sums, ((0, 0), (unscored, 0))), axis=1)
            errors = (weights[:, None] * (np.exp(logs) - labels))[:, unscored:]
            slopes = np.array([factor * (errors * sums).sum(), *errors.sum(axis=0)])
            misfit = -(weights[:, None] * labels * logs).sum()
            return misfit + (precisions * changes**2).sum() / 2, slopes + precisions * changes

        bounds = [(-3, 3)] * len(precisions)
        changes = minimize(loss, np.zeros(len(precisions)), jac=True, bounds=bounds).x.round(4)
        return start + changes[1:], float(np.exp(changes[0]))

    def of_labels(self, selection: Selection) -> list[Feature]:
        codes = range(len(self.classes) == 2, len(self.classes))
        return [Feature(selection, SIZE), *(Feature(selection, FRACTION, str(code)) for code in codes)]

    def label_text(self, constant: str) -> str:
        return quote_atom(str(self.classes[int(constant)]))
