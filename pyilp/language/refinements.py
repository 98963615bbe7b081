"""Refinements and tests.

A refinement is a conjunction whose variables are chosen and whose constants are still open, so it stands for
a family of tests. Its variables are named by role: `V3` is the query's fourth (the keys come first), `N0` is
its own first new one, and `C0` is its first constant.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from pyilp.language.modes import THRESHOLD, Comparison, Generator, Slot, Type
from pyilp.logic.goals import runnable
from pyilp.logic.terms import (
    LIST,
    Indicator,
    Struct,
    Term,
    Var,
    Verbatim,
    arguments,
    conjunction,
    indicator,
    renamed,
    variables,
)
from pyilp.logic.writing import format_term

Constants = tuple[str, ...]
"""Prolog text for each of a refinement's slots."""

Order = tuple[Any, ...]
"""Sorts tests as ACE tries them: by mode, then variables, then constants, each before its extensions."""


class NewVariable(NamedTuple):
    type: Type
    offered: bool
    """Later tests can use it."""


@dataclass(eq=False)
class Refinement:
    n_keys: int
    literals: tuple[Term, ...] = ()
    new: tuple[NewVariable, ...] = ()
    slots: tuple[Slot, ...] = ()
    comparison: Comparison | None = None
    order: Order = ()
    """With a slot's variable where its constant's rank will stand."""
    limited: tuple[int, ...] = ()
    """The numbers of the modes it uses that have a limit."""
    equalities: frozenset[Indicator] = frozenset()
    """Predicates that stand for `=` while constants are collected."""
    max_answers: int | None = None
    """For a generator: take only so many constants from an example."""
    _orders: dict[Constants, Order | None] = field(default_factory=dict, init=False, repr=False)
    _instances: dict[Any, "Refinement"] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        found = variables(*self.literals, *([self.comparison.measured] if self.comparison else ()))
        self.inputs = tuple([v.name for v in found if v.name[0] == "V" and int(v.name[1:]) >= self.n_keys])
        """The query's variables that it uses, keys aside."""
        self.generator: Generator | None = next((s.generator for s in self.slots if s.generator), None)
        """The first generator that must run before the tests are known."""

    @cached_property
    def shape(self) -> str:
        """The test for a query pack, without its id: a format string with a field for each input."""
        fields = {Var(name): Var(f"\0{number}\1") for number, name in enumerate(self.inputs)}
        parts = [format_term(renamed(Struct(LIST, tuple(self.asked_literals)), fields))]
        if self.slots or self.comparison:
            parts.append(f"[{','.join(slot.variable.name for slot in self.slots)}]")
        if self.comparison:
            parts.append(format_term(renamed(self.comparison.measured, fields)))
        return as_format_string(",".join(parts))

    @cached_property
    def asked_literals(self) -> list[Term]:
        """Goals whose solutions give the constants and the measured value."""
        if not self.slots and not self.comparison:
            return [goal for literal in self.literals for goal in runnable(literal)]
        slots = {slot.variable for slot in self.slots}
        unbound = set(slots)
        if self.comparison and self.comparison.measured.name[0] == "N":
            unbound.add(self.comparison.measured)
        asked: list[Term] = []
        rest = list(self.literals)
        while rest and unbound:
            literal = rest.pop(0)
            if indicator(literal) in self.equalities and unbound & slots & set(arguments(literal)):
                literal = Struct("=", arguments(literal))
            unbound -= set(variables(literal))
            asked += runnable(literal)
        if rest:
            # All values are known by now, so one proof of the rest will do.
            asked.append(Struct("->", (conjunction([g for goal in rest for g in runnable(goal)]), "true")))
        return asked

    def order_of(self, constants: Constants) -> Order | None:
        """Where the test with these constants comes, or None if one of them is not listed."""
        if constants not in self._orders:
            self._orders[constants] = self._ranked(dict(zip(self.slots, constants, strict=True)))
        return self._orders[constants]

    def _ranked(self, chosen: Mapping[Slot, str]) -> Order | None:
        ranks = {slot.variable: _rank(slot, text) for slot, text in chosen.items()}
        if None in ranks.values():
            return None
        return tuple(ranks.get(item, item) if isinstance(item, Var) else item for item in self.order)

    def instantiate(self, slots: Sequence[Slot], constants: Constants) -> "Refinement | None":
        """This refinement with some of its constants filled in, or None if one of them is not listed."""
        key = (*slots, constants)
        if key not in self._instances:
            order = self._ranked(dict(zip(slots, constants, strict=True)))
            if order is None:
                return None
            values = {slot.variable: Verbatim(text) for slot, text in zip(slots, constants, strict=True)}
            self._instances[key] = replace(self.renamed(values), order=order)
        return self._instances[key]

    def renamed(self, values: Mapping[Var, Term]) -> "Refinement":
        slots = tuple(
            replace(slot, generator=replace(slot.generator, goal=renamed(slot.generator.goal, values)))
            if slot.generator
            else slot
            for slot in self.slots
            if slot.variable not in values
        )
        return replace(self, literals=tuple(renamed(each, values) for each in self.literals), slots=slots)

    @cached_property
    def generating(self) -> "tuple[tuple[Slot, ...], Refinement]":
        """The slots that the first generator fills, and the refinement that collects their constants."""
        assert self.generator is not None
        slots = tuple(slot for slot in self.slots if slot.generator == self.generator)
        wanted = {slot.variable for slot in slots}
        before = [literal for literal in self.literals if not wanted & set(variables(literal))]
        first_use = next((i for i, literal in enumerate(self.literals) if literal not in before), len(before))
        earlier = tuple(slot for slot in self.slots if slot.variable in variables(*before[:first_use]))
        # The earlier constants are asked for too, since an equality binds only those that are.
        asked = tuple(Slot(slot.variable) for slot in (*slots, *earlier))
        literals = (*before[:first_use], self.generator.goal)
        return slots, Refinement(
            self.n_keys,
            literals,
            slots=asked,
            equalities=self.equalities,
            max_answers=self.generator.max_answers,
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_orders": {}, "_instances": {}}


def as_format_string(text: str) -> str:
    """Make fields of what stands between NUL and SOH, which Prolog text never holds unescaped."""
    return text.replace("{", "{{").replace("}", "}}").replace("\0", "{").replace("\1", "}")


def _rank(slot: Slot, text: str) -> Any:
    if slot.listed is not None:
        return slot.listed.get(text)
    try:
        return (0, float(text), text) if text[-1].isdigit() else (1, 0.0, text)
    except ValueError:
        return 1, 0.0, text


class Test(NamedTuple):
    """What a node asks: a refinement with its constants, and its threshold if it has a comparison."""

    refinement: Refinement
    constants: Constants = ()
    threshold: int | float | None = None

    @property
    def order(self) -> Order:
        return self.refinement.order_of(self.constants) or ()

    def literals(self, n_variables: int, tag: int, *, for_display: bool = False) -> list[Term]:
        """The literals, as they join a query that has `n_variables` variables on offer.

        New variables that later tests can use continue the query's numbering. The others are named by `tag`,
        which must differ between the tests of one query.
        """
        refinement = self.refinement
        values: dict[Var, Term] = {
            slot.variable: Verbatim(text) for slot, text in zip(refinement.slots, self.constants, strict=True)
        }
        for number, variable in enumerate(refinement.new):
            values[Var(f"N{number}")] = Var(f"V{n_variables}" if variable.offered else f"H{tag}_{number}")
            n_variables += variable.offered
        literals = list(refinement.literals)
        if refinement.comparison and self.threshold is not None:
            if refinement.comparison.guarded and not for_display:
                literals.append(Struct("number", (refinement.comparison.measured,)))
            literals.append(refinement.comparison.literal)
            values[THRESHOLD] = self.threshold
        named = [renamed(literal, values) for literal in literals]
        return named if for_display else [goal for literal in named for goal in runnable(literal)]
