"""The saturation filter: wrong labels are those that make the theory more complex."""

import numpy as np

from .base import FoldFilter
from .fitting import Ballot, Split
from .trial import Trial
from .verdict import Tally, Verdict

# Each suspect costs a fit on its group, so a bound on groups keeps the time linear in the examples.
LARGEST_GROUP = 500


class SaturationFilter(FoldFilter):
    """Flag the examples without which a correct theory of the data is simpler.

    A theory is a model with a list of the examples that it misclassifies, and its complexity is the model's
    inner nodes plus the length of that list. Only examples that S(`n_folds`) suspects are tried.
    """

    def _judge(self, trial: Trial, active: np.ndarray) -> Verdict:
        tally = Tally(trial, active, trial.ballots(self.estimator, trial.folds(active, self.n_folds)))
        suspected = tally.against > 0
        savings = np.zeros(len(active))
        n_groups = -(-len(active) // LARGEST_GROUP)
        group_of = trial.rng.permutation(len(active)) % n_groups
        for group in range(n_groups):
            members = group_of == group
            savings[members & suspected] = self._savings(trial, active[members], active[members & suspected])
        return tally.verdict(savings > 0)

    def _savings(self, trial: Trial, group: np.ndarray, suspects: np.ndarray) -> np.ndarray:
        """By how much leaving out each suspect lowers the complexity of the group's theory."""
        samples = [group, *(group[group != suspect] for suspect in suspects)]
        ballots = trial.ballots(self.estimator, [Split(sample, sample) for sample in samples])
        complexities = np.array([_complexity(trial, ballot) for ballot in ballots])
        return complexities[0] - complexities[1:]


def _complexity(trial: Trial, ballot: Ballot) -> float:
    return ballot.size + int(np.count_nonzero(ballot.predicted != trial.codes[ballot.test]))
