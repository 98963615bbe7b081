"""Following links from row to row."""

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from pyilp.phrases import shown
from pyilp.readers.tables.constants import folded
from pyilp.readers.tables.keys import require_key
from pyilp.readers.tables.table import Column, Table, Tables
from pyilp.schema import Link


class KeyIndex:
    """Finds a row by its key: exactly, else as a spreadsheet may have changed it (007 to 7 or 7.0)."""

    def __init__(self, column: Column):
        self._texts = column.texts

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self._texts, range(len(self._texts)), strict=True))

    @cached_property
    def _loose(self) -> dict[str, int]:
        forms = list(map(_loosely, self._texts))
        counts = Counter(forms)
        return {form: row for row, form in enumerate(forms) if counts[form] == 1}

    def find(self, text: str) -> int:
        row = self.rows.get(text)
        if row is not None or not text:
            return -1 if row is None else row
        return self._loose.get(_loosely(text), -1)


def _loosely(text: str) -> str:
    return folded(text).lstrip("0")


def parent_rows(link: Link, tables: Tables) -> np.ndarray:
    """For each row of the referring table, the row that it refers to, or -1."""
    child, parent = tables[link.table], tables[link.parent]
    if link in child.followed:
        return child.followed[link]
    if len(link.columns) > 1:
        return _rows_by_combination(link, child, parent)
    require_key(parent, link.parent_columns[0])
    index, column = KeyIndex(parent.columns[link.parent_columns[0]]), child.columns[link.columns[0]]
    return column.per_row(list(map(index.find, column.texts)), np.int64)


def are_unique(table: Table, names: Iterable[str]) -> bool:
    """Whether no two rows have the same cells in these columns."""
    combined, n_combinations = np.zeros(table.n_rows, dtype=np.int64), 1
    for column in (table.columns[name] for name in names):
        combined, distinct = pd.factorize(combined * len(column.texts) + column.codes)
        n_combinations = len(distinct)
        if n_combinations == table.n_rows:
            break
    return n_combinations >= table.n_rows


def _combinations_of(table: Table, names: Iterable[str]) -> pd.MultiIndex:
    """Each row's cells in these columns."""
    columns = [table.columns[name] for name in names]
    return pd.MultiIndex([column.texts for column in columns], [column.codes for column in columns])


def _rows_by_combination(link: Link, child: Table, parent: Table) -> np.ndarray:
    complete = np.flatnonzero(_filled(parent, link.parent_columns, [""]))
    keys = _combinations_of(parent, link.parent_columns)[complete]
    if not keys.is_unique:
        raise parent.error(
            f"an earlier row has the same {'+'.join(link.parent_columns)}, so the link from {child.name} "
            "is ambiguous. Remove the duplicate, or link over more columns with --link.",
            int(complete[np.argmax(keys.duplicated())]),
        )
    return np.asarray(np.append(complete, -1)[keys.get_indexer(_combinations_of(child, link.columns))])


def _filled(table: Table, names: Iterable[str], missing: Collection[str]) -> np.ndarray:
    """Which rows have a value in all these columns."""
    columns = (table.columns[name] for name in names)
    return np.asarray(
        np.all([c.per_row([text not in missing for text in c.texts], bool) for c in columns], axis=0)
    )


def warn_of_orphans(link: Link, rows: np.ndarray, tables: Tables, missing: Collection[str]) -> None:
    table = tables[link.table]
    if (rows >= 0).all():
        return
    orphans = np.flatnonzero((rows < 0) & _filled(table, link.columns, missing))
    if len(orphans) and link not in table.followed:
        first = int(orphans[0])
        cells = "+".join(shown(table.columns[name].text_in(first)) for name in link.columns)
        table.warn(
            f"{'+'.join(link.columns)} {cells} is not in {link.parent}. "
            f"{len(orphans):,} of {table.n_rows:,} rows are like this, and are not linked to it.",
            first,
        )
