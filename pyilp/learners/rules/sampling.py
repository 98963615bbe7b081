"""Samples decision lists from their posterior, by annealed Gibbs sampling with resampling.

The model: a short list of rules gives each example its true class, and each label is then swapped for another
class at one unknown rate, or as a given matrix says. Examples that no rule tells apart form a group, and only their
counts are used.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions
from pyilp.models.tree import Floats

_SPARE_SLOTS = 6
_MOST_SLOTS = 64
_STAGES = 24
_FINAL_SWEEPS = 8
_FIRST_EXAMPLES = 8
"""At the first stage the labels weigh as much as this many."""

_NATS_PER_UNIT = 1 / 16

# Noise as a share of the rate at which labels would say nothing, with a prior that falls steeply to zero there.
# Under a flat one, "no rules and nearly half noise" outweighs the true rules from about 35 % noise on.
_LOGITS = np.linspace(-11, 5, 160)
_SHARES = 1 / (1 + np.exp(-_LOGITS))
_SHARE_PRIOR = _SHARES * (1 - _SHARES) ** 7
_SHARE_PRIOR /= _SHARE_PRIOR.sum()


class Prior(NamedTuple):
    rules: Floats
    """The chance of each."""
    another_rule: float
    """The odds of a list against one that is a rule shorter."""


@dataclass(frozen=True)
class Lists:
    """A row per sampled list."""

    rules: Positions
    """The rule in each slot, or -1."""
    classes: Positions
    """The class of each slot, and last the default class."""
    predicted: NDArray[np.int16]
    """The class of each group."""
    log_evidence: float
    """The log probability of the labels under the model."""
    noise: Floats
    """The chance of each label (columns) for each true class (rows)."""

    def belief(self) -> Floats:
        """For each group, the share of the lists that give it each class."""
        return np.stack([(self.predicted == code).mean(axis=0) for code in range(len(self.noise))], axis=1)

    def confusion(self, counts: Floats) -> Floats:
        """The expected examples of each true class (rows) with each label."""
        return self.belief().T @ counts


def count_slots(n_classes: int) -> int:
    """The most rules in a list."""
    return min(n_classes + _SPARE_SLOTS, _MOST_SLOTS)


def sample_lists(
    covers: NDArray[np.bool_],
    prior: Prior,
    counts: Floats,
    n_chains: int,
    rng: np.random.Generator,
    noise: Floats | None = None,
) -> Lists:
    """`covers` has a row per rule and a column per group, and `counts` a row per group and a column per class."""
    chains = _Chains(covers, prior, counts, n_chains, rng, noise)
    heats = np.geomspace(min(1, _FIRST_EXAMPLES / counts.sum()), 1, _STAGES).tolist()
    log_evidence, kept = 0.0, []
    for before, heat in zip([0.0, *heats], heats, strict=False):
        log_evidence += chains.resample(before, heat)
        chains.sweep(heat)
    for _ in range(_FINAL_SWEEPS):
        chains.sweep(1.0)
        kept.append((chains.rules.copy(), chains.classes.copy(), chains.predicted))
    rules, classes, predicted = map(np.concatenate, zip(*kept, strict=True))
    if noise is None:
        n_classes, rate = counts.shape[1], chains.noise_rate()
        noise = np.where(np.eye(n_classes), 1 - rate, rate / (n_classes - 1))
    return Lists(np.where(rules == len(covers), -1, rules), classes, predicted, log_evidence, noise)


class _Chains:
    def __init__(
        self,
        covers: NDArray[np.bool_],
        prior: Prior,
        counts: Floats,
        n: int,
        rng: np.random.Generator,
        noise: Floats | None,
    ):
        n_groups, n_classes = counts.shape
        self._rng, self._counts, self._empty = rng, counts.astype(np.float32), len(covers)
        # An empty slot holds a rule that covers nothing.
        self._covers = np.vstack([covers, np.zeros(n_groups, dtype=np.bool_)])
        self._members = np.ascontiguousarray(self._covers.T, dtype=np.float32)
        self._log_priors = np.log(np.append(prior.rules, 1)).clip(-80).astype(np.float32)
        self._another_rule = prior.another_rule
        self._total = float(counts.sum())
        rates = _SHARES * (n_classes - 1) / n_classes
        self._log_right, self._log_wrong = np.log1p(-rates), np.log(rates / (n_classes - 1))
        self._log_rate_prior = np.log(_SHARE_PRIOR)
        if noise is not None:
            # A group's "count" for a class becomes its log likelihood, in whole units, at a single fixed rate.
            self._counts = (counts @ np.round(np.log(noise).T / _NATS_PER_UNIT)).astype(np.float32)
            self._log_right, self._log_wrong, self._log_rate_prior = np.array([[_NATS_PER_UNIT], [0], [0]])

        self.rules = np.full((n, count_slots(n_classes)), self._empty)
        self.classes = rng.integers(n_classes, size=(n, self.rules.shape[1] + 1))
        self.predicted = self._suffixes()[0]
        self.sweep(0.0)

    def resample(self, before: float, heat: float) -> float:
        """Keep chains in proportion to what they gain from the higher heat. Returns the log of the mean gain."""
        gains = _log_sum(self._rate_logits(heat)) - _log_sum(self._rate_logits(before))
        ends, n = np.exp(gains - gains.max()).cumsum(), len(gains)
        chosen = ends.searchsorted((np.arange(n) + self._rng.random()) / n * ends[-1]).clip(max=n - 1)
        self.rules, self.classes, self.predicted = (
            self.rules[chosen],
            self.classes[chosen],
            self.predicted[chosen],
        )
        return float(gains.max() + np.log(ends[-1] / n))

    def sweep(self, heat: float) -> None:
        """Draw the noise rate, then each slot's rule and class, then the default class, each given the rest."""
        rate = self._draw(self._rate_logits(heat))
        worth = (heat * (self._log_right - self._log_wrong)[rate, None]).astype(np.float32)
        self._move_empty_slots()
        (n, n_slots), (n_groups, n_classes) = self.rules.shape, self._counts.shape
        suffixes, groups = self._suffixes(), np.arange(n_groups)
        undecided = np.ones((n, n_groups), dtype=np.float32)
        for slot in range(n_slots):
            otherwise = self._counts[groups, suffixes[slot + 1]]
            gains = undecided[:, None] * (self._counts.T - otherwise[:, None])
            logits = (gains.reshape(-1, n_groups) @ self._members).reshape(n, n_classes, -1)
            # Whole counts add up exactly, in whatever order the machine multiplies the matrices.
            logits *= worth[:, None]
            logits += self._log_priors
            others = (self.rules != self._empty).sum(axis=1) - (self.rules[:, slot] != self._empty)
            logits[:, :, -1] = np.log((n_slots - others) / (self._another_rule * (others + 1)))[:, None]
            drawn = self._draw(logits.reshape(n, -1))
            self.classes[:, slot], self.rules[:, slot] = np.divmod(drawn, self._empty + 1)
            undecided *= ~self._covers[self.rules[:, slot]]
        self.classes[:, -1] = self._draw(worth * (undecided @ self._counts))
        self.predicted = self._suffixes()[0]

    def noise_rate(self) -> float:
        logits = self._rate_logits(1.0)
        return float((np.exp(logits - _log_sum(logits)[:, None]) @ -np.expm1(self._log_right)).mean())

    def _move_empty_slots(self) -> None:
        """Scatter them, keeping the rules' order, so that a rule can enter between any two."""
        used = self.rules != self._empty
        places = self._rng.permuted(used, axis=1)
        rules, classes = self.rules[used], self.classes[:, :-1][used]
        self.rules[:] = self._empty
        self.rules[places], self.classes[:, :-1][places] = rules, classes

    def _suffixes(self) -> list[NDArray[np.int16]]:
        """For each slot, what the list predicts from there on."""
        classes = self.classes.astype(np.int16)
        found = [np.repeat(classes[:, -1:], len(self._counts), axis=1)]
        for slot in reversed(range(self.rules.shape[1])):
            found.append(np.where(self._covers[self.rules[:, slot]], classes[:, slot, None], found[-1]))
        return found[::-1]

    def _rate_logits(self, heat: float) -> Floats:
        right = self._counts[np.arange(len(self._counts)), self.predicted].sum(axis=1, dtype=np.float64)[
            :, None
        ]
        return np.asarray(
            self._log_rate_prior + heat * (right * self._log_right + (self._total - right) * self._log_wrong)
        )

    def _draw(self, logits: NDArray[np.floating]) -> Positions:
        """A column for each row. The floor keeps the exponentials out of the slow range near zero."""
        ends = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -60)).cumsum(axis=1)
        marks = self._rng.random((len(ends), 1)).astype(ends.dtype) * ends[:, -1:]
        return np.asarray((ends >= marks).argmax(axis=1))


def _log_sum(logits: Floats) -> Floats:
    top = logits.max(axis=1)
    return np.asarray(top + np.log(np.exp(np.maximum(logits - top[:, None], -60)).sum(axis=1)))
