"""A source's tables, cut into pieces that workers read on their own, with the ordinary readers."""

import csv
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import sqlalchemy as sa

from pyilp.errors import InputError, kept_warnings, warn
from pyilp.files import decode, read_bytes
from pyilp.phrases import listed
from pyilp.readers.addresses import Address, parse_url
from pyilp.readers.compression import unpacked_name
from pyilp.readers.formats import DATABASE, table_format, table_module
from pyilp.readers.loading import find_source
from pyilp.readers.tables import parquet
from pyilp.readers.tables.arrow import arrow_table
from pyilp.readers.tables.database import Database, open_database
from pyilp.readers.tables.delimited import find_delimiter, parse_delimited, records
from pyilp.readers.tables.layout import Record, header_of
from pyilp.readers.tables.linked import read_linked
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.reading import name_of, table_files
from pyilp.readers.tables.table import Table
from pyilp.schema import Schema

_HEAD_BYTES = 2**18
_JUDGED_ROWS = 100_000


@dataclass(frozen=True)
class Origin:
    """Where the tables are. A URL may hold a password, which the workers need and their logs must not show."""

    path: str = field(repr=False)
    encoding: str
    schema: str | None

    @property
    def place(self) -> Path | Address:
        return parse_url(self.path) or Path(self.path)


class Piece(Protocol):
    def read(self) -> Table: ...


class Catalogue(NamedTuple):
    name: str
    pieces: dict[str, list[Piece]]
    """By table, in the order of the rows."""
    options: TableOptions
    """Those that are left to apply to these tables."""
    inputs: list[Path]
    notes: list[str]


def catalogue(origin: Origin, options: TableOptions, like: Schema | None, n_rows: int) -> Catalogue:
    """The tables that one process would read, in pieces of about `n_rows`."""
    place, files = find_source(origin.path)
    if files and files.sources:
        raise InputError(
            "this is Prolog, whose rules may reach any fact, so it cannot be partitioned. Leave out --scheduler.",
            origin.path,
        )
    place = files.path if files else place
    origin = replace(origin, path=str(place)) if isinstance(place, Path) else origin
    if isinstance(place, Address) or table_format(place) == DATABASE:
        with open_database(place, origin.schema) as database:
            glance = _Glance(database.connection, place, origin.schema)
            tables, options = read_linked(glance, options, like)
            pieces = {name: _cut_table(database, origin, name, n_rows) for name in tables}
        notes = [note for table in tables.values() for note in table.notes]
        return Catalogue(name_of(place), pieces, options, [place] if isinstance(place, Path) else [], notes)
    if origin.schema:
        raise InputError("--schema is for databases, and this is none. Leave it out.", place)
    found, left = table_files(place)
    names, options = options.choose_tables(found)
    pieces = {name: _cut_file(found[name], name, origin.encoding, n_rows) for name in names}
    parts = [part for file in found.values() if file.is_dir() for part in file.rglob("*")]
    notes = [f"not read, beside other tables: {listed(file.name for file in left)}"] if left else []
    return Catalogue(name_of(place), pieces, options, [*found.values(), *parts], notes)


def _cut_file(file: Path, name: str, encoding: str, n_rows: int) -> list[Piece]:
    pieces: list[Piece] = []
    if table_format(file) == "parquet":
        pieces += _cut_parquet(file, name, n_rows)
    elif table_format(file) == "delimited" and unpacked_name(file) == file and _keeps_ascii(encoding):
        pieces += _cut_text(file, encoding, n_rows)
    return pieces if len(pieces) > 1 else [_Whole(file, name, encoding)]


@dataclass(frozen=True)
class _Whole:
    """A table that is small, or whose format has no place at which to start reading."""

    file: Path
    name: str
    encoding: str

    def read(self) -> Table:
        return table_module(self.file).read(self.file, [self.name], self.encoding)[self.name]


@dataclass(frozen=True)
class _Lines:
    """Some whole rows of a text file."""

    file: Path
    encoding: str
    delimiter: str
    header: bytes
    """The first piece holds it. For the others, it is put before their rows."""
    record: Record
    """The header, as it stands here. Among other rows, another might be taken for it."""
    start: int
    size: int
    shift: int
    """What to add to a line's number here, to get that in the file."""
    is_last: bool = False

    def read(self) -> Table:
        with self.file.open("rb") as opened:
            opened.seek(self.start)
            content = self.header * bool(self.start) + opened.read(self.size)
        table, said = self._parsed(content)
        if said and not self.is_last:
            # The last row here was taken for one of totals. A repeated header is skipped, and is last instead.
            table, said = self._parsed(content + self.header)
        for message in said:
            warn(self._in_file(message))
        return replace(table, lines=(np.asarray(table.lines, dtype=np.int64) + self.shift).tolist())

    def _parsed(self, content: bytes) -> tuple[Table, list[str]]:
        try:
            with kept_warnings(apart=True) as said:
                text = decode(content, self.file, self.encoding)
                return parse_delimited(text, self.delimiter, self.file, self.record), said
        except InputError as error:
            raise InputError(self._in_file(str(error))) from None

    def _in_file(self, message: str) -> str:
        start = rf"^({re.escape(str(self.file))}:)(\d+)"
        return re.sub(start, lambda found: f"{found[1]}{int(found[2]) + self.shift}", message)


