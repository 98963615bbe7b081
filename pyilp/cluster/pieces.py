"""A source's tables, cut into pieces that workers read on their own, with the ordinary readers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol

from pyilp.cluster.database_pieces import Glance, cut_table
from pyilp.cluster.origin import Origin
from pyilp.cluster.parquet_pieces import cut_parquet
from pyilp.cluster.text_pieces import cut_text
from pyilp.errors import InputError
from pyilp.phrases import listed
from pyilp.readers.addresses import Address
from pyilp.readers.formats import DATABASE, table_format, table_module
from pyilp.readers.loading import find_source
from pyilp.readers.tables.database import open_database
from pyilp.readers.tables.linked import read_linked
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.reading import name_of, table_files
from pyilp.readers.tables.table import Table
from pyilp.schema import Schema


class Piece(Protocol):
    def read(self) -> Table: ...


class Catalogue(NamedTuple):
    name: str
    pieces: Mapping[str, Sequence[Piece]]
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
            glance = Glance(database.connection, place, origin.schema)
            tables, options = read_linked(glance, options, like)
            ranges = {name: cut_table(database, origin, name, n_rows) for name in tables}
        notes = [note for table in tables.values() for note in table.notes]
        return Catalogue(name_of(place), ranges, options, [place] if isinstance(place, Path) else [], notes)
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
        pieces += cut_parquet(file, name, n_rows)
    elif table_format(file) == "delimited":
        pieces += cut_text(file, encoding, n_rows)
    return pieces if len(pieces) > 1 else [_Whole(file, name, encoding)]


@dataclass(frozen=True)
class _Whole:
    """A table that is small, or whose format has no place at which to start reading."""

    file: Path
    name: str
    encoding: str

    def read(self) -> Table:
        return table_module(self.file).read(self.file, [self.name], self.encoding)[self.name]
