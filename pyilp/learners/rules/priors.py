"""Chooses the assumptions under which rule lists are sampled: even or uneven noise, and a rich or a terse theory."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from pyilp.coverage.bitsets import Positions
from pyilp.learners.rules.sampling import Lists, Prior, sample_lists
from pyilp.models.tree import Floats

_RICH_ODDS, _TERSE_ODDS = 1.5, 0.5

# In nats.
_PRICE_OF_RATES = 4.0
"""What uneven noise must gain, beyond one for each of its rates."""
_CLEAR_EVIDENCE = 3.0
"""Rules that beat chance by less are too faint to show their length, and the terse prior would hide them."""
_RICH_LEAD = 2.0
"""With less, the terse theory stands: a rich one lets its spare rules excuse a few wrong labels."""


def likeliest_lists(
    covers: NDArray[np.bool_],
    priors: Floats,
    chosen: Positions,
    counts: Floats,
    n_chains: int,
    rng: np.random.Generator,
) -> Lists:
    """As `sample_lists`. `priors` are of all the patterns, and `chosen` are those in `covers`."""
    # A concept's rules are longer than random ones, so part of the prior moves from short to long.
    roots = np.sqrt(priors)
    rich = Prior(roots[chosen] * priors.sum() / roots.sum(), _RICH_ODDS)
    lists = sample_lists(covers, rich, counts, n_chains, rng)
    if (noise := _uneven_noise(lists.confusion(counts))) is not None:
        lists = sample_lists(covers, rich, counts, n_chains, rng, noise)
    if lists.log_evidence > log_evidence_of_chance(counts.sum(axis=0)) + _CLEAR_EVIDENCE:
        terse = sample_lists(covers, Prior(priors[chosen], _TERSE_ODDS), counts, n_chains, rng, noise)
        if lists.log_evidence < terse.log_evidence + _RICH_LEAD:
            return terse
    return lists


def log_evidence_of_chance(totals: Floats) -> float:
    """For labels drawn at unknown rates, with a flat prior on those."""
    return float(gammaln(len(totals)) + gammaln(totals + 1).sum() - gammaln(totals.sum() + len(totals)))


def _uneven_noise(confusion: Floats) -> Floats | None:
    """The noise matrix, if a rate for each kind of error fits clearly better than one rate for all."""
    n_classes, right = len(confusion), np.eye(len(confusion), dtype=np.bool_)
    rate = (confusion[~right].sum() + 0.5) / (confusion.sum() + 1)
    even = np.where(right, 1 - rate, rate / (n_classes - 1))
    smoothed = confusion + n_classes * even
    uneven = smoothed / smoothed.sum(axis=1, keepdims=True)
    gain = (confusion * np.log(uneven / even)).sum()
    return uneven if gain > _PRICE_OF_RATES + n_classes * (n_classes - 1) else None
