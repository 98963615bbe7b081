"""A CSV file, a folder of them or a SQLite file, as a task."""

from pathlib import Path
from typing import Any

from pyilp.errors import InputError
from pyilp.files import StrPath
from pyilp.readers.formats import TABLE_SUFFIXES
from pyilp.readers.tables.delimited import read_delimited
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.sqlite import is_sqlite, open_read_only, read_sqlite, table_names
from pyilp.readers.tables.task import Task
from pyilp.readers.tables.translation import translate


def read_tables(
    path: StrPath,
    *,
    target: str | None = None,
    encoding: str = "utf-8",
    schema: dict[str, Any] | None = None,
    **table_options: Any,
) -> Task:
    """Read tables. With the `schema` of an earlier task they are read as its were, and need no labels."""
    path = Path(path)
    options = TableOptions.of(target, table_options)
    if not path.is_dir() and is_sqlite(path):
        with open_read_only(path) as database:
            names, options = options.choose_tables(table_names(database))
            tables = read_sqlite(database, names, path)
    else:
        files = _table_files(path) if path.is_dir() else {path.stem: path}
        names, options = options.choose_tables(files)
        tables = {name: read_delimited(files[name], encoding) for name in names}
    if not tables:
        raise InputError("there are no tables here.", path)
    task = translate(path.resolve().name if path.is_dir() else path.stem, tables, options, schema)
    task.origin.path, task.origin.encoding = path, encoding
    return task


def _table_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for file in sorted(file for file in folder.iterdir() if file.suffix.lower() in TABLE_SUFFIXES):
        # macOS and office programs leave hidden companions and lock files.
        if (
            file.is_file()
            and not file.name.startswith((".", "~$"))
            and files.setdefault(file.stem, file) != file
        ):
            raise InputError(f"{files[file.stem].name} holds a table of the same name. Remove one.", file)
    return files
