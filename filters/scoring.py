"""The probability that each label is wrong, from held-out probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr

from .base import checked_labels
from .noise_model import Codes, Floats
from .noise_posterior import Outcomes, Theory, posterior

SUPPOSED_RATE = 0.25
"""The doubtful are the best ones to read if this share of the labels were wrong."""


@dataclass(frozen=True, eq=False)
class LabelScores:
    """What `score_labels` found. Arrays have a row per example, and matrices a column for each of `classes`."""

    classes: NDArray[Any]
    codes: Codes
    """The labels, as positions in `classes`."""
    true_classes: Floats
    """The probability of each class, given the label too."""
    held_out: Floats
    """The same without the label."""
    noise_interval: tuple[float, float]
    """For the share of wrong labels. It is wide where hard examples could hide many."""
    signal: float
    """The probability that the opinions know anything about the labels."""
    unaided: Floats | None = None
    """If a review's outcomes were given, the scores without them."""

    @property
    def scores(self) -> Floats:
        """The probability that each label is wrong."""
        return np.asarray(np.where(self._own, 0, self.true_classes).sum(axis=1).clip(0, 1))

    @property
    def flagged(self) -> NDArray[np.bool_]:
        """More likely wrong than right."""
        return self.scores > 0.5

    @property
    def doubtful(self) -> NDArray[np.bool_]:
        """Worth a look: the flagged, and as much of the ranking as gives the best expected F1 under heavy noise.

        Real errors sit among the hard examples, where no score can be high.
        """
        n, k = self.held_out.shape
        agreed = self.held_out[self._own]
        against = (1 - agreed) * SUPPOSED_RATE / max(k - 1, 1)
        supposed = np.sort(against / (against + agreed * (1 - SUPPOSED_RATE)))[::-1]
        best = 1 + (supposed.cumsum() / (np.arange(1, n + 1) + supposed.sum())).argmax()
        count = min(best, (supposed > SUPPOSED_RATE).sum(), int(n * min(SUPPOSED_RATE, self.signal)))
        doubtful = self.flagged
        doubtful[np.lexsort((agreed, -self.scores))[:count]] = True
        return doubtful

    @property
    def suggested(self) -> NDArray[Any]:
        """The likeliest class other than the label."""
        return np.asarray(self.classes[np.where(self._own, -1, self.true_classes).argmax(axis=1)])

    @property
    def noise_rate(self) -> float:
        return float(self.scores.mean())

    @property
    def confusion(self) -> Floats:
        """The expected number of examples of each true class (rows) with each label."""
        return self.true_classes.T @ self._own

    @property
    def explained(self) -> float:
        """The share of the true classes' entropy that the opinions remove."""
        whole = entr(self.held_out.mean(axis=0)).sum()
        return float(1 - entr(self.held_out).sum(axis=1).mean() / whole) if whole > 0 else 1.0

    @property
    def _own(self) -> NDArray[np.bool_]:
        return np.equal.outer(self.codes, np.arange(len(self.classes)))


def score_labels(
    labels: ArrayLike,
    probabilities: ArrayLike | Sequence[ArrayLike],
    *,
    theory: Theory | None = None,
    outcomes: Outcomes | None = None,
) -> LabelScores:
    """Give each label its probability of being wrong.

    Parameters
    ----------
    labels : one for each example.
    probabilities : a matrix with a row per example and a column per class, in sorted order, or a list of such
        matrices from several learners. No row may come from a model that has seen that example's label.
    theory : an opinion that may be exactly right, and so needs no weight.
    outcomes : what a review of some of these labels found. It shows how much of the dissent is noise.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> X, y = load_wine(return_X_y=True)
    >>> y[::10] = (y[::10] + [1, 2] * 9) % 3
    >>> forest = RandomForestClassifier(oob_score=True, random_state=0).fit(X, y)
    >>> found = score_labels(y, forest.oob_decision_function_)
    >>> round(found.noise_rate, 1), bool(found.flagged[::10].mean() > 0.8)
    (0.1, True)
    """
    classes, codes = np.unique(checked_labels(labels), return_inverse=True)
    shape = len(codes), len(classes)
    if theory is not None:
        if not 0 <= theory.credence <= 1:
            raise ValueError(f"a theory's credence must be from 0 to 1, not {theory.credence!r}.")
        theory = Theory(_checked(theory.probabilities, shape)[0], theory.credence)
    found = posterior(_checked(probabilities, shape).transpose(0, 2, 1), codes, theory, outcomes)
    # The model's noise falls evenly on easy and hard examples. Real noise may be any label that is contradicted.
    low, high = found.noise_interval
    interval = low, max(high, float((found.held_out.argmax(axis=1) != codes).mean()))
    return LabelScores(
        classes, codes, found.true_classes, found.held_out, interval, found.signal, found.unaided
    )


def _checked(probabilities: ArrayLike | Sequence[ArrayLike], shape: tuple[int, int]) -> Floats:
    found = np.asarray(probabilities, dtype=float)
    if found.size and (found.ndim > 3 or found.shape[-2:] != shape):
        raise ValueError(
            f"probabilities need a row for each of the {shape[0]} labels and a column for each of the "
            f"{shape[1]} classes, but their shape is {found.shape}."
        )
    found = found.reshape(-1, *shape)
    if not ((found >= 0).all() and np.allclose(found.sum(axis=2), 1, atol=0.01)):
        raise ValueError("each row of probabilities must add up to 1, with none negative or missing.")
    return found
