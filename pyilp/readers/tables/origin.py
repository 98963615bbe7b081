"""Where the examples and labels of a task stand in its tables."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyilp.readers.tables.options import find_column
from pyilp.readers.tables.table import Table


@dataclass
class TableOrigin:
    table: Table
    """The target's table, with a row per example."""
    column: str
    referring_rows: dict[str, np.ndarray]
    """For each table that links to the examples, how many links each example has from it."""
    path: Path | None = None
    """What the user named: the file, or its folder. None for DataFrames."""
    encoding: str = "utf-8"

    def cells(self, name: str, option: str) -> np.ndarray:
        """A column's text for each example, ignored columns too. `option` is blamed for a wrong name."""
        column = self.table.columns[find_column(name, {self.table.name: self.table}, option)[1]]
        return column.per_row(column.texts)
