"""The links between tables, and how many rows a query walks along them, known before it is asked.

The links of such a query form a tree that starts at the example. Its branches are proved one by one (see
`branches.py`), so the work is the sum of its chains' joins, and a bound on each chain bounds the query.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.language.refinements import Refinement
from pyilp.logic.goals import plain_goals
from pyilp.logic.terms import Indicator, Term, Var, arguments, indicator

Rows = NDArray[np.intp]
"""Numbers of rows in one table."""


class Hop(NamedTuple):
    link: Indicator
    forward: bool
    """From the first argument to the second."""


class Adjacency:
    """Where a hop leads from each row of the table `start`, in the order of the link's facts."""

    def __init__(self, start: str, end: str, starts: Rows, ends: Rows, sizes: Mapping[str, int]):
        self.start, self.end = start, end
        self.fan_out = np.bincount(starts, minlength=sizes[start])
        self._offsets = self.fan_out.cumsum() - self.fan_out
        self._ends = ends[np.argsort(starts, kind="stable")]
        self._n_ends = sizes[end]

    def follow(self, rows: Rows) -> tuple[Rows, Rows]:
        """For each row that is reached: the place in `rows` that it is reached from, and its number."""
        repeats = self.fan_out[rows]
        sources = np.repeat(np.arange(len(rows)), repeats)
        shifts = self._offsets[rows] - (repeats.cumsum() - repeats)
        return sources, self._ends[shifts[sources] + np.arange(len(sources))]

    def arrivals(self, visits: NDArray[Any]) -> NDArray[Any]:
        """How often each row of `end` is reached, if each row of `start` is left so often."""
        return np.bincount(self._ends, np.repeat(visits, self.fan_out), self._n_ends)


Chain = tuple[Hop, ...]
Chains = Mapping[Term, Chain]
"""The links that lead from the example to the row in each variable."""

AT_EXAMPLE: Chains = {Var("V0"): ()}


def followed(chains: Chains, literals: Iterable[Term], links: Collection[Indicator]) -> Chains:
    """`chains`, and those of the rows that the literals reach from there."""
    found = dict(chains)
    for goal in (goal for literal in literals for goal in plain_goals(literal)):
        if (link := indicator(goal)) in links:
            first, second = arguments(goal)
            if first in found:
                found.setdefault(second, (*found[first], Hop(link, True)))
            elif second in found:
                found[first] = (*found[second], Hop(link, False))
    return found


@dataclass(eq=False)
class Joins:
    hops: Mapping[Hop, Adjacency]
    table: str
    """The examples' own."""
    limit: float
    """The most rows that a chain may join, for all the examples together."""
    _sizes: dict[Chain, float] = field(default_factory=dict, init=False, repr=False)
    _allowed: dict[Any, dict[Refinement, bool]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def links(self) -> frozenset[Indicator]:
        return frozenset(hop.link for hop in self.hops)

    def allowed(self, refinements: Iterable[Refinement], chains: Chains) -> list[Refinement]:
        """Those for which the chains that they lengthen stay within the limit."""
        found, by_inputs = [], {}
        for refinement in refinements:
            if inputs := refinement.inputs:
                if inputs not in by_inputs:
                    starts: Chains = {v: chains[v] for v in map(Var, inputs) if v in chains}
                    by_inputs[inputs] = starts, self._allowed.setdefault((*starts.items(),), {})
                given, allows = by_inputs[inputs]
                if refinement not in allows:
                    reached = followed(given, refinement.literals, self.links)
                    allows[refinement] = all(
                        self._size(reached[v]) <= self.limit for v in reached if v not in given
                    )
                if not allows[refinement]:
                    continue
            found.append(refinement)
        return found

    def _size(self, chain: Chain) -> float:
        """The chain's solutions, for all the examples together. Only untyped modes can mix up the tables."""
        if chain not in self._sizes:
            table, visits = self.table, np.ones(len(self.hops[chain[0]].fan_out))
            for adjacency in (self.hops[hop] for hop in chain):
                if adjacency.start != table:
                    return 0.0
                table, visits = adjacency.end, adjacency.arrivals(visits)
            self._sizes[chain] = float(visits.sum())
        return self._sizes[chain]

    def forget(self) -> None:
        self._sizes, self._allowed = {}, {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_sizes": {}, "_allowed": {}}
