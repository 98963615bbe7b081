"""What is believed of the floor before the labels are seen, and how much of a floor is noise.

A floor has two parts. One is noise. The other is exceptions: right labels that no learner could foresee, because
nothing else in the data is like them. The likelihood sees only the sum, so the priors divide it.
"""

import numpy as np

from .noise_model import Floats

CLEAN = 0.2
"""The chance that no label is wrong. Otherwise, the noise's density falls in a straight line to zero."""

EXCEPTIONS_PER_CLASS = 0.3
EXCEPTIONS_PER_MISS = 0.02
"""The number of exceptions is exponential. Its mean grows with the classes, and with the examples that the
opinions expect to miss, since those show that the data leaves something out."""

_POINTS = 200


def expected_exceptions(n_examples: int, n_classes: int, misses: float) -> float:
    """As a floor. Of the labels that a floor draws anew, one in `n_classes` comes out right."""
    count = EXCEPTIONS_PER_CLASS * n_classes + EXCEPTIONS_PER_MISS * misses
    return count / n_examples / (1 - 1 / n_classes)


def split_floors(floors: Floats, exceptions: float) -> tuple[Floats, Floats, Floats]:
    """For each floor: its density without noise, its density with noise, and then the share of it that is noise."""
    clean = CLEAN * np.exp(-floors / exceptions) / exceptions
    # The exceptions at evenly spaced quantiles of their prior, cut off at each floor.
    reach = -np.expm1(-floors / exceptions)
    quantiles = (np.arange(_POINTS) + 0.5) / _POINTS
    noise = floors[:, None] + exceptions * np.log1p(-reach[:, None] * quantiles)
    density = 2 * (1 - noise)
    share = (density * noise).sum(axis=1) / density.sum(axis=1) / floors
    return clean, (1 - CLEAN) * reach * density.mean(axis=1), share
