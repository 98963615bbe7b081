"""The language of tests that follows from a schema."""

from collections.abc import Collection, Iterator
from typing import cast

import numpy as np

from pyilp.language.modes import NEW, OLD, THRESHOLD, Comparison, Mode, Place, Slot
from pyilp.logic.terms import LIST, Struct, Term, Var, arguments, conjunction, conjuncts, indicator
from pyilp.logic.writing import format_term
from pyilp.readers.molecules import modes as chemistry
from pyilp.readers.tables.constants import constant
from pyilp.readers.tables.paths import Join, JoinPath, find_paths
from pyilp.readers.tables.timing import known_attributes
from pyilp.schema import CATEGORY, NUMBER, ORDERED, TEXT, Attribute, Clock, Link, TableSchema

# How many links one test may follow: from the example, and from a row that an earlier test found.
HOPS_FROM_EXAMPLE = 4
_HOPS_FROM_ROW = 2
_HOPS_IN_AGGREGATE = 2
# Counting the rows of each category takes a pass per category.
_MAX_COUNTED_CATEGORIES = 8

_ROW, _OTHER, _VALUE, _RESULT, _AGE = map(Var, ("R", "Other", "V", "N", "Days"))
_SOME_EXAMPLE = Struct(OLD, (Var("Example"),))
_GIVEN, _ANY_VALUE = Struct(OLD, (_ROW,)), Struct(NEW, (_VALUE,))
_AT_LEAST = Comparison(Struct(">=", (_OTHER, THRESHOLD)), _OTHER, upward=True, strict=False, guarded=False)


def row_type(schema: TableSchema, table: str) -> str:
    return f"{table}_row" if len(schema.keys) > 1 else "row"


