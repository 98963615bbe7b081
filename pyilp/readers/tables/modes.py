"""The language of tests that follows from a schema, as ACE declarations."""

from collections.abc import Collection, Iterator

import numpy as np

from pyilp.logic.writing import quote_atom
from pyilp.readers.tables.constants import constant_text
from pyilp.readers.tables.paths import Join, JoinPath, find_paths
from pyilp.schema import CATEGORY, NUMBER, TEXT, Attribute, TableSchema

# How many links one test may follow: from the example, and from a row that an earlier test found.
_HOPS_FROM_EXAMPLE = 4
_HOPS_FROM_ROW = 2
_HOPS_IN_AGGREGATE = 2
# Counting the rows of each category takes a pass per category.
_MAX_COUNTED_CATEGORIES = 8


class Modes:
    def __init__(self, schema: TableSchema, steps: list[Join], sizes: dict[str, int], gaps: Collection[str]):
        """`gaps` holds the predicates of the attributes that have missing values."""
        self.schema, self.steps, self.sizes, self.gaps = schema, steps, sizes, gaps
        self.tested = [attribute for attribute in schema.attributes if attribute.kind != TEXT]

    def declarations(self) -> str:
        target = self.schema.target
        lines = [f"predict({quote_atom(target.predicate)}(+{self._type(target.table)},-class))."]
        lines += ["typed_language(yes).", *(f"type({signature})." for signature in self._signatures())]
        for table, paths in self._paths():
            for goals in self._tests(table, paths):
                lines.append(f"rmode({goals[0]})." if len(goals) == 1 else f"rmode(({', '.join(goals)})).")
        return "\n".join(lines) + "\n"

    def _type(self, table: str) -> str:
        return quote_atom(f"{table}_row") if len(self.schema.keys) > 1 else "row"

    def _signatures(self) -> Iterator[str]:
        for attribute in self.tested:
            yield _literal(
                attribute, self._type(attribute.table), CATEGORY if attribute.kind == CATEGORY else NUMBER
            )
        for step in (step for step in self.steps if step.upward):
            yield _hop(step, self._type(step.start), self._type(step.end))
        if self.steps:
            # Without a type, an aggregate's result would be offered to later tests as a row.
            yield "number >= number"

    def _paths(self) -> Iterator[tuple[str, list[JoinPath]]]:
        target = self.schema.target.table
        once = np.ones(self.sizes[target], dtype=np.int64)
        from_example = find_paths(target, once, self.steps, self.sizes, _HOPS_FROM_EXAMPLE)
        yield target, from_example
        # The way back to the example leads to rows that earlier tests have already found.
        onward = [step for step in self.steps if not (step.upward and step.relation.parent_first)]
        for table in (table for table in self.schema.keys if table != target):
            visits = np.zeros(self.sizes[table], dtype=np.int64)
            for path in (path for path in from_example if path.steps[-1].end == table):
                visits = np.maximum(visits, path.visits)
            yield table, find_paths(table, visits, onward, self.sizes, _HOPS_FROM_ROW)

    def _tests(self, table: str, paths: list[JoinPath]) -> Iterator[list[str]]:
        """Every test that starts from a row of this table, the simplest first, since ties go to the first."""
        is_target = table == self.schema.target.table
        only_the_example = is_target and all(path.steps[-1].end != table for path in paths)
        yield from self._value_tests(table, "+R", complete=only_the_example)
        for path in paths:
            chain = _chain(path, "-")
            if not path.always:
                yield chain
            complete = only_the_example and path.always and not path.to_many
            for test in self._value_tests(path.steps[-1].end, f"R{len(chain)}", complete):
                yield chain + test
        for path in paths:
            if path.to_many and len(path.steps) <= (_HOPS_IN_AGGREGATE if is_target else 1):
                yield from self._aggregates(path, with_values=is_target)

    def _value_tests(self, table: str, row: str, complete: bool) -> Iterator[list[str]]:
        """`complete` says that an example has exactly one such row, so that `>=` would only mirror `=<`."""
        for attribute in (attribute for attribute in self.tested if attribute.table == table):
            has_gaps = attribute.predicate in self.gaps
            if attribute.kind == CATEGORY:
                yield [_literal(attribute, row, "#")]
            else:
                yield [_literal(attribute, row, "-V"), "V =< #"]
                if has_gaps or not complete:
                    yield [_literal(attribute, row, "-V"), "V >= #"]
            if has_gaps:
                yield [_literal(attribute, row, "-V")]

    def _aggregates(self, path: JoinPath, with_values: bool) -> Iterator[list[str]]:
        """There is no `min` or `max`: "some value is at most T" says the same, and names the row."""
        chain, row = _chain(path, ""), f"R{len(path.steps)}"
        yield _aggregate("count", chain)
        for attribute in (a for a in self.tested if with_values and a.table == path.steps[-1].end):
            if attribute.kind == NUMBER:
                yield _aggregate("sum(V)", [*chain, _literal(attribute, row, "V")])
                yield _aggregate("mean(V)", [*chain, _literal(attribute, row, "V")])
            elif 1 < len(attribute.categories) <= _MAX_COUNTED_CATEGORIES:
                constants = ",".join(map(constant_text, attribute.categories))
                yield _aggregate("count", [*chain, _literal(attribute, row, f"#[{constants}]")])


def _literal(attribute: Attribute, row: str, value: str) -> str:
    return f"{quote_atom(attribute.predicate)}({row},{value})"


def _hop(step: Join, start: str, end: str) -> str:
    first, second = (start, end) if step.hop.forward else (end, start)
    return f"{quote_atom(step.relation.predicate)}({first},{second})"


def _chain(path: JoinPath, new: str) -> list[str]:
    return [_hop(step, f"R{i}" if i else "+R", f"{new}R{i + 1}") for i, step in enumerate(path.steps)]


def _aggregate(function: str, goals: list[str]) -> list[str]:
    query = goals[0] if len(goals) == 1 else f"({', '.join(goals)})"
    return [f"aggregate_all({function}, {query}, N)", "N >= #"]
