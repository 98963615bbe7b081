"""The conditions that a reason may state: features that can be put in plain words, at round thresholds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import from_mask
from pyilp.features.aggregates import COUNT, ONLY, SHARE, Feature, Floats, Selection, feature_matrix
from pyilp.features.bags import Bag
from pyilp.features.entities import Indices
from pyilp.features.paths import Walk, length, may_meet_example
from pyilp.features.steps import HOLDS, NUMBER, Graph
from pyilp.features.views import Views
from pyilp.reasons.phrasing import Phraser, Test
from pyilp.schema import DATE, TIME

_BAG_VALUES, _BAG_CELLS = 3_000, 10_000_000
_KEPT_CONDITIONS = 2_000
_THRESHOLDS, _FEWEST_CUTS, _MOST_CUTS = 10_000, 8, 40
"""The features share the first number of thresholds, within the other two for each."""

_CLAUSE, _DETAIL, _DIGIT = 0.04, 0.015, 0.005
"""What a clause must add to a reason's score, each link or aggregate in it, and each odd digit of its threshold."""

_STEPS = np.array([10, 5, 1, 0.5, 0.1, 0.05, 0.01, 0.005, 0.001, 0.0001])
_CALENDAR: dict[str, tuple[Any, Any]] = {DATE: ((10_000, 100, 1), (101, 1, 0)), TIME: ((100, 10, 1), 0)}
"""The steps of a date's digits and of a time's, and what is added to start a year or a month."""


class Cuts(NamedTuple):
    """An entry for each condition."""

    feature: Indices
    threshold: Floats
    upward: NDArray[np.bool_]
    """The value is at least the threshold, or else at most."""
    denied: NDArray[np.bool_]


