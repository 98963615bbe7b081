"""Boosted trees for quantities, as a scikit-learn estimator."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from pyilp.dataset import Examples
from pyilp.export.scores import ValueAnswers
from pyilp.features.aggregates import SIZE, Feature, Floats, Selection
from pyilp.features.entities import Indices
from pyilp.learners.base import RelationalRegressor, Seed
from pyilp.learners.boosted.estimator import BoostedEstimator


class BoostedRegressor(BoostedEstimator, RelationalRegressor):
    """Gradient-boosted trees that minimise the squared error, on the same features as `BoostedClassifier`.

    Parameters
    ----------
    n_estimators : the most rounds. Inner folds choose how many there are.
    learning_rate : the share of each tree's correction that is made.
    linked_labels : whether the values of linked training examples are features. The model then holds them.
    budget : the work and the room for features, as a multiple of the default.
    random_state : seeds the inner folds and the trees.
    n_jobs : cores for growing the trees. The model is the same.

    Attributes
    ----------
    feature_importances_ : a Series with each used feature's share of the gain, by name, the largest first.
    n_rounds_, n_nodes_ : the number of rounds, and of inner nodes in all their trees.

    Examples
    --------
    >>> import pyilp
    >>> X, y = [[x] for x in range(60)], [2.5 * x for x in range(60)]
    >>> pyilp.BoostedRegressor().fit(X, y).score(X, y) > 0.99
    True
    """

    def __init__(
        self,
        n_estimators: int = 1000,
        *,
        learning_rate: float = 0.05,
        linked_labels: bool = True,
        budget: float = 1.0,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ):
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.linked_labels = linked_labels
        self.budget = budget
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A weight counts as that many examples. Weights that average below 1 are first scaled up to it."""
        X, values, weights = self._training_data(X, y, sample_weight)
        centre = values[0] + np.average(values - values[0], weights=weights)
        unit = np.sqrt(np.average((values - centre) ** 2, weights=weights)) or 1.0
        self._answers = ValueAnswers(float(centre), float(unit))
        self.model_ = self._boost(_SquaredError(len(X)), X, (values - centre) / unit, weights)
        return self

    def predict(self, X: Examples) -> Floats:
        scores = self._model().scores(self._examples(X))
        return self._answers.centre + self._answers.unit * scores[:, 0]

    def to_prolog(self, name: str = "predicted") -> str:
        """A program that defines `name(Key..., Value)`."""
        return self._model().to_prolog(name, self._answers)


@dataclass(frozen=True)
class _SquaredError:
    """Of standardised values."""

    n_examples: int
    fewest_bins: ClassVar[int] = 128

    @property
    def most_features(self) -> int:
        return int(np.clip(self.n_examples, 300, 1000))

    @property
    def parameters(self) -> dict[str, object]:
        """A value says more than a class, so trees are larger. Small leaves lean towards their parents instead."""
        return {
            "objective": "l2",
            "metric": "l2",
            "num_leaves": int(np.clip(np.sqrt(self.n_examples), 6, 63)),
            "min_data_in_leaf": int(np.clip(self.n_examples // 20, 2, 5)),
            "path_smooth": min(20, self.n_examples / 20),
            "min_gain_to_split": 0.0,
            "feature_fraction": 0.5,
        }

    def strata(self, y: Floats) -> Indices:
        return y.argsort(kind="stable").argsort() * 10 // len(y)

    def columns(self, y: Floats) -> Floats:
        return y[:, None]

    def start(self, y: Floats, weights: Floats) -> Floats:
        return np.zeros(1)

    def calibrate(self, start: Floats, sums: Floats, y: Floats, weights: Floats) -> tuple[Floats, float]:
        return start, 1.0

    def of_labels(self, selection: Selection) -> list[Feature]:
        return [Feature(selection, function) for function in (SIZE, "mean", "min", "max")]

    def label_text(self, constant: str) -> str:
        return constant
