"""Gathers each example's facts, in a form that does not depend on the names of its parts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pyilp.checks.naming import computed_predicates
from pyilp.dataset import Dataset
from pyilp.engine.store import Fact
from pyilp.language.language import Language
from pyilp.language.modes import Type
from pyilp.logic.terms import Indicator, Term, Var, arguments, indicator, variables
from pyilp.readers.labels import Key

Column = tuple[Indicator, int]
Thing = tuple[Type, Term]
"""A key or a part of an example, with its type: a customer and an order may both be number 1."""

_ROUNDS = 3
"""How far apart two parts can be and still be told apart by each other's facts."""


class Descriptions:
    def __init__(self, data: Dataset, facts: Mapping[Indicator, Sequence[Fact]], keys: Sequence[Key]):
        self._key_types = data.language.key_types
        types, visible = _column_types(data.language, set(facts))
        self._columns: dict[Column, Type] = {}
        self._named = _named_types(data)
        for position, kind in enumerate(self._key_types):
            values = {key[position] for key in keys}
            for predicate, rows in facts.items():
                for column in _key_columns(data, predicate, rows, values, kind, types):
                    self._columns.setdefault(column, kind)
        unseen = {*visible, *self._key_types}
        self._columns.update(
            {c: kind for c, kind in types.items() if kind not in unseen and c not in self._columns}
        )
        self._facts_of: dict[Thing, list[tuple[Indicator, Fact]]] = defaultdict(list)
        for (predicate, position), kind in self._columns.items():
            for row in facts[predicate]:
                self._facts_of[kind, row[position]].append((predicate, row))

    def has_facts(self, key: Key) -> bool:
        return any(thing in self._facts_of for thing in zip(self._key_types, key, strict=True))

    def summaries(self, keys: Sequence[Key]) -> list[int]:
        """A number for each key, the same for those whose facts are the same but for names."""
        things = [list(zip(self._key_types, key, strict=True)) for key in keys]
        parts = self._parts({thing for own in things for thing in own})
        summary = {thing: self._summary(thing, own) for thing, own in parts.items()}
        summary |= {thing: hash(repr(thing)) for thing in summary if thing[0] in self._named}
        return [hash((*(summary[t] for t in own), *map(own.index, own))) for own in things]

    def _things_in(self, predicate: Indicator, row: Fact) -> Iterator[Thing]:
        return (
            (self._columns[predicate, i], v) for i, v in enumerate(row) if (predicate, i) in self._columns
        )

    def _parts(self, keys: set[Thing]) -> dict[Thing, list[Thing]]:
        """For each key: itself, and the things that only its facts lead to, or only theirs."""
        parts = {key: [key] for key in keys}
        owners: dict[Thing, Thing | None] = {key: key for key in keys}
        latest = list(keys)
        while latest:
            claims: dict[Thing, Thing | None] = {}
            for thing in latest:
                for fact in self._facts_of.get(thing, ()):
                    for other in self._things_in(*fact):
                        if other not in owners and claims.setdefault(other, owners[thing]) != owners[thing]:
                            claims[other] = None
            owners.update(claims)
            latest = [thing for thing, owner in claims.items() if owner and thing[0] not in self._key_types]
            for thing in latest:
                parts[owners[thing] or thing].append(thing)
        return parts

    def _summary(self, key: Thing, parts: list[Thing]) -> int:
        """Colour refinement: each part is named by its facts, in which the other parts go by such names."""
        colours = {part: int(part == key) for part in parts}

        def coloured(predicate: Indicator, row: Fact, part: Thing) -> int:
            things = [(self._columns.get((predicate, i), ""), value) for i, value in enumerate(row)]
            # By their text, since 1 and 1.0 are the same to Python, and so are the hashes of -1 and -2.
            return hash(
                (predicate, *[(t == part, colours[t]) if t in colours else repr(t[1]) for t in things])
            )

        for _ in range(_ROUNDS if len(parts) > 1 else 1):
            colours = {
                part: hash(tuple(sorted(coloured(*fact, part) for fact in self._facts_of.get(part, ()))))
                for part in parts
            }
        return hash(tuple(sorted(colours.values())))


def _named_types(data: Dataset) -> set[Type]:
    """The types of the keys that a test can tell by themselves: it compares them, or computes with them."""
    computed = computed_predicates(data)
    named = {
        place.type
        for mode in data.language.all_modes
        for goal in mode.goals()
        for place in mode.places
        if indicator(goal) in computed and place.variable in variables(goal)
    }
    # Without types, such a test is more likely meant for a value than for the one key.
    return named if data.target.n_keys > 1 else named - {None}


def _column_types(language: Language, facts: set[Indicator]) -> tuple[dict[Column, str], set[Type]]:
    """The types that the modes give to the facts' arguments, and those whose values a test can look at."""
    types: dict[Column, str] = {}
    constant: set[Column] = set()
    visible: set[Type] = set()
    for mode in language.all_modes:
        kinds: dict[Term, Type] = {place.variable: place.type for place in mode.places}
        for goal in mode.goals():
            if indicator(goal) not in facts:
                visible.update(kinds.get(variable) for variable in variables(goal))
                continue
            for position, argument in enumerate(arguments(goal)):
                if isinstance(kind := kinds.get(argument), str):
                    types[indicator(goal), position] = kind
                elif not isinstance(argument, Var) or any(argument == slot.variable for slot in mode.slots):
                    constant.add((indicator(goal), position))
    return types, visible | {types.get(column) for column in constant}


def _key_columns(
    data: Dataset,
    predicate: Indicator,
    rows: Sequence[Fact],
    keys: set[Term],
    kind: Type,
    types: dict[Column, str],
) -> list[Column]:
    columns = [(predicate, position) for position in range(predicate[1])]
    if not data.target.written_keys:
        return columns[:1] if data.target.is_keyed(predicate) else []
    typed = [column for column in columns if kind is not None and types.get(column) == kind]
    unknown = [column for column in columns if kind is None or column not in types]
    values = {column: {row[column[1]] for row in rows} for column in unknown}
    holding = [c for c in unknown if 2 * len(values[c] & keys) >= min(len(values[c]), len(keys))]
    # Small numbers turn up everywhere.
    return typed or (holding[:1] if all(isinstance(key, int) for key in keys) else holding)
