"""Reads Popper's bias file, which is ASP and not Prolog, as ACE's declarations."""

import re
from collections.abc import Iterator
from pathlib import Path

from pyilp.data.directions import input_positions, signs_from
from pyilp.data.reading import Found, Reading
from pyilp.data.signed import commonest_predicate, signed_examples, take_instances
from pyilp.errors import InputError
from pyilp.files import read_text
from pyilp.language.bias import Declaration
from pyilp.language.terms import Indicator, Struct, Term, struct

_COMMENT = re.compile(r"%\*.*?\*%|%[^\n]*", re.DOTALL)
_STATEMENT = re.compile(r"\S(?:[^.]|\.\.)*+(?:\.|\Z)")
_PREDICATE = re.compile(r"(head_pred|body_pred)\(([^\W\d]\w*),([0-9]{1,3})\)\.")
_ARGUMENTS = re.compile(r"(type|direction)\(([^\W\d]\w*),(?:\(([\w,]*)\)|(\w+))\)\.")
_UNTYPED = "any"


class _PopperBias:
    def __init__(self, path: Path, text: str):
        self.predicates: dict[str, dict[Indicator, int]] = {"head_pred": {}, "body_pred": {}}
        self.arguments: dict[str, dict[Indicator, list[str]]] = {"type": {}, "direction": {}}
        self.skipped: list[int] = []
        for line, statement in _statements(text):
            if found := _PREDICATE.fullmatch(statement):
                self.predicates[found[1]][found[2], int(found[3])] = line
            elif found := _ARGUMENTS.fullmatch(statement):
                names = (found[3] or found[4] or "").removesuffix(",").split(",")
                if found[1] == "direction" and not set(names) <= {"in", "out"}:
                    raise InputError("a direction is in or out.", path, line)
                self.arguments[found[1]][found[2], len(names)] = names
            elif ":-" not in statement and statement.startswith((*self.predicates, "type(", "direction(")):
                raise InputError(
                    f"cannot read {statement[:60]} Write one fact with a full stop, as in body_pred(p,2). "
                    "or type(p,(a,b)).",
                    path,
                    line,
                )
            else:
                self.skipped.append(line)

    def types(self, predicate: Indicator) -> list[str]:
        return self.arguments["type"].get(predicate, [_UNTYPED] * predicate[1])


def _statements(text: str) -> Iterator[tuple[int, str]]:
    text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), "\n".join(text.splitlines()))
    line, position = 1, 0
    for found in _STATEMENT.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        yield line, "".join(found[0].split())


def read_popper(reading: Reading, path: Path) -> tuple[list[Declaration], Found]:
    text = read_text(path, reading.loader.encoding)
    bias = _PopperBias(path, text)
    reading.loader.digest.update(" ".join(text.split()).encode())
    reading.loader.files.append(path)
    if bias.skipped:
        lines = ", ".join(map(str, bias.skipped))
        reading.notes.append(
            f"Skipped in {path.name}: constraints and settings for Popper's own search (line {lines})."
        )
    instances, wrappers = take_instances(reading)
    heads = list(bias.predicates["head_pred"])
    if not heads:
        raise InputError("there is no head_pred. Add one, as in head_pred(f,1).", path)
    head = (
        commonest_predicate(instances) if instances and commonest_predicate(instances) in heads else heads[0]
    )
    body = {predicate: line for predicate, line in bias.predicates["body_pred"].items() if predicate != head}
    typed = all(predicate in bias.arguments["type"] for predicate in (head, *body) if predicate[1])
    signatures = {p: bias.types(p) if typed else [_UNTYPED] * p[1] for p in (head, *body)}
    if bias.arguments["type"] and not typed:
        reading.notes.append("Some predicates have no type, so no types are used.")
    inputs = input_positions({predicate: signatures[predicate] for predicate in body}, signatures[head])
    declarations = []
    for predicate, line in body.items():
        directions = bias.arguments["direction"].get(predicate)
        if directions:
            patterns = [["+" if direction == "in" else "+-" for direction in directions]]
        else:
            patterns = [
                signs_from(predicate[1], start, inputs[predicate]) for start in inputs.get(predicate, ())
            ]
        for signs in patterns or [["+"] * predicate[1]]:
            args: list[Term] = [
                Struct(s, (kind,)) for s, kind in zip(signs, signatures[predicate], strict=True)
            ]
            declarations.append(
                Declaration(Struct("warmode", (struct(predicate[0], *args),)), str(path), line)
            )
    return declarations, signed_examples(instances, wrappers, head, signatures[head])
