"""Filters whose models vote on examples that they have not seen. They suit any learner."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from .base import DEFAULT_FOLDS, BaseFilter, FoldFilter, LearnerFilter, check_classifier, check_count
from .fitting import TrainTest
from .run import FilterRun
from .verdict import Tally, Verdict


class SingleFilter(FoldFilter):
    """S(n), or IS(n) with `iterate`: flag what the model of the other n - 1 parts misclassifies.

    Parameters
    ----------
    estimator : a scikit-learn classifier.
    n_folds : the random parts, n.
    iterate : repeat with new parts until nothing is flagged.
    action, random_state, n_jobs : see `BaseFilter`.

    References
    ----------
    Verbaeten and Cardoen (2002), Techniques for identifying mislabeled training examples in ILP classification
    problems, report CW 347, K.U. Leuven.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[0] = 2
    >>> bool(SingleFilter(DecisionTreeClassifier(max_depth=2), random_state=0).fit(X, y).flagged_[0])
    True
    """

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        return Tally(run, active, run.ballots(self.estimator, run.folds(active, self.n_folds))).consensus()


class EnsembleFilter(BaseFilter):
    """Brodley and Friedl's filter: different learners vote on each held-out part.

    Parameters
    ----------
    estimators : scikit-learn classifiers.
    n_folds : the random parts, n.
    iterate : repeat with new parts until nothing is flagged.
    voting : "majority" or "consensus".
    action, random_state, n_jobs : see `BaseFilter`.

    References
    ----------
    Brodley and Friedl (1999), Identifying mislabeled training data, JAIR 11.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[0] = 2
    >>> bool(EnsembleFilter([DecisionTreeClassifier(max_depth=2)] * 3, random_state=0).fit(X, y).flagged_[0])
    True
    """

    def __init__(
        self,
        estimators: Sequence[Any],
        n_folds: int = DEFAULT_FOLDS,
        iterate: bool = False,
        *,
        voting: str = "majority",
        action: str = "drop",
        random_state: Any = None,
        n_jobs: int | None = None,
    ):
        self.estimators = estimators
        self.n_folds = n_folds
        self.iterate = iterate
        self.voting = voting
        self.action = action
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _check_parameters(self) -> None:
        if not isinstance(self.estimators, list | tuple) or not self.estimators:
            raise ValueError(f"estimators must be a list of classifiers, not {self.estimators!r}.")
        for estimator in self.estimators:
            check_classifier(estimator)
        check_count("n_folds", self.n_folds, 2)
        if self.voting not in ("majority", "consensus"):
            raise ValueError(f"voting must be 'majority' or 'consensus', not {self.voting!r}.")

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        folds = run.folds(active, self.n_folds)
        ballots = chain.from_iterable(run.ballots(estimator, folds) for estimator in self.estimators)
        tally = Tally(run, active, ballots)
        return tally.majority() if self.voting == "majority" else tally.consensus()


class BaggingFilter(LearnerFilter):
    """Fit on bootstrap samples, and flag what most of the models that did not draw it misclassify.

    Parameters
    ----------
    estimator : a scikit-learn classifier.
    n_estimators : the bootstrap samples.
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
    >>> bool(BaggingFilter(DecisionTreeClassifier(max_depth=2), random_state=0).fit(X, y).flagged_[0])
    True
    """

    def __init__(
        self,
        estimator: Any,
        n_estimators: int = 50,
        *,
        action: str = "drop",
        random_state: Any = None,
        n_jobs: int | None = None,
    ):
        super().__init__(estimator, action=action, random_state=random_state, n_jobs=n_jobs)
        self.n_estimators = n_estimators

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("n_estimators", self.n_estimators, 1)

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        samples = (run.rng.choice(active, len(active)) for _ in range(self.n_estimators))
        splits = [TrainTest(sample, np.setdiff1d(active, sample)) for sample in samples]
        ballots = run.ballots(self.estimator, [split for split in splits if len(split.test)], resampled=True)
        tally = Tally(run, active, ballots)
        return tally.verdict(2 * tally.against > tally.votes)
