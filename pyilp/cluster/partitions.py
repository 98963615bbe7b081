"""Giving each partition its examples and the rows that they reach, and loading those into a worker's Prolog."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyilp.cluster.connection import Cluster
from pyilp.cluster.frames import (
    ROW,
    TO,
    Frames,
    bucket_of,
    collection,
    joined,
    no_rows,
    routed,
    row_hashes,
    shuffled,
    to_table,
)
from pyilp.cluster.links import NOWHERE, parent_column
from pyilp.cluster.reach import Reach, Step
from pyilp.cluster.source import Request, Spread
from pyilp.dataset import Dataset
from pyilp.errors import InputError
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.table import Tables
from pyilp.readers.tables.task import dataset_from_task
from pyilp.readers.tables.translation import translate
from pyilp.schema import TableSchema

_HOME, _NEXT = " home", " next"
_NO_HOME = -1
_LEEWAY = 3
"""A partition may come out so many times as large as was planned."""

Rows = dict[str, pd.DataFrame]
"""A partition, by table."""


@dataclass(frozen=True, repr=False)
class Partitioning:
    """All that a worker must know to load a partition."""

    name: str
    request: Request
    schema: TableSchema
    outlines: Tables
    n: int
    labelled_only: bool
    """Whether an example without a label belongs to no partition."""
    guests: NDArray[np.int64]
    """The rows of the examples that are in every partition, with their labels."""

    def homes(self, frame: pd.DataFrame) -> np.ndarray:
        """The partition that answers for each of these examples."""
        key = self.schema.keys[self.schema.target.table]
        homes = bucket_of([frame[key]], self.n) if key else (row_hashes(frame) % self.n).astype(np.int64)
        return np.where(has_label(frame, self.schema), homes, _NO_HOME) if self.labelled_only else homes

    @contextmanager
    def loaded(self, part: int, rows: Rows) -> Iterator[tuple[Dataset, np.ndarray, np.ndarray]]:
        """A partition's data. For each of `all_examples`, whether it answers for it, and its row's number."""
        target, given = self.schema.target, self.request.options
        rows = {name: frame.sort_values(ROW) for name, frame in rows.items()}
        examples = rows[target.table]
        own, numbers = examples[_HOME].to_numpy() == part, examples[ROW].to_numpy()
        if target.column in examples:
            # Other examples are here for what links to them, and without all the rows that would explain their labels.
            examples[target.column] = examples[target.column].where(own | np.isin(numbers, self.guests), "")
        tables = {name: to_table(frame, self.outlines[name]) for name, frame in rows.items()}
        for link in (relation.link for relation in self.schema.relations):
            parents = pd.Index(rows[link.parent][ROW].to_numpy())
            tables[link.table].followed[link] = parents.get_indexer(
                rows[link.table][parent_column(link)].to_numpy()
            )
        # The schema holds the other options. In predict, --categorical confirms a column's new values.
        confirmed = () if self.labelled_only else given.categorical
        options = TableOptions(decimal=given.decimal, date_format=given.date_format, categorical=confirmed)
        task = translate(self.name, tables, options, self.schema)
        # Whether a category has vanished is for the whole data to say.
        task.source.drifts = []
        with dataset_from_task(task, self.request.safety) as data:
            yield data, own, numbers


def has_label(frame: pd.DataFrame, schema: TableSchema) -> np.ndarray:
    marks = [text for text in schema.missing if text not in schema.target.categories]
    return np.asarray(~frame[schema.target.column].isin(marks).to_numpy(bool))


def partition(cluster: Cluster, spread: Spread, plan: Partitioning, reach: Reach) -> list[dict[str, object]]:
    """Each partition's `Rows`, as futures."""
    examples = plan.schema.target.table
    frames = spread.frames | {examples: cluster.map(_with_homes, spread.frames[examples], plan)}
    seeds = routed(cluster, cluster.map(_seeds, frames[examples], plan), plan.n, "Partitioning")
    reached: dict[str, list[Frames]] = {name: [] for name in frames} | {examples: [seeds]}
    frontier: dict[Step | None, Frames] = {None: seeds}
    for level in reach:
        starts = {step: _united(cluster, [frontier[last] for last in lasts]) for step, lasts in level.items()}
        frontier = {}
        for step, start in starts.items():
            frontier[step] = _take_step(cluster, start, frames[step.link.table], step, plan)
            reached[step.end].append(frontier[step])
    parts: dict[str, Frames] = {}
    for name, found in reached.items():
        doing = f"Partitioning {name}"
        if found:
            members, cells = (
                collection(cluster, each, doing) for each in (_united(cluster, found), frames[name])
            )
            parts[name] = shuffled(cluster, joined(members, cells, ROW), plan.n)
        else:
            parts[name] = [cluster.submit(no_rows, frames[name][0])] * plan.n
        cluster.gather(cluster.map(len, parts[name]), doing, "partitions")
    return [{name: futures[part] for name, futures in parts.items()} for part in range(plan.n)]


def _with_homes(frame: pd.DataFrame, plan: Partitioning) -> pd.DataFrame:
    return frame.assign(**{_HOME: plan.homes(frame)})


def _seeds(frame: pd.DataFrame, plan: Partitioning) -> pd.DataFrame:
    rows, homes = frame[ROW].to_numpy(), frame[_HOME].to_numpy()
    guests, housed = rows[np.isin(rows, plan.guests)], homes != _NO_HOME
    return pd.DataFrame(
        {
            ROW: np.r_[rows[housed], np.repeat(guests, plan.n)],
            TO: np.r_[homes[housed], np.tile(np.arange(plan.n), len(guests))],
        }
    )


def _united(cluster: Cluster, sets: list[Frames]) -> Frames:
    return cluster.map(_distinct, map(list, zip(*sets, strict=True)))


def _distinct(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """The rows of one partition, once each, beside its number."""
    return pd.concat(frames).drop_duplicates(ROW).reset_index()


def _take_step(cluster: Cluster, start: Frames, referring: Frames, step: Step, plan: Partitioning) -> Frames:
    doing = f"Going from {step.start} to {step.end}"
    pairs = collection(cluster, cluster.map(_pairs, referring, step), doing)
    ends = joined(collection(cluster, start, doing), pairs, ROW)[[_NEXT, TO]].rename(columns={_NEXT: ROW})
    found = shuffled(cluster, ends, plan.n)
    most, bound = (
        max(cluster.gather(cluster.map(len, found), doing, "partitions")),
        plan.request.partition_rows,
    )
    if most > _LEEWAY * bound:
        raise InputError(
            f"the way {step} leads the examples of one partition to {most:,} rows, far more than "
            f"the {bound:,} that were planned, as a few rows have most of the links. Remove those rows, or "
            "raise --partition-rows."
        )
    return found


def _pairs(frame: pd.DataFrame, step: Step) -> pd.DataFrame:
    children, parents = frame[ROW].to_numpy(), frame[parent_column(step.link)].to_numpy()
    starts, ends = (children, parents) if step.upward else (parents, children)
    return pd.DataFrame({ROW: starts[parents != NOWHERE], _NEXT: ends[parents != NOWHERE]})
