"""The noise model for values: a right one scatters about its prediction, and a wrong one has one of a few causes."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import gammaln, softmax

from pyilp.auditing.values.predictions import Prediction, robust_deviation
from pyilp.auditing.values.scale import Scale
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices

_SLIPS = (10.0, 100.0, 1000.0)
_UNITS = (1.609344, 2.20462262, 2.54, 3.2808399, 12.0, 60.0)
"""Kilometres in a mile, pounds in a kilogram, centimetres in an inch, feet in a metre, months, and minutes."""

FACTORS = np.array([each**power for each in (*_SLIPS, *_UNITS) for power in (1, -1)] + [-1.0])
"""The causes are these, by which the true value was multiplied, then another example's value, then any other."""
SWAP, OTHER = len(FACTORS), len(FACTORS) + 1

N_SLIPS = 2 * len(_SLIPS)
_USUAL_MIX = np.array([0.2 / (SWAP - N_SLIPS)] * (SWAP - N_SLIPS) + [0.5, 0.3])
"""Of the causes other than slips. The prior counts as `_MIX_WEIGHT` errors."""
_MIX_WEIGHT = 4.0

_RATES = np.array([0.002, 0.005, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3])
_CLEAN = 0.5
"""The prior of hardly any errors but slips. The rest falls with the rate."""
_DEGREES = 3.0
"""Of Student's t. Where they are fitted, true surprises get read as errors among values with a light tail."""
_SHRINKAGE = 25.0
"""The prior precision of each clue's effect on the spread."""
_STEEPNESS, _MOST_UNEXPLAINED = 6, 0.9
_STEPS, _FITTED, _KNOTS = 8, 4_000, 1_000
_FAR, _REVIEWED_RATE = 3.0, 0.1


class Observed(NamedTuple):
    """Each array has a row per example. Distances and densities are on the scale."""

    misses: Floats
    """From the prediction to the value, and then to what it would be without each factor."""
    stretch: Floats
    """What a density is multiplied by, for the same columns."""
    strays: Floats
    """The density of the value if it is another example's, and if it is any other."""
    clues: Floats
    finest: Floats
    """The least spread, since values are rounded."""
    unexplained: Floats
    """The share of the right values that have nothing to do with their prediction."""

    @classmethod
    def of(cls, values: Floats, scale: Scale, prediction: Prediction, trust: Floats, step: float) -> Self:
        factors = np.r_[1.0, FACTORS]
        undone, scaled = values[:, None] / factors, scale.to(values)
        stretch = scale.slope(undone) / np.abs(factors) / scale.slope(values)[:, None]
        stretch[values == 0, 1:] = 0
        misses, width = scale.to(undone) - prediction.centres[:, None], robust_deviation(scaled)
        finest = np.maximum(step * scale.slope(scale.back(prediction.centres)) / 3, 1e-4 * width)
        other = student(misses[:, 0], np.float64(width), 1.0)
        strays = np.column_stack([_commonness(scaled, trust, max(width / 4, np.median(finest))), other])
        clues = np.column_stack([np.ones(len(values)), prediction.clues])
        unexplained = min(_MOST_UNEXPLAINED, (robust_deviation(misses[:, 0]) / width) ** _STEEPNESS)
        return cls(misses, stretch, strays, clues, finest, np.full(len(values), unexplained))

    def part(self, rows: Indices) -> Self:
        return type(self)(*(each[rows] for each in self))


@dataclass(frozen=True)
class _Fit:
    coefficients: Floats
    rates: Floats

    def spreads(self, seen: Observed) -> Floats:
        return np.hypot(np.exp(seen.clues @ self.coefficients), seen.finest)

    def joint(self, seen: Observed) -> Floats:
        """The density of each value together with being right (column 0), and with each cause."""
        spreads = self.spreads(seen)[:, None]
        near = student(seen.misses, spreads) * seen.stretch
        near[:, 0] += seen.unexplained * (seen.strays[:, 0] - near[:, 0])
        # Only a value that is far off calls for a factor. Otherwise factors would explain any skew, or a pile at zero.
        near[:, 1:] *= 1 - 1 / (1 + (np.abs(seen.misses[:, :1]) / spreads / _FAR).clip(max=99) ** _STEEPNESS)
        return np.asarray(np.hstack([near, seen.strays]) * np.r_[1 - self.rates.sum(), self.rates] + 1e-300)


@dataclass(frozen=True)
class Judgement:
    causes: Floats
    """For each example, the probability of each cause."""
    doubtful: np.ndarray
    interval: tuple[float, float]
    spreads: Floats
    swap_rate: float
    densities: Floats
    """Of each value, whatever its cause."""

    @property
    def scores(self) -> Floats:
        return np.asarray(self.causes.sum(axis=1).clip(0, 1))