class Modes:
    def __init__(self, schema: TableSchema, steps: list[Join], sizes: dict[str, int], gaps: Collection[str]):
        """`gaps` holds the predicates of the attributes that have missing values."""
        self.schema, self.sizes, self.gaps = schema, sizes, gaps
        self.steps = [step for step in steps if is_open(schema, step.relation.link, step.upward)]
        self.upward = [step for step in steps if step.upward]
        self.tested = [attribute for attribute in known_attributes(schema) if attribute.kind != TEXT]
        self.clocks = schema.timing.clocks if schema.timing and schema.relations else []
        self.times = {clock.table: clock for clock in self.clocks if clock.guard}

    def declarations(self) -> Iterator[Term]:
        """As in ACE's language, in which a user may add more."""
        target = self.schema.target
        key, label = Struct(OLD, (row_type(self.schema, target.table),)), Struct(NEW, ("class",))
        yield Struct("predict", (_cell(target, key, label),))
        yield Struct("typed_language", ("yes",))
        yield from (Struct("type", (signature,)) for signature in self._signatures())
        for table, paths in self._paths():
            yield from (Struct("rmode", (conjunction(goals),)) for goals in self._tests(table, paths))
        for goals in chemistry.part_tests() if self.schema.molecules else ():
            yield Struct("rmode", (conjunction(goals),))

    def _signatures(self) -> Iterator[Term]:
        for attribute in self.tested:
            kind = CATEGORY if attribute.kind == CATEGORY else NUMBER
            yield _cell(attribute, row_type(self.schema, attribute.table), kind)
        for step in self.upward:
            yield _hop(step, row_type(self.schema, step.start), row_type(self.schema, step.end))
        example = row_type(self.schema, self.schema.target.table)
        for clock in self.clocks:
            yield Struct(clock.age, (example, row_type(self.schema, clock.table), NUMBER))
            yield from [Struct(clock.guard, (example, row_type(self.schema, clock.table)))] * bool(
                clock.guard
            )
        for column in self.schema.molecules:
            yield from chemistry.signatures(column, row_type(self.schema, column.table))
        yield from chemistry.part_signatures() if self.schema.molecules else ()
        if self.steps:
            # Without a type, an aggregate's result would be offered to later tests as a row.
            yield Struct(">=", (NUMBER, NUMBER))

    def _paths(self) -> Iterator[tuple[str, list[JoinPath]]]:
        target = self.schema.target.table
        once = np.ones(self.sizes[target], dtype=np.int64)
        from_example = find_paths(target, once, self.steps, self.sizes, HOPS_FROM_EXAMPLE)
        yield target, from_example
        # The way back to the example leads to rows that earlier tests have already found.
        onward = [step for step in self.steps if not (step.upward and step.relation.parent_first)]
        for table in (table for table in self.schema.keys if table != target):
            visits = np.zeros(self.sizes[table], dtype=np.int64)
            for path in (path for path in from_example if path.steps[-1].end == table):
                visits = np.maximum(visits, path.visits)
            yield table, find_paths(table, visits, onward, self.sizes, _HOPS_FROM_ROW)

    def _tests(self, table: str, paths: list[JoinPath]) -> Iterator[list[Term]]:
        """Every test that starts from a row of this table, the simplest first, since ties go to the first."""
        is_target = table == self.schema.target.table
        only_the_example = is_target and all(path.steps[-1].end != table for path in paths)
        example = _GIVEN if is_target else _SOME_EXAMPLE
        yield from self._value_tests(table, _GIVEN, complete=only_the_example)
        yield from () if is_target else self._age_tests(table, example, _GIVEN)
        for path in paths:
            chain, end = self._chain(path, example, marked=True), path.steps[-1].end
            always = path.always and not any(step.end in self.times for step in path.steps)
            if not always:
                yield chain
            complete = only_the_example and always and not path.to_many
            for test in self._value_tests(end, _end_of(path), complete):
                yield chain + test
            yield from (chain + test for test in self._age_tests(end, example, _end_of(path)))
        for path in paths:
            if path.to_many and len(path.steps) <= (_HOPS_IN_AGGREGATE if is_target else 1):
                chain, clock = self._chain(path, example, marked=False), self.times.get(path.steps[-1].end)
                yield from self._aggregates(path, chain, with_values=is_target)
                for recent in _recent(clock, _end_of(path)) if clock and is_target else ():
                    yield from self._aggregates(path, chain + recent, with_values=True)

    def _chain(self, path: JoinPath, example: Term, marked: bool) -> list[Term]:
        goals, start = [], cast(Term, _GIVEN)
        for number, step in enumerate(path.steps, 1):
            end = Var(f"R{number}")
            goals.append(_hop(step, start, Struct(NEW, (end,)) if marked else end))
            if step.end in self.times:
                goals.append(Struct(self.times[step.end].guard, (example, end)))
            start = end
        return goals

    def _age_tests(self, table: str, example: Term, row: Term) -> Iterator[list[Term]]:
        for clock in (clock for clock in self.clocks if clock.table == table):
            for symbol in ("=<", ">="):
                yield [Struct(clock.age, (example, row, _ANY_VALUE)), Struct(symbol, (_VALUE, "#"))]

    def _value_tests(self, table: str, row: Term, complete: bool) -> Iterator[list[Term]]:
        """`complete` says that an example has exactly one such row, so that `>=` would only mirror `=<`."""
        for column in (column for column in self.schema.molecules if column.table == table):
            yield from chemistry.molecule_tests(column, row)
        for attribute in (attribute for attribute in self.tested if attribute.table == table):
            has_gaps, has_value = attribute.predicate in self.gaps, _cell(attribute, row, _ANY_VALUE)
            if attribute.kind == CATEGORY:
                yield [_cell(attribute, row, "#")]
            else:
                yield [has_value, Struct("=<", (_VALUE, "#"))]
                if has_gaps or not complete:
                    yield [has_value, Struct(">=", (_VALUE, "#"))]
            if has_gaps:
                yield [has_value]

    def _aggregates(self, path: JoinPath, chain: list[Term], with_values: bool) -> Iterator[list[Term]]:
        """There is no `min` or `max`: "some value is at most T" says the same, and names the row."""
        row = _end_of(path)
        yield _aggregate("count", chain)
        for attribute in (a for a in self.tested if with_values and a.table == path.steps[-1].end):
            if attribute.kind == NUMBER:
                for function in ("sum", "mean"):
                    yield _aggregate(Struct(function, (_VALUE,)), [*chain, _cell(attribute, row, _VALUE)])
            elif 1 < len(attribute.categories) <= _MAX_COUNTED_CATEGORIES:
                constants = Struct("#", (Struct(LIST, tuple(map(constant, attribute.categories))),))
                yield _aggregate("count", [*chain, _cell(attribute, row, constants)])


