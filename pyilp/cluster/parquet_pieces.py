"""Cutting a Parquet table, within and across its row groups."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from pyilp.readers.tables import parquet
from pyilp.readers.tables.arrow import arrow_table
from pyilp.readers.tables.table import Table


@dataclass(frozen=True)
class _RowGroups:
    """Some rows of one part of a Parquet table."""

    file: Path
    name: str
    groups: list[Any]
    schema: Any
    first: int
    """The row of the part at which these groups start."""
    rows: range
    total: int

    def read(self) -> Table:
        with parquet.reading(self.file):
            import pyarrow as pa

            # A group may be far larger than a piece.
            kept, at = [], self.first
            for batch in (
                b for group in self.groups for b in group.to_batches(self.schema, use_threads=False)
            ):
                if at >= self.rows.stop:
                    break
                if at + len(batch) > self.rows.start:
                    kept.append(batch[max(self.rows.start - at, 0) : self.rows.stop - at])
                at += len(batch)
            stored = pa.Table.from_batches(kept, self.schema)
            if self.file.is_file():
                stored = parquet.with_index(stored, self.rows.start, self.total)
            return arrow_table(self.name, stored, self.file)


def cut_parquet(file: Path, name: str, n_rows: int) -> Iterator[_RowGroups]:
    with parquet.reading(file) as pq:
        layout = "hive" if file.is_dir() else None
        dataset = pq.ParquetDataset(file.resolve(), page_checksum_verification=True, partitioning=layout)
        for part in dataset.fragments:
            ends = [0, *accumulate(group.num_rows for group in part.row_groups)]
            for start in range(0, ends[-1], n_rows):
                rows = range(start, min(start + n_rows, ends[-1]))
                numbers = range(bisect_right(ends, start) - 1, bisect_left(ends, rows.stop))
                groups = [part.subset(row_group_ids=[number]) for number in numbers]
                yield _RowGroups(file, name, groups, dataset.schema, ends[numbers[0]], rows, ends[-1])
