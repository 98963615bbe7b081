"""How labels come about, given opinions that have not seen them. docs/auto.md derives it.

The opinions, weighted and added, give each example's true class. A share of the labels, the floor, is then drawn
without regard to that class. This module fits the rest of the model for one given floor.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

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
    axes: Floats
    """Columns along which their posterior has one standard deviation each."""
    log_evidence: float
    """The log probability of the labels, with the unknowns integrated out by Laplace's method."""


class NoiseModel:
    """`opinions` is an array by opinion, class and example. Sums over classes are quickest in that order."""

    def __init__(self, opinions: Floats, codes: Codes, shares: Floats, form: Form):
        self.form, self._codes, self._shares = form, codes, shares
        n_opinions, k, _ = opinions.shape
        self._opinions = np.ascontiguousarray(opinions if form.exact else opinions - shares[:, None])
        self._labels = np.equal.outer(np.arange(k), codes)
        weighted = not form.exact
        ends = np.cumsum([0, weighted, weighted * n_opinions, weighted * k, form.uneven * k**2]).tolist()
        self.n_unknowns, self._parts = ends[-1], list(map(slice, ends, ends[1:]))

    def fit(self, floor: float, near: Fit | None = None) -> Fit:
        """The search is short if it starts from a fit at a similar floor, and steps along that one's axes."""
        start, axes = (
            (near.point, near.axes) if near else (np.zeros(self.n_unknowns), np.eye(self.n_unknowns))
        )

        def cost(steps: Floats) -> tuple[float, Floats]:
            value, slopes = self.cost(start + axes @ steps, floor)
            return value, slopes @ axes

        point = start
        if self.n_unknowns:
            options = {"maxiter": 100, "ftol": 1e-9, "gtol": 0.02}
            point = start + axes @ minimize(cost, 0 * start, (), "L-BFGS-B", jac=True, options=options).x
        state = self._state(point, floor)
        slopes = self._slopes_by_example(state)
        root = np.linalg.cholesky(np.eye(self.n_unknowns) + slopes @ slopes.T)
        log_evidence = state.log_likelihood - point @ point / 2 - np.log(root.diagonal()).sum()
        return Fit(point, np.linalg.inv(root).T, float(log_evidence))

    def true_classes(self, point: Floats, floor: float) -> tuple[Floats, Floats]:
        """Each example's (rows) class probabilities before its label is seen, and after."""
        state = self._state(point, floor)
        return state.before.T, state.after.T

    def cost(self, point: Floats, floor: float) -> tuple[float, Floats]:
        """The negative log posterior, and its gradient."""
        state, slopes = self._state(point, floor), [np.zeros(0)]
        if not self.form.exact:
            moved = state.after - state.before
            by_opinion = self._opinions.reshape(len(state.weights), -1) @ moved.ravel()
            slopes += _weight_slopes(by_opinion * state.weights, moved.sum(axis=1))
        if self.form.uneven:
            confusion = state.after @ self._labels.T
            by_error = confusion - confusion.sum(axis=1, keepdims=True) * state.matrix
            slopes.append((by_error * state.give).ravel())
        return float(point @ point) / 2 - state.log_likelihood, point - np.concatenate(slopes)

    def _slopes_by_example(self, state: "_State") -> Floats:
        slopes = [np.zeros((0, len(self._codes)))]
        if not self.form.exact:
            moved = state.after - state.before
            by_opinion = np.einsum("mkn,kn->mn", self._opinions, moved)
            slopes += _weight_slopes(by_opinion * state.weights[:, None], moved)
        if self.form.uneven:
            by_error = (self._labels - state.matrix[:, :, None]) * state.after[:, None]
            by_error *= state.give[:, :, None]
            slopes.append(by_error.reshape(-1, len(self._codes)))
        return np.concatenate(slopes)

    def _state(self, point: Floats, floor: float) -> "_State":
        total, own, biases, shifts = map(point.clip(-12, 12).__getitem__, self._parts)
        k, weights = len(self._shares), np.zeros(0)
        if self.form.exact:
            before = self._opinions[0]
        else:
            # The floor flattens what the learners saw, and evens out the classes' shares. Both are undone.
            weights = np.exp(TOTAL_DEVIATION * total + WEIGHT_DEVIATION * (own - own.sum() / len(own)))
            weights *= TOTAL_WEIGHT / len(own) / (1 - floor)
            shares = np.maximum((self._shares - floor / k) / (1 - floor), _SMALLEST_CLASS * self._shares)
            before = (weights @ self._opinions.reshape(len(own), -1)).reshape(k, -1)
            before += (BIAS_DEVIATION * biases + np.log(shares))[:, None]
            before -= before.max(axis=0)
            np.exp(before, out=before)
            before /= before.sum(axis=0)

        # The odds of each wrong label against the right one stay below 1, or the classes could trade places.
        ratios = np.full((k, k), floor / k / (1 - floor))
        if self.form.uneven:
            ratios *= np.exp(UNEVEN_DEVIATION * shifts.reshape(k, k))
        odds = ratios / (1 + ratios)
        odds.flat[:: k + 1] = 1
        matrix = odds / odds.sum(axis=1, keepdims=True)
        after = before * matrix.take(self._codes, axis=1)
        likelihoods = after.sum(axis=0)
        after /= likelihoods
        give = UNEVEN_DEVIATION * (1 - odds)
        return _State(weights, before, after, matrix, give, float(np.log(likelihoods).sum()))


def _weight_slopes(by_log_weight: Floats, by_bias: Floats) -> list[Floats]:
    """From the slopes in each opinion's log weight and each class's bias, to those in the unknowns."""
    total = by_log_weight.sum(axis=0, keepdims=True)
    by_share = by_log_weight - total / len(by_log_weight)
    return [TOTAL_DEVIATION * total, WEIGHT_DEVIATION * by_share, BIAS_DEVIATION * by_bias]


class _State(NamedTuple):
    weights: Floats
    before: Floats
    after: Floats
    matrix: Floats
    """The chance of each label (columns) for each true class (rows)."""
    give: Floats
    """How the log odds of each error move with its unknown."""
    log_likelihood: float