class Conditions:
    """`values` has a row for each of `features`, and a column per example."""

    def __init__(self, walk: Walk, views: Views, phraser: Phraser):
        known = dict(zip(views.features, views.values.T, strict=True))
        offered = {plain: known.get(plain) for each in known if (plain := _plain(each, walk.graph))}
        offered |= _commonest(views.bags, min(_BAG_VALUES, _BAG_CELLS // len(walk.examples)))
        self.features = list(filter(phraser.can_say, offered))
        self.values = np.empty((len(self.features), len(walk.examples)))
        for row, feature in zip(self.values, self.features, strict=True):
            row[:] = feature_matrix(walk, [feature])[:, 0] if (values := offered[feature]) is None else values
        self.holders = lru_cache(_KEPT_CONDITIONS)(self._holders)
        n_cuts = min(max(_THRESHOLDS // max(1, len(views.features)), _FEWEST_CUTS), _MOST_CUTS)
        rows = [
            (number, *cut)
            for number, feature in enumerate(self.features)
            for cut in _cuts(feature, self.values[number], n_cuts, phraser)
        ]
        kinds = (np.intp, np.float64, np.bool_, np.bool_)
        self.cuts = Cuts(*(np.array([row[at] for row in rows], kind) for at, kind in enumerate(kinds)))
        self.costs = np.array([_cost(each, phraser) for each in self.features])[self.cuts.feature]
        distinct, places = np.unique(self.cuts.threshold, return_inverse=True)
        self.costs += _DIGIT * np.minimum(list(map(_digits, distinct.tolist())), 2)[places]
        numbers: dict[object, int] = {}
        read = [[numbers.setdefault(c, len(numbers)) for c in phraser.columns_read(f)] for f in self.features]
        self.columns = np.array([(c[0], c[-1]) for c in read], np.intp).reshape(-1, 2)[self.cuts.feature]
        """The numbers of the two columns that each reads, which may be the same."""
        self.sizes = 1 + (self.columns[:, 0] != self.columns[:, 1])

    def __len__(self) -> int:
        return len(self.costs)

    def test(self, condition: int) -> Test:
        number, threshold, upward, denied = (part[condition].item() for part in self.cuts)
        return Test(self.features[number], threshold, upward, denied)

    def met(self, conditions: Indices | slice, examples: slice) -> NDArray[np.bool_]:
        """A row per condition and a column per example."""
        _, threshold, upward, denied = (part[conditions, None] for part in self.cuts)
        values = self.values[:, examples][self.cuts.feature[conditions]]
        return np.asarray(np.where(upward, values >= threshold, values <= threshold) != denied)

    def _holders(self, condition: int) -> int:
        return from_mask(self.met(np.array([condition]), slice(None))[0])


def _plain(feature: Feature, graph: Graph) -> Feature | None:
    """The number of ways on from a thing is a count of what they lead to. Nobody would say more of it."""
    selection = feature.selection
    if not any(step in graph.degrees for step in selection.steps):
        return feature
    step = graph.degrees.get(selection.value[0]) if len(selection.value) == 1 else None
    if step is None or selection.condition or feature.function != ONLY or may_meet_example(graph, step):
        return None
    return Feature(Selection((*selection.path, step)), COUNT)


def _commonest(bags: Sequence[Bag], room: int) -> Iterator[tuple[Feature, Floats]]:
    """The bags nearest to the example get their turn first."""
    for bag in bags:
        kept = bag.constants[: room if length(bag.selection.path) <= 1 else room // len(bags)]
        room -= len(kept)
        features = (Feature(bag.selection, COUNT, constant) for constant in kept)
        yield from zip(features, bag.counts[:, : len(kept)].toarray(order="F").T, strict=True)


def _cuts(feature: Feature, values: Floats, n: int, phraser: Phraser) -> Iterator[tuple[float, bool, bool]]:
    if feature.function == COUNT:
        yield 1, True, False
        if phraser.can_deny(feature):
            yield 1, True, True
        if (most := int(values.max())) > 1 and phraser.can_count(feature):
            rounded = range(most + 1) if most <= n // 2 else map(int, _round_thresholds(values, n // 2))
            for bound in dict.fromkeys(rounded):
                yield from [(bound, True, False)] * (bound > 1) + [(bound, False, False)] * (bound > 0)
        return
    for bound in _round_thresholds(values, n, phraser.calendar(feature)).tolist():
        if feature.function in ("min", "max"):
            # "Some row is beyond this" and "none is" say all that a least or a greatest value can.
            yield from ((bound, feature.function == "max", denied) for denied in (False, True))
        elif feature.function != SHARE or 0 < bound < 1:
            yield from ((bound, upward, False) for upward in (True, False))


def _round_thresholds(values: Floats, n: int, kind: str = "") -> Floats:
    """The roundest value in each of n equal parts of the sorted values, and in each of a few larger parts."""
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return known
    ends = [known[np.arange(parts + 1) * (len(known) - 1) // parts] for parts in (n, max(2, n // 5))]
    low, high = np.concatenate([each[:-1] for each in ends]), np.concatenate([each[1:] for each in ends])
    if kind in _CALENDAR:
        steps, firsts = _CALENDAR[kind]
    else:
        sizes = np.maximum(np.abs(low), np.abs(high))
        steps, firsts = 10.0 ** np.floor(np.log10(np.where(sizes > 0, sizes, 1)))[:, None] * _STEPS, 0
    rounded = np.floor(high[:, None] / steps + 1e-9) * steps + firsts
    fitting = rounded >= low[:, None] - 1e-9 * np.asarray(steps)
    chosen = rounded[np.arange(len(low)), np.where(fitting.any(axis=1), fitting.argmax(axis=1), -1)]
    # What is printed is what is compared.
    return np.unique([float(f"{each:.9g}") for each in set(chosen.tolist())])


def _digits(threshold: float) -> int:
    """Those after the first that are not round."""
    return len(f"{abs(threshold):.8e}".partition("e")[0].replace(".", "").rstrip("0").removesuffix("5")[1:])


def _cost(feature: Feature, phraser: Phraser) -> float:
    selection = feature.selection
    last = selection.value[-1] if selection.value else None
    details = (
        length(selection.path) + length(selection.value[:-1]) + 2 * max(0, phraser.fan_outs(feature) - 1)
    )
    details += 2 * (feature.function in ("mean", "sum", SHARE)) + 2 * (selection.condition is not None)
    # A number that is counted like a category, and a fragment, take more thought than a range or a group.
    details += bool(last and feature.constant and last.result != HOLDS and last.target == NUMBER)
    return _CLAUSE + _DETAIL * (details + 3 * phraser.is_fragment(feature))
