"""Whole tables, spread over the cluster."""

import ctypes
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import getitem
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pyilp.cluster.connection import Cluster
from pyilp.cluster.frames import LINE, ROW, Frames, outline_of, texts_array, to_frame
from pyilp.cluster.limits import FEWEST_ROWS
from pyilp.cluster.origin import Origin
from pyilp.cluster.pieces import Catalogue, Piece, catalogue
from pyilp.engine.store import Safety
from pyilp.errors import InputError, kept_warnings, warn
from pyilp.files import StrPath
from pyilp.readers.addresses import Address, parse_url
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.reading import without_results
from pyilp.readers.tables.table import Table, Tables, are_whole
from pyilp.schema import Schema

# A worker may have several threads, but there is one Prolog engine and one warnings filter.
_lock = threading.Lock()


@dataclass(frozen=True)
class Request:
    """What the user has said about the data."""

    origin: Origin
    options: TableOptions
    safety: Safety
    partition_rows: int

    @classmethod
    def of(cls, path: StrPath, partition_rows: int, reading: dict[str, Any]) -> "Request":
        """`reading` holds keywords of `pyilp.load`."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(
                f"the workers read the data, so give its path or URL, not a {type(path).__name__}."
            )
        if not isinstance(partition_rows, int) or partition_rows < FEWEST_ROWS:
            raise InputError(f"a partition needs at least {FEWEST_ROWS} rows, not {partition_rows!r}.")
        left = dict(reading)
        if left.pop("extra_files", None):
            raise InputError("rules may reach any row, so --with and --scheduler do not go together.")
        safety = Safety(
            **{key: left.pop(key) for key in ("sandbox", "inference_limit", "on_error") if key in left}
        )
        # The workers have working directories of their own, and may see a path that the client cannot.
        place = parse_url(path) or Path(path)
        is_here = isinstance(place, Path) and place.exists()
        text = str(Path(str(place)).absolute()) if is_here else os.fspath(path)
        origin = Origin(text, left.pop("encoding", "utf-8"), left.pop("schema", None))
        return cls(origin, TableOptions.of(left.pop("target", None), left), safety, partition_rows)


@dataclass
class Spread:
    """Tables on the cluster. A row has its cells, its number and, if it is from a text file, its line."""

    outlines: Tables
    """Each with the number of all its rows."""
    frames: dict[str, Frames]


def heeded(function: Callable[..., Any], *arguments: Any) -> tuple[Any, list[str]]:
    """Run a function on a worker as one process would, and return its result with its warnings."""
    # The number of native threads can change how ties fall.
    with _lock, threadpool_limits(1), warnings.catch_warnings(action="ignore"), kept_warnings() as said:
        result = function(*arguments)
    _return_freed_memory()
    return result, said


def _return_freed_memory() -> None:
    """Dask pauses a worker by the size of its process, which the allocators would otherwise leave at its peak."""
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def on_worker(cluster: Cluster, doing: str, function: Callable[..., Any], *arguments: Any) -> Any:
    result, said = cluster.gather([cluster.submit(heeded, function, *arguments)], doing)[0]
    _repeat(said)
    return result


def _repeat(messages: Iterable[str]) -> None:
    for message in dict.fromkeys(messages):
        warn(message)


def find_tables(cluster: Cluster, request: Request, like: Schema | None) -> Catalogue:
    """On a worker, since the client need not be able to read the source."""
    arguments = request.origin, request.options, like, request.partition_rows
    found: Catalogue = on_worker(cluster, "Finding the tables", catalogue, *arguments)
    return found


def read_tables(cluster: Cluster, found: Catalogue, place: Path | Address) -> Spread:
    read = {name: cluster.map(_read, pieces) for name, pieces in found.pieces.items()}
    about = {name: cluster.map(getitem, futures, 1) for name, futures in read.items()}
    results = iter(
        cluster.gather([each for futures in about.values() for each in futures], "Reading", "pieces")
    )
    spread = Spread({}, {})
    for name, futures in read.items():
        outlines, said, not_whole = zip(*(next(results) for _ in futures), strict=True)
        _repeat(message for messages in said for message in messages)
        spread.outlines[name] = outline = _pooled(outlines)
        as_written = set().union(*not_whole)
        starts = accumulate((each.n_rows for each in outlines), initial=1)
        spread.frames[name] = [
            cluster.submit(_numbered, future, start, list(outline.columns), as_written)
            for future, start in zip(futures, starts, strict=False)
        ]
    spread.outlines = without_results(spread.outlines, place)
    for outline in spread.outlines.values():
        outline.declared_links = [link for link in outline.declared_links if link.parent in spread.outlines]
    spread.frames = {name: spread.frames[name] for name in spread.outlines}
    return spread


class _Read(NamedTuple):
    frame: pd.DataFrame
    about: tuple[Table, list[str], set[str]]
    """For the client: the outline, the warnings, and the columns that hold more than whole numbers."""
    shortened: dict[str, np.ndarray]
    """By column, the rows that have lost a `.0`."""


def _read(piece: Piece) -> _Read:
    table, said = heeded(piece.read)
    columns = table.columns.values()
    not_whole = {column.name for column in columns if not are_whole(column.texts)}
    shortened = {column.name: column.shortened for column in columns if column.shortened is not None}
    return _Read(to_frame(table), (outline_of(table), said, not_whole), shortened)


def _pooled(outlines: Iterable[Table]) -> Table:
    """It has the columns of any piece, since an empty, unnamed one is left out. They are numbers if all say so."""
    first, *others = outlines
    columns = dict(first.columns)
    for outline in others:
        for name, column in outline.columns.items():
            if name not in columns or column.stored_as != "number":
                columns[name] = column
    return replace(first, columns=columns, n_rows=first.n_rows + sum(each.n_rows for each in others))


def _numbered(read: _Read, start: int, names: list[str], as_written: set[str]) -> pd.DataFrame:
    """Whether 12.0 is read as 12 depends on the whole column, so a piece may have to take that back."""
    frame = read.frame.copy(deep=False)
    for name in as_written & read.shortened.keys():
        frame[name] = frame[name].mask(read.shortened[name], frame[name] + ".0")
    absent = {name: texts_array([""] * len(frame)) for name in names if name not in frame}
    columns = {name: absent[name] if name in absent else frame[name] for name in names}
    lines = {LINE: frame[LINE]} if LINE in frame else {}
    return pd.DataFrame(columns | lines | {ROW: np.arange(start, start + len(frame), dtype=np.int64)})
