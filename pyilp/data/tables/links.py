"""Links between tables: finding them from names and values, and following them row by row."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from pyilp.data.tables.constants import folded
from pyilp.data.tables.keys import holds_names, require_key
from pyilp.data.tables.table import Column, Link, Table, Tables, shown
from pyilp.data.tables.words import is_identifier, may_be_key, names_table, noun, stem, words

_PROBE = 500
_SELF_REFERENCES = frozenset(["parent", "manager", "supervisor", "mother", "father", "previous", "next"])


class KeyIndex:
    """Finds a row by its key: exactly, else as a spreadsheet may have changed it (007 to 7 or 7.0)."""

    def __init__(self, column: Column):
        self.rows = {text: row for row, text in enumerate(column.texts)}
        self._loose: dict[str, int] | None = None

    def find(self, text: str) -> int:
        row = self.rows.get(text)
        if row is not None or not text:
            return -1 if row is None else row
        if self._loose is None:
            forms = list(map(_loosely, self.rows))
            counts = Counter(forms)
            self._loose = {form: row for row, form in enumerate(forms) if counts[form] == 1}
        return self._loose.get(_loosely(text), -1)


def _loosely(text: str) -> str:
    return folded(text).lstrip("0")


class LinkFinder:
    def __init__(self, tables: Tables, keys: dict[str, str | None], target: str, missing: Collection[str]):
        self.tables, self.keys, self.target, self.missing = tables, keys, target, missing
        self.indexes = {name: KeyIndex(tables[name].columns[key]) for name, key in keys.items() if key}

    def find(self, table: Table, name: str) -> Link | None:
        """The link that a column most likely is."""
        column = table.columns[name]
        scores = {parent: self._evidence(table, column, parent) for parent in self.indexes}
        best = max(scores.values(), default=0.0)
        parents = [parent for parent, score in scores.items() if score == best > 0]
        if len(parents) > 1 and self.target in parents and best >= 2:
            parents = [self.target]
        if len(parents) > 1:
            table.warn(f"column {name} could refer to {' or '.join(parents)}. Say which with --link.")
        if len(parents) != 1:
            return None
        return Link(table.name, (name,), parents[0], (str(self.keys[parents[0]]),))

    def _evidence(self, table: Table, column: Column, parent: str) -> float:
        """0 for no link. Evidence from names outranks evidence from values alone."""
        name, key = column.name, str(self.keys[parent])
        is_key = name == self.keys[table.name]
        called_after = names_table(name, parent)
        if is_key and (parent == table.name or not (called_after or self._extends(table, name, parent))):
            return 0
        index = self.indexes[parent]
        texts = [text for text in column.texts[:_PROBE] if text not in self.missing]
        is_named = called_after or (words(name) == words(key) and bool(stem(key) or is_key))
        if is_named and (is_identifier(name) or 2 * sum(index.find(t) >= 0 for t in texts) >= len(texts)):
            return 4 + len(noun(parent)) if called_after else 3
        share = sum(text in index.rows for text in texts) / max(len(texts), 1)
        if share < 0.9:
            return 0
        if may_be_key(name) and _hints_at(name, parent, table.name):
            return 2
        # Small integers fit any table's keys, so they must also reach most of its rows.
        reached = min(share * len(column.texts) / len(index.rows), 1.0)
        by_values = holds_names(column) or (is_identifier(name) and parent != table.name and reached >= 0.5)
        return reached if by_values else 0

    def _extends(self, table: Table, key: str, parent: str) -> bool:
        """Whether a table adds columns to the target's rows, under the same key."""
        if parent != self.target or words(key) != words(str(self.keys[parent])):
            return False
        if stem(key):
            return not names_table(key, table.name)
        # Two tables that each count their own `id` from 1 have nothing to do with each other.
        others = [name for name in table.columns if name != key]
        has_own_link = any(may_be_key(name) or names_table(name, parent) for name in others)
        is_referred_to = any(names_table(n, table.name) for t in self.tables.values() for n in t.columns)
        same_rows = set(table.columns[key].texts) == set(self.indexes[parent].rows)
        return same_rows and not has_own_link and not is_referred_to


def _hints_at(column: str, parent: str, table: str) -> bool:
    """`cust_id` abbreviates customers, and `manager_id` stays within its table."""
    last = "".join(stem(column)[-1:])
    if parent == table:
        return last in _SELF_REFERENCES
    return len(last) >= 3 and any(word.startswith(last) for word in noun(parent))


def distances(target: str, links: list[Link]) -> dict[str, int]:
    """How many links away from the target's table each table is, nearest first."""
    found = {target: 0}
    queue = [target]
    for table in queue:
        for link in links:
            for here, there in ((link.table, link.parent), (link.parent, link.table)):
                if here == table and there not in found:
                    found[there] = found[table] + 1
                    queue.append(there)
    return found


def parent_rows(link: Link, tables: Tables) -> np.ndarray:
    """For each row of the referring table, the row that it refers to, or -1."""
    child, parent = tables[link.table], tables[link.parent]
    if len(link.columns) > 1:
        rows = {cells: row for row, cells in enumerate(_joined(parent, link.parent_columns)) if all(cells)}
        return np.array([rows.get(cells, -1) for cells in _joined(child, link.columns)], dtype=np.int64)
    require_key(parent, link.parent_columns[0])
    index, column = KeyIndex(parent.columns[link.parent_columns[0]]), child.columns[link.columns[0]]
    return column.per_row(list(map(index.find, column.texts)), np.int64)


def _joined(table: Table, names: tuple[str, ...]) -> list[tuple[str, ...]]:
    columns = [table.columns[name] for name in names]
    return list(zip(*(column.per_row(column.texts) for column in columns), strict=True))


def warn_of_orphans(link: Link, rows: np.ndarray, tables: Tables, missing: Collection[str]) -> None:
    table = tables[link.table]
    column = table.columns[link.columns[0]]
    orphans = np.flatnonzero(
        (rows < 0) & column.per_row([text not in missing for text in column.texts], bool)
    )
    if len(orphans):
        first = int(orphans[0])
        table.warn(
            f"{column.name} {shown(column.texts[column.codes[first]])} is not in {link.parent}. "
            f"{len(orphans):,} of {table.n_rows:,} rows are like this, and are not linked to it.",
            first,
        )
