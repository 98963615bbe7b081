"""Tables as a task: a fact per cell and per link, with the labels kept apart."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyilp.arrays import DAY, ColumnArray, FactArrays
from pyilp.engine.columns import ColumnFacts
from pyilp.errors import InputError
from pyilp.logic.terms import Term
from pyilp.readers.molecules.columns import require_rdkit
from pyilp.readers.tables.categories import Drift, find_drift, respell
from pyilp.readers.tables.constants import constant, constant_texts, number_texts
from pyilp.readers.tables.dates import minutes_since_midnight
from pyilp.readers.tables.inference import Inference, hardly_repeat
from pyilp.readers.tables.keys import row_constants, row_names, usable_key
from pyilp.readers.tables.links import parent_rows, warn_of_orphans
from pyilp.readers.tables.matching import match_tables
from pyilp.readers.tables.modes import Modes
from pyilp.readers.tables.notes import describe
from pyilp.readers.tables.options import TableOptions, find_all, find_column
from pyilp.readers.tables.ordered import OrderedColumns
from pyilp.readers.tables.paths import Join, join_limit, steps_along
from pyilp.readers.tables.source import TableSource
from pyilp.readers.tables.table import Tables
from pyilp.readers.tables.task import Task
from pyilp.readers.tables.timing import Horizons, check_same_moment, known_attributes, rules, windows
from pyilp.schema import DATE, ORDERED, TEXT, TIME, Attribute, Link, Schema, TableSchema

if TYPE_CHECKING:
    from pyilp.readers.molecules.cells import Molecules


def translate(name: str, tables: Tables, options: TableOptions, like: Schema | None) -> Task:
    if not tables or not all(table.columns for table in tables.values()):
        raise InputError("there is no table to read, or one without columns.")
    files = sorted({table.file for table in tables.values() if table.file})
    if isinstance(like, TableSchema):
        translation = _read_alike(tables, options, deepcopy(like))
    else:
        inference = Inference(tables, options)
        translation = Translation(tables, inference.schema(), inference.readers)
        translation.fit_schema_to_rows()
    task = translation.task(name)
    if translation.molecules:
        outcome = "is left unlabelled" if like is None else "cannot be classified"
        translation.molecules.warn_of_unreadable(outcome)
        if task.schema.kind.is_exact:
            translation.molecules.warn_of_conflicts(task.labels)
    task.files = files
    task.describes_examples |= like is not None
    return task


def _read_alike(tables: Tables, options: TableOptions, schema: TableSchema) -> "Translation":
    usual = (schema.target.column, f"{schema.target.table}.{schema.target.column}")
    renamed = options.target is not None and options.target not in usual
    target = find_column(str(options.target), tables, "--target")[1] if renamed else None
    tables = match_tables(tables, schema, target, options.smiles)
    check_same_moment(options, schema)
    schema.missing = sorted({*schema.missing, *options.missing})
    schema.attributes = [a for a in schema.attributes if a.column in tables[a.table].columns]
    schema.first_year = options.first_year or schema.first_year
    for attribute in (schema.target, *schema.attributes):
        attribute.categories = [text for text in attribute.categories if text not in options.missing]
    notation = replace(
        options, date_format=options.date_format or schema.date_format, first_year=schema.first_year
    )
    readers = {}
    for name, table in tables.items():
        own = [a for a in (*schema.attributes, schema.target) if a.table == name and not a.descriptor]
        columns = [a.column for a in own if a.kind in ORDERED and a.column in table.columns]
        readers[name] = OrderedColumns(table, columns, set(schema.missing), notation, for_model=True)
    translation = Translation(tables, schema, readers)
    confirmed = find_all(options.categorical, tables, "--categorical")
    for a in (a for a in schema.attributes if (a.table, a.column) not in confirmed):
        if drift := find_drift(
            tables[a.table], tables[a.table].columns[a.column], a.categories, schema.missing
        ):
            translation.drifts.append((a, drift))
    return translation


class Translation:
    def __init__(self, tables: Tables, schema: TableSchema, readers: dict[str, OrderedColumns]):
        self.tables, self.schema, self.readers = tables, schema, readers
        self.missing = frozenset(schema.missing)
        self.drifts: list[tuple[Attribute, Drift]] = []
        self.examples = tables[schema.target.table]
        if not self.examples.n_rows:
            raise self.examples.error("there are no examples: the table has a header, but no rows.")
        self.links = {relation.link: parent_rows(relation.link, tables) for relation in schema.relations}
        for link, rows in self.links.items():
            warn_of_orphans(link, rows, tables, self.missing)
        schema.keys = {name: usable_key(tables[name], key) for name, key in schema.keys.items()}
        self.molecules = self._molecules() if schema.molecules else None
        self.undescribed = np.flatnonzero(self.molecules.undescribed() if self.molecules else [])
        self.clocks = schema.timing.clocks if schema.timing else []
        self.seconds = {
            (a.table, a.column): readers[a.table].seconds(a) for a in schema.attributes if a.kind == DATE
        }
        self.horizons = Horizons(schema.timing, self.seconds, tables, self.links) if schema.timing else None
        self.rows = {name: np.arange(tables[name].n_rows) for name in schema.keys}
        """Those that become facts. One that is too late for every example does not."""
        if self.horizons:
            self.horizons.check()
            self.rows = {name: rows[self.horizons.seen(name)] for name, rows in self.rows.items()}
        self.parents = [self._parents_among_rows(relation.link) for relation in schema.relations]
        self.values = {a.predicate: self._read(a)[self.rows[a.table]] for a in schema.attributes}
        self.values |= {c.seconds: self.seconds[c.table, c.column][self.rows[c.table]] for c in self.clocks}

    def fit_schema_to_rows(self) -> None:
        """Nothing about the language may follow from the rows that were left out."""
        for clock in (clock for clock in self.clocks if clock.guard):
            clock.windows = windows(self.values[clock.seconds][~np.isnan(self.values[clock.seconds])])
        for attribute in self.schema.attributes:
            if attribute.categories and len(self.rows[attribute.table]) < self.tables[attribute.table].n_rows:
                attribute.categories = sorted(
                    set(attribute.categories) & set(self.values[attribute.predicate])
                )

    def task(self, name: str) -> Task:
        schema = self.schema
        sizes = {table: len(rows) for table, rows in self.rows.items()}
        steps = [
            step
            for relation, rows in zip(schema.relations, self.parents, strict=True)
            for step in steps_along(relation, rows, sizes)
        ]
        names = {
            table: row_constants(self.tables[table], key)[self.rows[table]]
            for table, key in schema.keys.items()
        }
        columns = {a.predicate: self._facts(a.predicate, names[a.table]) for a in schema.attributes}
        seconds = {c.seconds: self._facts(c.seconds, names[c.table]) for c in self.clocks}
        gaps = {predicate for predicate, facts in (columns | seconds).items() if (facts.codes < 0).any()}
        gaps -= set(self.molecules.complete_descriptors()) if self.molecules else set()
        links = [
            ColumnFacts(r.predicate, names[r.link.table], parents, names[r.link.parent], r.parent_first)
            for r, parents in zip(schema.relations, self.parents, strict=True)
        ]
        return Task(
            name=name,
            facts=[*(columns[a.predicate] for a in schema.attributes if not a.is_derived), *links],
            derived=[*(columns[a.predicate] for a in schema.attributes if a.is_derived), *seconds.values()],
            clauses="".join(self._clauses(names)),
            modes=list(Modes(schema, steps, sizes, gaps).declarations()),
            keys=[(constant(text),) for text in row_names(self.examples, schema.keys[schema.target.table])],
            labels=self._labels(),
            notes=describe(schema, self.tables),
            schema=schema,
            source=self._source(),
            table=self._frame() if len(schema.keys) == 1 else None,
            describes_examples=bool(schema.relations) or any(map(self._can_tell_apart, schema.attributes)),
            arrays=replace(self._arrays(columns, steps, sizes), names=names),
            horizons=self.horizons,
            undescribed=frozenset(self.undescribed.tolist()),
        )

    def _molecules(self) -> "Molecules":
        require_rdkit()
        from pyilp.readers.molecules.cells import Molecules

        return Molecules(self.schema, self.tables, self.links)

    def _parents_among_rows(self, link: Link) -> np.ndarray:
        if not self.horizons:
            return self.links[link]
        places = np.full(self.tables[link.parent].n_rows + 1, -1)
        places[self.rows[link.parent]] = np.arange(len(self.rows[link.parent]))
        return np.asarray(places[self.links[link][self.rows[link.table]]])

    def _arrays(self, facts: dict[str, ColumnFacts], steps: list[Join], sizes: dict[str, int]) -> FactArrays:
        schema = self.schema
        columns = {(a.predicate, 2): self._cells(a, facts[a.predicate]) for a in schema.attributes}
        columns |= {(c.seconds, 2): ColumnArray(c.table, self.values[c.seconds], None) for c in self.clocks}
        return FactArrays(
            schema.target.table,
            columns,
            {step.hop: step.adjacency for step in steps},
            join_limit(sizes),
            (schema.timing.moment.seconds, 2) if schema.timing else None,
            {rule: (c.seconds, 2) for c in self.clocks for rule in ((c.guard, 2), (c.age, 3))},
        )

    def _can_tell_apart(self, attribute: Attribute) -> bool:
        if attribute.kind != TEXT:
            return True
        counts = pd.Series(self.values[attribute.predicate]).value_counts().to_numpy()
        return bool(counts.max(initial=0) > 1) and not hardly_repeat(counts)

    def _read(self, attribute: Attribute) -> np.ndarray:
        """A value per row: a float or NaN, or else a text or None."""
        if self.molecules and self.molecules.holds(attribute):
            return self.molecules.values(attribute)
        if attribute.since:
            until, since = (
                self.seconds[attribute.table, name] for name in (attribute.column, attribute.since)
            )
            return np.asarray((until - since) / DAY)
        if attribute.kind in ORDERED:
            return self.readers[attribute.table].read(attribute)
        column = self.tables[attribute.table].columns[attribute.column]
        return column.per_row(respell(column, attribute.categories, self.missing))

    def _cells(self, attribute: Attribute, facts: ColumnFacts) -> ColumnArray:
        if attribute.kind in ORDERED:
            return ColumnArray(attribute.table, self.values[attribute.predicate], None)
        return ColumnArray(attribute.table, facts.codes.astype(np.intp), tuple(facts.values))

    def _labels(self) -> list[Term | None]:
        if self.schema.target.column not in self.examples.columns:
            return [None] * self.examples.n_rows
        cells = self._read(self.schema.target).astype(object)
        cells[self.undescribed] = cells[pd.isna(cells)] = None
        terms = {cell: constant(cell) for cell in set(cells) if isinstance(cell, str)}
        return [terms.get(cell, cell) for cell in cells]

    def _facts(self, predicate: str, rows: np.ndarray) -> ColumnFacts:
        codes, distinct = pd.factorize(self.values[predicate])
        spell = constant_texts if distinct.dtype == object else number_texts
        narrow = codes.astype(np.min_scalar_type(-len(distinct) - 1))
        return ColumnFacts(predicate, rows, narrow, spell(distinct))

    def _clauses(self, names: dict[str, np.ndarray]) -> Iterator[str]:
        yield from rules(self.schema.timing) if self.schema.timing else ()
        yield from self.molecules.clauses(self.rows, names) if self.molecules else ()

    def _frame(self) -> pd.DataFrame:
        columns = {}
        for attribute in (each for each in known_attributes(self.schema) if each.kind != TEXT):
            values = self.values[attribute.predicate]
            if attribute.kind == DATE:
                values = self.seconds[attribute.table, attribute.column] / DAY
            elif attribute.kind == TIME:
                values = minutes_since_midnight(values)
            columns[attribute.title] = pd.Series(
                np.where(pd.isna(values), np.nan, values), dtype=values.dtype
            )
        return pd.DataFrame(columns, index=pd.RangeIndex(self.examples.n_rows))

    def _source(self) -> TableSource:
        has_key = bool(self.schema.keys[self.examples.name])
        return TableSource(
            self.examples, self.schema.target.column, has_key, self.tables, self.links, self.drifts
        )
