"""Terms as Prolog text. Whatever an atom holds, it reads back as that atom."""

import math
import re
from collections.abc import Iterator

from pyilp.logic.terms import LIST, PARTIAL_LIST, Indicator, Struct, Term, Var, Verbatim

_PLAIN = re.compile(r"[a-z][a-zA-Z0-9_]*")
_NEEDS_ESCAPE = re.compile(r"[\\'\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t"}

_COMPARISONS = frozenset(["=", "\\=", "==", "\\==", "<", ">", "=<", ">=", "=:=", "=\\=", "is", "@<", "@>"])
_BRACKETED = frozenset(["+", "-", "*", "/", ";", "->", ":"])
# As bare operands these atoms would be taken for operators.
_WORD_OPERATORS = frozenset(
    [
        "as",
        "discontiguous",
        "div",
        "divmod",
        "dynamic",
        "initialization",
        "is",
        "meta_predicate",
        "mod",
        "module_transparent",
        "multifile",
        "public",
        "rdiv",
        "rem",
        "table",
        "tdiv",
        "thread_initialization",
        "thread_local",
        "tnot",
        "volatile",
        "xor",
    ]
)


def quote_atom(name: str) -> str:
    if _PLAIN.fullmatch(name):
        return name
    return "'" + _NEEDS_ESCAPE.sub(lambda found: _escape(found[0]), name) + "'"


def _escape(character: str) -> str:
    return _ESCAPES.get(character) or f"\\x{ord(character):x}\\"


def format_number(number: int | float) -> str:
    if isinstance(number, int):
        return str(number)
    if math.isnan(number):
        return "1.5NaN"
    if math.isinf(number):
        return "1.0Inf" if number > 0 else "-1.0Inf"
    text = repr(float(number))
    return text if "." in text else text.replace("e", ".0e")


def format_term(term: Term) -> str:
    """Text that is valid as a goal in a conjunction and as an argument, under the standard operators."""
    if isinstance(term, Var):
        return term.name
    if isinstance(term, Struct):
        return _format_struct(term)
    if isinstance(term, str):
        return quote_atom(term)
    return term.text if isinstance(term, Verbatim) else format_number(term)


def _format_struct(term: Struct) -> str:
    name, args = term.name, term.args
    if name == LIST:
        return f"[{','.join(map(format_term, args))}]"
    if name == PARTIAL_LIST:
        return f"[{','.join(map(format_term, args[:-1]))}|{format_term(args[-1])}]"
    if len(args) == 2:
        if name == ",":
            return f"({','.join(map(_goal, _members(term)))})"
        if name in _COMPARISONS:
            return f"{_operand(args[0])} {name} {_operand(args[1])}"
        if name in _BRACKETED:
            return f"({_operand(args[0])} {name} {_operand(args[1])})"
    if name == "\\+" and len(args) == 1:
        return f"\\+ {_goal(args[0])}"
    return f"{quote_atom(name)}({','.join(map(format_term, args))})"


def _members(term: Term) -> Iterator[Term]:
    """Of `(a, b, c)`. Brackets on the left are kept, since the term may be data."""
    while isinstance(term, Struct) and term.name == "," and len(term.args) == 2:
        yield term.args[0]
        term = term.args[1]
    yield term


def _goal(term: Term) -> str:
    return _operand(term) if isinstance(term, str) else format_term(term)


def _operand(term: Term) -> str:
    text = format_term(term)
    if isinstance(term, Struct):
        loose = term.name in _COMPARISONS or term.name == "\\+"
    else:
        loose = isinstance(term, str) and (term in _WORD_OPERATORS or not any(map(str.isalnum, term)))
    return f"({text})" if loose else text


def format_indicator(predicate: Indicator) -> str:
    return f"{_operand(predicate[0])}/{predicate[1]}"


def display(term: Term) -> str:
    """A key or a label as people see it: an atom without its quotes, anything else as Prolog writes it."""
    return term if isinstance(term, str) else format_term(term)


def letter_name(number: int) -> str:
    """A, B, ... Z, A1, B1 and so on."""
    turn, letter = divmod(number, 26)
    return f"{chr(ord('A') + letter)}{turn or ''}"


def as_number(value: float) -> int | float:
    """A whole value as an integer."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def number_text(value: float) -> str:
    return format_number(as_number(value))
