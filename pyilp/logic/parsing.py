"""Reads terms in canonical syntax, which is how the engine replies: no operators and no comments."""

import re

from pyilp.errors import InputError
from pyilp.logic.terms import LIST, PARTIAL_LIST, Struct, Term, Var, Verbatim

MAX_DEPTH = 120
"""Python writes and pickles terms by recursion. This allows 100 levels, and those of the reply around them."""

_TOKEN = re.compile(
    r"""
    '[^'\\]*(?:\\(?:x[0-9a-fA-F]+\\|[0-7]+\\|.)[^'\\]*)*'\(?
  | "[^"\\]*(?:\\(?:x[0-9a-fA-F]+\\|[0-7]+\\|.)[^"\\]*)*"
  | \[\]\( | \{\}\(? | [][(){},|]
  | [^][(){},|'"\s]+\(?
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]+\\|[0-7]+\\|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_CONTROL = {
    "a": "\a",
    "b": "\b",
    "t": "\t",
    "n": "\n",
    "v": "\v",
    "f": "\f",
    "r": "\r",
    "e": "\x1b",
    "s": " ",
}
_OPENING = {"[": LIST, "{": "{}"}
_INTEGER = re.compile(r"-?[0-9]{1,4000}")
_FLOAT = re.compile(r"-?[0-9]+\.[0-9]+(e[+-]?[0-9]+)?")
_NUMBER_START = re.compile(r"-?[0-9]")


def parse_canonical(text: str) -> Term:
    name: str = ""
    items: list[Term] = []
    outer: list[tuple[str, list[Term]]] = []
    tokens = _TOKEN.findall(text)
    for token in _with_whole_dicts(tokens) if "{" in text else tokens:
        if token == ",":
            continue
        last = token[-1]
        if last == "(" or token in "[{":
            outer.append((name, items))
            if len(outer) > MAX_DEPTH:
                raise InputError(
                    f"a term that holds {name}(...) is nested too deep. The limit for facts, constants "
                    "and modes is 100 levels. Write long data as a list."
                )
            name, items = _OPENING.get(token) or _atom(token[:-1]), []
        elif token in ")]}":
            done = Struct(name, tuple(items))
            name, items = outer.pop()
            items.append(done)
        elif token == "|":
            name = PARTIAL_LIST
        elif last == "}" and token != "{}":
            items.append(Verbatim(token))
        else:
            items.append(_atomic(token))
    return items[0]


def _with_whole_dicts(tokens: list[str]) -> list[str]:
    """SWI-Prolog writes a dict as `tag{key:value}` even here, so each becomes one token."""
    joined: list[list[str]] = []
    depth = 0
    for token in tokens:
        if depth or (token[0] == "{" and joined and joined[-1][-1][-1] not in "([{,|"):
            joined[-1].append(token)
            depth += (token == "{") - (token == "}")
        else:
            joined.append([token])
    return ["".join(parts) for parts in joined]


def _atomic(token: str) -> Term:
    first = token[0]
    if "a" <= first <= "z":
        return token
    if _INTEGER.fullmatch(token):
        return int(token)
    if _FLOAT.fullmatch(token):
        return float(token)
    if first == '"' or _NUMBER_START.match(token):
        return Verbatim(token)
    return Var(token) if first == "_" or "A" <= first <= "Z" else _atom(token)


def _atom(token: str) -> str:
    return unquote(token) if token.startswith("'") else token


def unquote(token: str) -> str:
    """The text of a quoted atom or a string."""
    return _ESCAPE.sub(lambda found: _unescape(found[1]), token[1:-1])


def _unescape(code: str) -> str:
    if len(code) == 1:
        return _CONTROL.get(code, code)
    return chr(int(code[:-1], 8) if code[0].isdigit() else int(code[1:].rstrip("\\"), 16))
