"""The labels are hidden from all tests. Generators and rules keep what they may know of the target."""

from dataclasses import replace

from pyilp.errors import InputError
from pyilp.language.bias import Bias
from pyilp.language.modes import Mode, Slot
from pyilp.logic.goals import map_goals, reachable
from pyilp.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    indicator,
    substitute,
    subterms,
)
from pyilp.logic.writing import format_term
from pyilp.readers.reading import Found, Reading
from pyilp.target import CLASS, key_variables

_LABELLED = "pyilp_labelled"


def with_listed_keys(reading: Reading, bias: Bias, found: Found) -> Bias:
    """A generator may ask the label predicate for its keys. The labels will be hidden, so it asks a list of those."""
    head = found.target.head
    if found.target.style != "keys" or CLASS not in arguments(head):
        return bias
    at, listing = arguments(head).index(CLASS), []

    def without_class(goal: Term, parts: list[Term]) -> Term:
        given = arguments(goal)
        if indicator(goal) != indicator(head) or not isinstance(given[at], Var) or parts.count(given[at]) > 1:
            return goal
        listing.append(goal)
        return Struct(_LABELLED, given[:at] + given[at + 1 :])

    def changed(mode: Mode, slot: Slot) -> Slot:
        if slot.generator is None:
            return slot
        parts = [slot.variable, *(part for goal in mode.goals() for part in subterms(goal))]
        goal = map_goals(slot.generator.goal, lambda goal: without_class(goal, parts))
        return replace(slot, generator=replace(slot.generator, goal=goal))

    modes = [
        (replace(mode, slots=tuple(changed(mode, s) for s in mode.slots)), place)
        for mode, place in bias.modes
    ]
    if not listing:
        return bias
    fact, names = (
        Struct(_LABELLED, arguments(head)[:at] + arguments(head)[at + 1 :]),
        key_variables(found.target.n_keys),
    )
    facts = (substitute(fact, dict(zip(names, key, strict=True)).__getitem__) for key, _ in found.rows)
    reading.loader.load_text(
        "".join(f"{format_term(each)}.\n" for each in facts), "the examples' keys", "data"
    )
    return replace(bias, modes=modes)


def idle_target(reading: Reading, found: Found, called: list[Indicator]) -> list[Indicator]:
    """Beside positive and negative examples, the target's own clauses are background, if a rule asks for them."""
    target, store = found.target, reading.store
    predicate = indicator(target.head)
    if target.style != "signed" or predicate in target.label_predicates:
        return []
    own = next((each for each in store.predicates() if each.indicator == predicate), None)
    if own is None or predicate not in reachable(store.call_graph(), called):
        return [predicate]
    keys = {key for key, _ in found.rows}
    for fact in store.facts(predicate, own.n_facts):
        if (
            tuple(value for value, place in zip(fact, arguments(target.head), strict=True) if place != CLASS)
            in keys
        ):
            raise InputError(
                f"the background states {format_term(Struct(predicate[0], fact))}, which is an example, and a rule "
                "that the modes use asks for it. That would give its label away. Remove it from the background.",
                reading.place,
            )
    return []
