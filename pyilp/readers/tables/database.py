"""The tables and views of one schema of a database, with their keys and foreign keys."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import sqlalchemy as sa
from sqlalchemy.engine.reflection import ObjectKind

from pyilp.errors import InputError, warn
from pyilp.phrases import listed, shown
from pyilp.readers.addresses import Address
from pyilp.readers.tables.cells import typed_columns
from pyilp.readers.tables.connections import cause_of, connect, is_lost
from pyilp.readers.tables.table import Table, column_names, gather_columns
from pyilp.schema import Link

_BATCH_ROWS = 10_000
_POSITIONS = {"sqlite": ("_rowid_", "rowid", "oid"), "duckdb": ("rowid",), "postgresql": ("ctid",)}
"""The hidden columns that say where a row is stored."""
_INTERNAL = {
    "sqlite": "SELECT name FROM pragma_table_list WHERE type IN ('virtual', 'shadow')",
    "postgresql": "SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace "
    "WHERE relispartition AND nspname = :schema",
}
"""Lists the tables that are parts of another, or of an index."""


class Unreadable(InputError):
    """One table cannot be read, and the others still can."""


@contextmanager
def open_database(place: Path | Address, schema: str | None) -> Iterator["Database"]:
    with connect(place) as connection:
        yield Database(connection, place, schema)


class Database:
    def __init__(self, connection: sa.Connection, place: Path | Address, schema: str | None):
        self.connection, self.place, self.dialect = connection, place, connection.dialect.name
        self.inspector = sa.inspect(connection)
        self.schema = schema or self.inspector.default_schema_name
        if schema and schema not in (known := self.inspector.get_schema_names()):
            raise InputError(
                f"--schema: there is no schema {shown(schema)}, only {listed(known)}.", str(place)
            )
        self.tables = sorted(set(self.inspector.get_table_names(self.schema)) - self._internal())
        self.views = list(self.inspector.get_view_names(self.schema))
        with suppress(NotImplementedError):
            self.views = self.views + self.inspector.get_materialized_view_names(self.schema)
        self.columns: dict[str, dict[str, Any]] = {}
        """For each table and view, what is declared of its columns, by their tidied names."""
        self._reflect(self.tables)
        # A view of a table that is gone is no reason to stop.
        for names in [self.views] if isinstance(place, Address) else [[name] for name in self.views]:
            with suppress(Unreadable), self.attempt(listed(names)):
                self._reflect(names)
        self._keys = self.inspector.get_multi_pk_constraint(self.schema, self.tables) if self.tables else {}
        self._references = self.foreign_keys(self.schema, self.tables) if self.tables else {}

    def _internal(self) -> set[str]:
        if self.dialect in _INTERNAL:
            with suppress(Unreadable), self.attempt(""):
                return set(self.connection.scalars(sa.text(_INTERNAL[self.dialect]), {"schema": self.schema}))
        return set()

    def _reflect(self, names: list[str]) -> None:
        found = self.inspector.get_multi_columns(self.schema, names, kind=ObjectKind.ANY) if names else {}
        for (_, name), columns in found.items():
            try:
                tidied = column_names([column["name"] for column in columns], f"table {name}")
            except InputError as error:
                warn(f"{error} The table is not read.")
            else:
                self.columns |= {name: dict(zip(tidied, columns, strict=True))} if columns else {}

    def foreign_keys(self, schema: str | None, names: list[str] | None = None) -> dict[str, list[Any]]:
        with self.connection.begin_nested() as savepoint:
            # PostgreSQL names the schema of a table that is referred to only if it is off the search path.
            if self.dialect == "postgresql":
                self.connection.exec_driver_sql("SET LOCAL search_path = pg_catalog")
            found = self.inspector.get_multi_foreign_keys(schema, names)
            savepoint.rollback()
        return {name: keys for (_, name), keys in found.items()}

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """A failure within leaves the transaction usable."""
        try:
            with self.connection.begin_nested():
                yield
        except sa.exc.DBAPIError as error:
            if is_lost(error):
                raise
            raise Unreadable(f"cannot read {name}: {cause_of(error, self.place)}.", str(self.place)) from None

    def primary_key(self, name: str) -> tuple[str, ...]:
        key: Any = self._keys.get((self.schema, name))
        return self.tidied(name, key["constrained_columns"] if key else ())

    def tidied(self, table: str, stored: Sequence[str]) -> tuple[str, ...]:
        """SQLite accepts references to columns that do not exist."""
        known = {column["name"]: name for name, column in self.columns.get(table, {}).items()}
        return tuple(known[found] for name in stored if (found := _spelled(name, known)) is not None)

    def links(self, name: str) -> Iterator[Link]:
        for key in self._references.get(name, ()):
            parent = _spelled(key["referred_table"], self.columns)
            if parent is not None and key["referred_schema"] in (self.schema, None):
                columns = self.tidied(name, key["constrained_columns"])
                referred = self.tidied(parent, key["referred_columns"]) or self.primary_key(parent)
                if len(columns) == len(referred) == len(key["constrained_columns"]):
                    yield Link(name, columns, parent, referred)

    def outline(self, name: str) -> Table:
        """The table without its rows."""
        columns = {column.name: column for column in gather_columns(list(self.columns[name]), iter(()))}
        key, file = self.primary_key(name), self.place if isinstance(self.place, Path) else None
        table = Table(name, columns, 0, file, declared_key=key[0] if len(key) == 1 else None)
        table.declared_links = list(self.links(name))
        return table

    def sql_table(self, name: str) -> sa.TableClause:
        """Its columns have no types, so that cells come as the driver gives them, whatever was declared."""
        columns = (sql_column(column["name"]) for column in self.columns[name].values())
        return sa.table(sa.quoted_name(name, True), *columns, schema=self.schema)

    def order(self, name: str) -> list[sa.ColumnElement[Any]]:
        """What puts the rows in the same order each time. An SQLite table is stored in the order of its row ids."""
        key: list[sa.ColumnElement[Any]] = [
            sql_column(self.columns[name][column]["name"]) for column in self.primary_key(name)
        ]
        if name not in self.tables or (key and self.dialect != "sqlite"):
            return key
        taken = {column.lower() for column in self.columns[name]}
        for hidden in (hidden for hidden in _POSITIONS.get(self.dialect, ()) if hidden not in taken):
            position: sa.ColumnElement[Any] = sa.literal_column(hidden)
            with suppress(Unreadable), self.attempt(name):
                self.connection.execute(
                    sa.select(position).select_from(self.sql_table(name)).limit(0)
                ).close()
                # Each partition counts its own positions.
                return [sa.literal_column("tableoid")] * (self.dialect == "postgresql") + [position]
        return key

    def read(self, name: str, *conditions: sa.ColumnElement[bool]) -> Table:
        order = self.order(name)
        table = self._fetch(name, self._select(name).where(*conditions).order_by(*order))
        return table if order else _sorted(table)

    def sample(self, name: str, n_rows: int) -> Table:
        """The first rows that come, since putting them in order could mean reading all."""
        return self._fetch(name, self._select(name).limit(n_rows))

    def _select(self, name: str) -> sa.Select[Any]:
        """DuckDB would widen a 32-bit 0.1 to 0.10000000149."""
        declared = (
            self.dialect == "duckdb" and isinstance(c["type"], sa.REAL) for c in self.columns[name].values()
        )
        columns = zip(self.sql_table(name).c, declared, strict=True)
        return sa.select(*(c.cast(sa.Text).cast(sa.DOUBLE) if is_narrow else c for c, is_narrow in columns))

    def _fetch(self, name: str, query: sa.Select[Any]) -> Table:
        with (
            self.attempt(name),
            self.connection.execute(query.execution_options(yield_per=_BATCH_ROWS)) as rows,
        ):
            columns = typed_columns(list(self.columns[name]), rows.partitions())
        return replace(self.outline(name), columns={c.name: c for c in columns}, n_rows=len(columns[0].codes))


def sql_column(name: str) -> sa.ColumnClause[Any]:
    return sa.column(sa.quoted_name(name, True))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _spelled(name: str, known: Collection[str]) -> str | None:
    """SQLite and DuckDB ignore case in names."""
    return name if name in known else next((each for each in known if each.lower() == name.lower()), None)


def _sorted(table: Table) -> Table:
    """By the cells, for a view, whose rows come in any order."""
    columns = list(table.columns.values())
    ranks = []
    for column in columns:
        in_order = sorted(
            range(len(column.texts)), key=[(len(text), text) for text in column.texts].__getitem__
        )
        ranks.append(np.argsort(in_order)[column.codes])
    rows = np.lexsort(ranks[::-1])
    for column in columns:
        old, first, codes = np.unique(column.codes[rows], return_index=True, return_inverse=True)
        appearance = np.argsort(first)
        column.texts = [column.texts[code] for code in old[appearance]]
        column.codes = np.argsort(appearance).astype(np.int32)[codes]
    return table
