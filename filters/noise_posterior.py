"""Averages the noise model over its forms and its floors. docs/auto.md derives the weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator
from scipy.special import expit, logit, logsumexp, ndtr, softmax

from .noise_model import Codes, Fit, Floats, Form, NoiseModel
from .noise_prior import floor_prior, is_noise

CHANCE = 1 / 3
"""The prior probability that the labels have nothing to do with the opinions."""

TEMPERING = 0.5
"""Held-out evidence counts each pair of examples twice, as each helps to predict the other."""

COVERAGE = 0.9
"""Of the noise rate's interval."""

_FITTED_EXAMPLES = 10_000
"""Enough for the few unknowns of a noise model."""
_UNEVEN_CLASSES = 20
"""With more, the pairs of classes are too many to fit."""
_HIGHEST_FLOOR = 0.9
_COARSE_FLOORS, _STEPS_BETWEEN_FITS = 9, 3
_NEGLIGIBLE = 9.0
"""In nats behind the best."""
_SLIP = 0.002
"""A reviewer errs too, so no outcome is less likely than this."""


class Theory(NamedTuple):
    """An opinion of the classes before any noise, from a learner that may have found the concept exactly."""

    probabilities: Floats
    credence: float
    """The prior probability that it has."""


class Outcomes(NamedTuple):
    """Masks of the labels that a person has checked, and of those among them that were wrong."""

    reviewed: NDArray[np.bool_]
    wrong: NDArray[np.bool_]


@dataclass(frozen=True)
class Posterior:
    true_classes: Floats
    held_out: Floats
    noise_interval: tuple[float, float]
    signal: float
    unaided: Floats | None


class _Floors(NamedTuple):
    """One form of the model, at many floors."""

    floors: Floats
    points: Floats
    log_weights: Floats
    """For each floor, the log probability of the labels and of it."""
    noise_shares: Floats
    """The part of each floor that is noise."""


class _Part(NamedTuple):
    """One form of the model, at one floor."""

    model: NoiseModel
    floor: float
    point: Floats
    noise_share: float


def posterior(
    opinions: Floats, codes: Codes, theory: Theory | None, outcomes: Outcomes | None = None
) -> Posterior:
    """`opinions` is an array by opinion, class and example."""
    _, k, n = opinions.shape
    shares = np.bincount(codes, minlength=k) / n
    fitted = np.sort(np.random.default_rng(0).permutation(n)[:_FITTED_EXAMPLES])
    by_chance = np.log(shares)[codes[fitted]].sum()

    forms, log_odds = [], [np.log(CHANCE)]
    for form, log_prior in _log_priors(theory.credence if theory else 0, len(fitted), k, opinions.size > 0):
        said = theory.probabilities.T[None] if theory and form.exact else opinions
        found = _integrate(NoiseModel(said[:, :, fitted], codes[fitted], shares, form), len(fitted), k)
        forms.append((NoiseModel(said, codes, shares, form), found))
        log_odds.append(log_prior + TEMPERING * (logsumexp(found.log_weights) - by_chance))
    chance, *weights = softmax(log_odds)

    parts = [
        _Part(model, *each)
        for model, found in forms
        for each in zip(found.floors, found.points, found.noise_shares, strict=True)
    ]
    masses = np.concatenate(
        [
            [],
            *(weight * softmax(found.log_weights) for weight, (_, found) in zip(weights, forms, strict=True)),
        ]
    )
    as_noise = masses * [is_noise(part.floor) for part in parts]
    as_outcome, unaided = masses - as_noise, None
    if outcomes is not None:
        as_noise, as_outcome, unaided = _after_review(parts, as_noise, as_outcome, chance, codes, outcomes)

    true, held_out, rates = np.zeros((n, k)), np.zeros((n, k)), []
    for (model, floor, point, share), noisy, random in zip(parts, as_noise, as_outcome, strict=True):
        if noisy + random > np.exp(-_NEGLIGIBLE) * max(weights):
            before, after = model.true_classes(point, floor)
            held_out += noisy * before + random * ((1 - floor) * before + floor / k)
            true += noisy * share * after
            wrong = share * (1 - after[np.arange(n), codes])
            rates.append((noisy, wrong.mean(), np.sqrt(abs(wrong @ (1 - wrong))) / n + 1e-9))
    # What is left of the weight is on the hypotheses that call no label wrong.
    true[np.arange(n), codes] += 1 - true.sum(axis=1)
    held_out += (1 - held_out.sum(axis=1, keepdims=True)) * shares
    return Posterior(true, held_out, _interval(*np.reshape(rates, (-1, 3)).T), float(1 - chance), unaided)


