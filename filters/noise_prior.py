"""What is believed of the floor before the labels are seen, and how much of a floor is noise.

A floor has two parts. One is noise. The other is exceptions: right labels that no learner could foresee, because
nothing else in the data is like them. The likelihood sees only the sum, so the priors divide it.
"""

import numpy as np
from scipy.special import expit

from .noise_model import Floats

NEARLY_CLEAN, FEW = 0.2, 3.0
"""The chance that only a few labels are wrong, and then their mean number, which is exponential. Otherwise the
noise's density falls in a straight line to zero."""

EXCEPTIONS_PER_CLASS = 0.3
EXCEPTIONS_PER_MISS = 0.02
"""The number of exceptions is exponential. Its mean grows with the classes, and with the examples that the
opinions expect to miss, since those show that the data leaves something out."""

HIGHEST_NOISE, _SOFTNESS = 0.7, 0.03
"""Above this floor, a weak risk factor is likelier than a sharp rule with so many errors. The labels are the same."""

_POINTS = 200


def floor_prior(floors: Floats, n_examples: int, n_classes: int, misses: float) -> tuple[Floats, Floats]:
    """For each floor: its density, and the share of it that is noise."""
    # Of the labels that a floor draws anew, one in `n_classes` comes out right.
    one_label = 1 / n_examples / (1 - 1 / n_classes)
    few, exceptions = (
        FEW * one_label,
        (EXCEPTIONS_PER_CLASS * n_classes + EXCEPTIONS_PER_MISS * misses) * one_label,
    )
    # The exceptions at evenly spaced quantiles of their prior, cut off at each floor.
    reach = -np.expm1(-floors / exceptions)
    quantiles = (np.arange(_POINTS) + 0.5) / _POINTS
    noise = floors[:, None] + exceptions * np.log1p(-reach[:, None] * quantiles)
    density = NEARLY_CLEAN * np.exp(-noise / few) / few + (1 - NEARLY_CLEAN) * 2 * (1 - noise)
    return reach * density.mean(axis=1), (density * noise).sum(axis=1) / density.sum(axis=1) / floors


def is_noise(floor: float) -> float:
    """The chance that a floor stands for wrong labels at all, and not for an outcome that is random by nature."""
    return float(expit((HIGHEST_NOISE - floor) / _SOFTNESS))
