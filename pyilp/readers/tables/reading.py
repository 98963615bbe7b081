"""A database, a file of tables, or a folder of such files, as a task."""

import re
from pathlib import Path
from typing import Any

from pyilp.errors import InputError
from pyilp.files import StrPath
from pyilp.phrases import listed
from pyilp.readers.addresses import Address
from pyilp.readers.compression import unpack, unpacked_name
from pyilp.readers.formats import DATABASE, table_format, table_module, tables_in
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.table import Tables
from pyilp.readers.tables.task import Task
from pyilp.readers.tables.translation import translate
from pyilp.schema import Schema

_RESULT_HEADER = re.compile(
    rb"\W*example\W+(action\W+label|label\W+suggested|predicted\W+label)\b", re.IGNORECASE
)
"""An audit, decisions or predictions beside the data would link to the examples, and give their labels away."""


def read_tables(
    path: StrPath | Address,
    *,
    target: str | None = None,
    encoding: str = "utf-8",
    like: Schema | None = None,
    schema: str | None = None,
    **table_options: Any,
) -> Task:
    """Read tables. With `like`, the schema of an earlier task, they are read as its were, and need no labels."""
    place = path if isinstance(path, Address) else Path(path)
    options = TableOptions.of(target, table_options)
    if isinstance(place, Address) or table_format(place) == DATABASE:
        from pyilp.readers.tables.database import open_database
        from pyilp.readers.tables.linked import read_linked

        with open_database(place, schema) as database:
            tables, options = read_linked(database, options, like)
        parts = ("-wal", "-shm", "-journal", ".wal")
        inputs = [] if isinstance(place, Address) else [Path(f"{place}{part}") for part in parts]
    elif schema:
        raise InputError("--schema is for databases, and this is none. Leave it out.", place)
    else:
        tables, options, inputs = _read_files(place, options, encoding)
    tables = without_results(tables, place)
    task = translate(name_of(place), tables, options, like)
    # A note on the whole source comes with each table, as not all of them need be used.
    task.notes = list(dict.fromkeys(task.notes))
    task.source.path, task.source.schema = place, schema
    task.source.encoding, task.source.unread = encoding, inputs
    return task


def without_results(tables: Tables, place: Path | Address) -> Tables:
    results = [
        name
        for name in tables
        if _RESULT_HEADER.match(",".join(tables[name].columns).encode(errors="replace"))
    ]
    if len(results) < len(tables):
        tables = {name: table for name, table in tables.items() if name not in results}
        for table in tables.values():
            table.declared_links = [link for link in table.declared_links if link.parent in tables]
    if not tables:
        raise InputError("there are no tables here.", str(place))
    return tables


def name_of(place: Path | Address) -> str:
    if isinstance(place, Address):
        return place.name or place.dialect
    return place.resolve().name if place.is_dir() else unpacked_name(place).stem


def _read_files(path: Path, options: TableOptions, encoding: str) -> tuple[Tables, TableOptions, list[Path]]:
    """The tables, the options that are left to apply to them, and the files that are the data's."""
    files, left = table_files(path)
    names, options = options.choose_tables(files)
    tables: Tables = {}
    for file in dict.fromkeys(files[name] for name in names):
        tables |= table_module(file).read(file, [name for name in names if files[name] == file], encoding)
    for table in tables.values() if left else ():
        table.notes.append(f"not read, beside other tables: {listed(file.name for file in left)}")
    parts = [part for file in files.values() if file.is_dir() for part in file.rglob("*")]
    return tables, options, [*files.values(), *parts]


def table_files(path: Path) -> tuple[dict[str, Path], list[Path]]:
    """By their tables' names, and those that are passed over."""
    if table_format(path):
        return dict.fromkeys(table_module(path).table_names(path), path), []
    sure, unsure = ([file for file in files if not _is_result(file)] for files in tables_in(path))
    files: dict[str, Path] = {}
    left = unsure if sure else []
    # Of a CSV file and its compressed or Parquet twin, the plain one is read.
    for file in sorted(sure or unsure, key=lambda file: not _is_plain(file)):
        first = files.setdefault(table_module(file).table_names(file)[0], file)
        if first != file and _is_plain(first) == _is_plain(file):
            raise InputError(f"{first.name} holds a table of the same name. Remove one.", file)
        left = left + [file] * (first != file)
    return files, left


def _is_plain(file: Path) -> bool:
    return table_format(file) == "delimited" and unpacked_name(file) == file


def _is_result(file: Path) -> bool:
    """It is no input, so the next run may replace it."""
    return file.is_file() and _is_plain(file) and bool(_RESULT_HEADER.match(unpack(file, 64)))