def is_open(schema: TableSchema, link: Link, upward: bool) -> bool:
    in_time = upward or schema.timing is None or link not in schema.timing.one_way
    return in_time and (link, upward) not in schema.closed


def _cell(attribute: Attribute, row: Term, value: Term) -> Term:
    return Struct(attribute.predicate, (row, value))


def _hop(step: Join, start: Term, end: Term) -> Term:
    return Struct(step.relation.predicate, (start, end) if step.hop.forward else (end, start))


def _end_of(path: JoinPath) -> Var:
    return Var(f"R{len(path.steps)}")


def _recent(clock: Clock, row: Term) -> Iterator[list[Term]]:
    for days in clock.windows:
        yield [Struct(clock.age, (_GIVEN, row, _AGE)), Struct("=<", (_AGE, days))]


def _aggregate(function: Term, goals: list[Term]) -> list[Term]:
    return [Struct("aggregate_all", (function, conjunction(goals), _RESULT)), Struct(">=", (_RESULT, "#"))]


def spelled(term: Term) -> str:
    """A declaration as it enters the data's fingerprint. Study folders store that, so the spelling is fixed."""
    (name, arity), parts = indicator(term), arguments(term)
    if name == ",":
        return f"({', '.join(map(spelled, conjuncts(term)))})"
    if name in (OLD, NEW, "#") and arity < 2:
        return name + "".join(map(format_term, parts))
    if name in (">=", "=<"):
        return f" {name} ".join(map(spelled, parts))
    separator = ", " if (name, arity) == ("aggregate_all", 3) else ","
    return f"{format_term(name)}({separator.join(map(spelled, parts))})" if parts else format_term(term)


def table_modes(schema: TableSchema) -> dict[Mode, str]:
    """Each column and link as a mode of one literal, also those too wide for a tree. With its name in the tables."""

    def row_of(table: str, variable: Var, sign: str) -> Place:
        return Place(variable, sign, format_term(row_type(schema, table)))

    modes = {}
    for attribute in known_attributes(schema):
        literal, row = Struct(attribute.predicate, (_ROW, _OTHER)), row_of(attribute.table, _ROW, OLD)
        if attribute.kind in ORDERED:
            modes[Mode((literal,), (row, Place(_OTHER, NEW, NUMBER)), (), _AT_LEAST)] = attribute.title
        else:
            modes[Mode((literal,), (row,), (Slot(_OTHER, collected=True),))] = attribute.column
    for clock in schema.timing.clocks if schema.timing else ():
        literal, row = Struct(clock.seconds, (_ROW, _OTHER)), row_of(clock.table, _ROW, OLD)
        modes[Mode((literal,), (row, Place(_OTHER, NEW, NUMBER)), (), _AT_LEAST)] = (
            f"days_since({clock.column})"
        )
    for column in schema.molecules:
        modes |= chemistry.feature_modes(column, format_term(row_type(schema, column.table)))
    for relation in schema.relations:
        link = relation.link
        alike = [r for r in schema.relations if (r.link.table, r.link.parent) == (link.table, link.parent)]
        by = f"[{','.join(link.columns)}]" if len(alike) > 1 or link.table == link.parent else ""
        for upward, start, end in ((True, link.table, link.parent), (False, link.parent, link.table)):
            if not is_open(schema, link, upward):
                continue
            pair = (_OTHER, _ROW) if upward == relation.parent_first else (_ROW, _OTHER)
            places = row_of(start, _ROW, OLD), row_of(end, _OTHER, NEW)
            name = f"{end}[by {by[1:]}" if by and not upward else end + by
            modes[Mode((Struct(relation.predicate, pair),), places, ())] = name
    return modes
