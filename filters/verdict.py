"""Counting votes, and what one round of a filter concludes."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .fitting import Ballot
from .run import FilterRun


@dataclass
class Verdict:
    """One round's findings. Each array has an entry per example that took part in the round."""

    flagged: np.ndarray
    doubt: np.ndarray  # from 0 to 1; higher is more suspicious
    suggested: np.ndarray  # the code of the likeliest class other than the label
    votes: np.ndarray | int = 0
    votes_against: np.ndarray | int = 0


class Tally:
    """The votes that some models cast on the examples at the positions `active`."""

    def __init__(self, run: FilterRun, active: np.ndarray, ballots: Iterable[Ballot]):
        counts = np.zeros((len(run.codes), len(run.classes)), dtype=np.intp)
        cells, support = counts.reshape(-1), np.zeros(len(run.codes))
        for ballot in ballots:
            cells[ballot.test * len(run.classes) + ballot.predicted] += 1
            support[ballot.test] += ballot.support
        counts = counts[active]
        own = np.arange(len(active)), run.codes[active]
        self.votes = counts.sum(axis=1)
        self.against = self.votes - counts[own]
        # Votes alone leave many ties, which the models' probabilities break.
        self.doubt = ((self.against + self.votes - support[active]) / np.maximum(2 * self.votes, 1)).clip(
            0, 1
        )
        counts[own] = -1
        self.suggested = counts.argmax(axis=1)

    def consensus(self) -> Verdict:
        """Flag the examples that all votes are against."""
        return self.verdict((self.against == self.votes) & (self.votes > 0))

    def majority(self) -> Verdict:
        """Flag the examples that half of the votes, rounded up, or more are against."""
        return self.verdict((2 * self.against >= self.votes) & (self.votes > 0))

    def verdict(self, flagged: np.ndarray) -> Verdict:
        return Verdict(flagged, self.doubt, self.suggested, self.votes, self.against)
