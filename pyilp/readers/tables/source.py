"""Where the examples and labels of a task stand in its tables, and a cleaned copy of those."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pyilp.dataset import Changes, Dataset, Source
from pyilp.errors import InputError
from pyilp.files import StrPath, atomic_output, check_outputs
from pyilp.readers.copies import check_file, check_new_folder, copy_folder
from pyilp.readers.formats import table_module
from pyilp.readers.tables.options import find_column
from pyilp.readers.tables.table import Table


@dataclass
class TableSource(Source):
    generated = True

    table: Table
    """The target's table, with a row per example."""
    target: str
    has_key: bool
    referring_rows: dict[str, np.ndarray]
    """For each table that links to the examples, how many links each example has from it."""
    path: Path | None = None
    """What the user named: the file, or its folder. None for DataFrames."""
    encoding: str = "utf-8"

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
        check_outputs([output], [path, *data.files])
        if path.is_dir():
            check_new_folder(Path(output), path)
        else:
            check_file(Path(output))
        with atomic_output(output) as scratch:
            if path.is_dir():
                copy_folder(path, scratch)
            copy = scratch / file.name if path.is_dir() else scratch
            table_module(file).write_cleaned(file, self.table, self.target, changes, copy, self.encoding)
        return [*self._account(changes), f"Wrote {output}."]

    def _account(self, changes: Changes) -> list[str]:
        dropped = [row for row, label in changes.items() if label is None]
        name = self.table.name
        lines = [
            f"{name}: changed {len(changes) - len(dropped):,} label(s) and removed {len(dropped):,} row(s)."
        ]
        if dropped and not self.has_key:
            lines.append(
                f"{name}: its rows go by number, and now have new ones. Use these decisions on the original only."
            )
        for table, counts in self.referring_rows.items():
            if count := int(counts[dropped].sum()):
                lines.append(
                    f"{table}: unchanged, so {count:,} link(s) from it now lead to removed rows of {name}."
                )
        return lines
