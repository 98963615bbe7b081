"""Rows on the cluster: DataFrames of cells as text, and the shuffles that move them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyilp.cluster.connection import Cluster, Future
from pyilp.readers.tables.constants import folded
from pyilp.readers.tables.table import Column, Table

# No column of a table has a name that starts with a space.
ROW = " row"
"""A row's number in its table, from 1."""
LINE = " line"
TO = " to"
"""The frame, among some, that a shuffle takes a row to."""

Frames = list[Future]

_SHUFFLE = "tasks"
"""Its pieces are ordinary results, which count towards a worker's memory limit and are spilled."""


def texts_array(texts: Sequence[str]) -> Any:
    return pd.array(texts, dtype="string[pyarrow]")


def to_frame(table: Table) -> pd.DataFrame:
    cells = {name: texts_array(column.texts).take(column.codes) for name, column in table.columns.items()}
    lines = {} if table.lines is None else {LINE: np.asarray(table.lines, dtype=np.int64)}
    return pd.DataFrame(cells | lines, index=pd.RangeIndex(table.n_rows))


def outline_of(table: Table) -> Table:
    """All that is known of a table, without its cells."""
    columns = {
        name: Column(name, [], np.zeros(0, dtype=np.int32), column.stored_as, month_first=column.month_first)
        for name, column in table.columns.items()
    }
    return replace(table, columns=columns, lines=None, numbers=None, followed={})


def to_table(frame: pd.DataFrame, outline: Table) -> Table:
    """With those of the outline's columns that the frame has."""
    columns = {}
    for name in (name for name in outline.columns if name in frame):
        codes, texts = pd.factorize(frame[name])
        columns[name] = replace(outline.columns[name], texts=texts.tolist(), codes=codes.astype(np.int32))
    return replace(
        outline,
        columns=columns,
        n_rows=len(frame),
        lines=frame[LINE].tolist() if LINE in frame else None,
        numbers=frame[ROW].to_numpy() if ROW in frame else None,
        notes=list(outline.notes),
        followed={},
    )


def places(frame: pd.DataFrame) -> list[str]:
    """The columns that say where a row stands in its source."""
    return [name for name in (ROW, LINE) if name in frame]


def row_hashes(frame: pd.DataFrame) -> np.ndarray:
    """They put the rows in a random order, which is the same each time."""
    return np.asarray(pd.util.hash_array(frame[ROW].to_numpy()))


def bucket_of(columns: Iterable[pd.Series], n_buckets: int) -> np.ndarray:
    """By a stable hash of each row's cells. All spellings that could name one row share a bucket."""
    total: Any = 0
    for column in columns:
        codes, texts = pd.factorize(column)
        stems = np.array(list(map(_stem, texts.tolist())), dtype=object)
        total = total * 31 + pd.util.hash_array(stems, categorize=False)[codes]
    return np.asarray(total % n_buckets, dtype=np.int64)


def _stem(text: str) -> str:
    """What is left of a key, whatever a spreadsheet has done to it."""
    plain = text if text.isascii() and text.isdigit() else "".join(filter(str.isalnum, folded(text)))
    return plain.strip("0")


def collection(cluster: Cluster, frames: Frames, doing: str) -> Any:
    """The frames as one Dask DataFrame."""
    import dask.dataframe as dd

    meta = cluster.gather(cluster.map(no_rows, frames), doing)[0]
    return dd.from_delayed(frames, meta=meta, verify_meta=False)


def no_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Not a slice, which would travel with all the text of the frame."""
    return frame.take([])


def joined(left: Any, right: Any, on: str) -> Any:
    return left.merge(right, on=on, shuffle_method=_SHUFFLE, broadcast=False)


def shuffled(cluster: Cluster, rows: Any, n: int) -> Frames:
    """A Dask DataFrame as `n` frames, by its column `TO`, which becomes their index. Rows come in any order."""
    moved = rows.set_index(TO, divisions=list(range(n + 1)), shuffle_method=_SHUFFLE)
    frames: Frames = cluster.client.compute(moved.to_delayed())
    assert len(frames) == n
    return frames


def routed(cluster: Cluster, frames: Frames, n: int, doing: str) -> Frames:
    return shuffled(cluster, collection(cluster, frames, doing), n)
