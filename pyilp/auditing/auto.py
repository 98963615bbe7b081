"""The filter `auto`: which learners it consults, and what it says about its own findings."""

import math
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pyilp.data.examples import Examples
from pyilp.learners.forest import ForestClassifier
from pyilp.learners.kernel import KernelClassifier
from pyilp.learners.model import check_examples
from pyilp.learners.rules import RuleSetClassifier
from pyilp.learners.tabular import TableClassifier

if TYPE_CHECKING:  # mypy knows the package by its folder's name.
    from filters.accounts import WELL_EXPLAINED, Kind
    from filters.blend import BlendFilter
else:
    from pyilp.filters.accounts import WELL_EXPLAINED, Kind
    from pyilp.filters.blend import BlendFilter

_SEARCH_CHARGE = 14
"""Times the log of the searched share. A partial search may miss the concept, and has many chances to fit noise."""

_FAINT = 0.02
_POOR = (
    "The {source} explains these labels poorly, so a hard example cannot be told from a wrong one. Only the "
    "surest suspects are flagged, and the noise may be far from the estimate. The scores in an audit's CSV "
    "still rank the labels. To find more, add {remedy} that bear on the label."
)
_UNSURE = (
    "The rules show only faintly through the labels, which are very noisy or depend on something that the "
    "{source} lacks. Check some suspects before you act on the rest."
)
_FEWEST_LEARNABLE, _SHOWN_CLASSES = 5, 5
_SMALL = (
    "A class of fewer than {fewest} examples is hard to learn, so its labels may look wrong and raise the "
    "estimated noise. Here that concerns {classes}."
)


class AutoFilter(BlendFilter):
    """Sampled rule lists against a first-order forest, which on a single table is blended with a kernel model."""

    def _learners(self, X: Examples) -> list[Any]:
        check_examples(X)
        self._from_tables = "tables_version" in X.dataset.schema
        learners = [_ExactRules(random_state=None), ForestClassifier(random_state=None, n_jobs=self.n_jobs)]
        if X.dataset.table is not None:
            learners.append(_TableKernel(KernelClassifier(random_state=None)))
        return learners

    @property
    def notes_(self) -> list[str]:
        if len(self.classes_) == 1:
            return ["All the labels are the same, so none can be shown wrong."]
        return self._fit_notes() + self._class_notes()

    def _fit_notes(self) -> list[str]:
        note, enough = (_UNSURE, _FAINT) if self.kinds_[Kind.EXACT] > 0.5 else (_POOR, WELL_EXPLAINED)
        source, remedy = ("data", "columns") if self._from_tables else ("language", "facts and modes")
        return [note.format(source=source, remedy=remedy)] if self.explained_ < enough else []

    def _class_notes(self) -> list[str]:
        sizes = self.confusion_.sum(axis=0).round()
        doubted = self.classes_[(sizes < _FEWEST_LEARNABLE) & (self.confusion_.diagonal() < sizes / 2)]
        if not len(doubted):
            return []
        names = ", ".join(f"'{name}'" for name in doubted[:_SHOWN_CLASSES])
        more = f" and {len(doubted) - _SHOWN_CLASSES} more" if len(doubted) > _SHOWN_CLASSES else ""
        return [_SMALL.format(fewest=_FEWEST_LEARNABLE, classes=names + more)]


class _ExactRules(RuleSetClassifier):
    def fit(self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        super().fit(X, y, sample_weight)
        # Dividing the posterior by the likelihood of an example's own label leaves that label out.
        likelihoods = self._posterior.noise.T[self.classes_.searchsorted(np.asarray(y))]
        left_out = self.posterior_proba(X) / np.maximum(likelihoods, 1e-9)
        self.oob_decision_function_ = left_out / left_out.sum(axis=1, keepdims=True)
        self.log_credence_ = _SEARCH_CHARGE * math.log(max(self.searched_share_, 1e-9))
        return self


class _TableKernel(TableClassifier):
    def fit(self, X: Examples, y: Any, sample_weight: Any = None) -> Self:
        super().fit(X, y, sample_weight)
        found = getattr(self.estimator_, "oob_decision_function_", None)
        # A table with no usable column gets a model without one.
        self.oob_decision_function_ = self.predict_proba(X) if found is None else found
        return self
