"""Kernel ridge classification, whose leave-one-out predictions cost no further fit."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin

from pyilp.learners.parameters import generator_for
from pyilp.learners.scoring import Floats

_CENTRES = 200
_SHARPNESS = (0.25, 1.0, 4.0)
"""Of the Gaussian kernel, per mean squared distance."""
_PENALTIES = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
_ROWS = 10_000


class KernelClassifier(ClassifierMixin, BaseEstimator):
    """For a matrix of standardised numbers. Kernel width and penalty are chosen by leave-one-out error.

    `oob_decision_function_` has each training row's class probabilities from all the other rows.
    """

    def __init__(self, random_state: Any = 0):
        self.random_state = random_state

    def fit(self, X: Floats, y: Any) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        targets = np.eye(len(self.classes_))[codes]
        self._shares = targets.mean(axis=0)
        targets -= self._shares
        self._centres = X[generator_for(self.random_state).permutation(len(X))[:_CENTRES]]
        distances, between = (cdist(rows, self._centres, "sqeuclidean") for rows in (X, self._centres))
        least = np.inf
        for gamma in np.array(_SHARPNESS) / (distances.mean() or 1.0):
            kernel = np.exp(-gamma * distances)
            scales, axes = np.linalg.eigh(np.exp(-gamma * between))
            basis = axes[:, scales > 1e-6] / np.sqrt(scales[scales > 1e-6])
            features = kernel @ basis
            spreads, rotation = np.linalg.eigh(features.T @ features)
            features = features @ rotation
            moments, squares = features.T @ targets, features**2
            for penalty in _PENALTIES:
                slopes, leverages = (
                    moments / (spreads + penalty)[:, None],
                    squares @ (1 / (spreads + penalty)),
                )
                residuals = (targets - features @ slopes) / (1 - leverages)[:, None]
                if (error := (residuals**2).sum()) < least:
                    least, self._gamma, self._slopes = error, gamma, basis @ (rotation @ slopes)
                    self.oob_decision_function_ = self._probabilities(targets - residuals)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        blocks = (cdist(X[at : at + _ROWS], self._centres, "sqeuclidean") for at in range(0, len(X), _ROWS))
        return self._probabilities(
            np.vstack([np.exp(-self._gamma * block) @ self._slopes for block in blocks])
        )

    def predict(self, X: Floats) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _probabilities(self, departures: Floats) -> Floats:
        found = np.maximum(self._shares + departures, 0)
        return found / found.sum(axis=1, keepdims=True)
