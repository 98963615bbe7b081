"""Filters whose models vote on their own training examples: R, C(n) and M(n)."""

import warnings
from typing import Any

import numpy as np

from .base import FilterWarning, FoldFilter, LearnerFilter
from .fitting import TrainTest, Voter, seeded
from .run import FilterRun
from .verdict import Tally, Verdict

# With fewer training errors than this, either the labels are clean or the learner memorises them.
FEW_ERRORS = 0.03
PLANTED_SHARE = 0.1
FEWEST_PLANTED = 3
MEMORISED_SHARE = 0.75


class RobustFilter(LearnerFilter):
    """R: fit, flag what the model misclassifies, and repeat until nothing is flagged (John, 1995).

    Parameters
    ----------
    estimator : a scikit-learn classifier.
    action, random_state, n_jobs : see `BaseFilter`.

    References
    ----------
    John (1995), Robust decision trees: removing outliers from databases, KDD.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[0] = 2
    >>> bool(RobustFilter(DecisionTreeClassifier(max_depth=2)).fit(X, y).flagged_[0])
    True
    """

    iterate = True

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        return _own_votes(run, self.estimator, active, [active]).consensus()


class ConsensusFilter(FoldFilter):
    """C(n), or IC(n) with `iterate`: flag an example if all n - 1 models trained on it misclassify it.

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
    >>> bool(ConsensusFilter(DecisionTreeClassifier(max_depth=2), random_state=0).fit(X, y).flagged_[0])
    True
    """

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        samples = [split.train for split in run.folds(active, self.n_folds)]
        return _own_votes(run, self.estimator, active, samples).consensus()


class MajorityFilter(FoldFilter):
    """M(n), or IM(n) with `iterate`: flag it if at least half of those n - 1 models misclassify it.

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
    >>> bool(MajorityFilter(DecisionTreeClassifier(max_depth=2), random_state=0).fit(X, y).flagged_[0])
    True
    """

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        samples = [split.train for split in run.folds(active, self.n_folds)]
        return _own_votes(run, self.estimator, active, samples).majority()


def _own_votes(run: FilterRun, estimator: Any, active: np.ndarray, samples: list[np.ndarray]) -> Tally:
    tally = Tally(run, active, run.ballots(estimator, [TrainTest(sample, sample) for sample in samples]))
    first_round = len(active) == len(run.codes)
    if first_round and tally.against.sum() < FEW_ERRORS * tally.votes.sum() and _memorises(run, estimator):
        warnings.warn(
            "the learner memorises its training labels, wrong ones too, so a filter that votes on its own "
            "training data (R, C, M) finds almost nothing. Use S(n), such as S(10), or prune the learner.",
            FilterWarning,
            stacklevel=5,
        )
    return tally


def _memorises(run: FilterRun, estimator: Any) -> bool:
    """Plant some wrong labels, and see whether a model repeats them."""
    n, n_classes = len(run.codes), len(run.classes)
    if n < 3 * FEWEST_PLANTED:
        return False
    # A generator of its own, so that the check never changes what is flagged.
    rng = np.random.default_rng(run.seed)
    planted = np.sort(rng.choice(n, max(int(PLANTED_SHARE * n), FEWEST_PLANTED), replace=False))
    codes = run.codes.copy()
    codes[planted] = (codes[planted] + rng.integers(1, n_classes, len(planted))) % n_classes
    voter = Voter(seeded(estimator, run.seed), run.X, run.classes[codes])
    ballot = voter.vote(TrainTest(np.arange(n), planted))
    return bool(np.mean(ballot.predicted == voter.codes[planted]) >= MEMORISED_SHARE)
