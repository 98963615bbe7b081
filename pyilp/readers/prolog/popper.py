"""Reads Popper's bias file, which is ASP and not Prolog, as ACE's declarations."""

import re
from collections.abc import Sequence
from pathlib import Path

from pyilp.errors import InputError, located, warn
from pyilp.files import read_text
from pyilp.language.bias import Declaration
from pyilp.logic.terms import Indicator, Struct, Term, arguments, indicator, struct
from pyilp.logic.writing import display, format_indicator, format_term
from pyilp.phrases import listed
from pyilp.readers.prolog.asp import TUPLE, Solver, Statement, read_statements
from pyilp.readers.prolog.directions import input_positions, signs_from
from pyilp.readers.prolog.files import TaskFiles, files_in
from pyilp.readers.prolog.signed import (
    commonest_predicate,
    signed_examples,
    stated_class_position,
    take_instances,
)
from pyilp.readers.reading import Found, Reading

_FILES = ("bk.pl", "exs.pl", "bias.pl")
_ARITIES = {"head_pred": (2,), "body_pred": (2,), "type": (2, 3), "direction": (2, 3)}
_DECLARING = re.compile(rf"(?<!\w)({'|'.join(_ARITIES)}) ?\(")
_LEFT_OUT = {
    "enable_recursion": "a tree is not recursive",
    "enable_pi": "a tree invents no predicates",
}
_MAX_ARITY = 255
_ANY = "any"
"""The type of all arguments, where the bias gives none."""


class _PopperBias:
    def __init__(self, path: Path, text: str):
        self._path = path
        statements = read_statements(text)
        for statement in statements:
            self._check(statement)
        self._program = Solver(statements)
        self.heads, self.body = self._predicates("head_pred"), self._predicates("body_pred")
        self.types, self.directions = self._arguments("type"), self._arguments("direction")
        for statement in self._program.abandoned:
            self._warn_of_rule(statement)
        self.skipped = list(dict.fromkeys(s.line for s in statements if s not in self._program.used))

    def _check(self, statement: Statement) -> None:
        head, neck, _ = statement.text.partition(":-")
        declared = _DECLARING.findall(head)
        if statement.head in _LEFT_OUT:
            reason = _LEFT_OUT[str(statement.head)]
            warn(located(f"{statement.head} is ignored: {reason}.", self._path, statement.line))
        elif not declared or head.startswith("#"):
            return
        elif statement.head is not None:
            name, arity = indicator(statement.head)
            if name in _ARITIES and arity not in _ARITIES[name]:
                raise self._unreadable(statement.text, statement.line)
        elif neck and len(declared) == 1 and _DECLARING.match(head) and head.rstrip().endswith(")"):
            self._warn_of_rule(statement)
        else:
            raise self._unreadable(statement.text, statement.line)

    def _warn_of_rule(self, statement: Statement) -> None:
        message = "this rule needs an ASP solver, so what it declares is left out. Write that as facts."
        warn(located(message, self._path, statement.line))

    def _unreadable(self, text: str, line: int) -> InputError:
        return InputError(
            f"cannot read `{text[:60]}`. Write one fact with a full stop, as in body_pred(p,2). or type(p,(a,b)).",
            self._path,
            line,
        )

    def _predicates(self, kind: str) -> dict[Indicator, int]:
        found = {}
        for fact, line in self._program.facts((kind, 2)).items():
            name, arity = arguments(fact)
            if not (isinstance(name, str) and isinstance(arity, int) and arity <= _MAX_ARITY):
                raise self._unreadable(format_term(fact), line)
            found[name, arity] = line
        return found

    def _arguments(self, kind: str) -> dict[Indicator, list[str]]:
        """From `type(p,(a,b))`, or from `type(p,0,a)` and `type(p,1,b)`, as early versions had it."""
        found: dict[Indicator, list[str]] = {}
        single: dict[tuple[Term, ...], str] = {}
        for arity in _ARITIES[kind]:
            for fact, line in self._program.facts((kind, arity)).items():
                *place, value = arguments(fact)
                is_tuple = isinstance(value, Struct) and value.name == TUPLE
                names = [display(name) for name in (arguments(value) if is_tuple else [value])]
                if kind == "direction" and not set(names) <= {"in", "out"}:
                    raise InputError("a direction is in or out.", self._path, line)
                if arity == 2:
                    found[display(place[0]), len(names)] = names
                else:
                    single[tuple(place)] = display(value)
        for name, arity in (*self.heads, *self.body):
            if all((name, position) in single for position in range(arity)):
                found.setdefault((name, arity), [single[name, position] for position in range(arity)])
        return found