def _keeps_ascii(encoding: str) -> bool:
    with suppress(LookupError):
        return '\n"'.encode(encoding).endswith(b'\n"')
    return False


def _cut_text(file: Path, encoding: str, n_rows: int) -> list[_Lines]:
    head = read_bytes(file, _HEAD_BYTES)
    head = head[: head.rfind(b"\n") + 1]
    if not head.strip():
        return []
    text = decode(head, file, encoding)
    delimiter, lines = find_delimiter(text), head.splitlines(keepends=True)
    head = head[: _whole_rows(head, delimiter)] or head
    record = header_of(records(decode(head, file, encoding), delimiter, file), file)
    header = b"".join(lines[record.first_line - 1 : record.last_line])
    size = max(n_rows, 2 * record.last_line) * len(head) // _n_lines(head)
    pieces, blank = [], f"{delimiter} \t\r\n".encode()
    on_top = Record(record.cells, 1, _n_lines(header))
    for start, passed, block in _blocks(file, delimiter, size, sum(map(len, lines[: record.last_line]))):
        # A spreadsheet may save many empty rows below the last, which may hold totals.
        if block.strip(blank):
            here, shift = (on_top, passed - on_top.last_line) if start else (record, 0)
            pieces.append(_Lines(file, encoding, delimiter, header, here, start, len(block), shift))
    return [*pieces[:-1], replace(pieces[-1], is_last=True)]


def _blocks(file: Path, delimiter: str, size: int, above: int) -> Iterator[tuple[int, int, bytes]]:
    """Whole rows of about `size` bytes, each with the bytes and lines before it. The first has `above` more."""
    start, passed, wanted, total = 0, 0, size + above, file.stat().st_size
    with file.open("rb") as opened:
        while start < total:
            opened.seek(start)
            block = opened.read(wanted)
            if start + wanted < total:
                block = block[: _whole_rows(block[: block.rfind(b"\n") + 1], delimiter)]
            if not block and wanted < 8 * max(size, _HEAD_BYTES):
                wanted *= 2
                continue
            if not block:
                raise InputError(
                    "this row does not end. Check that each quoted cell is closed.", file, passed + 1
                )
            yield start, passed, block
            start, passed, wanted = start + len(block), passed + _n_lines(block), size


def _n_lines(content: bytes) -> int:
    return content.count(b"\n") + content.count(b"\r") - content.count(b"\r\n")


def _whole_rows(lines: bytes, delimiter: str) -> int:
    """How many bytes hold whole rows. A line break within quotes ends none."""
    if b'"' not in lines:
        return len(lines)
    split = lines.splitlines(keepends=True)
    texts = (line.removeprefix(b"\xef\xbb\xbf").decode("latin-1") for line in split)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
    # The last row may go on past these lines.
    ends = [0, 0, *(reader.line_num for _ in reader)]
    return sum(map(len, split[: ends[-2]]))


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


def _cut_parquet(file: Path, name: str, n_rows: int) -> Iterator[_RowGroups]:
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


class _Glance(Database):
    """Which tables are linked is judged by their first rows."""

    def read(self, name: str, *conditions: sa.ColumnElement[bool]) -> Table:
        return self.sample(name, _JUDGED_ROWS)


@dataclass(frozen=True)
class _Range:
    """The rows of a database's table from one position in its order up to another. None is the table's end."""

    origin: Origin
    name: str
    low: tuple[Any, ...] | None
    high: tuple[Any, ...] | None

    def read(self) -> Table:
        with open_database(self.origin.place, self.origin.schema) as database:
            order, conditions = database.order(self.name), []
            low, high = (bound and list(map(_as_given, bound)) for bound in (self.low, self.high))
            conditions += [sa.tuple_(*order) >= sa.tuple_(*low)] if low else []
            conditions += [sa.tuple_(*order) < sa.tuple_(*high)] if high else []
            if low and high and self.low and self.high and self.low[:-1] == self.high[:-1]:
                # Without this, PostgreSQL and DuckDB scan the whole table for each range of positions.
                conditions += [order[-1] >= low[-1], order[-1] < high[-1]]
            return database.read(self.name, *conditions)


def _as_given(value: Any) -> sa.BindParameter[Any]:
    """Without a type, so that the database takes it for one of its column's."""
    return sa.bindparam(None, value, type_=sa.types.NullType())


def _cut_table(database: Database, origin: Origin, name: str, n_rows: int) -> list[Piece]:
    """A view has no order, and so is one piece."""
    bounds: list[Any] = []
    if order := database.order(name):
        keys = [column.label(f"key{at}") for at, column in enumerate(order)]
        number = sa.func.row_number().over(order_by=order).label("number")
        numbered = sa.select(number, *keys).select_from(database.sql_table(name)).subquery()
        query = sa.select(numbered).where(numbered.c.number % n_rows == 0).order_by(numbered.c.number)
        with database.attempt(name):
            bounds = [tuple(row[1:]) for row in database.connection.execute(query)]
    return [_Range(origin, name, low, high) for low, high in pairwise([None, *bounds, None])]
