"""Finds rows that are later than their example, and whether it is they that decide the label."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

import numpy as np

from pyilp.dataset import Dataset
from pyilp.features.aggregates import Floats
from pyilp.features.choosing import choose_aggregates
from pyilp.features.paths import MetaPath, Walk
from pyilp.features.steps import NUMBER, Timeline, graph_of
from pyilp.readers.tables.dates import seconds_since_1970
from pyilp.schema import Attribute

_EXAMPLES, _TREES = 2_000, 60
_END_OF_TIME = 1e18
"""In seconds: the moment of an example without one."""
_STANDARD_ERRORS = 3
"""By which the later rows must improve the held-out predictions."""


class LaterRows(NamedTuple):
    moment: str
    """A column of the examples' dates, with its table."""
    tables: list[str]
    everything: Walk
    earlier: Walk
    labels: Floats
    """As `TargetKind.encode` gives them."""

    @property
    def description(self) -> str:
        return f"rows of {' and '.join(self.tables)} that are not earlier than {self.moment}"

    def decide_labels(self) -> bool:
        gains = _squared_errors(self.earlier, self.labels) - _squared_errors(self.everything, self.labels)
        return bool(gains.mean() > _STANDARD_ERRORS * gains.std() / np.sqrt(len(gains)))


def later_rows(data: Dataset, dates: dict[str, Attribute], moments: list[Attribute]) -> Iterator[LaterRows]:
    """For each of `moments` that has any. `dates` has all columns of dates, by predicate."""
    graph = graph_of(data)
    steps = {
        s.relation.predicate[0]: s
        for s in graph.values
        if s.relation and s.target == NUMBER and s not in graph.degrees
    }
    seconds = {name: seconds_since_1970(graph.number_of_each(steps[name])) for name in dates.keys() & steps}
    tables = {steps[name].source: dates[name].table for name in seconds}
    # A row with several dates is there from the first, and one without any from the start.
    times = {
        kind: np.nan_to_num(
            np.fmin.reduce([seconds[n] for n in seconds if steps[n].source == kind]), nan=-np.inf
        )
        for kind in tables
    }
    sample = np.sort(np.random.default_rng(0).permutation(len(data))[:_EXAMPLES])
    everything = Walk(graph, data.labelled[sample])
    paths = everything.paths()
    for moment in (each for each in moments if each.predicate in seconds):
        timed = copy(graph)
        own = np.nan_to_num(graph.of_examples(seconds[moment.predicate]), nan=_END_OF_TIME)
        timed.timeline = Timeline(own, times, {})
        earlier = Walk(timed, everything.examples)
        cut = {
            tables[path[-1].target]
            for path in paths
            if path
            and timed.is_timed(path[-1])
            and _hidden(everything, earlier, path) > _hidden(everything, earlier, path[:-1])
        }
        if cut:
            yield LaterRows(
                f"{moment.table}.{moment.column}",
                sorted(cut),
                everything,
                earlier,
                data.kind.encode(data.labels[sample]),
            )


def _hidden(everything: Walk, earlier: Walk, path: MetaPath) -> bool:
    return bool(earlier.reach(path).nnz < everything.reach(path).nnz)


def _squared_errors(walk: Walk, targets: Floats) -> Floats:
    """Of a forest's out-of-bag predictions from the walk's features."""
    from sklearn.ensemble import RandomForestRegressor

    matrix = np.column_stack([np.zeros(len(targets)), choose_aggregates(walk, walk.paths()).matrix])
    forest = RandomForestRegressor(
        _TREES, min_samples_leaf=5, max_features=0.1, max_samples=0.5, oob_score=True, random_state=0
    )
    forest.fit(matrix.clip(-1e30, 1e30), targets if targets.shape[1] > 1 else targets[:, 0])
    return np.asarray(((forest.oob_prediction_.reshape(targets.shape) - targets) ** 2).sum(axis=1))
