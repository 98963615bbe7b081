"""Where the examples and labels of a task stand in its tables, and a cleaned copy of those."""

import re
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pyilp.dataset import Changes, Dataset, Source
from pyilp.errors import InputError
from pyilp.files import StrPath, atomic_output, restrict
from pyilp.logic.writing import quote_atom
from pyilp.phrases import shown
from pyilp.readers.copies import check_file, check_new_folder, copy_folder
from pyilp.readers.formats import table_module
from pyilp.readers.tables.categories import Drift
from pyilp.readers.tables.constants import constant_text
from pyilp.readers.tables.options import find_column
from pyilp.readers.tables.table import Column, Table, Tables
from pyilp.schema import Attribute, Link

_TELLING_ROWS = 3


@dataclass
class TableSource(Source):
    generated = True

    table: Table
    """The target's table, with a row per example."""
    target: str
    has_key: bool
    tables: Tables
    parent_rows: dict[Link, np.ndarray]
    """For each link, the row that each referring row names, or -1."""
    drifts: list[tuple[Attribute, Drift]]
    """Where the tables were read for a model."""
    path: Path | None = None
    """What the user named: the file, or its folder. None for DataFrames."""
    encoding: str = "utf-8"
    unread: list[Path] = field(default_factory=list)

    @property
    def numbers_examples(self) -> bool:
        return not self.has_key

    def unread_files(self) -> list[Path]:
        return self.unread

    def check_constants(self, tests: str) -> None:
        for attribute, drift in self.drifts:
            goals = re.findall(
                rf"(?<!\w){re.escape(quote_atom(attribute.predicate))}\(\w+, ?(.*?\))(?!['\w])", tests
            )
            tested = (text for text in drift.vanished if f"{constant_text(text)})" in goals)
            if (text := next(tested, None)) is not None:
                table, column = self.tables[attribute.table], attribute.column
                message = (
                    f"the model tests whether {column} is {shown(text)}, which never occurs here, while "
                    f"{shown(drift.unseen)} is new. If the value was renamed, spell it as before. If not, "
                    f"confirm the column with --categorical {column}."
                )
                # A few rows can lack a value by chance.
                if drift.n_unseen >= _TELLING_ROWS:
                    raise table.error(message, drift.row)
                table.warn(message, drift.row)

    def column(self, name: str, option: str) -> tuple[str, NDArray[np.object_]]:
        name = find_column(name, {self.table.name: self.table}, option)[1]
        if name == self.target:
            raise InputError(f"{option}: {name} holds the labels. Name another column.")
        column = self.table.columns[name]
        return f"{self.table.name}.{name}", column.per_row(column.texts)

    def write_cleaned(
        self, data: Dataset, changes: Changes, output: StrPath, reload: Callable[..., Dataset]
    ) -> list[str]:
        path, file = self.path, self.table.file
        if path is None or file is None:
            raise InputError(
                "these tables came from DataFrames, so there is no file to copy. Change the frames."
            )
        if self.target not in self.table.columns:
            raise InputError(f"there is no column {self.target} to write labels to.", file)
        if path.is_dir():
            check_new_folder(Path(output), path)
        else:
            check_file(Path(output))
        with atomic_output(output, keep_mode=False) as scratch:
            if path.is_dir():
                copy_folder(path, scratch)
            copy = scratch / file.name if path.is_dir() else scratch
            table_module(file).write_cleaned(file, self.table, self.target, changes, copy, self.encoding)
            restrict(copy, file)
            self._verify(file, copy, changes)
        return [*self._account(changes), f"Wrote {output}."]

    def _verify(self, file: Path, copy: Path, changes: Changes) -> None:
        """Read the copy back: a database has rules of its own, and a changed cell can change how a file reads."""
        module = table_module(file)
        stored_name = self.table.name if len(module.table_names(file)) > 1 else module.table_names(copy)[0]
        try:
            with warnings.catch_warnings(action="ignore"):
                written = module.read(copy, [stored_name], self.encoding)[stored_name]
        except InputError as error:
            raise InputError(f"the copy would not load, so none was written: {error}", file) from None
        expected = {name: _plain(column) for name, column in self.table.columns.items()}
        kept = np.ones(self.table.n_rows, dtype=bool)
        for row, label in changes.items():
            kept[row], expected[self.target][row] = label is not None, str(label).removesuffix(".0")
        empty = [""] * written.n_rows
        found = (_plain(written.columns[name]) if name in written.columns else empty for name in expected)
        if Counter(zip(*found, strict=True)) != Counter(
            zip(*(c[kept] for c in expected.values()), strict=True)
        ):
            raise InputError(
                f"the copy of {self.table.name} would not hold exactly what was decided, so none was written. "
                "Export the table as CSV, and apply the decisions to that.",
                file,
            )

    def _account(self, changes: Changes) -> list[str]:
        dropped = [row for row, label in changes.items() if label is None]
        name = self.table.name
        lines = [
            f"{name}: changed {len(changes) - len(dropped):,} label(s) and removed {len(dropped):,} row(s)."
        ]
        referring: Counter[str] = Counter()
        for link, rows in self.parent_rows.items():
            referring[link.table] += int(np.isin(rows, dropped).sum()) if link.parent == name else 0
        for table, count in (+referring).items():
            lines.append(
                f"{table}: unchanged, so {count:,} link(s) from it now lead to removed rows of {name}."
            )
        return lines


def _plain(column: Column) -> np.ndarray:
    """Whether 12.0 is read as 12 depends on the other cells."""
    return column.per_row([text.removesuffix(".0") for text in column.texts])
