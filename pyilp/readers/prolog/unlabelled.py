"""Finds the examples that have facts but no label."""

from collections.abc import Iterator, Sequence

from pyilp.dataset import EXAMPLE_PREDICATE
from pyilp.language.language import Language
from pyilp.language.modes import OLD
from pyilp.language.planning import Natures
from pyilp.logic.terms import Struct, Var, arguments, indicator, variables
from pyilp.logic.writing import format_term
from pyilp.readers.labels import Key
from pyilp.readers.reading import Found, Reading
from pyilp.schema import KeyPlace
from pyilp.target import key_text, key_variables


def listed_keys(reading: Reading, n_keys: int) -> list[Key]:
    """The keys that an export lists. The list itself is then removed."""
    if reading.store.undefined([(EXAMPLE_PREDICATE, n_keys)]):
        return []
    goal = format_term(Struct(EXAMPLE_PREDICATE, key_variables(n_keys)))
    keys = [arguments(fact) for fact in reading.store.solutions(goal, goal)]
    reading.store.remove((EXAMPLE_PREDICATE, n_keys))
    return keys


def keys_in_facts(
    reading: Reading, found: Found, language: Language, natures: Natures
) -> tuple[list[KeyPlace], list[Key]]:
    """The places where facts hold keys, and the keys there that have no label.

    Where one example can lead to another, as in a shared graph, most nodes are no examples, so none is taken.
    """
    own = {predicate.indicator: predicate for predicate in reading.store.predicates()}
    known = reading.like and reading.like.key_places
    if known:
        places = [(name, arity, position) for name, arity, position in known if (name, arity) in own]
    elif found.target.n_keys == 1 and found.target.style != "models" and not _leads_to_keys(language):
        places = list(dict.fromkeys(_first_inputs(language, natures)))
        places = places or [
            (*p.indicator, 0) for p in own.values() if p.arity and p.n_facts and not p.n_rules
        ]
    else:
        return [], []
    answers = reading.store.other_values(map(_goal, places), (key_text(key) for key, _ in found.rows))
    confirmed, unlabelled = [], []
    for place, (count, others) in zip(places, answers, strict=True):
        typed = language.key_types[0] is not None and bool(language.modes)
        if known or (count and (typed or count >= len(others))):
            confirmed.append(place)
            unlabelled += [(value,) for value in others if not variables(value)]
    return confirmed, list(dict.fromkeys(unlabelled))


def _leads_to_keys(language: Language) -> bool:
    kind = language.key_types[0]
    return kind is not None and any(
        p.sign != OLD and p.type == kind for m in language.modes for p in m.places
    )


def _first_inputs(language: Language, natures: Natures) -> Iterator[KeyPlace]:
    made = {place.type for mode in language.modes for place in mode.places if place.sign != OLD} - {None}
    kind = language.key_types[0]
    for mode in language.modes:
        inputs = [p for p in mode.places if p.sign == OLD and p.type not in made and kind in (None, p.type)]
        literal = mode.literals[0] if mode.literals else ""
        if (
            inputs
            and natures.get(indicator(literal)) == "relation"
            and inputs[0].variable in arguments(literal)
        ):
            yield *indicator(literal), arguments(literal).index(inputs[0].variable)


def _goal(place: KeyPlace) -> str:
    name, arity, position = place
    args: Sequence[Var] = [Var("Key" if i == position else "_") for i in range(arity)]
    return f"Key-{format_term(Struct(name, tuple(args)))}"
