"""The filter `auto`: held-out opinions of the labels, weighed in one noise model. docs/auto.md derives it."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from pyilp.auditing import notes
from pyilp.auditing.copies import see_past_copies
from pyilp.auditing.learning import Lessons
from pyilp.auditing.opinions import as_shares, opinions_of, others_alike
from pyilp.dataset import Examples
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.features.views import Views
from pyilp.filters import LabelScores, Theory, score_labels
from pyilp.learners.rules.classifier import RuleSetClassifier
from pyilp.learners.rules.search import chance_of_all_rules
from pyilp.readers.loading import as_examples

if TYPE_CHECKING:  # mypy knows the package by its folder's name.
    from filters.base import BaseFilter
    from filters.run import FilterRun
    from filters.verdict import Verdict
else:
    from pyilp.filters.base import BaseFilter
    from pyilp.filters.run import FilterRun
    from pyilp.filters.verdict import Verdict

_SUREST_THEORY = 0.9
"""However complete the search, the concept need not be a short list."""


class AutoFilter(BaseFilter):
    """Flags the labels that are more likely wrong than right. `scores_` are those probabilities.

    Further fitted attributes: `doubtful_`, the examples that are worth a look; `noise_rate_` and `noise_interval_`;
    `confusion_`, the expected count of each true class (rows) by label; and `notes_`, for the reader.
    """

    def __init__(self, *, action: str = "drop", random_state: Any = None, n_jobs: int | None = None):
        self.action = action
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _run_rounds(self, run: FilterRun) -> None:
        run.X = as_examples(run.X, run.y)
        # With a single class there is no round.
        self.noise_rate_, self.noise_interval_, self.notes_ = 0.0, (0.0, 0.0), [notes.ONE_CLASS]
        self.confusion_ = np.diag(np.bincount(run.codes)).astype(float)
        self.doubtful_ = np.zeros(len(run.codes), dtype=bool)
        # The sums of a matrix product come out in an order that depends on its threads.
        with threadpool_limits(1):
            super()._run_rounds(run)

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        lessons = Lessons.of(run)

        def score(views: Views, with_rules: bool = False) -> LabelScores:
            theory, opinions = None, list[Floats]()
            with opinions_of(
                views, lessons.codes, len(run.classes), run.seed, lessons.weights, run.n_jobs
            ) as coming:
                if with_rules:
                    theory, *opinions = rules_opinion(lessons.X, lessons.codes, run.seed)
                for opinion in coming:
                    opinions.append(opinion)
                    run.count_fits(1)
            if with_rules and views.vocabulary():
                # Among thousands of words, a few rules are either most of the concept or too little to weigh.
                errors = [((each - np.eye(len(run.classes))[lessons.codes]) ** 2).sum() for each in opinions]
                opinions = opinions[1:] if errors[0] > np.median(errors) else opinions
            return score_labels(lessons.seen, opinions, theory=theory, outcomes=lessons.outcomes)

        views = Views.of(lessons.X)
        found = score(views, with_rules=True)
        found, copies = see_past_copies(views, found, score, run.seed)
        found = lessons.applied_to(found, views)

        twins, labels = views.twins()[: len(run.codes)], np.eye(len(run.classes))[run.codes]
        contradicted = _outvoted(twins, labels) & ~run.trusted & (twins.max() > 0)
        self.doubtful_ = found.doubtful & ~run.trusted | contradicted
        self.noise_rate_, self.confusion_ = found.noise_rate, found.confusion
        low, high = found.noise_interval
        self.noise_interval_ = min(low, self.noise_rate_), max(high, self.noise_rate_)
        self.notes_ = [
            *notes.on_copies(copies),
            *notes.on_fit(found.explained, run.X.dataset),
            *notes.on_twins(run.X.ids, run.codes, twins, contradicted),
            *notes.on_small_classes(found, run.classes),
        ]
        return Verdict(found.flagged & ~_last_of_classes(found), found.scores, found.suggested)

    def _scores(self, doubt: np.ndarray, flagged: np.ndarray) -> np.ndarray:
        return doubt


def rules_opinion(X: Examples, codes: Indices, seed: int) -> tuple[Theory, Floats]:
    """What sampled rule lists say: of the true classes, and of the labels."""
    rules = RuleSetClassifier(random_state=seed).fit(X, codes)
    # Dividing the posterior by the likelihood of an example's own label leaves that label out.
    left_out = as_shares(rules.posterior_proba(X) / np.maximum(rules.noise_matrix_.T[codes], 1e-9))
    # To be exact, the lists must be more than luck, and the search must have met each of the concept's rules.
    credence = expit(rules.log_bayes_factor_) * chance_of_all_rules(
        rules.searched_share_, len(rules.classes_)
    )
    return Theory(left_out, min(float(credence), _SUREST_THEORY)), left_out @ rules.noise_matrix_


def _outvoted(twins: Indices, labels: Floats) -> np.ndarray:
    """Whether each label lacks a majority among the examples that are alike."""
    votes = others_alike(twins, labels) + labels
    return np.asarray(2 * (votes * labels).sum(axis=1) <= votes.sum(axis=1))


def _last_of_classes(found: LabelScores) -> np.ndarray:
    """The likeliest example of each class, which stays so that no class is lost."""
    order, last = np.lexsort((found.scores, found.codes)), np.zeros(len(found.codes), dtype=bool)
    last[order[np.unique(found.codes[order], return_index=True)[1]]] = True
    return last
