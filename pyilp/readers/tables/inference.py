"""Deciding on the target, keys, links and kinds of columns, where the user has not."""

from collections.abc import Collection

import numpy as np

from pyilp.kinds import CLASSES, QUANTITIES, kind_named
from pyilp.readers.labels import MANY_CLASSES, NUMBERS_AS_CLASSES
from pyilp.readers.molecules.columns import descriptors_of, find_molecules, predicates_of
from pyilp.readers.tables.categories import (
    MAX_CATEGORIES,
    are_too_many,
    find_categories,
    find_classes,
    is_na_a_code,
    spellings,
    unsure_label,
)
from pyilp.readers.tables.dates import holds_dates, parse_digits
from pyilp.readers.tables.keys import could_name_rows, holds_names, infer_key, require_key
from pyilp.readers.tables.link_finding import LinkFinder
from pyilp.readers.tables.links import are_unique, parent_rows
from pyilp.readers.tables.numbers import are_numbers, has_fractions
from pyilp.readers.tables.options import (
    ColumnRef,
    TableOptions,
    find_all,
    find_column,
    find_link,
)
from pyilp.readers.tables.ordered import OrderedColumns
from pyilp.readers.tables.predicates import Names
from pyilp.readers.tables.serials import is_measurement, is_serial
from pyilp.readers.tables.table import Column, Table, Tables
from pyilp.readers.tables.target import find_target
from pyilp.readers.tables.timing import (
    NONE,
    differences,
    find_times,
    label_time,
    named_times,
    one_way_links,
    timeless_tables,
)
from pyilp.readers.tables.words import (
    is_code,
    is_identifier,
    may_be_key,
    names_dotted_code,
    names_numbered_thing,
    names_table,
    words,
)
from pyilp.schema import CATEGORY, DATE, DIGITS, NUMBER, TEXT, Attribute, Link, TableSchema, Timing, distances

MISSING = ("?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N")
_ENOUGH_ROWS = 10


