"""As much of answer set programming as Popper's bias files use to declare things: facts and plain rules."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyilp.logic.terms import Indicator, Struct, Term, Var, arguments, indicator, substitute, variables

TUPLE = ""
"""The name of the Struct that stands for `(a, b)`."""

_COMMENT = re.compile(r"%\*.*?\*%|%[^\n]*|#script\b.*?#end\s*\.", re.DOTALL)
_STATEMENT = re.compile(r"\S(?>[^.]|\.\.)*+(?:\.|\Z)")
_TOKEN = re.compile(r"\w[\w']*\(?|:-|\S")
_MAX_NESTING = 20
_MAX_STEPS = 1_000_000

Binding = dict[Var, Term]


class Unreadable(ValueError):
    """Syntax or a rule that only a real solver can deal with."""


class Statement(NamedTuple):
    line: int
    text: str
    head: Term | None = None
    """None unless it is a fact or a rule with only plain literals."""
    body: tuple[Term, ...] = ()


def read_statements(text: str) -> list[Statement]:
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), re.sub(r"\r\n?", "\n", text))
    statements, line, position = [], 1, 0
    for found in _STATEMENT.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        written = " ".join(found[0].split())
        try:
            statements.append(Statement(line, written, *_Parser(written).rule()))
        except Unreadable:
            statements.append(Statement(line, written))
    return statements


class _Parser:
    def __init__(self, text: str):
        self._tokens = _TOKEN.findall(re.sub(r"(?<=\w) \(", "(", text))[::-1]
        self._blanks = itertools.count()

    def rule(self) -> tuple[Term, tuple[Term, ...]]:
        head = self._term(0)
        body: list[Term] = []
        while self._take("," if body else ":-"):
            body.append(self._term(0))
        if not self._take(".") or not set(variables(head)) <= set(variables(*body)):
            raise Unreadable
        return head, tuple(body)

    def _take(self, token: str) -> bool:
        return self._tokens[-1:] == [token] and bool(self._tokens.pop())

    def _term(self, depth: int) -> Term:
        token = self._tokens.pop() if self._tokens and depth < _MAX_NESTING else ""
        if token.endswith("("):
            args, is_open = [], True
            while is_open and not (token == "(" and self._tokens[-1:] == [")"]):
                args.append(self._term(depth + 1))
                is_open = self._take(",")
            if not self._take(")"):
                raise Unreadable
            # (a) is just a, and (a,) is a tuple.
            return (
                args[0]
                if token == "(" and len(args) == 1 and not is_open
                else Struct(token[:-1], tuple(args))
            )
        if token.isascii() and token.isdigit() and len(token) < 10:
            return int(token)
        if token == "_":
            return Var(f"_{next(self._blanks)}")
        if not token[:1].isidentifier():
            raise Unreadable
        return Var(token) if token.lstrip("_")[:1].isupper() else token


class Solver:
    """Derives facts by rules that are not recursive."""

    def __init__(self, statements: Sequence[Statement]):
        self._statements: dict[Indicator, list[Statement]] = {}
        for statement in statements:
            if statement.head is not None:
                self._statements.setdefault(indicator(statement.head), []).append(statement)
        self._known: dict[Indicator, dict[Term, int]] = {}
        self._steps = itertools.count()
        self.used: set[Statement] = set()
        self.abandoned: list[Statement] = []

    def facts(self, predicate: Indicator, callers: tuple[Indicator, ...] = ()) -> dict[Term, int]:
        """Each with the line that it comes from."""
        if predicate in callers or len(callers) > _MAX_NESTING:
            raise Unreadable
        if predicate not in self._known:
            found: dict[Term, int] = {}
            for statement in self._statements.get(predicate, ()):
                self.used.add(statement)
                try:
                    for fact in self._consequences(statement, (*callers, predicate)):
                        found.setdefault(fact, statement.line)
                except Unreadable:
                    self.abandoned.append(statement)
            self._known[predicate] = found
        return self._known[predicate]

    def _consequences(self, statement: Statement, callers: tuple[Indicator, ...]) -> Iterator[Term]:
        assert statement.head is not None
        bindings: list[Binding] = [{}]
        for literal in statement.body:
            pairs = itertools.product(bindings, self.facts(indicator(literal), callers))
            bindings = []
            for binding, fact in pairs:
                if next(self._steps) > _MAX_STEPS:
                    raise Unreadable
                if _matches(literal, fact, wider := dict(binding)):
                    bindings.append(wider)
        return (substitute(statement.head, binding.__getitem__) for binding in bindings)


def _matches(pattern: Term, fact: Term, binding: Binding) -> bool:
    if isinstance(pattern, Var):
        return binding.setdefault(pattern, fact) == fact
    if isinstance(pattern, Struct) and isinstance(fact, Struct) and indicator(pattern) == indicator(fact):
        return all(_matches(*pair, binding) for pair in zip(pattern.args, arguments(fact), strict=True))
    return pattern == fact
