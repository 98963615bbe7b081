"""A copy of a CSV file, a folder of them or a SQLite file, with labels changed and examples dropped."""

import io
import re
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from pyilp.errors import InputError, PyilpError
from pyilp.files import StrPath, atomic_output, check_outputs, read_text
from pyilp.readers.copies import check_file, check_new_folder, copy_folder, encode_like
from pyilp.readers.tables.delimited import header_names, records
from pyilp.readers.tables.layout import TableSchema
from pyilp.readers.tables.origin import TableOrigin
from pyilp.readers.tables.sqlite import open_read_only, quoted, row_identity, stored_names

if TYPE_CHECKING:
    from pyilp.dataset import Dataset

Changes = Mapping[int, str | int | None]


def write_cleaned(data: "Dataset", changes: Changes, output: StrPath) -> list[str]:
    """Write the copy, and say what was done. `changes` maps an example's position to a label, or to None."""
    origin: TableOrigin = data.origin
    source, file = origin.path, origin.table.file
    if source is None or file is None:
        raise InputError("these tables came from DataFrames, so there is no file to copy. Change the frames.")
    if origin.column not in origin.table.columns:
        raise InputError(f"there is no column {origin.column} to write labels to.", file)
    check_outputs([output], [source, *data.files])
    if source.is_dir():
        check_new_folder(Path(output), source)
    else:
        check_file(Path(output))
    with atomic_output(output) as scratch:
        if source.is_dir():
            copy_folder(source, scratch)
            (scratch / file.name).write_bytes(_cleaned_text(origin, file, changes))
        elif origin.table.delimiter:
            scratch.write_bytes(_cleaned_text(origin, file, changes))
        else:
            _write_database(origin, file, changes, scratch)
    return _account(origin, changes, has_key=bool(TableSchema.from_json(data.schema).keys[origin.table.name]))


def _account(origin: TableOrigin, changes: Changes, has_key: bool) -> list[str]:
    dropped = [row for row, label in changes.items() if label is None]
    name = origin.table.name
    lines = [f"{name}: changed {len(changes) - len(dropped):,} label(s) and removed {len(dropped):,} row(s)."]
    if dropped and not has_key:
        lines.append(
            f"{name}: its rows go by number, and now have new ones. Use these decisions on the original only."
        )
    for table, counts in origin.referring_rows.items():
        if count := int(counts[dropped].sum()):
            lines.append(
                f"{table}: unchanged, so {count:,} link(s) from it now lead to removed rows of {name}."
            )
    return lines


def _cleaned_text(origin: TableOrigin, file: Path, changes: Changes) -> bytes:
    table = origin.table
    text = read_text(file, origin.encoding)
    position = header_names(text, table.delimiter, file).index(table.columns[origin.column].name)
    by_line = {(table.lines or [])[row]: label for row, label in changes.items()}
    lines = io.StringIO(text, newline="").readlines()
    for _, first, last in records(text, table.delimiter, file):
        if first in by_line:
            label, row = by_line[first], "".join(lines[first - 1 : last])
            changed = "" if label is None else _with_cell(row, position, str(label), table.delimiter)
            lines[first - 1 : last] = [changed] + [""] * (last - first)
    return encode_like(file, "".join(lines), origin.encoding)


def _with_cell(row: str, position: int, text: str, delimiter: str) -> str:
    """A row's text with one cell replaced. The cell keeps its quotes and the spaces before it."""
    cell = re.compile(rf'( *)("(?:[^"]|"")*"|[^{delimiter}\r\n]*)[{delimiter}]?')
    found = list(cell.finditer(row))[position]
    if re.fullmatch(r"-?\d+\.0", found[2]) and re.fullmatch(r"-?\d+", text):
        text += ".0"
    if found[2].startswith('"') or re.search(rf'["{delimiter}\r\n]', text):
        text = '"' + text.replace('"', '""') + '"'
    return row[: found.start(2)] + text + row[found.end(2) :]


def _write_database(origin: TableOrigin, file: Path, changes: Changes, output: Path) -> None:
    with open_read_only(file) as source, closing(sqlite3.connect(output)) as copy:
        try:
            source.backup(copy)
            # A trigger would change more than was asked for.
            triggers = copy.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
            for name, _ in triggers:
                copy.execute(f"DROP TRIGGER {quoted(name)}")
            _change_rows(copy, origin, changes)
            for _, definition in triggers:
                copy.execute(definition)
            copy.commit()
        except sqlite3.IntegrityError as error:
            raise InputError(f"the database refuses a new label: {error}.", file) from None
        except sqlite3.Error as error:
            raise PyilpError(f"cannot write the copy of {file}: {error}. Nothing was changed.") from None


def _change_rows(database: sqlite3.Connection, origin: TableOrigin, changes: Changes) -> None:
    name, labels = origin.table.name, origin.table.columns[origin.column]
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
                f"UPDATE {table} SET {column} = ? {where}", (stored.get(str(label), label), *key)
            )
