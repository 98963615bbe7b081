"""What the relational estimators share: their parameters' checks, and the way from X to examples."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Integral, Real
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from pyilp.coverage.bitsets import Positions
from pyilp.dataset import Examples
from pyilp.errors import InputError
from pyilp.language.refinements import Test
from pyilp.learners.inputs import scaled_weights, training_data, training_values
from pyilp.models.compatibility import check_compatible, literals_in
from pyilp.models.tree import Floats
from pyilp.models.vocabulary import vocabulary_of
from pyilp.readers.loading import as_examples

Seed = int | np.random.RandomState | None


class Positive(NamedTuple):
    """A constraint: a number above 0."""

    whole: bool = False
    most: float = np.inf
    optional: bool = False

    def check(self, name: str, value: object) -> None:
        if value is None and self.optional:
            return
        number = float(value) if isinstance(value, Real) else np.nan
        if not 0 < number < np.inf or number > self.most or (self.whole and not isinstance(value, Integral)):
            bound = f" and at most {self.most:g}" * (self.most < np.inf)
            raise InputError(f"{name} must be a {'whole ' * self.whole}number above 0{bound}, not {value!r}.")


class RelationalEstimator(BaseEstimator):
    """An estimator whose X is a data set's `Examples`, or a single table."""

    input_kind = "examples"
    constraints: ClassVar[Mapping[str, Positive]] = {}

    @classmethod
    @cache
    def _get_param_names(cls) -> tuple[str, ...]:
        """scikit-learn would read the constructor's signature again for each clone."""
        return tuple(super()._get_param_names())

    def _begin_fit(self, X: Examples, sample_weight: ArrayLike | None) -> Floats | None:
        """Check the parameters, and return the weights."""
        for name, constraint in self.constraints.items():
            constraint.check(name, getattr(self, name))
        self.vocabulary_ = vocabulary_of(X.dataset)
        return scaled_weights(sample_weight, len(X))

    def _examples(self, X: Examples, tests: Iterable[Test | None] = ()) -> Examples:
        """New examples, which must have what these tests ask about."""
        check_is_fitted(self)
        X = as_examples(X, like=self.vocabulary_.schema)
        check_compatible(self.vocabulary_, literals_in(tests), X.dataset)
        return X


class RelationalClassifier(ClassifierMixin, RelationalEstimator):
    def _training_data(
        self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Examples, Positions, Floats | None]:
        """The examples, each label's position in `classes_`, and the weights."""
        X, self.classes_, codes = training_data(X, y)
        return X, codes, self._begin_fit(X, sample_weight)

    @abstractmethod
    def predict_proba(self, X: Examples) -> Floats:
        """A row per example, and a column for each of `classes_`."""

    def predict(self, X: Examples) -> NDArray[np.generic]:
        """The likeliest class of each example."""
        codes = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_.take(codes))


class RelationalRegressor(RegressorMixin, RelationalEstimator):
    def _training_data(
        self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Examples, Floats, Floats | None]:
        """The examples, their values and the weights."""
        X, values = training_values(X, y)
        return X, values, self._begin_fit(X, sample_weight)


def generator_for(random_state: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))
    except ValueError:
        raise InputError(
            f"random_state must be None or a seed from 0 to 2**32 - 1, not {random_state!r}."
        ) from None