class Inference:
    def __init__(self, tables: Tables, options: TableOptions):
        self.tables, self.options = tables, options
        self.missing = frozenset(["", *(options.missing or MISSING)])
        self.target = find_target(options, tables, self.missing)
        self.excluded = find_all(options.ignore, tables, "--ignore") | {self.target}
        self.categorical = find_all(options.categorical, tables, "--categorical")
        self.numeric = find_all(options.numeric, tables, "--numeric")
        self.times = named_times(options, tables) - self.excluded
        self.readers: dict[str, OrderedColumns] = {}
        """Kept for reading the values, so that no column is parsed twice."""

    def schema(self) -> TableSchema:
        given = [find_link(text, self.tables) for text in self.options.links]
        chosen = [find_column(text, self.tables, "--key") for text in self.options.keys]
        self.tables = self._without_other_examples(given)
        keys = self._keys(given, chosen)
        links = self._links(keys, given)
        distance = distances(self.target[0], links)
        for name in sorted(self.tables.keys() - distance.keys()):
            self.tables[name].warn(
                f"nothing links this table to {self.target[0]}, so it is not used. "
                "Link it with --link, or leave it out with --ignore."
            )
        links = sorted((link for link in links if link.table in distance), key=lambda k: distance[k.table])
        used = {name: self.tables[name] for name in distance}
        settled = self.excluded | self.categorical | self.numeric
        molecules = find_molecules(self.options.smiles, used, links, settled, self.missing)
        self.excluded |= {(each.table, each.column) for each in molecules}
        attributes = [Attribute(each.table, each.column, TEXT) for each in molecules]
        attributes += [a for name in distance for a in self._attributes(self.tables[name], keys[name], links)]
        target = self._target()
        names = Names(target.table, predicates_of(molecules))
        # In order of name, so that the order of the columns does not decide between `Size` and `size`.
        names.name_attributes(
            [target, *sorted(attributes, key=lambda a: (distance[a.table], a.table, a.column))]
        )
        relations = names.name_links(links, distance)
        dates = {(a.table, a.column): self.readers[a.table].seconds(a) for a in attributes if a.kind == DATE}
        timing = self._timing({name: self.tables[name] for name in distance}, list(dates), links, names)
        known = {place: seconds for place, seconds in dates.items() if place != label_time(timing)}
        names.name_attributes(gaps := list(differences(known)))
        return TableSchema(
            target,
            {name: keys[name] for name in distance},
            [*attributes, *gaps, *descriptors_of(molecules)],
            relations,
            sorted(self.missing),
            self.options.date_format,
            self.options.first_year,
            timing,
            hindsight=(self.options.as_of or "").lower() == NONE,
            molecules=molecules,
        )

    def _timing(self, used: Tables, dates: list[ColumnRef], links: list[Link], names: Names) -> Timing | None:
        found = find_times(self.options, used, self.target[0], dates)
        if found is None:
            return None
        moment, times = found
        clocks = {place: names.clock(*place, is_time=place in times) for place in dates}
        timing = Timing(clocks[moment], list(clocks.values()), timeless_tables(self.options))
        timing.one_way = one_way_links(timing, links)
        return timing

    def _without_other_examples(self, given: list[Link]) -> Tables:
        """A test set beside the training set must not be joined to it."""
        examples = self.tables[self.target[0]]
        declared = [link for table in self.tables.values() for link in table.declared_links]
        named = {name for link in given + declared for name in (link.table, link.parent)} | {examples.name}
        columns = examples.columns.keys() - {self.target[1]}
        kept = {}
        for name, table in self.tables.items():
            if name not in named and len(columns) > 2 and table.columns.keys() - {self.target[1]} == columns:
                examples.notes.append(f"{name}: not used, as it has the columns of {examples.name}")
            else:
                kept[name] = table
        return kept

    def _open_columns(self, table: Table) -> list[str]:
        """The columns about which the user has said nothing."""
        settled = self.excluded | self.categorical | self.numeric | self.times
        return [name for name in table.columns if (table.name, name) not in settled]

    def _keys(self, given: list[Link], chosen: list[ColumnRef]) -> dict[str, str | None]:
        keys = {
            name: infer_key(table, self.tables, self._open_columns(table), name == self.target[0])
            for name, table in self.tables.items()
        }
        for link in (link for link in given if len(link.columns) == 1):
            key = keys[link.parent]
            if key is None or not self.tables[link.parent].columns[key].is_unique:
                keys[link.parent] = link.parent_columns[0]
        for table, column in (place for place in chosen if place[0] in self.tables):
            require_key(self.tables[table], column)
            keys[table] = column
        if keys[self.target[0]] == self.target[1]:
            raise self.tables[self.target[0]].error(f"column {self.target[1]} cannot be both key and target.")
        return keys

    def _links(self, keys: dict[str, str | None], given: list[Link]) -> list[Link]:
        links = {(link.table, link.columns): link for t in self.tables.values() for link in t.declared_links}
        links |= {(link.table, link.columns): link for link in given}
        columns = {name: self._open_columns(table) for name, table in self.tables.items()}
        finder = LinkFinder(self.tables, keys, columns, self.target[0], self.missing)
        found = finder.complete([link for link in links.values() if self.excluded.isdisjoint(_places(link))])
        kept = [link for link in found if self.excluded.isdisjoint(_places(link))]
        return sorted(kept, key=lambda k: (k.table, list(self.tables[k.table].columns).index(k.columns[0])))

    def _target(self) -> Attribute:
        table, kind = self.tables[self.target[0]], kind_named(self.options.task)
        column = table.columns[self.target[1]]
        if self.target in self.categorical:
            if kind == QUANTITIES:
                raise table.error(
                    f"--categorical {column.name} and --task regression disagree. Leave one out."
                )
            kind = CLASSES
        values = [group[0] for group in spellings(column, self.missing)]
        if kind is None and are_too_many(values, table.n_rows):
            if not self._holds_measurements(table, column):
                raise table.error(
                    f"the target column {column.name} has {len(values):,} different values in {table.n_rows:,} "
                    "rows, which look like neither classes nor measurements. Choose the column with --target, "
                    "or confirm it with --task classification or --task regression."
                )
            kind = QUANTITIES
        if kind == QUANTITIES:
            self.readers[table.name].add(column.name, self.missing)
            return Attribute(*self.target, NUMBER)
        if kind is None and len(values) > MANY_CLASSES and are_numbers(values):
            table.notes.append(f"{table.name}: {column.name} holds {NUMBERS_AS_CLASSES.format(len(values))}")
        return self._classes(table, column)

    def _holds_measurements(self, table: Table, column: Column) -> bool:
        reader = OrderedColumns(table, [column.name], self.missing, self.options)
        is_named = names_numbered_thing(column.name) or is_code(column.name) or names_dotted_code(column.name)
        return self.target in self.numeric or (
            reader.kind(column.name) == NUMBER and (not is_named or is_measurement(table, column))
        )

    def _classes(self, table: Table, column: Column) -> Attribute:
        as_written = self.target in self.categorical
        missing = self._missing_in(column)
        if missing != self.missing and not as_written:
            raise unsure_label(table, column, "NA", self.missing)
        classes = find_classes(table, column, missing, as_written=as_written)
        return Attribute(*self.target, CATEGORY, categories=classes)

    def _missing_in(self, column: Column) -> frozenset[str]:
        return self.missing - {"NA"} if not self.options.missing and is_na_a_code(column) else self.missing

    def _attributes(self, table: Table, key: str | None, links: list[Link]) -> list[Attribute]:
        joining = {place for link in links for place in _places(link)}
        # The day in a key of store and day is also a date to compare.
        for link in (link for link in links if link.table == table.name and len(link.columns) > 1):
            joining -= {(table.name, name) for name in link.columns if holds_dates(table.columns[name].texts)}
        # A name in a table of products or regions is shared by many examples, so it can tell them apart.
        looked_up = self._is_looked_up(table, links)
        if key and looked_up and not may_be_key(key) and holds_names(table.columns[key]):
            joining.discard((table.name, key))
            key = None
        names = [
            name
            for name in table.columns
            if (table.name, name) not in self.excluded
            and self._is_value(table, name, key, joining)
            and not self._copies_labels(table, name, links)
        ]
        reader = OrderedColumns(table, names, self.missing, self.options)
        self.readers[table.name] = reader
        return [self._attribute(reader, name, name == key, looked_up) for name in names]

    def _is_looked_up(self, table: Table, links: list[Link]) -> bool:
        distance = distances(self.target[0], links)
        return any(
            link.parent == table.name
            and distance[link.table] < distance[table.name]
            and not are_unique(self.tables[link.table], link.columns)
            for link in links
        )

    def _is_value(self, table: Table, name: str, key: str | None, joining: Collection[ColumnRef]) -> bool:
        place = (table.name, name)
        if place in self.categorical | self.numeric | self.times:
            return True
        if place in joining:
            return False
        if name != key and may_be_key(name) and is_measurement(table, table.columns[name]):
            return True
        if is_identifier(name):
            return False
        if name == key:
            # A few new rows can be unique by chance, and a model may need the column's facts.
            return not may_be_key(name) and name != table.declared_key and table.n_rows <= MAX_CATEGORIES
        numbering = may_be_key(name) or (name.lower().endswith("id") and names_table(name, table.name))
        return not (numbering and could_name_rows(table.columns[name]) and table.n_rows >= _ENOUGH_ROWS)

    def _copies_labels(self, table: Table, name: str, links: list[Link]) -> bool:
        """Whether a linked table repeats the target column, as the export of a join does."""
        if words(name)[-len(words(self.target[1])) :] != words(self.target[1]):
            return False
        column, labels = table.columns[name], self.tables[self.target[0]].columns[self.target[1]]
        ends = {table.name, self.target[0]}
        for link in (link for link in links if len(ends) == 2 and {link.table, link.parent} == ends):
            rows = parent_rows(link, self.tables)
            child, parent = (column, labels) if link.table == table.name else (labels, column)
            ours, theirs = (
                child.per_row(child.texts)[rows >= 0],
                parent.per_row(parent.texts)[rows[rows >= 0]],
            )
            both = (ours != "") & (theirs != "")
            if both.any() and np.mean(ours[both] == theirs[both]) > 0.95:
                table.warn(f"column {name} repeats the labels, so it is left out.")
                return True
        return False

    def _attribute(self, reader: OrderedColumns, name: str, is_key: bool, looked_up: bool) -> Attribute:
        table, column = reader.table, reader.table.columns[name]
        if (table.name, name) in self.times and reader.kind(name) != DATE:
            digits = np.isfinite(parse_digits(reader.cells[name].texts)).any()
            return Attribute(table.name, name, DATE, DIGITS) if digits else Attribute(table.name, name, TEXT)
        if (table.name, name) in self.times:
            return Attribute(table.name, name, DATE)
        if (table.name, name) in self.numeric:
            return Attribute(table.name, name, NUMBER)
        chosen = (table.name, name) in self.categorical or column.stored_as == CATEGORY
        if not chosen:
            coded = (
                names_dotted_code(name)
                or (is_code(name) and not has_fractions(column.texts))
                or (not is_key and is_serial(table, column, reader.cells[name].texts))
            )
            if not is_key and not coded and (kind := reader.kind(name)):
                return Attribute(table.name, name, kind)
            counts = column.counts[[text not in self.missing for text in column.texts]]
            only_names = not looked_up and hardly_repeat(counts)
            if is_key or only_names or not 0 < len(counts) <= MAX_CATEGORIES:
                return Attribute(table.name, name, TEXT)
        categories = find_categories(table, column, self._missing_in(column), as_written=chosen)
        return Attribute(table.name, name, CATEGORY, categories=categories)


def _places(link: Link) -> list[ColumnRef]:
    return [(link.table, name) for name in link.columns] + [
        (link.parent, name) for name in link.parent_columns
    ]


def hardly_repeat(counts: np.ndarray) -> bool:
    """Whether most rows have a value of their own and no value is common, as with people's names."""
    rows = counts.sum()
    return bool(2 * np.count_nonzero(counts == 1) > rows >= _ENOUGH_ROWS * counts.max(initial=1))
