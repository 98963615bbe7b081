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
        kept.append((chains.rules.copy(), chains.classes.copy(), chains.predicted()))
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
        self._rng, self._empty = rng, len(covers)
        # An empty slot holds a rule that covers nothing.
        self._covers = np.vstack([covers, np.zeros(n_groups)], dtype=np.float32, casting="unsafe")
        self._members = np.ascontiguousarray(self._covers.T)
        # Few groups have any one label, so counting label by label costs no more with many classes.
        self._by_label = [
            (groups, self._members[groups] * column[groups, None].astype(np.float32))
            for column in counts.T
            for groups in [np.flatnonzero(column)]
        ]
        self._worths = None if noise is None else np.round(np.log(noise) / _NATS_PER_UNIT).astype(np.float32)
        self._log_priors = np.log(np.append(prior.rules, 1)).clip(-80).astype(np.float32)
        self._another_rule = prior.another_rule
        self._total = float(counts.sum())
        rates = _SHARES * (n_classes - 1) / n_classes
        self._log_right, self._log_wrong = np.log1p(-rates), np.log(rates / (n_classes - 1))
        self._log_rate_prior = np.log(_SHARE_PRIOR)
        if self._worths is not None:
            # A group's "count" for a class becomes its log likelihood, in whole units, at a single fixed rate.
            counts = counts @ self._worths.T
            self._log_right, self._log_wrong, self._log_rate_prior = np.array([[_NATS_PER_UNIT], [0], [0]])
        self._counts = np.ascontiguousarray(counts.T, dtype=np.float32)

        self.rules = np.full((n, count_slots(n_classes)), self._empty)
        self.classes = rng.integers(n_classes, size=(n, self.rules.shape[1] + 1))
        self._right = self._counts[self.classes[:, -1]].sum(axis=1, dtype=np.float64)
        """For each chain, the examples whose label its list gives."""
        self.sweep(0.0)

    def resample(self, before: float, heat: float) -> float:
        """Keep chains in proportion to what they gain from the higher heat. Returns the log of the mean gain."""
        gains = _log_sum(self._rate_logits(heat)) - _log_sum(self._rate_logits(before))
        ends, n = np.exp(gains - gains.max()).cumsum(), len(gains)
        chosen = ends.searchsorted((np.arange(n) + self._rng.random()) / n * ends[-1]).clip(max=n - 1)
        self.rules, self.classes, self._right = self.rules[chosen], self.classes[chosen], self._right[chosen]
        return float(gains.max() + np.log(ends[-1] / n))

    def sweep(self, heat: float) -> None:
        """Draw the noise rate, then each slot's rule and class, then the default class, each given the rest."""
        rate = self._draw(_exponentials(self._rate_logits(heat)))
        worth = (heat * (self._log_right - self._log_wrong)[rate, None]).astype(np.float32)
        self._move_empty_slots()
        (n, n_slots), (n_classes, n_groups) = self.rules.shape, self._counts.shape
        chains, lengths = np.arange(n), (self.rules != self._empty).sum(axis=1)
        undecided, right = np.ones((n, n_groups), dtype=np.float32), np.zeros(n)
        for slot, otherwise in enumerate(self._right_after_slots()):
            # Whole counts add up exactly, in whatever order the machine multiplies the matrices.
            logits = np.empty((n, n_classes, self._empty + 1), dtype=np.float32)
            for label, (groups, members) in enumerate(self._by_label):
                np.matmul(undecided.take(groups, axis=1), members, out=logits[:, label])
            if self._worths is not None:
                logits = self._worths @ logits
            logits -= ((undecided * otherwise) @ self._members)[:, None]
            logits *= worth[:, None]
            logits += self._log_priors
            lengths -= self.rules[:, slot] != self._empty
            logits[:, :, -1] = np.log((n_slots - lengths) / (self._another_rule * (lengths + 1)))[:, None]
            weights = _exponentials(logits.reshape(n, -1)).reshape(logits.shape)
            self.classes[:, slot] = classes = self._draw(weights.sum(axis=2))
            self.rules[:, slot] = rules = self._draw(weights[chains, classes])
            lengths += rules != self._empty
            decided = undecided * self._covers[rules]
            right += np.einsum("ng,ng->n", decided, self._counts[classes])
            undecided -= decided
        left = undecided @ self._counts.T
        self.classes[:, -1] = self._draw(_exponentials(worth * left))
        self._right = right + left[chains, self.classes[:, -1]]

    def predicted(self) -> NDArray[np.int16]:
        """For each chain, the class of each group."""
        classes = self.classes.astype(np.int16)
        found = classes[:, -1:]
        for slot in reversed(range(self.rules.shape[1])):
            found = np.where(self._covers[self.rules[:, slot]], classes[:, slot, None], found)
        return found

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

    def _right_after_slots(self) -> list[NDArray[np.float32]]:
        """For each slot, the examples of each group whose label the rest of the list gives."""
        found = [self._counts[self.classes[:, -1]]]
        for slot in range(self.rules.shape[1] - 1, 0, -1):
            change = self._counts[self.classes[:, slot]] - found[-1]
            found.append(found[-1] + change * self._covers[self.rules[:, slot]])
        return found[::-1]

    def _rate_logits(self, heat: float) -> Floats:
        right = self._right[:, None]
        return np.asarray(
            self._log_rate_prior + heat * (right * self._log_right + (self._total - right) * self._log_wrong)
        )

    def _draw(self, weights: NDArray[np.floating]) -> Positions:
        """A column for each row."""
        ends = weights.cumsum(axis=1)
        marks = self._rng.random((len(ends), 1)).astype(ends.dtype) * ends[:, -1:]
        return np.asarray((ends >= marks).argmax(axis=1))


def _exponentials(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    """Relative to the highest of each row. The floor keeps them out of the slow range near zero."""
    found: NDArray[np.floating] = logits - logits.max(axis=1, keepdims=True)
    np.exp(found.clip(-60, 0, out=found), out=found)
    return found


def _log_sum(logits: Floats) -> Floats:
    return np.asarray(logits.max(axis=1) + np.log(_exponentials(logits).sum(axis=1)))
