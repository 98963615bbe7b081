"""Gain and gain ratio. Entropies are kept in bits times examples, so that a split's gain is a plain difference."""

import math
from collections.abc import Sequence

import numpy as np

from pyilp.models.tree import Floats

TOLERANCE = 1e-10
"""Scores closer than this are a tie, which the first candidate wins."""


_table = [0.0]


def xlogx_table(size: int) -> Sequence[float]:
    """n log2 n for n up to `size`."""
    global _table
    if len(_table) <= size:
        _table = [0.0, *(n * math.log2(n) for n in range(1, size + 1))]
    return _table


def xlogx(values: Floats) -> Floats:
    return values * np.log2(np.maximum(values, 1e-300))


def gains(yes: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The gain and the split information of each column of `yes`, which has a row per class."""
    total, sizes = counts.sum(), yes.sum(axis=0)
    information = xlogx(total) - xlogx(sizes) - xlogx(total - sizes)
    within = xlogx(counts).sum() - xlogx(yes).sum(axis=0) - xlogx(counts[:, None] - yes).sum(axis=0)
    return information - within, information


def first_best(scores: Floats) -> int:
    return int(np.argmax(scores >= scores.max() - TOLERANCE))
