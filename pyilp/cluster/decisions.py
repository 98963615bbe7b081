"""Giving each partition the decisions on its examples."""

import pandas as pd

from pyilp.auditing.decisions import DecisionRows
from pyilp.cluster.frames import bucket_of, texts_array
from pyilp.errors import InputError
from pyilp.files import StrPath, unguard_cell


def read_rows(source: StrPath | pd.DataFrame) -> DecisionRows:
    decided = DecisionRows.read(source)
    if sampled := [line for line, row in decided.rows if row.get("sample", "").strip()]:
        raise InputError(
            "a random sample needs all examples in one process. Remove the column sample, or leave out --scheduler.",
            decided.path,
            sampled[0],
        )
    return decided


def by_partition(decided: DecisionRows | None, guests: list[str], n: int) -> list[DecisionRows | None]:
    """Each partition's decisions: on its own examples, and on the guests."""
    if decided is None:
        return [None] * n
    names, everywhere = [row["example"] for _, row in decided.rows], set(guests)
    parts = [DecisionRows(decided.path, []) for _ in range(n)]
    for entry, name, home in zip(
        decided.rows, names, bucket_of([texts_array(names)], n).tolist(), strict=True
    ):
        for part in parts if unguard_cell(name) in everywhere else [parts[home]]:
            part.rows.append(entry)
    return list(parts)
