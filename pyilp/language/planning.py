"""Decides how each constant of a mode is found, from the nature of the predicate that holds it."""

from collections.abc import Mapping
from dataclasses import replace

from pyilp.language.modes import NEW, OLD, THRESHOLD, BadDeclaration, Comparison, Generator, Mode, Place, Slot
from pyilp.logic.goals import is_control, plain_goals
from pyilp.logic.terms import Indicator, Struct, Term, Var, arguments, conjunction, indicator, variables

Natures = Mapping[Indicator, str]
"""`relation`, `equality`, a comparison's symbol or `other`, as prolog/survey.pl defines them."""

_COMPARISONS = (">=", ">", "=<", "<")


def plan(mode: Mode, natures: Natures, *, all_numbers: bool) -> Mode:
    """Turn a bare `#` in a comparison into a threshold, and mark the constants that can be collected."""
    for literal in mode.literals:
        mode = _take_threshold(mode, literal, natures, all_numbers)
    slots = {slot.variable: slot for slot in mode.slots}
    unbound = {place.variable for place in mode.places if place.sign != OLD}
    planned: dict[Var, Slot] = {}
    for literal in mode.literals:
        own = [slots[v] for v in variables(literal) if v in slots and v not in planned]
        collected = _can_collect(literal, [slot.variable for slot in own], natures, unbound)
        source = Generator(_source_of_constants(literal, own))
        for slot in own:
            if slot.generator is None and collected:
                slot = replace(slot, collected=True)
            elif slot.generator is None and slot.listed is None:
                slot = replace(slot, generator=source)
            planned[slot.variable] = slot
        unbound -= set(variables(literal))
    return replace(mode, slots=tuple(planned.values()))


def _can_collect(literal: Term, slots: list[Var], natures: Natures, unbound: set[Var]) -> bool:
    nature = natures.get(indicator(literal))
    if nature != "equality":
        return nature == "relation"
    others = [argument for argument in arguments(literal) if argument not in slots]
    return len(others) == 1 and not set(variables(*others)) & {*unbound, *slots}


def _source_of_constants(literal: Term, slots: list[Slot]) -> Term:
    """Inside a negation or an aggregate, the constants are those of the goals that hold them."""
    if not is_control(literal):
        return literal
    wanted = {slot.variable for slot in slots}
    goals = list(plain_goals(literal))
    last = max((i for i, goal in enumerate(goals) if wanted & set(variables(goal))), default=-1)
    return conjunction(goals[: last + 1])


def _take_threshold(mode: Mode, literal: Term, natures: Natures, all_numbers: bool) -> Mode:
    symbol = natures.get(indicator(literal), "")
    bare = [s.variable for s in mode.slots if s.listed is None and s.generator is None]
    sides = [side for side, argument in enumerate(arguments(literal)) if argument in bare]
    if symbol not in _COMPARISONS or not sides or not isinstance(literal, Struct):
        return mode
    if mode.comparison is not None or len(sides) > 1:
        raise BadDeclaration("a mode can learn one threshold only. Give each comparison a mode of its own")
    side = sides[0]
    slot, value = literal.args[side], literal.args[1 - side]
    literals = [other for other in mode.literals if other is not literal]
    places = mode.places
    if isinstance(value, Var):
        measured = value
    else:
        measured = Var("_Measured")
        literals += [*(Struct("number", (v,)) for v in variables(value)), Struct("is", (measured, value))]
        places += (Place(measured, NEW, local=True),)
    computed = any(
        indicator(goal)[0] in ("is", "aggregate_all") and measured in arguments(goal) for goal in literals
    )
    comparison = Comparison(
        literal=Struct(literal.name, (measured, THRESHOLD) if side == 1 else (THRESHOLD, measured)),
        measured=measured,
        upward=symbol.startswith(">") == (side == 1),
        strict="=" not in symbol,
        guarded=not (all_numbers or computed),
    )
    slots = tuple(other for other in mode.slots if other.variable != slot)
    return replace(mode, literals=tuple(literals), places=places, slots=slots, comparison=comparison)
