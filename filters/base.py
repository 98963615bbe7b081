"""What all filters share: checks, rounds, sparing classes, the report and resampling."""

import warnings
from abc import ABCMeta, abstractmethod
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils import Tags, get_tags, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from .fitting import take
from .run import FilterRun, Progress, Review
from .verdict import Verdict

ACTIONS = ("drop", "relabel")
DEFAULT_FOLDS = 6


class FilterWarning(UserWarning):
    """A filter could not do all that was asked of it."""


class BaseFilter(BaseEstimator, metaclass=ABCMeta):
    """A filter flags examples whose labels look wrong, and drops or relabels them.

    A subclass stores `action`, `random_state` and `n_jobs`, and implements `_judge`. Flagged examples sit
    out later rounds whatever the action, so that no correction can confirm itself and the rounds must end.

    Parameters
    ----------
    action : "drop", or "relabel" to keep the flagged examples under their suggested labels.
    random_state : seeds the parts and samples, and the learner if its own is unset.
    n_jobs : processes for the fits. The result is the same.

    Attributes
    ----------
    flagged_, scores_, suggested_ : an entry for each input example. `report_` has them as a table.
    sample_indices_ : the positions that `fit_resample` returns.
    n_rounds_, n_fits_ : the rounds that flagged something, and the models that voted.
    classes_ : the sorted classes.
    """

    action: str
    random_state: Any
    n_jobs: int | None
    iterate: bool = False

    def fit(
        self,
        X: Any,
        y: Any,
        *,
        trusted: Any = None,
        progress: Progress | None = None,
        review: Review | None = None,
    ) -> Self:
        """Find the suspects.

        `trusted` is a boolean mask of examples that are never flagged. `progress(1)` follows each fit.
        `review` is for a filter that can learn from how the trusted labels came about.
        """
        if self.action not in ACTIONS:
            raise ValueError(f"action must be 'drop' or 'relabel', not {self.action!r}.")
        self._check_parameters()
        labels = self._checked_labels(y)
        X, _ = indexable(validate_data(self, X, skip_check_array=True), labels)
        run = FilterRun(
            X, labels, _checked_mask(trusted, len(labels)), self.random_state, self.n_jobs, progress, review
        )
        self._run_rounds(run)
        self.classes_, self.n_fits_ = run.classes, run.n_fits
        self.sample_indices_ = np.flatnonzero(~self.flagged_ | (self.action == "relabel"))
        self._labels, self._names, self._report = labels.copy(), _example_names(X), None
        return self

    def fit_resample(
        self,
        X: Any,
        y: Any,
        *,
        trusted: Any = None,
        progress: Progress | None = None,
        review: Review | None = None,
    ) -> tuple[Any, Any]:
        """Fit, and return `X` and `y` without the suspects or, to relabel, with the suggested labels."""
        self.fit(X, y, trusted=trusted, progress=progress, review=review)
        labels = self.suggested_
        if hasattr(y, "iloc"):
            labels = y.copy()
            labels.iloc[np.flatnonzero(self.flagged_)] = self.suggested_[self.flagged_]
        kept = self.sample_indices_
        return take(indexable(X)[0], kept), take(labels, kept)

    @property
    def report_(self) -> Any:
        """A DataFrame with a row per example, in the input's order."""
        check_is_fitted(self, "flagged_")
        if self._report is None:
            import pandas as pd

            self._report = pd.DataFrame(
                {
                    "example": np.arange(len(self._labels)) if self._names is None else list(self._names),
                    "label": self._labels,
                    "suggested": self.suggested_,
                    "score": self.scores_,
                    "flagged": self.flagged_,
                    "votes": self._votes,
                    "votes_against": self._votes_against,
                    "round": self._round,
                }
            )
        return self._report

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if isinstance(learner := getattr(self, "estimator", None), BaseEstimator):
            tags.input_tags = get_tags(learner).input_tags
        return tags

    def _checked_labels(self, y: Any) -> np.ndarray:
        return checked_labels(y)

    def _check_parameters(self) -> None:
        """Raise ValueError for a constructor argument that makes no sense."""

    @abstractmethod
    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        """Judge the examples at the ascending positions `active`, which hold at least two classes."""

    def _scores(self, doubt: np.ndarray, flagged: np.ndarray) -> np.ndarray:
        """Turn the mean doubt over the rounds into scores. Flagged examples take the upper half."""
        return np.asarray((doubt + flagged) / 2)

    def _run_rounds(self, run: FilterRun) -> None:
        n = len(run.codes)
        self._round, self._votes, self._votes_against, judged = np.zeros((4, n), dtype=np.intp)
        doubt, suggested, exempt = np.zeros(n), run.codes.copy(), run.trusted.copy()
        active = np.arange(n)
        spared: list[Any] = []
        self.n_rounds_ = 0
        while len(run.classes) > 1:
            verdict = self._judge(run, active)
            judged[active] += 1
            doubt[active] += verdict.doubt
            self._votes[active], self._votes_against[active] = verdict.votes, verdict.votes_against
            spared += _spare_classes(run, active, verdict.flagged, exempt)
            flagged = verdict.flagged & ~exempt[active]
            if not flagged.any():
                break
            self.n_rounds_ += 1
            self._round[active[flagged]] = self.n_rounds_
            suggested[active[flagged]] = verdict.suggested[flagged]
            active = active[~flagged]
            if not self.iterate:
                break
        if spared:
            _warn_of_sparing(spared)
        self.flagged_ = self._round > 0
        self.suggested_ = run.classes[suggested]
        self.scores_ = np.where(run.trusted, 0.0, self._scores(doubt / np.maximum(judged, 1), self.flagged_))


