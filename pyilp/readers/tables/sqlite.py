"""SQLite files, opened read-only, with the keys and links that their schema declares."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from pathlib import Path

from pyilp.dataset import Changes
from pyilp.errors import InputError, PyilpError
from pyilp.readers.tables.table import Column, Table, Tables, column_names, gather_columns
from pyilp.schema import Link

_TABLES = """
    SELECT name FROM sqlite_master
    WHERE type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!' AND sql NOT LIKE 'CREATE VIRTUAL%'
    ORDER BY name
"""
_INDEX_OF_A_TABLE = re.compile(r"(?is)^create\s+virtual.*\busing\s+fts[45]\b.*\bcontent\s*=\s*['\"`\[]?\w")
"""A full-text index that keeps no text of its own is corrupt once its table changes."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InputError(f"cannot read this as a SQLite database: {error}.", path) from None


def table_names(file: Path) -> list[str]:
    """Without the tables in which a full-text or spatial index keeps its data."""
    with open_read_only(file) as database:
        internal = {row[1] for row in database.execute("PRAGMA table_list") if row[2] == "shadow"}
        return [name for (name,) in database.execute(_TABLES) if name not in internal]


def read(file: Path, names: list[str], encoding: str) -> Tables:
    with open_read_only(file) as database:
        tables = {name: _read_table(database, name, file) for name in names}
        for table in tables.values():
            table.declared_links = list(_links(database, table, tables))
    return tables


def stored_names(database: sqlite3.Connection, table: str) -> dict[str, str]:
    """For each column's tidied name, the name that SQLite knows."""
    stored = [entry[0] for entry in database.execute(f"SELECT * FROM {quoted(table)} LIMIT 0").description]
    return dict(zip(column_names(stored, table), stored, strict=True))


def row_identity(database: sqlite3.Connection, table: str) -> str:
    """The SQL columns that tell a table's rows apart, and put them in the order in which they are read."""
    taken = {name.lower() for name in stored_names(database, table).values()}
    for alias in (alias for alias in ("_rowid_", "rowid", "oid") if alias not in taken):
        with suppress(sqlite3.OperationalError):
            database.execute(f"SELECT {alias} FROM {quoted(table)} LIMIT 0")
            return alias
    return ", ".join(map(quoted, _primary_key(database, table) or stored_names(database, table).values()))


def _primary_key(database: sqlite3.Connection, table: str) -> list[str]:
    query = "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk"
    return [name for (name,) in database.execute(query, (table,))]


def _read_table(database: sqlite3.Connection, name: str, path: Path) -> Table:
    names = list(stored_names(database, name))
    rows = database.execute(f"SELECT * FROM {quoted(name)} ORDER BY {row_identity(database, name)}")
    columns = gather_columns(names, rows)
    table = Table(name, {column.name: column for column in columns}, len(columns[0].codes), path)
    key = _columns_named(table, _primary_key(database, name))
    table.declared_key = key[0] if len(key) == 1 else None
    return table


def _columns_named(table: Table, names: list[str]) -> tuple[str, ...]:
    """SQLite ignores case in names, and accepts references to columns that do not exist."""
    known = {name.lower(): name for name in table.columns}
    tidied = (" ".join(name.lower().split()) for name in names)
    return tuple(known[name] for name in tidied if name in known)


def _links(database: sqlite3.Connection, table: Table, tables: Tables) -> Iterator[Link]:
    query = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq'
    parents = {name.lower(): parent for name, parent in tables.items()}
    for _, group in groupby(database.execute(query, (table.name,)).fetchall(), key=lambda row: row[0]):
        _, names, sources, targets = map(list, zip(*group, strict=True))
        if parent := parents.get(names[0].lower()):
            columns = _columns_named(table, sources)
            referred = _columns_named(
                parent, targets if all(targets) else _primary_key(database, parent.name)
            )
            if len(columns) == len(referred) == len(sources):
                yield Link(table.name, columns, parent.name, referred)


def write_cleaned(
    file: Path, table: Table, column: str, changes: Changes, output: Path, encoding: str
) -> None:
    with open_read_only(file) as source, closing(sqlite3.connect(output)) as copy:
        try:
            source.backup(copy)
            copy.execute("PRAGMA secure_delete = ON")
            # A trigger would change more than was asked for.
            triggers = copy.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
            for name, _ in triggers:
                copy.execute(f"DROP TRIGGER {quoted(name)}")
            _change_rows(copy, table.name, table.columns[column], changes)
            for name, definition in copy.execute("SELECT name, sql FROM sqlite_master").fetchall():
                if _INDEX_OF_A_TABLE.search(definition or ""):
                    copy.execute(f"INSERT INTO {quoted(name)}({quoted(name)}) VALUES ('rebuild')")
            for _, definition in triggers:
                copy.execute(definition)
            copy.commit()
        except sqlite3.IntegrityError as error:
            raise InputError(f"the database refuses a new label: {error}.", file) from None
        except sqlite3.Error as error:
            raise PyilpError(f"cannot write the copy of {file}: {error}. Nothing was changed.") from None


def _change_rows(database: sqlite3.Connection, name: str, labels: Column, changes: Changes) -> None:
    table, identity = quoted(name), row_identity(database, name)
    column = quoted(stored_names(database, name)[labels.name])
    rows = database.execute(f"SELECT {column}, {identity} FROM {table} ORDER BY {identity}").fetchall()
    # A label that is already there is stored in the same way: 1 and '1' differ in SQLite.
    stored = {text: row[0] for text, row in zip(labels.per_row(labels.texts), rows, strict=True)}
    for position, label in changes.items():
        key = rows[position][1:]
        where = f"WHERE ({identity}) = ({', '.join('?' * len(key))})"
        if label is None:
            database.execute(f"DELETE FROM {table} {where}", key)
        else:
            database.execute(
                f"UPDATE OR ABORT {table} SET {column} = ? {where}", (stored.get(str(label), label), *key)
            )
