"""Putting the partitions' results together: one CSV file in one order, and each remark once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyilp.auditing.outputs import guard_outputs
from pyilp.cluster.connection import Cluster
from pyilp.cluster.frames import TO, Frames, routed, texts_array
from pyilp.errors import InputError
from pyilp.files import StrPath, csv_lines, write_text
from pyilp.progress import progress

ORDER = " order"
"""A text by which the rows of a result are sorted."""

_MARKS = 16
"""Rows of each partition, from which the bounds of the sorted blocks are chosen."""
_CHECKED_BYTES = 2**24


def guard(outputs: Sequence[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """`guard_outputs` reads an earlier audit's file whole, to see if a person has edited it. A large one is refused."""
    for path in (Path(output) for output in outputs if output is not None):
        if path.is_file() and path.stat().st_size > _CHECKED_BYTES:
            with path.open("rb") as file:
                if b"flagged" in file.read(4096).lower():
                    raise InputError(
                        "this file may hold a person's decisions, and is too large to check. Remove it, or "
                        "choose another name.",
                        path,
                    )
    guard_outputs(outputs, None, inputs)


def result_frame(header: Sequence[str], rows: Sequence[Sequence[str]], order: Sequence[str]) -> pd.DataFrame:
    columns = {name: texts_array([row[at] for row in rows]) for at, name in enumerate(header)}
    return pd.DataFrame(columns | {ORDER: texts_array(order)})


def write_sorted(
    cluster: Cluster,
    frames: Frames,
    header: list[str],
    output: StrPath,
    finish: Callable[..., Any] | None = None,
) -> None:
    """The client holds one block of the file at a time. `finish` makes the last changes to a block's frame."""
    marks = sorted(mark for some in cluster.gather(cluster.map(_marks, frames), "Sorting") for mark in some)
    bounds = marks[_MARKS::_MARKS]
    blocks = routed(cluster, cluster.map(_with_blocks, frames, bounds), len(bounds) + 1, "Sorting")
    texts = cluster.map(_text, blocks, header, finish)
    cluster.gather(cluster.map(len, texts), "Sorting", "blocks")

    def parts() -> Iterator[str]:
        yield csv_lines([header])
        with progress("Writing", len(texts), "blocks") as advance:
            for text in texts:
                yield text.result()
                advance(1)

    write_text(output, parts())


def _marks(frame: pd.DataFrame) -> list[str]:
    return list(frame[ORDER].sample(min(_MARKS, len(frame)), random_state=0))


def _with_blocks(frame: pd.DataFrame, bounds: list[str]) -> pd.DataFrame:
    blocks = np.searchsorted(np.array(bounds, dtype=object), frame[ORDER].to_numpy(object))
    return frame.assign(**{TO: blocks.astype(np.int64)})


def _text(frame: pd.DataFrame, header: list[str], finish: Callable[..., Any] | None) -> str:
    frame = frame.sort_values(ORDER)
    frame = frame if finish is None else finish(frame)
    return csv_lines(zip(*(frame[name].tolist() for name in header), strict=True))


def pooled_remarks(remarks: Sequence[Iterable[str]]) -> list[str]:
    """Of the partitions' notes or warnings. Those that differ only in their numbers and ids are given once."""
    alike: dict[str, dict[int, str]] = {}
    for part, messages in enumerate(remarks):
        for message in messages:
            shape = re.sub(r"(?<=doubtful: ).*|\(.*?\)|\d[\d,.]*", "", message)
            alike.setdefault(shape, {}).setdefault(part, message)
    pooled = []
    for found in alike.values():
        first = next(iter(found.values()))
        is_of_all = len(found) == len(remarks) and len(set(found.values())) == 1
        others = f", and {len(found) - 1:,} more say the like" if len(found) > 1 else ""
        pooled.append(
            first if is_of_all else f"{first} (That is of one partition of {len(remarks):,}{others}.)"
        )
    return pooled