def find_files(path: Path) -> TaskFiles | None:
    """Without a bias file, the modes are inferred."""
    folder = path.parent if path.name in _FILES and not path.is_dir() else path
    background, examples, bias = (folder / name for name in _FILES)
    if background.is_file() and examples.is_file():
        sources = (background, "data"), (examples, "data")
        return TaskFiles(folder.resolve().name, folder, sources, bias if bias.is_file() else None)
    if path.is_dir() and bias.is_file() and not files_in(folder, ".s", ".b", ".kb"):
        raise InputError("a Popper task needs bk.pl and exs.pl beside bias.pl.", folder)
    return None


def claims(files: TaskFiles, declarations: Sequence[Declaration]) -> bool:
    return files.bias == files.path / _FILES[2]


def translate(reading: Reading, declarations: Sequence[Declaration]) -> tuple[list[Declaration], Found]:
    path = reading.files.path / _FILES[2]
    text = read_text(path, reading.loader.encoding)
    bias = _PopperBias(path, text)
    reading.loader.digest.add(" ".join(text.split()))
    if bias.skipped:
        reading.notes.append(
            f"Skipped in {path.name}: constraints and settings for Popper's own search "
            f"(line {listed(bias.skipped, 8)})."
        )
    instances, wrappers = take_instances(reading)
    if not bias.heads:
        raise InputError("there is no head_pred. Add one, as in head_pred(f,1).", path)
    wanted = commonest_predicate(instances) if instances else None
    head = next((predicate for predicate in bias.heads if predicate == wanted), next(iter(bias.heads)))
    body = {predicate: line for predicate, line in bias.body.items() if predicate != head}
    if not body:
        raise InputError(
            "there is no body_pred. Add one for each predicate to test, as in body_pred(p,2).", path
        )
    if not head[1]:
        raise InputError("the head_pred needs an argument that names the example.", path, bias.heads[head])
    signatures = _signatures(bias, [head, *body], reading.notes)
    position = stated_class_position(reading, declarations, head)
    typed = {p: signatures[p] for p in body if None not in signatures[p]}
    # An argument without a type may be of any.
    keys = (
        signatures[head] if None not in signatures[head] else [types[0] for types in typed.values() if types]
    )
    inputs = {p: list(range(p[1])) for p in body if p not in typed} | input_positions(typed, keys)
    modes = [
        Declaration(_mode(predicate[0], signs, signatures[predicate]), str(path), line)
        for predicate, line in body.items()
        for signs in _patterns(predicate[1], bias.directions.get(predicate), inputs.get(predicate))
    ]
    return modes, signed_examples(instances, wrappers, head, signatures[head], position)


def _signatures(
    bias: _PopperBias, predicates: list[Indicator], notes: list[str]
) -> dict[Indicator, Sequence[str | None]]:
    untyped = [predicate for predicate in predicates if predicate[1] and predicate not in bias.types]
    if len(untyped) == sum(arity > 0 for _, arity in predicates):
        return {predicate: [_ANY] * predicate[1] for predicate in predicates}
    if untyped:
        notes.append(
            f"Without a type, and so taking any variable: {', '.join(map(format_indicator, untyped))}."
        )
    return {predicate: bias.types.get(predicate) or [None] * predicate[1] for predicate in predicates}


def _patterns(arity: int, directions: list[str] | None, starts: list[int] | None) -> list[list[str]]:
    if directions:
        return [["+" if direction == "in" else "+-" for direction in directions]]
    return [signs_from(arity, start, starts) for start in starts] if starts else [["+"] * arity]


def _mode(name: str, signs: list[str], types: Sequence[str | None]) -> Term:
    args = [sign if kind is None else Struct(sign, (kind,)) for sign, kind in zip(signs, types, strict=True)]
    return Struct("warmode", (struct(name, *args),))
