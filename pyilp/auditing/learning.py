"""How `auto` learns from a review: it judges the labels as they were, by opinions that know the corrections."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from pyilp.auditing.opinions import similarity_of
from pyilp.dataset import Examples
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.features.views import Views
from pyilp.filters import LabelScores

if TYPE_CHECKING:  # mypy knows the package by its folder's name.
    from filters.noise_posterior import Outcomes
    from filters.recalibration import Mask, recalibrated
    from filters.run import FilterRun
else:
    from pyilp.filters.noise_posterior import Outcomes
    from pyilp.filters.recalibration import Mask, recalibrated
    from pyilp.filters.run import FilterRun

TRUSTED_WEIGHT = 3.0
_DROPPED_WEIGHT = 1e-3


@dataclass(frozen=True)
class Lessons:
    """A run's examples, and then those that a reviewer dropped: without them, suspects would seem to be innocent."""

    X: Examples
    codes: Indices
    """The labels as they stand."""
    seen: Indices
    """As they were. With its likeliest errors mended, the data would look cleaner than the rest of it is."""
    trusted: Mask
    """For the run's examples alone."""
    reviewed: Mask

    @classmethod
    def of(cls, run: FilterRun) -> Self:
        if run.review is None:
            return cls(run.X, run.codes, run.codes, run.trusted, np.zeros(len(run.codes), dtype=bool))
        # A class that the review has done away with has no code, and nothing to teach.
        numbers = {label: code for code, label in enumerate(run.classes.tolist())}
        seen, dropped = (
            np.array([numbers.get(label, -1) for label in labels.tolist()], dtype=np.intp)
            for labels in (run.review.seen, run.review.dropped_labels)
        )
        more, dropped = run.review.dropped.indices[dropped >= 0], dropped[dropped >= 0]
        # A class needs some label to be judged by, so one whose labels are all new keeps them.
        while not (has_labels := np.isin(run.codes, np.where(seen < 0, run.codes, seen))).all():
            seen[~has_labels] = -1
        return cls(
            Examples(run.X.dataset, np.r_[run.X.indices, more]),
            np.r_[run.codes, dropped],
            np.r_[np.where(seen < 0, run.codes, seen), dropped],
            run.trusted,
            np.r_[run.trusted & (seen >= 0), np.ones(len(more), dtype=bool)],
        )

    @property
    def weights(self) -> Floats | None:
        dropped = np.full(len(self.codes) - len(self.trusted), _DROPPED_WEIGHT)
        weights = np.r_[np.where(self.trusted, TRUSTED_WEIGHT, 1.0), dropped]
        return weights if (weights != 1).any() else None

    @property
    def outcomes(self) -> Outcomes | None:
        """Some people write down only what they change. That does not show how often a suspect is innocent."""
        wrong = (self.seen != self.codes) | (np.arange(len(self.codes)) >= len(self.trusted))
        return Outcomes(self.reviewed, wrong) if (self.reviewed & ~wrong).any() else None

    def applied_to(self, found: LabelScores, views: Views) -> LabelScores:
        """From the scores of the labels that were seen, to those of the run's labels."""
        n = len(self.trusted)
        if outcomes := self.outcomes:
            found = recalibrated(found, outcomes, similarity_of(views))
        mended = 0.0 if outcomes else float((found.scores * self.reviewed).mean())
        labels, trusted = np.eye(len(found.classes))[self.codes[:n]], self.trusted[:, None]
        low, high = (min(max(end - mended, 0.0) * (len(self.codes) / n), 1.0) for end in found.noise_interval)
        return replace(
            found,
            codes=self.codes[:n],
            true_classes=np.where(trusted, labels, found.true_classes[:n]),
            held_out=np.where(trusted, labels, found.held_out[:n]),
            noise_interval=(low, high),
        )
