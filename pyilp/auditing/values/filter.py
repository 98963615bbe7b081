"""The filter `auto` for quantities."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from pyilp.auditing import notes
from pyilp.auditing.values.mixture import Judgement, Observed, judge
from pyilp.auditing.values.predictions import predict_held_out, robust_deviation
from pyilp.auditing.values.repairs import find_swaps, repairs
from pyilp.auditing.values.scale import Scale, decimals_of
from pyilp.dataset import Examples
from pyilp.features.aggregates import Floats
from pyilp.features.views import Views
from pyilp.kinds import QUANTITIES
from pyilp.readers.loading import as_examples

if TYPE_CHECKING:  # mypy knows the package by its folder's name.
    from filters.base import BaseFilter
    from filters.run import FilterRun
    from filters.verdict import Verdict
else:
    from pyilp.filters.base import BaseFilter
    from pyilp.filters.run import FilterRun
    from pyilp.filters.verdict import Verdict

FEWEST_VALUES = 10

_ROUNDS, _FENCE = 2, 3.0
_SPIKE_SHARE, _SPIKE_HEIGHT = 0.1, 5


class Findings(NamedTuple):
    judgement: Judgement
    centres: Floats
    scale: Scale
    explained: float
    """The share of the right values' variance, on the scale."""


class ValueFilter(BaseFilter):
    """Flags the values that are more likely wrong than right. `scores_` are those probabilities.

    Further fitted attributes: `doubtful_`, `noise_rate_`, `noise_interval_` and `notes_` as for classes, and
    `causes_`, which says how a flagged value came about, if that is known.
    """

    def __init__(self, *, action: str = "drop", random_state: Any = None, n_jobs: int | None = None):
        self.action = action
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _checked_labels(self, y: Any) -> np.ndarray:
        return QUANTITIES.checked(y)

    def _judge(self, run: FilterRun, active: np.ndarray) -> Verdict:
        raise NotImplementedError("a verdict is on classes")

    def _run_rounds(self, run: FilterRun) -> None:
        X, n = as_examples(run.X, run.y, kind=QUANTITIES), len(run.y)
        self.flagged_, self.doubtful_ = np.zeros((2, n), dtype=bool)
        self.scores_, self.suggested_, self.causes_ = np.zeros(n), run.y.copy(), np.full(n, "", dtype=object)
        self.noise_rate_, self.noise_interval_ = 0.0, (0.0, 0.0)
        spike = _spike(run.y)
        judged = np.flatnonzero(~spike)
        self.notes_ = list(notes.on_spike(run.y[spike]))
        if len(judged) < FEWEST_VALUES or not np.ptp(run.y[judged]):
            self.notes_ = [notes.FEW_VALUES]
        else:
            with threadpool_limits(1):
                self._examine(run, X[judged], judged)
        self._round = self.flagged_.astype(np.intp)
        self._votes = self._votes_against = np.zeros(n, dtype=np.intp)
        self.n_rounds_ = int(self.flagged_.any())

    def _examine(self, run: FilterRun, X: Examples, judged: np.ndarray) -> None:
        values, trusted = run.y[judged], run.trusted[judged]
        found = examine(Views.of(X), values, trusted, run)
        scores = np.where(trusted, 0.0, found.judgement.scores)
        swaps = find_swaps(found.scale.to(values), found.centres, found.judgement, trusted)
        scores[swaps.rows] = np.maximum(scores[swaps.rows], swaps.chances)
        suspects = np.flatnonzero(scores > 0.5)
        self.scores_[judged], self.flagged_[judged[suspects]] = scores, True
        self.doubtful_[judged] = found.judgement.doubtful & ~trusted | (scores > 0.5)
        mended = repairs(values, X.ids, suspects, found.scale.back(found.centres), found.judgement, swaps)
        self.suggested_[judged[suspects]], self.causes_[judged[suspects]] = mended
        self.noise_rate_ = float(self.scores_.mean())
        low, high = np.multiply(found.judgement.interval, len(judged) / len(run.y)).tolist()
        self.noise_interval_ = min(low, self.noise_rate_), max(high, self.noise_rate_)
        self.notes_ += notes.on_fit(found.explained, X.dataset)


def examine(views: Views, values: Floats, trusted: np.ndarray, run: FilterRun) -> Findings:
    """Each round learns from the values that the last found right, and from predictions in place of the others."""
    scale, step = Scale.of(values), 10.0 ** -decimals_of(values)
    scaled = scale.to(values)
    middle, reach = np.median(scaled), _FENCE * robust_deviation(scaled)
    targets = scaled.clip(middle - reach, middle + reach)
    trust = np.where(targets == scaled, 1.0, 0.1)
    for _ in range(_ROUNDS):
        prediction = predict_held_out(views, targets, trust, run.seed, run.n_jobs)
        judgement = judge(
            Observed.of(values, scale, prediction, trust, step), np.random.default_rng(run.seed)
        )
        trust = np.where(trusted, 1.0, 1 - judgement.scores)
        targets = trust * scaled + (1 - trust) * prediction.centres
        trust = trust.clip(1e-9)
        run.count_fits(1)
    errors = np.average((targets - prediction.centres) ** 2, weights=trust)
    variance = np.average((targets - np.average(targets, weights=trust)) ** 2, weights=trust)
    return Findings(judgement, prediction.centres, scale, float(1 - errors / (variance or 1.0)))


def _spike(values: Floats) -> np.ndarray:
    """The examples with a value that is far commoner than any other, as 0 is among claims. No density suits it."""
    distinct, counts = np.unique(values, return_counts=True)
    second, first = np.sort(np.r_[0, counts])[-2:]
    is_spike = (
        first >= max(_SPIKE_SHARE * len(values), _SPIKE_HEIGHT * second) and len(distinct) > FEWEST_VALUES
    )
    return np.asarray((values == distinct[counts.argmax()]) & is_spike)
