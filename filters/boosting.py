"""The boosting filter: wrong labels are those that boosting keeps giving more weight."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from .base import LearnerFilter, check_count
from .fitting import Ballot, TrainTest
from .run import FilterRun
from .self_voting import RobustFilter
from .verdict import Tally, Verdict


class BoostingFilter(LearnerFilter):
    """Run AdaBoost (SAMME, by resampling), and flag the examples with the highest weights.

    Parameters
    ----------
    estimator : a scikit-learn classifier.
    amount : how many to flag: a count, a fraction below 1, or None for as many as the robust filter flags.
    n_estimators : the steps of boosting.
    learning_rate : at AdaBoost's own 1, the models soon fit the noise, and correct examples gain weight.
    action, random_state, n_jobs : see `BaseFilter`.

    References
    ----------
    Verbaeten and Van Assche (2003), Ensemble methods for noise elimination in classification problems, MCS.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[0] = 2
    >>> bool(BoostingFilter(DecisionTreeClassifier(max_depth=2), 10, random_state=0).fit(X, y).flagged_[0])
    True
    """

    def __init__(
        self,
        estimator: Any,
        amount: float | None = None,
        n_estimators: int = 10,
        *,
        learning_rate: float = 0.2,
        action: str = "drop",
        random_state: Any = None,
        n_jobs: int | None = None,
    ):
        super().__init__(estimator, action=action, random_state=random_state, n_jobs=n_jobs)
        self.amount = amount
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("n_estimators", self.n_estimators, 1)
        if not 0 < self.learning_rate <= 1:
            raise ValueError(f"learning_rate must be above 0 and at most 1, not {self.learning_rate!r}.")
        if isinstance(self.amount, Integral):
            check_count("amount", self.amount, 0)
        elif self.amount is not None and not (isinstance(self.amount, Real) and 0 <= float(self.amount) < 1):
            raise ValueError(f"amount must be a count, a fraction below 1 or None, not {self.amount!r}.")

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        weights, ballots = self._boost(run, active)
        tally = Tally(run, active, ballots)
        heaviest_first = np.lexsort((-tally.doubt, -weights, run.trusted[active]))
        flagged = np.zeros(len(active), dtype=bool)
        flagged[heaviest_first[: self._count(run)]] = True
        # Weights average 1, and may be as large as the number of examples.
        return Verdict(flagged, weights / (1 + weights), tally.suggested, tally.votes, tally.against)

    def _count(self, run: FilterRun) -> int:
        if self.amount is None:
            robust = RobustFilter(self.estimator, random_state=run.seed)
            return int(robust.fit(run.X, run.y, trusted=run.trusted, progress=run.count_fits).flagged_.sum())
        return int(self.amount) if isinstance(self.amount, Integral) else round(self.amount * len(run.y))

    def _boost(self, run: FilterRun, active: np.ndarray) -> tuple[np.ndarray, list[Ballot]]:
        """Return each example's mean weight over the steps, and the models' votes."""
        n, n_classes = len(active), len(run.classes)
        weights, total, ballots = np.ones(n), np.zeros(n), []
        for _ in range(self.n_estimators):
            sample = run.rng.choice(active, n, p=weights / n)
            [ballot] = run.ballots(self.estimator, [TrainTest(sample, active)], resampled=True)
            wrong = ballot.predicted != run.codes[active]
            error = weights[wrong].sum() / n
            # A model that is perfect, or no better than chance, leaves the weights as they are.
            if 0 < error < 1 - 1 / n_classes:
                weights[wrong] *= ((n_classes - 1) * (1 - error) / error) ** self.learning_rate
                weights /= weights.mean()
            total += weights
            ballots.append(ballot)
        return total / self.n_estimators, ballots
