"""Rare classes. A partition's few examples of one would all look wrong, so some of them join every partition."""

from collections import Counter

import numpy as np
import pandas as pd

from pyilp.cluster.connection import Cluster
from pyilp.cluster.frames import ROW, Frames, row_hashes
from pyilp.cluster.partitions import has_label
from pyilp.readers.tables.categories import respell
from pyilp.readers.tables.table import Column
from pyilp.schema import CATEGORY, TableSchema

_ENOUGH = 50
"""Examples of a class in each partition."""
_MOST_SHARE = 0.25
"""Of a partition's examples, the guests."""


def count_labels(cluster: Cluster, examples: Frames, schema: TableSchema) -> Counter[str]:
    """The examples of each class. Quantities count as one."""
    return sum(cluster.gather(cluster.map(_counts, examples, schema), "Counting the labels"), Counter())


def choose_guests(
    cluster: Cluster, examples: Frames, schema: TableSchema, counts: Counter[str], n: int
) -> tuple[np.ndarray, list[str]]:
    """The numbers of their rows, and their keys."""
    rare = [label for label, count in counts.items() if count < _ENOUGH * n and n > 1 and len(counts) > 1]
    each = int(np.clip(_MOST_SHARE * counts.total() / n / max(len(rare), 1), 1, _ENOUGH))
    found = cluster.reduce(_first_of_each, cluster.map(_candidates, examples, schema, rare, each), each)
    guests = cluster.gather([found], "Counting the labels")[0]
    return guests["row"].to_numpy(np.int64), guests["key"].tolist()


def _classes(labelled: pd.DataFrame, schema: TableSchema) -> np.ndarray:
    if schema.target.kind != CATEGORY:
        return np.full(len(labelled), "", dtype=object)
    codes, texts = pd.factorize(labelled[schema.target.column])
    column = Column("", texts.tolist(), codes)
    return column.per_row(respell(column, schema.target.categories, ()))


def _counts(frame: pd.DataFrame, schema: TableSchema) -> Counter[str]:
    return Counter(_classes(frame[has_label(frame, schema)], schema).tolist())


def _candidates(frame: pd.DataFrame, schema: TableSchema, rare: list[str], each: int) -> pd.DataFrame:
    frame, key = frame[has_label(frame, schema)], schema.keys[schema.target.table]
    found = pd.DataFrame(
        {
            "class": _classes(frame, schema),
            "hash": row_hashes(frame),
            "row": frame[ROW],
            "key": frame[key or ROW],
        }
    )
    return _first_of_each([found[found["class"].isin(rare)]], each)


def _first_of_each(frames: list[pd.DataFrame], each: int) -> pd.DataFrame:
    return pd.concat(frames).sort_values("hash").groupby("class").head(each)
