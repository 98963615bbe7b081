"""An audit: filter a data set's labels, rank the suspects, and learn from the rest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from importlib import import_module
from numbers import Integral
from pathlib import Path
from typing import Any, ParamSpec

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyilp.auditing.decision_files import seal
from pyilp.auditing.decisions import Decisions, place_of, read_decisions
from pyilp.auditing.fingerprints import fingerprints
from pyilp.auditing.sample import Sample, SampleEstimate
from pyilp.checks.hindsight import hindsight_notes
from pyilp.checks.leaks import warn_of_slips
from pyilp.dataset import Dataset
from pyilp.errors import InputError, kept_warnings, located, warn
from pyilp.features.views import key_order
from pyilp.files import StrPath, csv_text
from pyilp.filters import BaseFilter, Review
from pyilp.methods import AUTO, filter_name, resolve_filter, resolve_learner
from pyilp.phrases import listed
from pyilp.progress import progress
from pyilp.readers.loading import as_dataset
from pyilp.reasons.collection import Reasons
from pyilp.reasons.reason import Reason

_SCORE_DIGITS = 6
_P = ParamSpec("_P")


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """What `audit` found. Each array has an entry for each of `data.examples`, in their order."""

    data: Dataset
    labels: NDArray[Any]
    """The labels that were audited: the data's, or those that a decision gave."""
    flagged: NDArray[np.bool_]
    """Probably wrong, and left out of the model."""
    doubtful: NDArray[np.bool_]
    """Worth a look. Every flagged example is."""
    scores: NDArray[np.float64]
    """From 0 to 1. With the filter auto, the probability that the label is wrong."""
    suggested: NDArray[Any]
    """The likeliest class or value of a flagged example, and the label of any other."""
    decided: NDArray[np.str_]
    """What a person has decided: "keep", "relabel", "drop" or "". Such examples are never flagged."""
    noise_rate: float
    """The share of the labels that is estimated to be wrong, as they stand after any decisions: a decided one counts as
    right, and a dropped one not at all. For a voting filter, the share that it flags."""
    noise_interval: tuple[float, float] | None
    """With the filter auto, the range in which the true share probably lies."""
    confusion: pd.DataFrame
    """The estimated number of examples of each true class (rows) with each label (columns). Quantities have none."""
    model: Any
    """The learner, fitted without the flagged examples or with their suggested labels."""
    filter_name: str
    relabel: bool
    notes: list[str]
    causes: NDArray[Any]
    """How a flagged value came about, such as "10 times too large", where its suggested value undoes that. Or ""."""
    sampled: NDArray[np.bool_]
    """Drawn at random to be reviewed, for this audit or an earlier one."""
    sample_marks: NDArray[np.str_]
    """The column `sample`, by which a decisions file remembers that."""
    sample: SampleEstimate | None
    """What the decisions on those examples say of the noise."""
    warnings: list[str] = field(default_factory=list, kw_only=True)
    """Those that were given as it was made."""

    @cached_property
    def reasons(self) -> Mapping[int, Reason]:
        """Why each doubtful example is suspected, by its position. Each is worked out when it is first asked for."""
        order = key_order(self.data)
        present = order[self.decided[order] != "drop"]
        return Reasons(self.data, present, self.labels, self.suggested, self.doubtful, self.causes)

    @cached_property
    def ranking(self) -> NDArray[np.intp]:
        """The examples' positions, the most suspicious first."""
        return np.lexsort((key_order(self.data).argsort(), -self.scores, ~self.flagged))

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per example, the most suspicious first."""
        columns = {
            "example": self.data.examples.ids,
            "label": self.labels,
            "suggested": self.suggested,
            "score": self.scores,
            "flagged": self.flagged,
            "predicted": self.model.predict(self.data.examples),
        }
        if (self.decided != "").any():
            columns["decision"] = self.decided
        columns["doubtful"] = self.doubtful
        columns["reason"] = [self.reasons[at].text if each else "" for at, each in enumerate(self.doubtful)]
        columns["seen"], columns["fingerprint"] = self.data.labels, self._fingerprints()
        if self.sample:
            columns["sample"] = self.sample_marks
        return pd.DataFrame(columns).iloc[self.ranking].reset_index(drop=True)

    def _fingerprints(self) -> list[str]:
        """Prolog facts take a walk for each example, so there only those that are worth a look get one."""
        data = self.data
        wanted = np.flatnonzero(self.doubtful | self.sampled | (self.decided != "") | data.source.generated)
        found = dict(zip(wanted.tolist(), fingerprints(data, data.labelled[wanted]), strict=True))
        rows = zip(
            self.labels.tolist(), self.suggested.tolist(), self.flagged.tolist(), self.decided, strict=True
        )
        return [
            str(found.get(at, "none")) + seal(str(label), str(suggested), flagged, decision, len(data))
            for at, (label, suggested, flagged, decision) in enumerate(rows)
        ]

    def to_csv(self) -> str:
        """The table as `pyilp audit -o` writes it."""
        cells = {name: column.tolist() for name, column in self.table.items()}
        for name in ("label", "suggested", "predicted", "seen"):
            cells[name] = list(map(self.data.kind.spell, cells[name]))
        for name in ("flagged", "doubtful"):
            cells[name] = ["true" if each else "false" for each in cells[name]]
        cells["score"] = [f"{score:.{_SCORE_DIGITS}f}" for score in cells["score"]]
        return csv_text(list(cells), zip(*cells.values(), strict=True))

    def __repr__(self) -> str:
        found = f"{self.flagged.sum()} of {len(self.flagged)} examples"
        return f"<Audit of {self.data.name}: {self.filter_name} flags {found}>"

    def _repr_html_(self) -> str:
        """Jupyter shows the review page, which is a higher part and so is looked up only now."""
        return str(import_module("pyilp.report.review.page").notebook_html(self))


def _keeping_warnings(make: Callable[_P, Audit]) -> Callable[_P, Audit]:
    @wraps(make)
    def keeping(*arguments: _P.args, **options: _P.kwargs) -> Audit:
        with kept_warnings() as kept:
            found = make(*arguments, **options)
        found.warnings.extend(dict.fromkeys(kept))
        return found

    return keeping


@_keeping_warnings
def audit(
    data: Dataset | StrPath | pd.DataFrame,
    filter: str | BaseFilter = AUTO,
    *,
    target: str | None = None,
    learner: Any = "tilde",
    relabel: bool = False,
    decisions: StrPath | pd.DataFrame | None = None,
    by_row_number: bool = False,
    sample: int = 0,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Audit:
    """Find the examples whose labels look wrong, and learn a model from the rest.

    `data` is a Dataset, or a path or a DataFrame with its `target`. `filter` is a filter, or a name such as
    "auto" or "IM(6)", and `learner` a name or an estimator. With `relabel`, the model learns from the suspects
    too, under their suggested labels. `decisions` is a CSV file or a DataFrame (example,action,label) of labels
    that a person has checked. `by_row_number` vouches for those without a fingerprint, in a table without a key.
    `sample` is a number of undecided examples to draw at random, whose decisions will estimate the noise.
    `n_jobs` limits the cores, of which all are used by default.
    """
    if not isinstance(sample, Integral) or isinstance(sample, bool) or sample < 0:
        raise InputError(f"sample must be a number of examples, such as 100, not {sample!r}.")
    name, data = filter_name(filter), as_dataset(data, target)
    given = Decisions() if decisions is None else read_decisions(decisions, data, by_row_number=by_row_number)
    labels, decided = _after_decisions(data, given)
    order = key_order(data)
    present = order[decided[order] != "drop"]
    if not len(labels):
        raise InputError("there are no labelled examples to audit.", data.place)
    if not len(present):
        raise InputError("every example is dropped here, so nothing is left to audit.", place_of(decisions))

    is_decided, dropped = decided != "", order[decided[order] == "drop"]
    drawn = Sample.marked([given.marks.get(at, "") for at in data.labelled.tolist()], is_decided)
    drawn = drawn.extended(sample, is_decided, order, seed)
    review = Review(data.labels[present], data.examples[dropped], labels[dropped])

    warn_of_slips(data)
    # Threads share the data. A voting filter's processes would each load it, so those wait to be asked for.
    threads = -1 if n_jobs is None else n_jobs
    learner = resolve_learner(learner, data, seed=seed, n_jobs=threads)
    cleaner = resolve_filter(
        filter, learner, data, seed=seed, relabel=relabel, n_jobs=threads if name == AUTO else n_jobs
    )
    with progress("Auditing", None, "fits") as advance:
        X, y = cleaner.fit_resample(
            data.examples[present],
            labels[present],
            trusted=is_decided[present],
            progress=advance,
            review=None if given.applied else review,
        )
    flagged, scores, suggested = np.zeros(len(labels), dtype=bool), np.zeros(len(labels)), labels.copy()
    flagged[present], scores[present], suggested[present] = (
        cleaner.flagged_,
        cleaner.scores_,
        cleaner.suggested_,
    )
    doubtful = flagged.copy()
    doubtful[present] = getattr(cleaner, "doubtful_", cleaner.flagged_)
    causes = np.full(len(labels), "", dtype=object)
    causes[present] = getattr(cleaner, "causes_", "")
    found = Audit(
        data=data,
        labels=labels,
        flagged=flagged,
        doubtful=doubtful,
        scores=scores,
        suggested=suggested,
        decided=decided,
        noise_rate=float(getattr(cleaner, "noise_rate_", cleaner.flagged_.mean())),
        noise_interval=getattr(cleaner, "noise_interval_", None),
        confusion=_confusion(cleaner, labels[present]) if data.kind.is_exact else pd.DataFrame(),
        model=learner.fit(X, y),
        filter_name=name,
        relabel=relabel or cleaner.action == "relabel",
        notes=[*getattr(cleaner, "notes_", ()), *hindsight_notes(data)],
        causes=causes,
        sampled=drawn.drawn,
        sample_marks=drawn.marks(),
        sample=drawn.estimate(is_decided, wrong=is_decided & (decided != "keep")),
    )
    _warn_of_stale(found, given, place_of(decisions))
    return found


def _after_decisions(data: Dataset, decisions: Decisions) -> tuple[NDArray[Any], NDArray[np.str_]]:
    """The labels as a person has left them, and what was decided about each."""
    labels, decided = data.labels.tolist(), np.full(len(data), "", dtype="U7")
    decided[np.isin(data.labelled, list(decisions.kept))] = "keep"
    for at in np.flatnonzero(np.isin(data.labelled, list(decisions.changes))).tolist():
        label = decisions.changes[data.labelled[at]]
        decided[at], labels[at] = ("drop", labels[at]) if label is None else ("relabel", label)
    return np.array(labels, dtype=object if data.labels.dtype == object else None), decided


def _warn_of_stale(found: Audit, decisions: Decisions, place: Path) -> None:
    """Without a fingerprint, only the model can show that a new label no longer fits the facts."""
    data = found.data
    blind = (found.decided == "relabel") & np.isin(data.labelled, list(decisions.unchecked))
    if blind.any():
        examples = data.examples[blind]
        if len(stale := examples.ids[found.model.predict(examples) == data.labels[blind]]):
            message = (
                f"the model finds the data's own label right for {listed(stale, 5)}, relabelled here. These rows "
                "have no fingerprint, so the facts may have changed since. Remove a row to reopen it."
            )
            warn(located(message, place))


def _confusion(cleaner: Any, labels: NDArray[Any]) -> pd.DataFrame:
    classes, counts = cleaner.classes_, getattr(cleaner, "confusion_", None)
    if counts is None:
        counts = np.zeros((len(classes), len(classes)))
        np.add.at(counts, (classes.searchsorted(cleaner.suggested_), classes.searchsorted(labels)), 1)
    return pd.DataFrame(counts, pd.Index(classes, name="true"), pd.Index(classes, name="label"))
