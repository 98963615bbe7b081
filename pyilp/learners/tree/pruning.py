"""C4.5's pessimistic estimate of a leaf's errors, by which trees are pruned."""

import math
from functools import lru_cache

import numpy as np

# C4.5 interpolates the normal deviate in this table, and ACE follows it.
_CONFIDENCES = (0.0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1.0)
_DEVIATES = (4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0.0)


@lru_cache(maxsize=64)
def _deviate(confidence: float) -> float:
    return float(np.interp(confidence, _CONFIDENCES, _DEVIATES))


@lru_cache(maxsize=2**16)
def leaf_estimate(examples: float, errors: float, confidence: float) -> float:
    """The errors to expect of a leaf that gets `errors` of its `examples` wrong."""
    if examples <= 0:
        return 0.0
    if errors < 1:
        # Only weights give a fraction of an error. C4.5 interpolates there.
        flawless = examples * (1 - confidence ** (1 / examples))
        return float(
            flawless + errors * (leaf_estimate(examples, 1, confidence) - flawless)
            if errors > 0
            else flawless
        )
    if errors + 0.5 >= examples:
        return errors + 0.67 * max(0, examples - errors)
    square = _deviate(confidence) ** 2
    observed = errors + 0.5
    spread = math.sqrt(square * (observed * (1 - observed / examples) + square / 4))
    return examples * (observed + square / 2 + spread) / (examples + square)


def least_for_split(examples: float, least: float, confidence: float) -> float:
    """No tree with two or more leaves, each of `least` whole examples, has a lower estimate.

    A flawless leaf's estimate is concave in its size, and errors raise it, unless the confidence is off the table.
    """
    if confidence < _CONFIDENCES[1]:
        return 0.0
    return leaf_estimate(least, 0, confidence) + leaf_estimate(examples - least, 0, confidence)
