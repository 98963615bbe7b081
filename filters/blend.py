"""A filter that gives each label a probability of being wrong, from several learners' held-out opinions."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.base import clone

from .accounts import Kind, Opinion, weigh_accounts
from .base import BaseFilter
from .fitting import seeded
from .trial import Trial
from .verdict import Verdict

_FITTED_EXAMPLES = 20_000
"""Enough for the few numbers of a noise model."""


class BlendFilter(BaseFilter):
    """Flags the labels that are more likely wrong than right. `scores_` are those probabilities.

    Further fitted attributes: `noise_rate_`; `confusion_`, the expected count of each true class (rows) by label;
    and `kinds_` and `explained_`, as in a `Judgement`.
    """

    def __init__(self, *, action: str = "drop", random_state: Any = None, n_jobs: int | None = None):
        self.action = action
        self.random_state = random_state
        self.n_jobs = n_jobs

    @abstractmethod
    def _learners(self, X: Any) -> list[Any]:
        """Once fitted, each has `oob_decision_function_`. An exact theory also has `log_credence_`."""

    def _run_rounds(self, trial: Trial) -> None:
        # With a single class there is no round.
        self.noise_rate_, self.explained_, self.kinds_ = 0.0, 0.0, dict.fromkeys(Kind, 0.0)
        self.confusion_ = np.diag(np.bincount(trial.codes)).astype(float)
        super()._run_rounds(trial)

    def _judge(self, trial: Trial, active: np.ndarray) -> Verdict:
        fitted = np.sort(trial.rng.permutation(active)[:_FITTED_EXAMPLES])
        true, self.kinds_, self.explained_ = weigh_accounts(list(self._opinions(trial)), trial.codes, fitted)
        labels = np.eye(len(trial.classes))[trial.codes]
        true[trial.trusted] = labels[trial.trusted]
        others = true * (1 - labels)
        wrong = others.sum(axis=1).clip(0, 1)
        self.confusion_, self.noise_rate_ = true.T @ labels, float(wrong.mean())
        return Verdict(wrong > 0.5, wrong, (others - labels).argmax(axis=1))

    def _scores(self, doubt: np.ndarray, flagged: np.ndarray) -> np.ndarray:
        return doubt

    def _opinions(self, trial: Trial) -> Iterator[Opinion]:
        for learner in self._learners(trial.X):
            model = clone(seeded(learner, trial.seed)).fit(trial.X, trial.y)
            trial.count_fits(1)
            yield Opinion(model.oob_decision_function_, getattr(model, "log_credence_", None))