class NoFilter(BaseFilter):
    """Keeps every example: the baseline in a comparison of filters."""

    action, random_state, n_jobs = "drop", None, None

    def _checked_labels(self, y: Any) -> np.ndarray:
        """Quantities pass too."""
        labels = np.asarray(y)
        return labels if labels.ndim == 1 and labels.dtype.kind == "f" and len(labels) else checked_labels(y)

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        return Verdict(np.zeros(len(active), dtype=bool), np.zeros(len(active)), run.codes[active])


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_classifier(estimator: Any) -> None:
    usable = not isinstance(estimator, type) and all(hasattr(estimator, name) for name in ("fit", "predict"))
    if not usable or (isinstance(estimator, BaseEstimator) and is_regressor(estimator)):
        raise ValueError(f"a filter needs an instance of a scikit-learn classifier, not {estimator!r}.")


def checked_labels(y: Any) -> np.ndarray:
    is_plain = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "OUiub"
    labels = y if is_plain else column_or_1d(y, warn=True)
    if not len(labels):
        raise ValueError("there are no examples to filter.")
    if labels.dtype.kind == "O" and not all(isinstance(label, str) for label in labels):
        raise ValueError("Unknown label type: give all text or an array of integers, with none missing.")
    if labels.dtype.kind not in "OUiub":
        check_classification_targets(labels)
    return np.asarray(labels)


def _checked_mask(trusted: Any, n: int) -> np.ndarray:
    mask = np.zeros(n, dtype=bool) if trusted is None else np.asarray(trusted)
    if mask.dtype != bool or mask.shape != (n,):
        raise ValueError(f"trusted must be a boolean mask with an entry for each of the {n} examples.")
    return mask


def _example_names(X: Any) -> Any:
    return X.index if hasattr(X, "iloc") else getattr(X, "ids", None)


def _spare_classes(run: FilterRun, active: np.ndarray, flagged: np.ndarray, exempt: np.ndarray) -> list[Any]:
    """Mark as exempt what is left of each class that this round would wipe out, and return those classes."""
    codes = run.codes[active]
    wiped = np.bincount(codes[~flagged | exempt[active]], minlength=len(run.classes)) == 0
    exempt[active[wiped[codes]]] = True
    return list(run.classes[wiped].tolist())


def _warn_of_sparing(classes: list[Any]) -> None:
    names = [f"'{name}'" for name in classes]
    listed = ", ".join(names if len(names) <= 5 else [*names[:3], "...", names[-1]])
    warnings.warn(
        f"the filter would have left no example of class {listed}, so it spared the last ones. "
        "A class may be too small to learn, or the learner unable to describe it.",
        FilterWarning,
        stacklevel=4,
    )


class LearnerFilter(BaseFilter):
    """A filter that consults one learner."""

    def __init__(
        self, estimator: Any, *, action: str = "drop", random_state: Any = None, n_jobs: int | None = None
    ):
        self.estimator = estimator
        self.action = action
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _check_parameters(self) -> None:
        check_classifier(self.estimator)


class FoldFilter(LearnerFilter):
    """A filter that divides the examples into `n_folds` random parts, anew in each round."""

    def __init__(
        self,
        estimator: Any,
        n_folds: int = DEFAULT_FOLDS,
        iterate: bool = False,
        *,
        action: str = "drop",
        random_state: Any = None,
        n_jobs: int | None = None,
    ):
        super().__init__(estimator, action=action, random_state=random_state, n_jobs=n_jobs)
        self.n_folds = n_folds
        self.iterate = iterate

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count("n_folds", self.n_folds, 2)