def _after_review(
    parts: list[_Part], as_noise: Floats, as_outcome: Floats, chance: float, codes: Codes, outcomes: Outcomes
) -> tuple[Floats, Floats, Floats]:
    """The parts' weights, given how well each foretold the outcomes. And the scores that the old weights give."""
    rows = np.flatnonzero(outcomes.reviewed)

    def log_likelihood(scores: Floats) -> float:
        right = np.where(outcomes.wrong[rows], scores, 1 - scores)
        return float(np.log(right.clip(_SLIP)).sum())

    by_noise, unaided = [], np.zeros(len(codes))
    for (model, floor, point, share), mass in zip(parts, as_noise, strict=True):
        scores = share * (1 - model.true_classes(point, floor)[1][np.arange(len(codes)), codes])
        by_noise.append(log_likelihood(scores[rows]))
        unaided += mass * scores
    # A floor that is no noise foretells no error.
    by_outcome = np.full(len(parts) + 1, log_likelihood(np.zeros(len(rows))))
    with np.errstate(divide="ignore"):
        masses = softmax(np.log(np.r_[as_noise, as_outcome, chance]) + np.r_[by_noise, by_outcome])
    return masses[: len(parts)], masses[len(parts) : -1], unaided


def _log_priors(credence: float, n: int, k: int, weighted: bool) -> list[tuple[Form, float]]:
    # Uneven noise can pass off a hard class as a wrong one, and gains by that as the examples grow.
    unevenness = {False: 0.0, True: -np.log(n)} if k <= _UNEVEN_CLASSES else {False: 0.0}
    return [
        (Form(exact, uneven), np.log((1 - CHANCE) * prior) + price)
        for exact, prior in ((False, weighted * (1 - credence)), (True, credence))
        for uneven, price in unevenness.items()
        if prior > 0 and k > 1
    ]


def _interval(weights: Floats, means: Floats, deviations: Floats) -> tuple[float, float]:
    """Of a mixture of normal distributions, with the rest of the weight on no noise."""
    rates = np.linspace(0, 1, 2001)
    below = 1 - weights.sum() + ndtr((rates[:, None] - means) / deviations) @ weights
    low, high = rates[below.searchsorted([(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]).clip(max=len(rates) - 1)]
    return float(low), float(high)


def _integrate(model: NoiseModel, n: int, k: int) -> _Floors:
    """Fit a few floors, then more where the posterior lies, and interpolate. Floors go by their logits."""
    fits: dict[float, Fit] = {}

    def fit(logits: Floats) -> tuple[Floats, Floats]:
        for each in logits.tolist():
            nearest = min(fits, key=lambda other: abs(other - each), default=None)
            if nearest is None or abs(nearest - each) > 1e-6:
                fits[each] = model.fit(expit(each), None if nearest is None else fits[nearest])
        return np.array(sorted(fits)), np.array([fits[each].log_evidence for each in sorted(fits)])

    logits, evidence = fit(
        logit(np.linspace(np.cbrt(0.02 / n), np.cbrt(_HIGHEST_FLOOR), _COARSE_FLOORS) ** 3)
    )
    best = logits[evidence.argmax()]
    misses = float((1 - model.true_classes(fits[best].point, expit(best))[0].max(axis=1)).sum())

    def weigh(logits: Floats, log_evidence: Floats) -> tuple[Floats, Floats]:
        floors = expit(logits)
        density, noise_shares = floor_prior(floors, n, k, misses)
        return log_evidence + np.log(density * floors * (1 - floors) * np.gradient(logits)), noise_shares

    weights = weigh(logits, evidence)[0]
    first, last = np.flatnonzero(weights > weights.max() - _NEGLIGIBLE)[[0, -1]]
    window = logits[max(first - 1, 0) : last + 2]
    logits, evidence = fit(_subdivided(window, 2 if len(window) > 4 else 4))

    fine = _subdivided(logits[(logits >= window[0]) & (logits <= window[-1])], _STEPS_BETWEEN_FITS)
    known = np.column_stack([evidence, [fits[each].point for each in logits]])
    between = PchipInterpolator(logits, known)(fine)
    return _Floors(expit(fine), between[:, 1:], *weigh(fine, between[:, 0]))


def _subdivided(ends: Floats, parts: int) -> Floats:
    return np.interp(np.arange((len(ends) - 1) * parts + 1) / parts, np.arange(len(ends)), ends)
