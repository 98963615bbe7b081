"""The refinement operator: which tests a query can be extended with, and in which order."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from pyilp.errors import InputError
from pyilp.language.joins import Joins
from pyilp.language.lookahead import Lookahead
from pyilp.language.modes import NEW, OLD, Mode, Place, Slot, Type
from pyilp.language.query import Query
from pyilp.language.refinements import NewVariable, Refinement, Test
from pyilp.logic.terms import Indicator, Term, Var, Verbatim, indicator, renamed, variables

MAX_REFINEMENTS = 50_000
"""Per node. A refinement stands for all its constants, so real languages stay far below this."""

MAX_LOOKAHEAD_BUDGET = 10_000
"""A query of keys alone always gets this much for one step, without which a tree might not even start."""

MODEL_TYPE = "$model"
"""The type of a model's id, which no mode can ask for."""

# A choice is a variable's number. The test's own new variables follow the query's, and a fresh one comes last.
_OWN, _FRESH = 10**6, 10**9

Choices = tuple[int, ...]
Offer = Sequence[tuple[int, Type]]


@dataclass(eq=False)
class Language:
    key_types: tuple[Type, ...]
    modes: Sequence[Mode] = ()
    lookaheads: Sequence[Lookahead] = ()
    start: tuple[Test, ...] = ()
    """The tests that make up the root's query."""
    max_lookahead: int = 1
    exhaustive_lookahead: int = 0
    lookahead_budget: int | None = None
    """If set, any literal may be followed by one that uses its new variables, as deep as `max_lookahead`
    allows and as keeps a node's refinements within this number."""
    equalities: frozenset[Indicator] = frozenset()
    joins: Joins | None = None
    """For tables, what it costs to follow their links."""
    _lists: dict[Any, list[Refinement]] = field(default_factory=dict, init=False, repr=False)
    _steps: dict[Any, list[Refinement]] = field(default_factory=dict, init=False, repr=False)
    _takers: dict[Any, list[tuple[int, Mode]]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def empty(self) -> Refinement:
        return Refinement(len(self.key_types), equalities=self.equalities)

    @cached_property
    def links(self) -> frozenset[Indicator]:
        return self.joins.links if self.joins else frozenset()

    @cached_property
    def all_modes(self) -> list[Mode]:
        """With the second halves of the lookaheads."""
        return [*self.modes, *(lookahead.mode for lookahead in self.lookaheads if lookahead.mode)]

    @cached_property
    def called(self) -> list[Indicator]:
        """The predicates that the modes call themselves."""
        return list(dict.fromkeys(indicator(goal) for mode in self.all_modes for goal in mode.goals()))

    def root_query(self) -> Query:
        query = Query(self.key_types, self.links)
        for test in self.start:
            query = query.extend(test)
        return query

    def refinements(self, query: Query) -> list[Refinement]:
        """The query's refinements in ACE's order, without those that would join too many rows of tables."""
        spent = self._spent(query.limited)
        found = self._lists.get((query.types, spent))
        if found is None:
            found = self._lists[query.types, spent] = self._list(list(enumerate(query.types)), query.limited)
        return self.joins.allowed(found, query.chains) if self.joins else found

    def forget(self) -> None:
        """Release the memory of the refinements that have been listed."""
        self._lists, self._steps = {}, {}
        if self.joins:
            self.joins.forget()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_lists": {}, "_steps": {}}

    @cached_property
    def _limits(self) -> dict[int, int]:
        return {mode.number: mode.limit for mode in self.modes if mode.limit is not None}

    def _spent(self, limited: tuple[int, ...]) -> tuple[int, ...]:
        """The uses of those modes whose limit one more test could reach."""
        reach = self._reach(self.max_lookahead)
        return tuple(sorted([n for n in limited if limited.count(n) + reach >= self._limits[n]]))

    def _reach(self, depth: int) -> int:
        """The most steps of lookahead."""
        return max(depth if self.lookaheads or self.lookahead_budget else 0, self.exhaustive_lookahead)

    def _list(self, offer: Offer, limited: tuple[int, ...]) -> list[Refinement]:
        depth = self.max_lookahead
        while True:
            most = self.lookahead_budget if self.lookahead_budget and depth else MAX_REFINEMENTS
            if self.lookahead_budget and depth == 1 and len(offer) == len(self.key_types):
                most = MAX_LOOKAHEAD_BUDGET
            first = self._after(self.empty, offer, limited, 0)
            found = list(
                itertools.islice(self._with_extensions(first, offer, limited, 0, 0, depth), most + 1)
            )
            if len(found) <= most:
                return found
            if most == MAX_REFINEMENTS:
                raise InputError(
                    f"a node has more than {MAX_REFINEMENTS:,} candidate tests, not counting constants. "
                    "Declare types, use + or - instead of +-, or lower the lookahead."
                )
            depth -= 1

    def _with_extensions(
        self, found: Iterable[Refinement], offer: Offer, limited: Choices, before: int, step: int, depth: int
    ) -> Iterator[Refinement]:
        deepest = self._reach(depth)
        for refinement in found:
            yield refinement
            if step < deepest:
                longer = self._extensions(refinement, offer, limited, before, step, depth)
                yield from self._with_extensions(
                    longer, offer, limited, len(refinement.literals), step + 1, depth
                )

    def _extensions(
        self, base: Refinement, query_offer: Offer, limited: Choices, before: int, step: int, depth: int
    ) -> Iterator[Refinement]:
        """What lookahead adds to `base`, whose literals from position `before` on are the latest step."""
        offer = [*query_offer, *((_OWN + n, new.type) for n, new in enumerate(base.new) if new.offered)]
        shared: set[Term] = set()
        for number, lookahead in enumerate(self.lookaheads if step < depth else ()):
            for binding in lookahead.matches(base.literals, before):
                if lookahead.mode is None:
                    shared.update(binding[variable] for variable in lookahead.shared)
                    continue
                fixed = [slot for slot in base.slots if slot.variable in binding]
                texts = tuple(c.text for slot in fixed if isinstance(c := binding[slot.variable], Verbatim))
                narrowed = base.instantiate(fixed, texts) if fixed else base
                given = {variable: renamed(term, binding) for variable, term in binding.items()}
                for choices in _choices(lookahead.mode, offer, self.empty.n_keys) if narrowed else ():
                    yield from self._step(narrowed or base, lookahead.mode, (0, number, *choices), given)
        if self.lookahead_budget and step < depth:
            earlier = variables(*base.literals[:before])
            shared.update(
                v for v in variables(*base.literals[before:]) if v.name[0] == "N" and v not in earlier
            )
        if step < self.exhaustive_lookahead:
            yield from self._after(base, offer, limited, 1)
        elif shared:
            needed = {number for number, _ in offer if _variable(number) in shared}
            yield from self._after(base, offer, limited, 1, needed)

    def _after(
        self,
        base: Refinement,
        offer: Offer,
        limited: Choices,
        group: int,
        needed: set[int] | None = None,
    ) -> Iterator[Refinement]:
        used = limited + base.limited
        kinds = frozenset([kind for number, kind in offer if number in (needed or ())])
        for position, mode in enumerate(self.modes) if needed is None else self._modes_taking(kinds):
            if mode.limit is not None and used.count(mode.number) >= mode.limit:
                continue
            for choices in _choices(mode, offer, self.empty.n_keys):
                if needed is None or not needed.isdisjoint(choices):
                    yield from self._step(base, mode, (group, position, *choices), {})

    def _modes_taking(self, kinds: frozenset[Type]) -> list[tuple[int, Mode]]:
        """The modes, with their positions, that can use an existing variable of one of these types."""
        if kinds not in self._takers:
            self._takers[kinds] = [
                (position, mode)
                for position, mode in enumerate(self.modes)
                if any(_takes(place, kind) for place in mode.places for kind in kinds)
            ]
        return self._takers[kinds]

    def _step(
        self, base: Refinement, mode: Mode, order: Choices, given: Mapping[Var, Term]
    ) -> list[Refinement]:
        key = (base, order, *given.values())
        found = self._steps.get(key)
        if found is None:
            found = self._steps[key] = _proved_one_by_one(self.join(base, mode, order, given))
        return found

    def join(
        self, base: Refinement, mode: Mode, order: Choices, given: Mapping[Var, Term]
    ) -> Refinement | None:
        """`base` followed by `mode`, whose places take the variables that `order[2:]` chooses."""
        values, new = dict(given), list(base.new)
        for place, choice in zip(mode.places, order[2:], strict=True):
            values[place.variable] = _variable(_OWN + len(new) if choice == _FRESH else choice)
            if choice == _FRESH:
                kind = None if isinstance(place.type, Var) else place.type
                new.append(NewVariable(kind, not place.local and self._is_taken(kind)))
        slot_variables = []
        for number, slot in enumerate(mode.slots):
            values[slot.variable] = variable = Var(f"C{len(base.order)}_{number}")
            slot_variables.append(variable)
        literals = tuple([renamed(literal, values) for literal in mode.literals])
        comparison = base.comparison
        if mode.comparison:
            measured = renamed(mode.comparison.measured, values)
            if comparison or not isinstance(measured, Var):
                return None
            comparison = replace(
                mode.comparison, literal=renamed(mode.comparison.literal, values), measured=measured
            )
        elif set(base.literals).issuperset(literals):
            return None
        slots = base.slots
        for slot, variable in zip(mode.slots, slot_variables, strict=True):
            generator = slot.generator and replace(slot.generator, goal=renamed(slot.generator.goal, values))
            slots += (Slot(variable, slot.listed, generator, slot.collected),)
        return Refinement(
            base.n_keys,
            base.literals + literals,
            tuple(new),
            slots,
            comparison,
            (*base.order, *order[:2], *[c if c == _FRESH else -c for c in order[2:]], *slot_variables),
            base.limited + ((mode.number,) if mode.limit is not None else ()),
            self.equalities,
        )

    def _is_taken(self, kind: Type) -> bool:
        """Can a mode use an existing variable of this type?"""
        wanted = self._wanted_types
        return bool(wanted) if kind is None else kind in wanted or None in wanted

    @cached_property
    def _wanted_types(self) -> set[str | None]:
        places = [place for mode in self.all_modes for place in mode.places if place.sign != NEW]
        return {place.type if isinstance(place.type, str) else None for place in places}

    def starting_with(self, root: Mode, keys: Sequence[Var]) -> "Language":
        """This language with `root`, whose places are all new, as the root's query."""
        given = {key: _variable(number) for number, key in enumerate(keys)}
        refinement = self.join(self.empty, root, (0, 0, *[_FRESH] * len(root.places)), given)
        return replace(self, start=(Test(refinement),)) if refinement else self


@cache
def _variable(number: int) -> Var:
    return Var(f"V{number}" if number < _OWN else f"N{number - _OWN}")


def _takes(place: Place, kind: Type) -> bool:
    if place.sign == NEW or kind == MODEL_TYPE:
        return False
    return kind is None or not isinstance(place.type, str) or place.type == kind


def _choices(mode: Mode, offer: Offer, n_keys: int) -> Iterator[Choices]:
    """Each way to give the mode's places variables: existing ones from the latest back, then a new one."""
    measured = mode.comparison.measured if mode.comparison else None
    options, linked = [], []
    for position, place in enumerate(mode.places):
        wanted = place.type
        if place.sign == NEW:
            existing = []
        elif isinstance(wanted, str):
            existing = [number for number, kind in reversed(offer) if kind is None or kind == wanted]
        else:
            # An example's key is a name, not a quantity, unless a type says so.
            lowest = n_keys if place.variable == measured else 0
            existing = [number for number, kind in reversed(offer) if number >= lowest and kind != MODEL_TYPE]
        if place.sign != OLD:
            existing.append(_FRESH)
        elif not existing:
            return iter(())
        options.append(existing)
        if isinstance(wanted, Var):
            linked.append((position, wanted))
    if not linked or len({kind for _, kind in linked}) == len(linked):
        return itertools.product(*options)
    types = dict(offer)

    def alike(choices: Choices) -> bool:
        chosen = {(name, kind) for i, name in linked if (kind := types.get(choices[i])) is not None}
        return len(chosen) == len({name for name, _ in chosen})

    return filter(alike, itertools.product(*options))


def _proved_one_by_one(refinement: Refinement | None) -> list[Refinement]:
    """A refinement for each listed constant that cannot be collected."""
    if refinement is None:
        return []
    slots = [slot for slot in refinement.slots if slot.listed is not None and not slot.collected]
    if not slots:
        return [refinement]
    combinations = itertools.islice(
        itertools.product(*(slot.listed or () for slot in slots)), MAX_REFINEMENTS + 1
    )
    return [found for constants in combinations if (found := refinement.instantiate(slots, constants))]
