"""Declarations and tests as people write them."""

from collections.abc import Callable

from pyilp.logic.terms import LIST, Struct, Term, Var, conjuncts, substitute
from pyilp.logic.writing import format_term, letter_name

_MARKS = ("+", "-", "+-", "#")


def letter_namer() -> Callable[[Term], Term]:
    """A function that calls variables A, B, C and so on, in the order in which it meets them."""
    names: dict[Var, Var] = {}
    return lambda term: substitute(
        term, lambda variable: names.setdefault(variable, Var(letter_name(len(names))))
    )


def format_declaration(term: Term) -> str:
    """A declaration that can be pasted into a knowledge base."""
    return f"{format_term(_marked(letter_namer()(term)))}."


def _marked(term: Term) -> Term:
    """Write modes' signs as prefixes, by making each the name of a variable."""
    if isinstance(term, str) and term in _MARKS:
        return Var(term)
    if not isinstance(term, Struct):
        return term
    if term.name in _MARKS and len(term.args) == 1 and len(conjuncts(term.args[0])) == 1:
        inner = term.args[0]
        if isinstance(inner, Var | str) or (isinstance(inner, Struct) and inner.name == LIST):
            return Var(term.name + format_term(inner))
    return Struct(term.name, tuple(map(_marked, term.args)))
