"""Chooses the inputs of predicates that have types but no declared directions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

Name = TypeVar("Name")


def input_positions(
    signatures: Mapping[Name, Sequence[str | None]], key_types: Iterable[str | None]
) -> dict[Name, list[int]]:
    """For each predicate, the positions that a mode may start from. None is a position that cannot be one.

    A predicate starts from a key if it has one. Otherwise it leads away from the example: it starts from its
    first argument whose type a query can reach, and from any other argument of that type.
    """
    keys = set(key_types)
    reached = set(keys)
    inputs: dict[Name, list[int]] = {}
    while len(inputs) < len(signatures):
        waiting = {name: types for name, types in signatures.items() if name not in inputs}
        forward = {
            n: t for n, t in waiting.items() if keys & set(t) or next(filter(None, t), None) in reached
        }
        ready = forward or {name: types for name, types in waiting.items() if reached & set(types)}
        if not ready:
            break
        for name, types in ready.items():
            start = next(kind for wanted in (keys, reached) for kind in types if kind in wanted)
            inputs[name] = [position for position, kind in enumerate(types) if kind == start]
        reached.update(kind for types in ready.values() for kind in types if kind)
    return inputs


def signs_from(arity: int, start: int, starts: Sequence[int]) -> list[str]:
    """The signs of the mode that starts from one position. Earlier starts are new, or the modes would overlap."""
    return ["+" if i == start else "-" if i < start and i in starts else "+-" for i in range(arity)]
