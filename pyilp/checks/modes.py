"""Finds modes that can never apply, and predicates that nothing defines."""

import difflib
import warnings
from collections.abc import Iterator

from pyilp.checks.naming import used_predicates
from pyilp.dataset import Dataset
from pyilp.errors import located
from pyilp.language.assembly import declared_modes
from pyilp.language.bias import DECLARATIONS, Bias, Declaration, read_bias
from pyilp.language.language import MODEL_TYPE, Language
from pyilp.language.lookahead import Lookahead
from pyilp.language.modes import OLD, Mode, Place, Type
from pyilp.logic.goals import with_key
from pyilp.logic.printing import format_declaration
from pyilp.logic.terms import (
    LIST,
    Indicator,
    Struct,
    Term,
    Verbatim,
    conjunction,
    indicator,
    variables,
)
from pyilp.logic.writing import format_indicator, format_term, quote_atom
from pyilp.phrases import shortened


def mode_warnings(data: Dataset) -> list[str]:
    bias = _bias(data)
    never = [*_unreachable(data.language, bias), *_unmatched(data, bias)]
    return [*undefined_warnings(data), *(() if data.source.generated else _misspelled(data)), *never]


def _bias(data: Dataset) -> Bias:
    with warnings.catch_warnings(action="ignore"):
        # Loading has given these warnings already.
        return read_bias(data.declarations)


def _misspelled(data: Dataset) -> Iterator[str]:
    """In a file with both, a declaration with a slip in its name passes for a fact."""
    used = {*used_predicates(data), *data.target.label_predicates}
    for name, arity in (
        p.indicator for p in data.store.predicates() if p.n_facts and p.indicator not in used
    ):
        known = sorted(other for other, wanted in DECLARATIONS if wanted == arity and other != name)
        for nearest in difflib.get_close_matches(name, known, n=1, cutoff=0.88):
            yield located(
                f"{name}/{arity} is read as a fact. Did you mean the declaration {nearest}?", data.place
            )


def undefined_warnings(data: Dataset) -> Iterator[str]:
    own = {p.indicator: bool(p.n_facts or p.n_rules) for p in data.store.predicates()}
    defined = [data.target.as_written(predicate) for predicate, has_clauses in own.items() if has_clauses]
    places: dict[Indicator, Declaration] = {}
    for mode, declaration in declared_modes(_bias(data)):
        for goal in mode.goals():
            places.setdefault(indicator(with_key(goal, data.target.keyed)), declaration)
    called = sorted(used_predicates(data) - set(data.target.label_predicates))
    unknown = data.store.undefined(called)
    for predicate in called:
        written = data.target.as_written(predicate)
        # A rule may assert into an empty predicate, unless that is a model's.
        is_empty = not own.get(predicate, True) and (predicate in places or written != predicate)
        if is_empty or predicate in unknown:
            caller = places.get(predicate)
            message = (
                f"{format_indicator(written)} is undefined: {'a mode' if caller else 'a rule'} calls it, but it "
                f"has no facts and no rules.{_hyphenated(written, data) or _suggestion(written, defined)}"
            )
            yield located(message, caller.file, caller.line) if caller else located(message, data.place)


def _hyphenated(predicate: Indicator, data: Dataset) -> str:
    """Prolog reads `stem-form(a)` as a subtraction."""
    own = [each for each in data.store.predicates() if each.indicator == ("-", 2) and each.n_facts]
    for left, right in data.store.facts(("-", 2), own[0].n_facts) if own else ():
        name = f"{format_term(left)}-{indicator(right)[0]}"
        if name.replace("-", "_") == predicate[0].replace("-", "_"):
            return f" The facts {name}(...) are read as '-'/2: write {quote_atom(predicate[0])} in them."
    return ""


def _suggestion(predicate: Indicator, defined: list[Indicator]) -> str:
    names = difflib.get_close_matches(predicate[0], {name for name, _ in defined}, n=1)
    nearest = [other for other in defined if other[0] in names]
    nearest.sort(key=lambda other: abs(other[1] - predicate[1]))
    return f" Did you mean {format_indicator(nearest[0])}?" if nearest else ""


def _unreachable(language: Language, bias: Bias) -> Iterator[str]:
    applying, kinds = _applying(language)
    for number, (mode, declaration) in enumerate(bias.modes):
        variants = [variant for variant in language.modes if variant.number == number]
        if mode.limit == 0:
            yield _never(declaration, "its limit is 0")
        elif applying.isdisjoint(variants):
            kind = next(place.type for place in variants[0].places if not _can_fill(place, kinds))
            wanted = f"of the type {kind}" if isinstance(kind, str) else "for its + argument"
            yield _never(declaration, f"neither a key nor another mode gives a variable {wanted}")

    added = {indicator(literal) for mode, _ in declared_modes(bias) for literal in mode.literals}
    for lookahead, declaration in bias.lookaheads:
        if not bias.max_lookahead:
            yield _never(declaration, "max_lookahead is 0")
        elif missing := [literal for literal in lookahead.pattern if indicator(literal) not in added]:
            yield _never(declaration, f"no mode adds {format_indicator(indicator(missing[0]))}")


def _applying(language: Language) -> tuple[set[Mode], set[Type]]:
    """The modes that some query can be extended with, and the types of the variables that it can have."""
    kinds = set(language.root_query().types) - {MODEL_TYPE}
    applying: set[Mode] = set()
    while True:
        added = {indicator(literal) for mode in applying for literal in mode.literals}
        following = [each.mode for each in language.lookaheads if each.mode and _follows(each, added)]
        waiting = [mode for mode in (*language.modes, *following) if mode not in applying and mode.limit != 0]
        ready = [mode for mode in waiting if all(_can_fill(place, kinds) for place in mode.places)]
        if not ready:
            return applying, kinds
        applying.update(ready)
        new = [place for mode in ready for place in mode.places if place.sign != OLD and not place.local]
        kinds.update(place.type if isinstance(place.type, str) else None for place in new)


def _follows(lookahead: Lookahead, added: set[Indicator]) -> bool:
    return all(indicator(literal) in added for literal in lookahead.pattern)


def _can_fill(place: Place, kinds: set[Type]) -> bool:
    if place.sign != OLD:
        return True
    return bool(kinds & {None, place.type}) if isinstance(place.type, str) else bool(kinds)


def _unmatched(data: Dataset, bias: Bias) -> Iterator[str]:
    """Modes whose constants no fact has."""
    facts = {p.indicator for p in data.store.predicates() if p.n_facts and not p.n_rules}
    for mode, declaration in declared_modes(bias):
        for literal in mode.literals:
            goal = with_key(literal, data.target.keyed)
            if indicator(goal) in facts and not _has_solution(data, [goal, *_memberships(mode, literal)]):
                yield _never(
                    declaration, f"no fact of {format_indicator(indicator(literal))} has its constants"
                )


def _memberships(mode: Mode, literal: Term) -> Iterator[Term]:
    for slot in mode.slots:
        if slot.listed is not None and slot.variable in variables(literal):
            yield Struct("memberchk", (slot.variable, Struct(LIST, tuple(map(Verbatim, slot.listed)))))


def _has_solution(data: Dataset, goals: list[Term]) -> bool:
    return bool(data.store.solutions("yes", format_term(Struct("once", (conjunction(goals),)))))


def _never(declaration: Declaration, cause: str) -> str:
    shown = shortened(format_declaration(declaration.term).removesuffix("."), 100)
    return located(f"{shown} can never apply: {cause}.", declaration.file, declaration.line)
