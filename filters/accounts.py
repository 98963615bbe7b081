"""Rival accounts of how the labels came about, each weighed by how well it predicts labels that it has not seen."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy.special import softmax, xlogy

from .noise_model import LOW_RATE, Form, fit_noise, opinions_from

WELL_EXPLAINED = 0.2
"""The share of the labels' entropy below which a blend can hardly tell a wrong label from a hard example."""

# Log priors. Chance pays for no fitted rate, weight or bias, and so starts behind.
_CHANCE, _UNEVEN, _NO_NOISE = -6.0, -2.0, -3.0
_LOST_CLASS = -10.0
"""For an exact theory that keeps less than _FEWEST_KEPT of some class, and so calls a whole class noise."""
_FEWEST_KEPT = 0.2
_MISFIT = 0.04
"""The share of the entropy that a floor may gain by mending the learners' flaws, when they explain nothing."""
_BLEND_LUCK = 14.0
"""The lead that a blend needs over a clear, credible theory: like examples with wrong labels vouch for each other."""

_EXACT_DOUBT, _BLEND_DOUBT, _CHANCE_RATE = 1e-3, 0.02, 0.01


class Kind(Enum):
    EXACT = auto()  # one learner is right, and every label that differs is wrong
    BLEND = auto()  # the learners together are roughly right, and only dissent where they are sure is noise
    CHANCE = auto()  # the labels have nothing to do with the examples


class Opinion(NamedTuple):
    """What one learner says of each example's class, without having seen its label."""

    probabilities: np.ndarray
    log_credence: float | None = None
    """If these are the classes before any noise: the log prior that the learner can be exactly right."""


class Judgement(NamedTuple):
    true_classes: np.ndarray  # each example's probability of each class, given its label
    kinds: dict[Kind, float]  # the probability of each
    explained: float  # the share of the labels' entropy that the best account predicts


class _Account(NamedTuple):
    kind: Kind
    log_weight: float
    true_classes: np.ndarray


def weigh_accounts(opinions: list[Opinion], codes: np.ndarray, fitted: np.ndarray) -> Judgement:
    """Average the accounts. Their numbers are fitted on the examples at the positions `fitted`."""
    counts = np.bincount(codes[fitted])
    entropy = max(float(-xlogy(counts, counts / len(fitted)).sum()), 1e-9)
    accounts = list(_accounts(opinions, codes, fitted, entropy))
    log_weights = [account.log_weight for account in accounts]
    true, kinds = np.zeros(opinions[0].probabilities.shape), dict.fromkeys(Kind, 0.0)
    for weight, account in zip(softmax(log_weights).tolist(), accounts, strict=True):
        true += weight * account.true_classes
        kinds[account.kind] += weight
    return Judgement(true, kinds, float(np.clip(1 + max(log_weights) / entropy, 0, 1)))


def _accounts(
    opinions: list[Opinion], codes: np.ndarray, fitted: np.ndarray, entropy: float
) -> Iterator[_Account]:
    def account(kind: Kind, said: np.ndarray, log_prior: float, form: Form) -> _Account:
        model = fit_noise(said[fitted], codes[fitted], form)
        true = model.true_classes(said, codes)
        if kind is Kind.EXACT:
            kept = np.bincount(codes, true[np.arange(len(codes)), codes]) / np.bincount(codes)
            log_prior += _LOST_CLASS * max(0, 1 - kept.min() / _FEWEST_KEPT)
        return _Account(kind, model.log_fit + log_prior + _UNEVEN * form.uneven, true)

    def clarity(found: _Account) -> float:
        return float(np.clip((1 + found.log_weight / entropy) / WELL_EXPLAINED, 0, 1))

    n_classes = opinions[0].probabilities.shape[1]
    unmoved = np.where(np.eye(n_classes), 1 - _CHANCE_RATE, _CHANCE_RATE / (n_classes - 1))
    yield _Account(Kind.CHANCE, _CHANCE - entropy, unmoved[codes])

    for probabilities, log_credence in opinions:
        if log_credence is None:
            continue
        said = opinions_from([probabilities], _EXACT_DOUBT)
        for uneven in (False, True):
            exact = account(Kind.EXACT, said, log_credence, Form(weighted=False, uneven=uneven))
            lead = _BLEND_LUCK * np.exp(log_credence / 2) * clarity(exact)
            yield exact._replace(log_weight=exact.log_weight + lead)

    # An exact theory stays out of the blend, which could otherwise soften it and pass its noise off as doubt.
    said = opinions_from([each.probabilities for each in opinions if each.log_credence is None], _BLEND_DOUBT)
    clean = account(Kind.BLEND, said, 0.0, Form(weighted=True, uneven=False, rate_prior=LOW_RATE))
    weakness = (1 - clarity(clean)) ** 2
    yield clean._replace(log_weight=clean.log_weight + _NO_NOISE * (1 - weakness))
    for uneven in (False, True):
        yield account(Kind.BLEND, said, -_MISFIT * entropy * weakness, Form(weighted=True, uneven=uneven))
