"""The Bayesian average of all trees of one split, with each example's own label left out exactly.

Where one feature decides, this is as sharp as a rule, and yet unsure between the values where its threshold may lie.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices

_PRIOR_EXAMPLES = 2.0
"""Each side of a split starts with so many, spread over the classes."""

_NEGLIGIBLE = 30.0
"""Nats behind the best split. One label cannot make up for so many."""

_BLOCK_CELLS = 100_000


class _Splits(NamedTuple):
    """Those of some features that are not negligible, one feature after another."""

    left: Indices
    """The examples of each class on the left of each."""
    log_weights: Floats
    ends: Indices
    """Where each feature's splits start, and last their number."""
    places: NDArray[np.int32]
    """By feature and example, the first split that has the example on its left."""


def left_out_stumps(matrix: np.ndarray, codes: Indices, n_classes: int) -> Floats:
    """Each example's class probabilities. The columns vary, and have no missing values."""
    prior, totals = _PRIOR_EXAMPLES / n_classes, np.bincount(codes, minlength=n_classes)
    by_class, by_side = (gammaln(np.arange(len(codes) + 1) + each) for each in (prior, _PRIOR_EXAMPLES))
    best, kept, step = -np.inf, [], max(1, _BLOCK_CELLS // len(codes))
    for start in range(0, matrix.shape[1], step):
        values, features = _numbered(matrix[:, start : start + step].T)
        counts = np.bincount((values * n_classes + codes).ravel(), minlength=len(features) * n_classes)
        # A split follows each value but a feature's last.
        splits = np.flatnonzero(features[:-1] == features[1:])
        owners = features[splits]
        left = counts.reshape(-1, n_classes).cumsum(axis=0)[splits] - owners[:, None] * totals
        sides = (by_class[side].sum(axis=1) - by_side[side.sum(axis=1)] for side in (left, totals - left))
        log_weights = next(sides) + next(sides) - np.log(np.bincount(owners)[owners])
        best = log_weights.max(initial=best)
        if len(near := np.flatnonzero(log_weights > best - _NEGLIGIBLE)):
            used, starts = np.unique(owners[near], return_index=True)
            places = splits[near].searchsorted(np.arange(len(features))).astype(np.int32)[values[used]]
            kept.append(_Splits(left[near], log_weights[near], np.r_[starts, len(near)], places))
    votes = np.zeros((len(codes), n_classes))
    for left, log_weights, ends, places in (
        each for each in kept if each.log_weights.max() > best - _NEGLIGIBLE
    ):
        weights = np.exp(log_weights - best)
        for code in np.flatnonzero(totals).tolist():
            on_left, on_right = (
                np.vstack([np.zeros(n_classes), _votes(side, code, prior, weights).cumsum(axis=0)])
                for side in (left, totals - left)
            )
            own = (on_right - on_left).take(places[:, codes == code], axis=0).sum(axis=0)
            votes[codes == code] += own + (on_left[ends[1:]] - on_right[ends[:-1]]).sum(axis=0)
    votes = votes.clip(0)
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def _numbered(rows: np.ndarray) -> tuple[Indices, Indices]:
    """Numbers the distinct values in ascending order, row after row. Each cell's number, and each number's row."""
    order = rows.argsort(axis=1)
    ordered, is_new = np.take_along_axis(rows, order, axis=1), np.ones(rows.shape, dtype=np.bool_)
    is_new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    numbers = np.empty_like(order)
    np.put_along_axis(numbers, order, is_new.cumsum().reshape(rows.shape) - 1, axis=1)
    return numbers, is_new.nonzero()[0]


def _votes(side: Indices, code: int, prior: float, weights: Floats) -> Floats:
    """For an example of this class on this side of each split: the side's classes without it.

    Dividing by the chance of its own label takes that label out of the split's weight too.
    """
    others = side + prior
    others[:, code] = np.maximum(others[:, code] - 1, prior)
    return np.asarray(others * (weights / others[:, code])[:, None])
