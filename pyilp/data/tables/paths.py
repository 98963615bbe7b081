"""The chains of links that are worth following from a table."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyilp.data.tables.layout import Relation

MAX_PATHS = 24
# A chain through a row that many share, such as a country, joins nearly everything to everything.
_MAX_GROWTH = 10
_SMALL_JOIN = 50_000


@dataclass(frozen=True, eq=False)
class Step:
    relation: Relation
    upward: bool
    """From the referring row to the one that it names."""
    parent_rows: np.ndarray

    @property
    def start(self) -> str:
        return self.relation.link.table if self.upward else self.relation.link.parent

    @property
    def end(self) -> str:
        return self.relation.link.parent if self.upward else self.relation.link.table


@dataclass(frozen=True)
class Path:
    steps: tuple[Step, ...]
    always: bool
    """Whether it leads somewhere from every row."""
    to_many: bool
    """Whether it leads to several rows from some row."""
    visits: np.ndarray
    """How often it leads to each row of its last table."""


def find_paths(
    table: str, visits: np.ndarray, steps: list[Step], sizes: dict[str, int], max_length: int
) -> list[Path]:
    """The shortest chains first, without those that join the same rows as an earlier one.

    `visits` says how often the examples lead to each row of `table`, and so how often a chain starts there.
    """
    rows = np.arange(sizes[table])
    seen = {_signature(table, rows, rows)}
    paths: list[Path] = []
    queue: list[tuple[tuple[Step, ...], np.ndarray, np.ndarray]] = [((), rows, rows)]
    limit = max(_MAX_GROWTH * sum(sizes.values()), _SMALL_JOIN)
    while queue and len(paths) < MAX_PATHS:
        chain, starts, ends = queue.pop(0)
        for step in _next_steps(table, chain, steps):
            fan_out = _fan_out(step, sizes[step.start])
            if not fan_out[ends].any() or fan_out[ends] @ np.maximum(visits[starts], 1) > limit:
                continue
            joined = np.repeat(starts, fan_out[ends]), _follow(step, ends, fan_out)
            if (signature := _signature(step.end, *joined)) in seen:
                continue
            seen.add(signature)
            reached = np.bincount(joined[0], minlength=len(rows))
            arrivals = np.bincount(joined[1], minlength=sizes[step.end])
            paths.append(Path((*chain, step), bool(reached.all()), bool(reached.max() > 1), arrivals))
            if len(chain) + 1 < max_length:
                queue.append(((*chain, step), *joined))
    return paths[:MAX_PATHS]


def _next_steps(table: str, chain: tuple[Step, ...], steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        turns_back = bool(chain) and step.relation is chain[-1].relation and step.upward != chain[-1].upward
        if step.start == (chain[-1].end if chain else table) and not turns_back:
            yield step


def _fan_out(step: Step, size: int) -> np.ndarray:
    """How many rows the step leads to from each row."""
    linked = step.parent_rows >= 0
    return linked.astype(np.int64) if step.upward else np.bincount(step.parent_rows[linked], minlength=size)


def _follow(step: Step, rows: np.ndarray, fan_out: np.ndarray) -> np.ndarray:
    """The rows that the step leads to from each of `rows`, one after another."""
    repeats = fan_out[rows]
    if step.upward:
        return step.parent_rows[rows[repeats > 0]]
    children = np.flatnonzero(step.parent_rows >= 0)
    children = children[np.argsort(step.parent_rows[children], kind="stable")]
    shifts = (np.cumsum(fan_out) - fan_out)[rows] - (np.cumsum(repeats) - repeats)
    return children[np.repeat(shifts, repeats) + np.arange(repeats.sum())]


def _signature(table: str, starts: np.ndarray, ends: np.ndarray) -> tuple[str, bytes]:
    pairs = np.sort(starts << 32 | ends)
    distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    return table, hashlib.blake2b(distinct.tobytes()).digest()
