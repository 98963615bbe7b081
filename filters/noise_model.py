"""Fits how labels go wrong, from what learners say about examples that they have not seen.

The learners' log probabilities, weighted and added, give each example's true class. A noise matrix then turns the
true class into the label. Noise shows as a floor: the share of labels that dissent even where the learners are
surest. Doubt that fades as they grow surer is the learners' own, and makes an example hard, not wrong.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

# Normal priors, as a mean and a deviation. A rate is the logit of its share of what would leave no signal.
ANY_RATE = (-2.5, 1.5)
LOW_RATE = (-4.5, 0.5)
LOG_WEIGHT_PRIOR = (
    0.7,
    0.8,
)  # above 0, since learners that saw noisy labels are too unsure of the true class
BIAS_DEVIATION = 1.0
UNEVEN_DEVIATION = 1.2
_LIMIT = 12.0


class Form(NamedTuple):
    weighted: bool  # or else the opinions count as they stand
    uneven: bool  # or else every wrong label is equally likely
    rate_prior: tuple[float, float] = ANY_RATE


@dataclass(frozen=True)
class NoiseModel:
    weights: np.ndarray  # one per learner
    biases: np.ndarray  # one per class
    matrix: np.ndarray  # the chance of each label (columns) for each true class (rows)
    log_fit: float  # the log probability of the labels, less a charge for the numbers that were fitted

    def true_classes(self, opinions: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """The probability of each true class, given the opinions and the label."""
        joint = softmax(opinions @ self.weights + self.biases, axis=1) * self.matrix.T[codes]
        return joint / joint.sum(axis=1, keepdims=True)


def opinions_from(probabilities: list[np.ndarray], floor: float) -> np.ndarray:
    """An array by example, class and learner. `floor` is the doubt that is left when a learner is sure."""
    stacked = np.stack(probabilities, axis=2)
    return np.log(stacked + floor / stacked.shape[1])


def fit_noise(opinions: np.ndarray, codes: np.ndarray, form: Form) -> NoiseModel:
    """The likeliest model of that form."""
    problem = _Problem(opinions, codes, form)
    start = np.zeros(len(problem.means))
    found = minimize(problem.cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-7})
    return NoiseModel(*problem.unpack(found.x)[:3], -float(found.fun) - problem.charge(found.x))


class _Problem:
    """The unknowns are in units of their priors: the rate, log weights, biases, and a shift for each kind of error."""

    def __init__(self, opinions: np.ndarray, codes: np.ndarray, form: Form):
        weighted, uneven, (rate, rate_deviation) = form
        _, self.n_classes, self.n_learners = opinions.shape
        self.opinions, self.codes = opinions, codes
        self.labels = np.eye(self.n_classes)[codes]
        sizes = [1, self.n_learners, self.n_classes, self.n_classes**2]
        self.ends = np.cumsum(sizes)[:-1]
        log_weight = LOG_WEIGHT_PRIOR[0] - np.log(self.n_learners) if weighted else 0.0
        self.means = np.repeat([rate, log_weight, 0, 0], sizes)
        self.deviations = np.repeat(
            [
                rate_deviation,
                LOG_WEIGHT_PRIOR[1] * weighted,
                BIAS_DEVIATION * weighted,
                UNEVEN_DEVIATION * uneven,
            ],
            sizes,
        )

    def unpack(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        values = (self.means + self.deviations * point).clip(-_LIMIT, _LIMIT)
        rate, log_weights, biases, shifts = np.split(values, self.ends)
        # No wrong label may be likelier than the right one, or the classes could trade places.
        odds = expit(rate + shifts.reshape(self.n_classes, -1) - np.log(self.n_classes - 1))
        np.fill_diagonal(odds, 1)
        return np.exp(log_weights), biases, odds / odds.sum(axis=1, keepdims=True), odds

    def cost(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        log_likelihood, by_learner, by_class, after, matrix, odds = self._slopes(point)
        by_error = (after.T @ self.labels - after.sum(axis=0)[:, None] * matrix) * (1 - odds)
        slopes = np.concatenate(
            [[by_error.sum()], by_learner.sum(axis=0), by_class.sum(axis=0), by_error.ravel()]
        )
        return point @ point / 2 - log_likelihood, point - self.deviations * slopes

    def charge(self, point: np.ndarray) -> float:
        """Laplace's price for the unknowns, each taken alone."""
        _, by_learner, by_class, after, matrix, odds = self._slopes(point)
        squares = after**2
        by_error = squares.T @ self.labels * (1 - 2 * matrix) + squares.sum(axis=0)[:, None] * matrix**2
        by_rate = (after * ((1 - odds).T[self.codes] - (matrix * (1 - odds)).sum(axis=1))).sum(axis=1)
        parts = [[by_rate @ by_rate], (by_learner**2).sum(axis=0), (by_class**2).sum(axis=0)]
        information = np.concatenate([*parts, (by_error * (1 - odds) ** 2).ravel()])
        return float(np.log1p(self.deviations**2 * information).sum() / 2)

    def _slopes(
        self, point: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The log likelihood, each example's slopes for the log weights and the biases, and its true class."""
        weights, biases, matrix, odds = self.unpack(point)
        before = softmax(self.opinions @ weights + biases, axis=1)
        joint = before * matrix.T[self.codes]
        likelihoods = joint.sum(axis=1, keepdims=True)
        after = joint / likelihoods
        by_learner = np.einsum("nk,nkm->nm", after - before, self.opinions) * weights
        return float(np.log(likelihoods).sum()), by_learner, after - before, after, matrix, odds