def student(misses: Floats, spreads: Floats | np.float64, degrees: float = _DEGREES) -> Floats:
    height = np.exp(gammaln((degrees + 1) / 2) - gammaln(degrees / 2)) / np.sqrt(degrees * np.pi)
    return np.asarray(height / spreads * (1 + (misses / spreads) ** 2 / degrees) ** -((degrees + 1) / 2))


def judge(seen: Observed, rng: np.random.Generator) -> Judgement:
    """Slips stand out, so their rates are fitted. The other causes mimic a heavy tail, so theirs is averaged over."""
    n = len(seen.misses)
    sample = seen.part(rng.permutation(n)[:_FITTED])
    start = np.zeros(seen.clues.shape[1])
    start[0] = np.log(np.median(np.abs(sample.misses[:, 0]) + sample.finest))
    fit = _Fit(start, np.r_[np.full(N_SLIPS, 0.01), _USUAL_MIX])
    rates = np.r_[min(0.5 / n, _RATES[0] / 2), _RATES]
    fits: list[_Fit] = []
    for rate in rates:
        fits.append(fit := _fitted(fit, sample, rate, n))
    evidence = np.array([np.log(each.joint(sample).sum(axis=1)).sum() for each in fits])
    slab = np.gradient(_RATES) * (1 - _RATES / 0.35) ** 2
    weights = softmax(evidence + np.log(np.r_[_CLEAN, (1 - _CLEAN) * slab / slab.sum()]))

    causes, densities, totals = np.zeros((n, OTHER + 1)), np.zeros(n), []
    for weight, each in zip(weights, fits, strict=True):
        joint = each.joint(seen)
        density = joint.sum(axis=1)
        causes += weight * joint[:, 1:] / density[:, None]
        densities += weight * density
        totals.append(1 - (joint[:, 0] / density).mean())
    low, high = np.array(totals)[np.searchsorted(weights.cumsum(), (0.05, 0.95))]
    usual = fits[int(np.searchsorted(weights.cumsum(), 0.5))]
    wary = fits[max(int(np.searchsorted(rates, _REVIEWED_RATE)), int(weights.argmax()))].joint(seen)
    doubtful = _worth_a_look(causes.sum(axis=1), 1 - wary[:, 0] / wary.sum(axis=1))
    swap_rate = float(weights @ [each.rates[SWAP] for each in fits])
    return Judgement(causes, doubtful, (low, high), usual.spreads(seen), swap_rate, densities)


def _fitted(fit: _Fit, seen: Observed, rate: float, n_examples: int) -> _Fit:
    """By expectation maximisation, with the causes other than slips at this rate together."""
    n, misses = len(seen.misses), seen.misses[:, 0]
    penalty = np.diag(np.r_[0.0, np.full(len(fit.coefficients) - 1, _SHRINKAGE)])
    counts = fit.rates * n
    for _ in range(_STEPS):
        mix = counts[N_SLIPS:] + _MIX_WEIGHT * _USUAL_MIX
        slips = (counts[:N_SLIPS] - 1).clip(0) / n + 0.1 / n_examples
        fit = replace(fit, rates=np.r_[slips / max(1, 2 * slips.sum()), rate * mix / mix.sum()])
        joint = fit.joint(seen)
        shares = joint / joint.sum(axis=1, keepdims=True)
        right, counts = shares[:, 0], shares[:, 1:].sum(axis=0)
        spreads = fit.spreads(seen)
        right = right * (student(misses, spreads) * (1 - seen.unexplained) / joint[:, 0]).clip(max=1)
        # One step of Fisher scoring for the logarithm of the spread.
        squares = (misses / spreads) ** 2
        free = 1 - (seen.finest / spreads) ** 2
        slope = seen.clues.T @ (right * free * ((_DEGREES + 1) * squares / (_DEGREES + squares) - 1))
        curve = (seen.clues.T * right) @ seen.clues * 2 * _DEGREES / (_DEGREES + 3) + penalty
        step = np.linalg.lstsq(curve, slope - penalty @ fit.coefficients)[0]
        fit = replace(fit, coefficients=fit.coefficients + step)
    return fit


def _commonness(scaled: Floats, trust: Floats, bandwidth: float) -> Floats:
    """At each value, the density of the other values that are trusted."""
    knots, density = np.argsort(scaled)[:: -(-len(scaled) // _KNOTS)], np.zeros(len(scaled))
    for knot in knots:
        bump = trust[knot] * np.exp(-(((scaled - scaled[knot]) / bandwidth) ** 2) / 2)
        bump[knot] = 0
        density += bump
    return np.asarray(density / (trust[knots].sum() * bandwidth * np.sqrt(2 * np.pi)))


def _worth_a_look(scores: Floats, chances: Floats) -> np.ndarray:
    """The top of the ranking that has the best expected F1, if values are wrong with these chances."""
    order = np.argsort(-scores, kind="stable")[: max(1, round(1.5 * chances.sum()))]
    best = np.argmax(chances[order].cumsum() / (np.arange(1, len(order) + 1) + chances.sum()))
    return np.asarray((scores >= scores[order[best]]) & (scores > scores.min()))
