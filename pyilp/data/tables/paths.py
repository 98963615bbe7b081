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


def find_paths(table: str, steps: list[Step], sizes: dict[str, int], max_length: int) -> list[Path]:
    """The shortest chains first, without those that join the same rows as an earlier one."""
    rows = np.arange(sizes[table])
    seen = {_signature(table, rows, rows)}
    paths: list[Path] = []
    queue: list[tuple[tuple[Step, ...], np.ndarray, np.ndarray]] = [((), rows, rows)]
    limit = max(_MAX_GROWTH * sum(sizes.values()), _SMALL_JOIN)
    while queue and len(paths) < MAX_PATHS:
        chain, starts, ends = queue.pop(0)
        for step in _next_steps(table, chain, steps):
            joined = _follow(step, starts, ends, sizes[step.start], limit)
            if joined is None or (signature := _signature(step.end, *joined)) in seen:
                continue
            seen.add(signature)
            reached = np.bincount(joined[0], minlength=len(rows))
            paths.append(Path((*chain, step), bool(reached.all()), bool(reached.max() > 1)))
            if len(chain) + 1 < max_length:
                queue.append(((*chain, step), *joined))
    return paths[:MAX_PATHS]


def _next_steps(table: str, chain: tuple[Step, ...], steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        turns_back = bool(chain) and step.relation is chain[-1].relation and step.upward != chain[-1].upward
        if step.start == (chain[-1].end if chain else table) and not turns_back:
            yield step


def _follow(
    step: Step, starts: np.ndarray, ends: np.ndarray, size: int, limit: int
) -> tuple[np.ndarray, np.ndarray] | None:
    """The pairs of rows that a chain joins after one more step; None if there are none, or too many."""
    if step.upward:
        parents = step.parent_rows[ends]
        return (starts[parents >= 0], parents[parents >= 0]) if (parents >= 0).any() else None
    children = np.flatnonzero(step.parent_rows >= 0)
    children = children[np.argsort(step.parent_rows[children], kind="stable")]
    counts = np.bincount(step.parent_rows[children], minlength=size)
    repeats = counts[ends]
    if not 0 < repeats.sum() <= limit:
        return None
    shifts = (np.cumsum(counts) - counts)[ends] - (np.cumsum(repeats) - repeats)
    return np.repeat(starts, repeats), children[np.repeat(shifts, repeats) + np.arange(repeats.sum())]


def _signature(table: str, starts: np.ndarray, ends: np.ndarray) -> tuple[str, bytes]:
    pairs = np.sort(starts << 32 | ends)
    distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    return table, hashlib.blake2b(distinct.tobytes()).digest()
