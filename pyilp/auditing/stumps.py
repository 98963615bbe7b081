"""The Bayesian average of all trees of one split, with each example's own label left out exactly.

Where one feature decides, this is as sharp as a rule, and yet unsure between the values where its threshold may lie.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices

_PRIOR_EXAMPLES = 2.0
"""Each side of a split starts with so many, spread over the classes."""

_NEGLIGIBLE = 30.0
"""Nats behind the best split. One label cannot make up for so many."""


class _Splits(NamedTuple):
    """Of one feature."""

    ranks: Indices
    """Of each example's value among the distinct ones."""
    last_left: Indices
    """For each split, the highest rank on its left."""
    left: Indices
    """The examples of each class there."""
    log_weights: Floats


def left_out_stumps(matrix: np.ndarray, codes: Indices, n_classes: int) -> Floats:
    """Each example's class probabilities. The columns vary, and have no missing values."""
    prior, totals = _PRIOR_EXAMPLES / n_classes, np.bincount(codes, minlength=n_classes)
    by_class, by_side = (gammaln(np.arange(len(codes) + 1) + each) for each in (prior, _PRIOR_EXAMPLES))
    best, kept = -np.inf, []
    for column in matrix.T:
        distinct, ranks = np.unique(column, return_inverse=True)
        counts = np.bincount(ranks * n_classes + codes, minlength=len(distinct) * n_classes)
        left = counts.reshape(-1, n_classes).cumsum(axis=0)[:-1]
        if len(left):
            sides = (by_class[side].sum(axis=1) - by_side[side.sum(axis=1)] for side in (left, totals - left))
            log_weights = next(sides) + next(sides) - np.log(len(left))
            best = max(best, log_weights.max())
            if len(near := np.flatnonzero(log_weights > best - _NEGLIGIBLE)):
                kept.append(_Splits(ranks.astype(np.int32), near, left[near], log_weights[near]))
    votes = np.zeros((len(codes), n_classes))
    for splits in (splits for splits in kept if splits.log_weights.max() > best - _NEGLIGIBLE):
        weights, first_left = np.exp(splits.log_weights - best), splits.last_left.searchsorted(splits.ranks)
        for code in np.flatnonzero(totals).tolist():
            on_left, on_right = (
                _votes(side, code, prior, weights) for side in (splits.left, totals - splits.left)
            )
            summed = np.zeros((len(weights) + 1, n_classes))
            summed[:-1] += on_left[::-1].cumsum(axis=0)[::-1]
            summed[1:] += on_right.cumsum(axis=0)
            votes[codes == code] += summed[first_left[codes == code]]
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def _votes(side: Indices, code: int, prior: float, weights: Floats) -> Floats:
    """For an example of this class on this side of each split: the side's classes without it.

    Dividing by the chance of its own label takes that label out of the split's weight too.
    """
    others = side + prior
    others[:, code] = np.maximum(others[:, code] - 1, prior)
    return np.asarray(others * (weights / others[:, code])[:, None])
