"""Lists each relation's answers, outwards from the examples' keys.

Prolog is asked, except for a table's own columns and links. Their arrays give the same answers in the same order.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyilp.arrays import ColumnArray, FactArrays
from pyilp.dataset import Dataset
from pyilp.engine.session import Forbidden, Refusal
from pyilp.features.entities import Entities, Indices, TableRows, Texts
from pyilp.features.relations import ANY, EXAMPLE, INPUT, Output, Relation
from pyilp.language.joins import Adjacency, Hop
from pyilp.logic.terms import Struct, Term, conjunction, variables
from pyilp.target import key_variables

ROUNDS = 6
"""Enough for the longest path, a lookup from its end, and the values there."""

_INPUTS_PER_REQUEST = 20_000
_INFERENCES_PER_INPUT = 1_000
"""A request may take this many for each input, on top of the limit for one test."""

_MOST_ANSWERS, _ANSWERS_PER_FACT = 1_000_000, 4
"""Rules can make up things without end. Listing stops at the first number plus the second for each fact."""

_SPELLED_ALIKE = re.compile(r"'[A-Za-z0-9][ -&(-\[\]-~]*'")
"""A quoted atom that needs its quotes, and no escapes."""


@dataclass
class Answers:
    """A relation's answers: the thing that each was asked of, and for each column its text or its thing."""

    sources: list[Indices] = field(default_factory=list)
    texts: dict[int, list[NDArray[Any]]] = field(default_factory=dict)
    """A table's numbers are left as floats."""
    things: dict[int, list[Indices]] = field(default_factory=dict)
    asked: int = 0
    """The things of the source type that have been asked."""


class Listing:
    """`keys` has, for each of an example's keys, the thing that it names. `failed` has each relation that broke."""

    def __init__(self, data: Dataset, relations: Sequence[Relation], key_types: Sequence[str]):
        types = {EXAMPLE, *key_types, *(relation.source for relation in relations)}
        owned = _owned_types(relations, types, data.target.n_keys)
        self.entities = {kind: Entities(kind in owned) for kind in sorted(types)}
        for relation in relations:
            source, stored = self.entities[relation.source], _stored(data.arrays, relation)
            if data.arrays and stored and not source.owned and not isinstance(source, TableRows):
                table = stored.start if isinstance(stored, Adjacency) else stored.table
                self.entities[relation.source] = TableRows(table, _respelled(data, data.arrays.names[table]))
        self.answers = {relation: Answers() for relation in relations}
        self.failed: dict[Relation, str] = {}
        self._room = _MOST_ANSWERS + _ANSWERS_PER_FACT * sum(p.n_facts for p in data.store.predicates())

        everyone, keyed = np.arange(len(data.keys)), self.entities[key_types[0]]
        self.entities[EXAMPLE].number(everyone, data.keys)
        if data.arrays and isinstance(keyed, TableRows) and keyed.table == data.arrays.table:
            self.keys = [keyed.number_at(everyone)]
        else:
            # Prolog spells the keys, so that they equal its spelling of an answer.
            keys = key_variables(data.target.n_keys)
            _, names = _ask(data, data.keys.tolist(), data.target.key_pattern, keys, "true", len(everyone))
            self.keys = [self.entities[t].number(everyone, n) for t, n in zip(key_types, names, strict=True)]
        for turn in range(ROUNDS):
            met = {kind: len(entities) for kind, entities in self.entities.items()}
            for kind, entities in self.entities.items():
                waiting = [relation for relation in self.answers if relation.source == kind]
                if waiting and (not turn or self.answers[waiting[0]].asked < met[kind]):
                    self._extend(data, waiting, entities, met[kind])

    def _extend(self, data: Dataset, relations: list[Relation], source: Entities, end: int) -> None:
        start = self.answers[relations[0]].asked
        if not (
            relations := [each for each in relations if not self._look_up(data, each, source, start, end)]
        ):
            return
        owners, names = source.owners[start:end], source.names[start:end].tolist()
        pattern = INPUT.name
        if source.owned:
            pattern = f"owned({data.target.key_pattern},{INPUT.name})"
            names = [f"owned({key},{name})" for key, name in zip(data.keys[owners], names, strict=True)]
        for relation in relations:
            try:
                goal = conjunction(relation.goal)
                asked, columns = _ask(data, names, pattern, relation.outputs, goal, self._room)
            except Forbidden:
                raise
            except Refusal as refusal:
                self.failed[relation] = refusal.cause
                del self.answers[relation]
                continue
            found = self._more(relation, start + asked, end)
            for number, (column, texts) in enumerate(zip(relation.columns, columns, strict=True)):
                if self._leads_on(column):
                    things = self.entities[column.type].number(owners[asked], texts)
                    found.things.setdefault(number, []).append(things)
                if self._is_value(column):
                    codes, distinct = pd.factorize(texts)  # so that equal texts share their memory
                    found.texts.setdefault(number, []).append(distinct[codes])

    def _look_up(self, data: Dataset, relation: Relation, source: Entities, start: int, end: int) -> bool:
        """Take the answers from the arrays, if they have them."""
        stored = _stored(data.arrays, relation)
        if not stored or not isinstance(source, TableRows) or source.places.max(initial=0) >= source.n_rows:
            return False
        (column,), rows = relation.columns, source.places[start:end]
        if isinstance(stored, Adjacency):
            target = self.entities.get(column.type)
            if not isinstance(target, TableRows) or self._is_value(column):
                return False
            if (source.table, target.table) != (stored.start, stored.end):
                return False
            asked, reached = stored.follow(rows)
            self._more(relation, start + asked, end).things.setdefault(0, []).append(
                target.number_at(reached)
            )
            return True
        is_amount = column.compared and not column.constant
        if stored.table != source.table or self._leads_on(column) or is_amount != (stored.categories is None):
            return False
        asked = np.flatnonzero(stored.filled(cells := stored.values[rows]))
        cells = cells[asked]
        if stored.categories is not None:
            cells = _respelled(data, np.array(stored.categories, dtype=object))[cells]
        self._more(relation, start + asked, end).texts.setdefault(0, []).append(cells)
        return True

    def _more(self, relation: Relation, sources: Indices, asked: int) -> Answers:
        self._room -= len(sources)
        found = self.answers[relation]
        found.asked = asked
        found.sources.append(sources)
        return found

    def _leads_on(self, column: Output) -> bool:
        return column.type in self.entities and not (column.constant and column.type == ANY)

    def _is_value(self, column: Output) -> bool:
        return not self._leads_on(column) or column.constant or column.compared or column.type == ANY


