"""Finding the links that no schema declares, from the names and values of columns."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import permutations

import numpy as np

from pyilp.readers.tables.constants import constant
from pyilp.readers.tables.keys import holds_names
from pyilp.readers.tables.links import KeyIndex, are_unique, parent_rows
from pyilp.readers.tables.table import Column, Table, Tables
from pyilp.readers.tables.words import is_identifier, may_be_key, names_table, noun, stem, words
from pyilp.schema import Link, distances

_PROBE = 500
_NEARLY_ALL = 0.9
_MANY_KEYS = 20
_SUPERIORS = frozenset(["manager", "supervisor", "boss", "mentor", "reportsto", "referredby"])
_RELATIVES = frozenset(["parent", "mother", "father", "spouse", "referrer", "previous", "next"])

# How strongly names suggest a link. Values alone give at most 1.
_HINTED, _SAME_NAME, _CALLED_AFTER = 2, 3, 4

Evidence = Callable[[Table, Column, str], float]


class LinkFinder:
    def __init__(
        self,
        tables: Tables,
        keys: dict[str, str | None],
        columns: dict[str, list[str]],
        target: str,
        missing: Collection[str],
        indexes: dict[str, KeyIndex] | None = None,
    ):
        """`columns` holds, for each table, those that may be links. `indexes` are those of the keys, if at hand."""
        self.tables, self.keys, self.columns = tables, keys, columns
        self.target, self.missing = target, missing
        self.links: list[Link] = []
        if indexes is not None:
            self._indexes = indexes

    def complete(self, known: list[Link]) -> list[Link]:
        """The known links and the inferred ones. Weaker evidence only fills the gaps that stronger leaves."""
        self.links = list(known)
        self._link_to_keys(self._evidence)
        for child, parent in permutations(sorted(self.tables, key=lambda name: name != self.target), 2):
            if not any({link.table, link.parent} == {child, parent} for link in self.links):
                self._link_shared_columns(self.tables[child], self.tables[parent])
        if stranded := self.tables.keys() - distances(self.target, self.links).keys():
            self._link_to_keys(
                lambda table, column, parent: self._last_resort(table, column, parent, stranded)
            )
        return self.links

    @cached_property
    def _indexes(self) -> dict[str, KeyIndex]:
        return {name: KeyIndex(self.tables[name].columns[key]) for name, key in self.keys.items() if key}

    def _is_linked(self, table: Table, name: str) -> bool:
        return any(link.table == table.name and name in link.columns for link in self.links)

    def _values(self, column: Column) -> list[str]:
        return [text for text in column.texts[:_PROBE] if text not in self.missing]

    def _link_to_keys(self, evidence: Evidence) -> None:
        for table in self.tables.values():
            for name in (name for name in self.columns[table.name] if not self._is_linked(table, name)):
                scores = {parent: evidence(table, table.columns[name], parent) for parent in self._indexes}
                best = max(scores.values(), default=0.0)
                parents = [parent for parent, score in scores.items() if score == best > 0]
                if self.target in parents and best >= _HINTED:
                    parents = [self.target]
                if len(parents) > 1:
                    raise table.error(
                        f"column {name} could refer to {' or '.join(parents)}. Say which with --link, "
                        "or give the column to --categorical or --ignore."
                    )
                if parents:
                    self.links.append(Link(table.name, (name,), parents[0], (str(self.keys[parents[0]]),)))

    def _evidence(self, table: Table, column: Column, parent: str) -> float:
        """0 for no link."""
        name, key = column.name, str(self.keys[parent])
        if parent == table.name:
            return _HINTED if name != key and self._stays_within(table, column) else 0
        is_key = name == self.keys[table.name]
        called_after = names_table(name, parent)
        if is_key and not (called_after or self._extends(table, name, parent)):
            return 0
        if called_after or (words(name) == words(key) and (stem(key) or is_key)):
            texts, index = self._values(column), self._indexes[parent]
            # A column whose values all miss the key is still reported, unless the parent has a better match.
            trusted = is_identifier(name) and (name == key or name not in self.tables[parent].columns)
            if not trusted and 2 * sum(index.find(text) >= 0 for text in texts) < len(texts):
                return 0
            if words(name) != words(key) and name in self._other_keys(table, self.tables[parent]):
                return 0
            return _CALLED_AFTER + len(noun(parent)) if called_after else _SAME_NAME
        if not self._are_keys(column, parent):
            return 0
        if may_be_key(name) and hints_at(name, parent, key):
            return _HINTED
        if holds_names(column):
            return self._reach(column, parent)
        # Small integers fit any table's keys. Those that start at 10,001 are hardly met by chance.
        if is_identifier(name) or self._range(parent)[1] >= 2 * self.tables[parent].n_rows:
            return self._reach(column, parent) if self._is_spread(column, parent) else 0
        return 0

    def _last_resort(self, table: Table, column: Column, parent: str, stranded: Collection[str]) -> float:
        """Integers that may be keys, where a table would otherwise go unused."""
        if parent == table.name or column.name == self.keys[table.name] or not self._are_keys(column, parent):
            return 0
        reach = self._reach(column, parent)
        if is_identifier(column.name) and (table.name in stranded or parent in stranded) and reach >= 0.5:
            return reach
        return reach if table.name in stranded and self._is_spread(column, parent) else 0

    def _stays_within(self, table: Table, column: Column) -> bool:
        """Whether it names other rows of its own table, as `manager_id` does."""
        name, key = column.name, str(self.keys[table.name])
        parts = stem(name)
        if "".join(parts) in _SUPERIORS and not {"0", "1"}.issuperset(self._values(column)):
            return self._are_keys(column, table.name, share=0.5)
        with_a_role = len(parts) > 1 and (names_table(name, table.name) or parts[-1:] == stem(key)[-1:])
        named = may_be_key(name) and (with_a_role or not (_SUPERIORS | _RELATIVES).isdisjoint(parts))
        if named or (len(column.texts) >= _MANY_KEYS and holds_names(column)):
            same_row = np.array_equal(column.codes, table.columns[key].codes)
            return not same_row and self._are_keys(column, table.name, share=0.5 if named else _NEARLY_ALL)
        return False

    def _are_keys(self, column: Column, parent: str, share: float = _NEARLY_ALL) -> bool:
        texts, rows = self._values(column), self._indexes[parent].rows
        return bool(texts) and sum(text in rows for text in texts) >= share * len(texts)

    def _reach(self, column: Column, parent: str) -> float:
        """How alike the numbers of its values and of the parent's rows are, from 0 to 1."""
        fewer, more = sorted([len(column.texts), len(self._indexes[parent].rows)])
        return fewer / more

    def _is_spread(self, column: Column, parent: str) -> bool:
        """Whether its numbers run from the lowest key to the highest, which ages or counts do not."""
        (low, high), (first, last) = _number_range(column), self._range(parent)
        return len(column.texts) >= _MANY_KEYS and min(high, last) - max(low, first) > _NEARLY_ALL * (
            last - first
        )

    def _range(self, parent: str) -> tuple[int, int]:
        return _number_range(self.tables[parent].columns[str(self.keys[parent])])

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
        same_rows = set(table.columns[key].texts) == set(self._indexes[parent].rows)
        return same_rows and not has_own_link and not is_referred_to

    def _shared_columns(self, child: Table, parent: Table) -> Iterator[tuple[str, str]]:
        """The columns of the same name in which the child has, by and large, the parent's values."""
        theirs = {words(name): name for name in self.columns[parent.name] if stem(name)}
        for name in self.columns[child.name]:
            if other := theirs.get(words(name)):
                texts = set(self._values(child.columns[name]))
                if texts and len(texts.intersection(parent.columns[other].texts)) >= _NEARLY_ALL * len(texts):
                    yield name, other

    def _other_keys(self, child: Table, parent: Table) -> dict[str, str]:
        """The shared columns that name the parent's rows, as a customer number does beside an `id`."""
        return {
            name: other
            for name, other in self._shared_columns(child, parent)
            if parent.columns[other].is_unique and (may_be_key(other) or holds_names(parent.columns[other]))
        }

    def _link_shared_columns(self, child: Table, parent: Table) -> None:
        for name, other in self._other_keys(child, parent).items():
            if not self._is_linked(child, name) and not self._is_linked(parent, other):
                self.links.append(Link(child.name, (name,), parent.name, (other,)))
                return
        shared = dict(self._shared_columns(child, parent))
        if len(shared) < 2 or not are_unique(parent, shared.values()):
            return
        naming = [
            name
            for name in shared
            if may_be_key(name) or self._is_linked(child, name) or holds_names(child.columns[name])
        ]
        for name in reversed(naming + [name for name in shared if name not in naming]):
            rest = [other for ours, other in shared.items() if ours != name]
            if rest and are_unique(parent, rest):
                del shared[name]
        if len(shared) > 1 and not shared.keys().isdisjoint(naming):
            link = Link(child.name, tuple(shared), parent.name, tuple(shared.values()))
            if np.mean(parent_rows(link, self.tables) >= 0) >= _NEARLY_ALL:
                self.links.append(link)


def hints_at(column: str, parent: str, key: str) -> bool:
    """`cust_id` abbreviates customers, and `o_custkey` ends as `c_custkey` does."""
    last = "".join(stem(column)[-1:])
    return len(last) >= 3 and any(word.startswith(last) for word in (*noun(parent), *stem(key)[-1:]))


def _number_range(column: Column) -> tuple[int, int]:
    """As the first and last values show it, which is exact if they are sorted and close if not."""
    ends = column.texts[:_PROBE] + column.texts[-_PROBE:]
    numbers = [value for value in map(constant, ends) if isinstance(value, int)]
    return min(numbers, default=0), max(numbers, default=0)
