"""Prolog terms as Python values. An atom is a str, and a number is an int or a float."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import msgspec


class Immutable(msgspec.Struct, frozen=True, gc=False):
    """Made, compared and hashed in C, several times as fast as a frozen dataclass."""


class Var(Immutable, frozen=True):
    name: str


class Verbatim(Immutable, frozen=True):
    """A term that Python never looks into, such as a string or a rational, kept as Prolog text."""

    text: str


class Struct(Immutable, frozen=True):
    """A compound term. A list is named `[]`; one with a tail is named `[|]`, and the tail comes last."""

    name: str
    args: tuple["Term", ...]


Term: TypeAlias = str | int | float | Var | Verbatim | Struct
Indicator: TypeAlias = tuple[str, int]

LIST = "[]"
PARTIAL_LIST = "[|]"


def struct(name: str, *args: Term) -> Term:
    return Struct(name, args) if args else name


def indicator(term: Term) -> Indicator:
    """A goal's name and arity. Anything that is no goal has an empty name."""
    if isinstance(term, Struct):
        return term.name, len(term.args)
    return (term if isinstance(term, str) else ""), 0


def arguments(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, Struct) else ()


def is_list(term: Term) -> bool:
    return isinstance(term, Struct) and term.name == LIST


def conjuncts(term: Term) -> list[Term]:
    """The members of `(a, b, c)`."""
    if indicator(term) != (",", 2):
        return [term]
    left, right = arguments(term)
    return conjuncts(left) + conjuncts(right)


def conjunction(goals: "list[Term] | tuple[Term, ...]") -> Term:
    if not goals:
        return "true"
    return goals[0] if len(goals) == 1 else Struct(",", (goals[0], conjunction(goals[1:])))


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for argument in arguments(term):
        yield from subterms(argument)


def variables(*terms: Term) -> list[Var]:
    """The distinct variables, in order of appearance."""
    found: dict[Var, None] = {}
    _gather(terms, found)
    return list(found)


def _gather(terms: tuple[Term, ...], found: dict[Var, None]) -> None:
    for term in terms:
        if type(term) is Var:
            found[term] = None
        elif type(term) is Struct:
            _gather(term.args, found)


def substitute(term: Term, replace: Callable[[Var], Term]) -> Term:
    if type(term) is Struct:
        return Struct(term.name, tuple([substitute(argument, replace) for argument in term.args]))
    return replace(term) if type(term) is Var else term


def renamed(term: Term, values: Mapping[Var, Term]) -> Term:
    """As `substitute`, for the variables that have a value."""
    if type(term) is not Struct:
        return values.get(term, term) if type(term) is Var else term
    parts = [values.get(part, part) if type(part) is Var else renamed(part, values) for part in term.args]
    return Struct(term.name, tuple(parts))
