"""The saturation filter: wrong labels are those that make the theory more complex."""

import numpy as np

from .base import FoldFilter
from .fitting import Ballot, TrainTest
from .run import FilterRun
from .verdict import Tally, Verdict

# Each suspect costs a fit on its group, so a bound on groups keeps the time linear in the examples.
LARGEST_GROUP = 500


class SaturationFilter(FoldFilter):
    """Flag the examples without which a correct theory of the data is simpler.

    A theory is a model with a list of the examples that it misclassifies, and its complexity is the model's
    inner nodes plus the length of that list. Only examples that S(`n_folds`) suspects are tried.

    Parameters
    ----------
    estimator : a scikit-learn classifier.
    n_folds : the random parts, n.
    iterate : repeat with new parts until nothing is flagged.
    action, random_state, n_jobs : see `BaseFilter`.

    References
    ----------
    Gamberger, Lavrač and Džeroski (2000), Noise detection and elimination in data preprocessing, Applied
    Artificial Intelligence 14.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> y[0] = 2
    >>> bool(SaturationFilter(DecisionTreeClassifier(max_depth=2), random_state=0).fit(X, y).flagged_[0])
    True
    """

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        tally = Tally(run, active, run.ballots(self.estimator, run.folds(active, self.n_folds)))
        suspected = tally.against > 0
        savings = np.zeros(len(active))
        n_groups = -(-len(active) // LARGEST_GROUP)
        group_of = run.rng.permutation(len(active)) % n_groups
        for group in range(n_groups):
            members = group_of == group
            savings[members & suspected] = self._savings(run, active[members], active[members & suspected])
        return tally.verdict(savings > 0)

    def _savings(self, run: FilterRun, group: np.ndarray, suspects: np.ndarray) -> np.ndarray:
        """By how much leaving out each suspect lowers the complexity of the group's theory."""
        samples = [group, *(group[group != suspect] for suspect in suspects)]
        ballots = run.ballots(self.estimator, [TrainTest(sample, sample) for sample in samples])
        complexities = np.array([_complexity(run, ballot) for ballot in ballots])
        return np.asarray(complexities[0] - complexities[1:])


def _complexity(run: FilterRun, ballot: Ballot) -> float:
    return ballot.size + int(np.count_nonzero(ballot.predicted != run.codes[ballot.test]))