def _stored(arrays: FactArrays | None, relation: Relation) -> ColumnArray | Adjacency | None:
    """The column or the link that the relation calls, if it does no more."""
    if arrays is None or len(relation.columns) != 1:
        return None
    predicate, (output,) = relation.predicate, relation.outputs
    if relation.goal == (Struct(predicate[0], (INPUT, output)),):
        return arrays.columns.get(predicate) or arrays.hops.get(Hop(predicate, True))
    is_reversed = relation.goal == (Struct(predicate[0], (output, INPUT)),)
    return arrays.hops.get(Hop(predicate, False)) if is_reversed else None


def _respelled(data: Dataset, texts: Texts) -> Texts:
    """Constants as Prolog writes them in an answer."""
    odd = [
        at for at, text in enumerate(texts.tolist()) if text[0] == "'" and not _SPELLED_ALIKE.fullmatch(text)
    ]
    if odd:
        texts = texts.copy()
        texts[odd] = _ask(data, texts[odd].tolist(), INPUT.name, [INPUT], "true", len(odd))[1][0]
    return texts


def _owned_types(relations: Sequence[Relation], types: Collection[str], n_keys: int) -> set[str]:
    """The types that are asked about together with a key, and those that lead to such a type."""
    keys = set(key_variables(n_keys))
    owned = {EXAMPLE, *(relation.source for relation in relations if keys & set(variables(*relation.goal)))}
    for _ in types:
        owned |= {r.source for r in relations if any(column.type in owned for column in r.columns)}
    return owned


def _ask(
    data: Dataset, inputs: list[str], pattern: str, outputs: Sequence[Term], goal: Term, room: int
) -> tuple[Indices, list[Texts]]:
    """For each answer the position of its input, and the texts of each output."""
    positions, lines = [np.zeros(0, dtype=np.intp)], [np.zeros((0, len(outputs)), dtype=object)]
    for start in range(0, len(inputs), _INPUTS_PER_REQUEST):
        some = inputs[start : start + _INPUTS_PER_REQUEST]
        limit = data.store.safety.inference_limit + _INFERENCES_PER_INPUT * len(some)
        found = data.store.list_relation(some, pattern, outputs, goal, limit, room)
        rows = np.array(found, dtype=object).reshape(-1, len(outputs) + 1)
        room -= len(rows)
        positions.append(rows[:, 0].astype(np.intp) + (start - 1))
        lines.append(rows[:, 1:])
    return np.concatenate(positions), list(np.concatenate(lines).T)
