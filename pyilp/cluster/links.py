"""Following each link once for the whole data, as one process would. After that, rows go by their numbers."""

from dataclasses import replace
from operator import getitem
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyilp.cluster.connection import Cluster
from pyilp.cluster.frames import ROW, TO, Frames, bucket_of, collection, joined, places, routed, to_table
from pyilp.cluster.source import Spread
from pyilp.phrases import shown
from pyilp.readers.tables.keys import key_fault
from pyilp.readers.tables.links import parent_rows
from pyilp.readers.tables.table import Table, Tables
from pyilp.schema import Link, TableSchema

NOWHERE = 0
"""The number of the row that an empty or unknown value names."""

_PIECE, _PARENT, _COUNT = " piece", " parent", " count"


class FanOut(NamedTuple):
    """Of the numbers of rows that refer to each row of a link's parent."""

    total: float
    squares: float


def parent_column(link: Link) -> str:
    """In the frames of the referring table, the number of the row that each row names."""
    return f" {link}"


def follow_links(cluster: Cluster, spread: Spread, schema: TableSchema) -> dict[Link, FanOut]:
    """Gives the frames a `parent_column` for each link."""
    return {each.link: _follow(cluster, spread, each.link, schema.missing) for each in schema.relations}


def _follow(cluster: Cluster, spread: Spread, link: Link, missing: list[str]) -> FanOut:
    """Only a piece's distinct values travel, so a value that most rows share burdens no worker."""
    children, doing = spread.frames[link.table], f"Linking {link.table} to {link.parent}"
    n = max(len(children), len(spread.frames[link.parent]))
    keys = _by_key(cluster, spread.frames[link.parent], list(link.parent_columns), n, doing)
    asked = [cluster.submit(_distinct, frame, list(link.columns), at, n) for at, frame in enumerate(children)]
    found = [
        cluster.submit(_look_up, values, bucket, link, spread.outlines)
        for values, bucket in zip(routed(cluster, asked, n, doing), keys, strict=True)
    ]
    answers = routed(cluster, cluster.map(getitem, found, 0), len(children), doing)
    fan_outs = cluster.gather(cluster.map(getitem, found, 1), doing)
    spread.frames[link.table] = linked = [
        cluster.submit(_with_parents, frame, answer, link)
        for frame, answer in zip(children, answers, strict=True)
    ]
    orphans = cluster.gather(cluster.map(_orphans, linked, link, missing), doing)
    if count := sum(count for count, _ in orphans):
        outline = spread.outlines[link.table]
        first = to_table(next(first for count, first in orphans if count), outline)
        cells = "+".join(shown(first.columns[name].text_in(0)) for name in link.columns)
        first.warn(
            f"{'+'.join(link.columns)} {cells} is not in {link.parent}. "
            f"{count:,} of {outline.n_rows:,} rows are like this, and are not linked to it.",
            0,
        )
    return FanOut(*np.sum(fan_outs, axis=0).tolist())


def _by_key(cluster: Cluster, frames: Frames, columns: list[str], n: int, doing: str) -> Frames:
    return routed(cluster, cluster.map(_keys, frames, columns, n), n, doing)


def _keys(frame: pd.DataFrame, columns: list[str], n: int) -> pd.DataFrame:
    return frame[columns + places(frame)].assign(**{TO: bucket_of((frame[name] for name in columns), n)})


def _distinct(frame: pd.DataFrame, columns: list[str], piece: int, n: int) -> pd.DataFrame:
    values = frame.groupby(columns, sort=False).size().reset_index(name=_COUNT)
    return values.assign(**{_PIECE: piece, TO: bucket_of((values[name] for name in columns), n)})


def _look_up(
    values: pd.DataFrame, keys: pd.DataFrame, link: Link, outlines: Tables
) -> tuple[pd.DataFrame, FanOut]:
    keys = keys.sort_values(ROW)
    # A table may refer to itself, and so be needed under two names.
    tables = {link.parent: to_table(keys, outlines[link.parent]), "": to_table(values, outlines[link.table])}
    rows = parent_rows(replace(link, table=""), tables)
    counts = np.bincount(rows + 1, values[_COUNT].to_numpy(), minlength=1)[1:].astype(float)
    answers = values[list(link.columns)].assign(
        **{_PARENT: np.append(keys[ROW].to_numpy(), NOWHERE)[rows], TO: values[_PIECE].to_numpy()}
    )
    return answers.reset_index(drop=True), FanOut(counts.sum(), counts @ counts)


def _with_parents(frame: pd.DataFrame, answers: pd.DataFrame, link: Link) -> pd.DataFrame:
    found = frame[list(link.columns)].merge(answers, how="left", on=list(link.columns))
    return frame.assign(**{parent_column(link): found[_PARENT].to_numpy(np.int64)})


def _orphans(frame: pd.DataFrame, link: Link, missing: list[str]) -> tuple[int, pd.DataFrame]:
    """How many rows name one that is not there, and the first of them."""
    lost = frame[frame[parent_column(link)] == NOWHERE]
    lost = lost[~lost[list(link.columns)].isin(missing).any(axis=1)]
    return len(lost), lost.take(range(min(len(lost), 1)))


def inner_links(cluster: Cluster, spread: Spread, schema: TableSchema) -> list[Link]:
    """Those that only join rows of the same example, as bonds join the atoms of one molecule."""
    examples, links = schema.target.table, [relation.link for relation in schema.relations]
    owners = {link.table: parent_column(link) for link in links if link.parent == examples != link.table}
    inner, doing = [], "Comparing links"
    for link in (link for link in links if link.table in owners and link.parent in owners):
        ends = (
            collection(cluster, cluster.map(_owners, spread.frames[table], row, owners[table], side), doing)
            for table, row, side in ((link.table, parent_column(link), "child"), (link.parent, ROW, "parent"))
        )
        both = joined(next(ends), next(ends), ROW)
        if not cluster.gather([cluster.client.compute((both["child"] != both["parent"]).any())], doing)[0]:
            inner.append(link)
    return inner


def _owners(frame: pd.DataFrame, row: str, owner: str, side: str) -> pd.DataFrame:
    return pd.DataFrame({ROW: frame[row], side: frame[owner]})[frame[row] != NOWHERE].drop_duplicates()


def check_key(cluster: Cluster, spread: Spread, schema: TableSchema) -> None:
    """The examples go by their numbers if their key has a fault anywhere. `follow_links` checks a linked key."""
    name = schema.target.table
    key, frames = schema.keys[name], spread.frames[name]
    if key is None or any((r.link.parent, r.link.parent_columns) == (name, (key,)) for r in schema.relations):
        return
    buckets = _by_key(cluster, frames, [key], len(frames), "Checking the key")
    faults = cluster.gather(cluster.map(_fault, buckets, spread.outlines[name], key), "Checking the key")
    if found := [fault for fault in faults if fault]:
        _, message, row = min(found, key=lambda fault: fault[0])
        to_table(row, spread.outlines[name]).warn(f"{message} The rows go by their numbers instead.", 0)
        schema.keys[name] = None


def _fault(keys: pd.DataFrame, outline: Table, key: str) -> tuple[int, str, pd.DataFrame] | None:
    keys = keys.sort_values(ROW)
    fault = key_fault(to_table(keys, outline), key)
    return fault and (int(keys[ROW].iloc[fault[1]]), fault[0], keys.take([fault[1]]))
