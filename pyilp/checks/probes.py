"""Goals that read one predicate's or one column's values for an example."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.arrays import FactArrays
from pyilp.checks.naming import computed_predicates, tests_constants, used_predicates
from pyilp.dataset import Dataset
from pyilp.engine.store import Predicate
from pyilp.language.joins import Hop, Rows
from pyilp.language.modes import OLD, Mode
from pyilp.logic.parsing import parse_canonical
from pyilp.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    conjunction,
    indicator,
    substitute,
    variables,
)
from pyilp.logic.writing import as_number, format_term
from pyilp.target import key_variables

_MOST_ANSWERS = 20
_PEEK = 10
"""Facts that are read to see where a predicate holds its key."""

Answers = list[list[tuple[Term, ...]]]
"""For each example, a tuple of values per solution."""


class Probe(NamedTuple):
    literals: tuple[Term, ...]
    """With V0, V1 and so on for the keys. The values are the last literal's own variables."""

    @property
    def predicate(self) -> Indicator:
        return indicator(self.literals[-1])

    def answers(self, data: Dataset, positions: Rows) -> Answers:
        """The first few distinct ones, for these examples."""
        found = _looked_up(self.literals, data.arrays, positions) if data.arrays else None
        return self.proved(data, positions) if found is None else found

    def proved(self, data: Dataset, positions: Rows) -> Answers:
        given = {*key_variables(data.target.n_keys), *variables(*self.literals[:-1])}
        values = [variable for variable in variables(self.literals[-1]) if variable not in given]
        goal = conjunction(self.literals)
        return data.store.answers(data.keys[positions], data.target.key_pattern, values, goal, _MOST_ANSWERS)


def _looked_up(literals: Sequence[Term], arrays: FactArrays, rows: Rows) -> Answers | None:
    """For a chain of links that may end in a column. Prolog would first index each of its predicates."""
    answers: Answers = [[] for _ in rows]
    owners, table = np.arange(len(rows)), arrays.table
    reached: Term = key_variables(1)[0]
    column, seen = arrays.columns.get(indicator(literals[-1])), {reached}
    for literal in literals[:-1] if column else literals:
        pair = arguments(literal)
        hop = Hop(indicator(literal), pair[:1] == (reached,))
        if hop not in arrays.hops or reached not in pair or not _is_new(end := pair[hop.forward], seen):
            return None
        sources, rows = arrays.hops[hop].follow(rows)
        owners, reached, table = owners[sources], end, arrays.hops[hop].end
        seen.add(end)
    texts: Sequence[str] | NDArray[np.object_] | None = arrays.names[table]
    if column:
        row, value = arguments(literals[-1])
        if row != reached or column.table != table or not _is_new(value, seen):
            return None
        filled = column.filled(cells := column.values[rows])
        owners, rows, texts = owners[filled], cells[filled], column.categories
    distinct, codes = np.unique(rows, return_inverse=True)
    firsts = np.sort(np.unique(owners * len(distinct) + codes, return_index=True)[1])
    ranks = np.arange(len(firsts)) - np.searchsorted(owners[firsts], owners[firsts])
    firsts = firsts[ranks < _MOST_ANSWERS]
    spell = cache(as_number if texts is None else lambda place: parse_canonical(str(texts[place])))
    for owner, cell in zip(owners[firsts].tolist(), rows[firsts].tolist(), strict=True):
        answers[owner].append((spell(cell),))
    return answers


def _is_new(term: Term, seen: Collection[Term]) -> bool:
    return isinstance(term, Var) and term not in seen


def probes_of(data: Dataset) -> list[Probe]:
    """One for each kind of fact about the examples, and for each rule or column that a mode reaches from them."""
    if not data.source.generated and any(key.startswith(("[", "key([")) for key in data.keys[:1]):
        # A list is the example itself, so whatever takes it apart may well tell its class.
        return []
    own = {p.indicator: p for p in data.store.predicates() if p.n_facts or p.n_rules}
    started = [_from_keys(mode, data) for mode in data.language.modes]
    paths = [literals for literals in started if literals and all(indicator(g) in own for g in literals)]
    if data.source.generated:
        # In tables, a conjunction is the way to a column. In Prolog files it is a hypothesis.
        return list(dict.fromkeys(map(Probe, paths)))
    keys = set(data.keys.tolist())
    found = [probe for p in own.values() if not p.n_rules for probe in _of_facts(data, p, keys)]
    if data.target.has_class:
        # In Aleph's and Popper's tasks, a rule that tells the classes apart is what is sought.
        found += [Probe(path) for path in paths if len(path) == 1 and own[indicator(path[0])].n_rules]
    # What is computed from the key alone was known before the label. A value that no test can see does no harm.
    harmless = computed_predicates(data)
    if not tests_constants(data):
        harmless |= {predicate for predicate in used_predicates(data) if predicate[1] > data.target.n_keys}
    return [probe for probe in dict.fromkeys(found) if probe.predicate not in harmless]


def _of_facts(data: Dataset, predicate: Predicate, keys: set[str]) -> Iterator[Probe]:
    n_keys = data.target.n_keys
    values = tuple(Var(f"A{position}") for position in range(predicate.arity))
    starts = [0] if predicate.arity >= n_keys else []
    if len(data.target.written_keys) == 1 and predicate.arity > 1:
        rows = data.store.facts(predicate.indicator, _PEEK)
        starts += [i for i in range(1, len(values)) if any(format_term(row[i]) in keys for row in rows)]
    for start in starts:
        args = (*values[:start], *key_variables(n_keys), *values[start + n_keys :])
        yield Probe((Struct(predicate.name, args),))


def _from_keys(mode: Mode, data: Dataset) -> tuple[Term, ...]:
    """The mode's literals with the keys for its inputs, or none if it needs more than the keys."""
    inputs = [place for place in mode.places if place.sign == OLD]
    keys = data.target.written_keys
    if len(inputs) != len(keys) or any(
        isinstance(place.type, str) and kind not in (None, place.type)
        for place, kind in zip(inputs, data.language.key_types, strict=False)
    ):
        return ()
    names: dict[Var, Var] = {key: key for key in key_variables(1)} if not keys else {}
    names.update(zip((place.variable for place in inputs), keys, strict=True))
    return tuple(
        substitute(literal, lambda variable: names.setdefault(variable, Var(f"A{len(names)}")))
        for literal in mode.literals
    )
