"""How labels come about, given opinions that have not seen them. docs/auto.md derives it.

The opinions, weighted and added, give each example's true class. A share of the labels, the floor, is then drawn
without regard to that class. This module fits the rest of the model for one given floor.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

TOTAL_WEIGHT = 10.0
"""A weight of 4 gives the softmax the slope of a calibrated opinion. True classes are expected to be sharper."""

# Deviations of the normal priors, on a log scale.
TOTAL_DEVIATION, WEIGHT_DEVIATION, BIAS_DEVIATION, UNEVEN_DEVIATION = 0.5, 0.7, 1.0, 2.0

_SMALLEST_CLASS = 0.2
"""However high the floor, a class is expected to have this part of its labels' share."""


class Form(NamedTuple):
    exact: bool = False
    """The one opinion is the true class as it stands. Otherwise the opinions are of the labels, and are weighted."""
    uneven: bool = False
    """Some classes are mistaken for each other more often than the rest."""


@dataclass(frozen=True)
class Fit:
    point: Floats
    """The likeliest unknowns, in units of their priors."""
    log_evidence: float
    """The log probability of the labels, with the unknowns integrated out by Laplace's method."""


class NoiseModel:
    """`opinions` is an array by example, class and opinion."""

    def __init__(self, opinions: Floats, codes: Codes, shares: Floats, form: Form):
        self.form, self._codes, self._shares = form, codes, shares
        _, self._n_classes, n_opinions = opinions.shape
        self._opinions = opinions if form.exact else opinions - shares[:, None]
        self._labels = np.eye(self._n_classes)[codes]
        weighted = not form.exact
        sizes = [
            weighted,
            weighted * n_opinions,
            weighted * self._n_classes,
            form.uneven * self._n_classes**2,
        ]
        self.n_unknowns, self._ends = sum(sizes), np.cumsum(sizes)[:-1]

    def fit(self, floor: float, start: Floats) -> Fit:
        point = start
        if self.n_unknowns:
            options = {"maxiter": 100, "ftol": 1e-9, "gtol": 1e-2}
            point = minimize(self.cost, start, (floor,), "L-BFGS-B", jac=True, options=options).x
        slopes = self._slopes_by_example(point, floor)
        curvature = np.eye(self.n_unknowns) + slopes.T @ slopes
        return Fit(point, -self.cost(point, floor)[0] - float(np.linalg.slogdet(curvature)[1]) / 2)

    def true_classes(self, point: Floats, floor: float) -> tuple[Floats, Floats]:
        """Each example's class probabilities before its label is seen, and after."""
        state = self._state(point, floor)
        return state.before, state.after

    def cost(self, point: Floats, floor: float) -> tuple[float, Floats]:
        """The negative log posterior, and its gradient."""
        state = self._state(point, floor)
        slopes = [part.sum(axis=0) for part in self._opinion_slopes(state)]
        if self.form.uneven:
            by_error = state.after.T @ self._labels - state.after.sum(axis=0)[:, None] * state.matrix
            slopes.append((by_error * state.give).ravel())
        return float(point @ point) / 2 - state.log_likelihood, point - np.concatenate([np.zeros(0), *slopes])

    def _slopes_by_example(self, point: Floats, floor: float) -> Floats:
        state = self._state(point, floor)
        slopes = self._opinion_slopes(state)
        if self.form.uneven:
            by_error = state.after[:, :, None] * (self._labels[:, None] - state.matrix) * state.give
            slopes.append(by_error.reshape(len(by_error), -1))
        return np.hstack([np.zeros((len(self._codes), 0)), *slopes])

    def _opinion_slopes(self, state: "_State") -> list[Floats]:
        if self.form.exact:
            return []
        moved = state.after - state.before
        by_weight = np.einsum("nk,nkm->nm", moved, self._opinions) * state.weights
        total = by_weight.sum(axis=1, keepdims=True)
        by_share = by_weight - total / len(state.weights)
        return [TOTAL_DEVIATION * total, WEIGHT_DEVIATION * by_share, BIAS_DEVIATION * moved]

    def _state(self, point: Floats, floor: float) -> "_State":
        total, own, biases, shifts = np.split(point.clip(-12, 12), self._ends)
        k, weights = self._n_classes, np.zeros(0)
        if self.form.exact:
            before = self._opinions[:, :, 0]
        else:
            # The floor flattens what the learners saw, and evens out the classes' shares. Both are undone.
            weights = (
                TOTAL_WEIGHT
                * np.exp(TOTAL_DEVIATION * total + WEIGHT_DEVIATION * (own - own.mean()))
                / len(own)
                / (1 - floor)
            )
            shares = np.maximum((self._shares - floor / k) / (1 - floor), _SMALLEST_CLASS * self._shares)
            logits = (self._opinions.reshape(-1, len(own)) @ weights).reshape(-1, k)
            before = softmax(logits + BIAS_DEVIATION * biases + np.log(shares), axis=1)

        # The odds of each wrong label against the right one stay below 1, or the classes could trade places.
        ratios = np.full((k, k), floor / k / (1 - floor))
        if self.form.uneven:
            ratios *= np.exp(UNEVEN_DEVIATION * shifts.reshape(k, k))
        odds = ratios / (1 + ratios)
        np.fill_diagonal(odds, 1)
        matrix = odds / odds.sum(axis=1, keepdims=True)
        joint = before * matrix.T[self._codes]
        likelihoods = joint.sum(axis=1, keepdims=True)
        give = UNEVEN_DEVIATION * (1 - odds)
        return _State(weights, before, joint / likelihoods, matrix, give, float(np.log(likelihoods).sum()))


class _State(NamedTuple):
    weights: Floats
    before: Floats
    after: Floats
    matrix: Floats
    """The chance of each label (columns) for each true class (rows)."""
    give: Floats
    """How the log odds of each error move with its unknown."""
    log_likelihood: float
