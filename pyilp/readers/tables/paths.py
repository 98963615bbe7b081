"""The chains of links that are worth following from a table."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyilp.language.joins import Adjacency, Hop
from pyilp.schema import LinkPredicate

MAX_PATHS = 24
# A chain through a row that many share, such as a country, joins nearly everything to everything.
_MAX_GROWTH = 10
_SMALL_JOIN = 50_000


@dataclass(frozen=True, eq=False)
class Join:
    relation: LinkPredicate
    upward: bool
    """From the referring row to the one that it names."""
    adjacency: Adjacency

    @property
    def start(self) -> str:
        return self.adjacency.start

    @property
    def end(self) -> str:
        return self.adjacency.end

    @property
    def hop(self) -> Hop:
        return Hop((self.relation.predicate, 2), self.upward != self.relation.parent_first)


def steps_along(relation: LinkPredicate, parent_rows: np.ndarray, sizes: dict[str, int]) -> list[Join]:
    """Down and up. `parent_rows` holds the row that each referring row names, or -1."""
    link, children = relation.link, np.flatnonzero(parent_rows >= 0)
    parents = parent_rows[children]
    return [
        Join(relation, False, Adjacency(link.parent, link.table, parents, children, sizes)),
        Join(relation, True, Adjacency(link.table, link.parent, children, parents, sizes)),
    ]


def join_limit(sizes: dict[str, int]) -> int:
    return max(_MAX_GROWTH * sum(sizes.values()), _SMALL_JOIN)


@dataclass(frozen=True)
class JoinPath:
    steps: tuple[Join, ...]
    always: bool
    """Whether it leads somewhere from every row."""
    to_many: bool
    """Whether it leads to several rows from some row."""
    visits: np.ndarray
    """How often it leads to each row of its last table."""


def find_paths(
    table: str, visits: np.ndarray, steps: list[Join], sizes: dict[str, int], max_length: int
) -> list[JoinPath]:
    """The shortest chains first, without those that join the same rows as an earlier one.

    `visits` says how often the examples lead to each row of `table`, and so how often a chain starts there.
    """
    rows = np.arange(sizes[table])
    seen = {_signature(table, rows, rows)}
    paths: list[JoinPath] = []
    queue: list[tuple[tuple[Join, ...], np.ndarray, np.ndarray]] = [((), rows, rows)]
    limit = join_limit(sizes)
    while queue and len(paths) < MAX_PATHS:
        chain, starts, ends = queue.pop(0)
        for step in _next_steps(table, chain, steps):
            fan_out = step.adjacency.fan_out
            if not fan_out[ends].any() or fan_out[ends] @ np.maximum(visits[starts], 1) > limit:
                continue
            sources, found = step.adjacency.follow(ends)
            joined = starts[sources], found
            if (signature := _signature(step.end, *joined)) in seen:
                continue
            seen.add(signature)
            reached = np.bincount(joined[0], minlength=len(rows))
            arrivals = np.bincount(joined[1], minlength=sizes[step.end])
            paths.append(JoinPath((*chain, step), bool(reached.all()), bool(reached.max() > 1), arrivals))
            if len(chain) + 1 < max_length:
                queue.append(((*chain, step), *joined))
    return paths[:MAX_PATHS]


def _next_steps(table: str, chain: tuple[Join, ...], steps: list[Join]) -> Iterator[Join]:
    for step in steps:
        turns_back = bool(chain) and step.relation is chain[-1].relation and step.upward != chain[-1].upward
        if step.start == (chain[-1].end if chain else table) and not turns_back:
            yield step


def _signature(table: str, starts: np.ndarray, ends: np.ndarray) -> tuple[str, bytes]:
    pairs = np.sort(starts << 32 | ends)
    distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    return table, hashlib.sha256(distinct).digest()
