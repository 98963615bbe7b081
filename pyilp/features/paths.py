"""Paths of steps from the examples, and which of them are worth their cost."""

import hashlib
from collections.abc import Iterator
from copy import copy
from typing import Self

import numpy as np

from pyilp.arrays import is_earlier
from pyilp.features.entities import Indices
from pyilp.features.relations import EXAMPLE
from pyilp.features.steps import Graph, Matrix, Step, pointers, rows_of

MetaPath = tuple[Step, ...]

MAX_LENGTH = 3
_MAX_PATHS = 60
_SMALL_JOIN, _JOIN_PER_LINK = 1_000_000, 3
"""One step may multiply this many pairs, or this many for each link in the data. So may all longer paths together,
ten times over. Memory therefore grows as the data does, also where one row is linked to all."""


def length(path: MetaPath) -> int:
    """The relations that it calls. Picking a key, or a column of an answer, is free."""
    return sum(bool(step.goal) for step in path)


def end_of(path: MetaPath) -> str:
    return path[-1].target if path else EXAMPLE


def may_meet_example(graph: Graph, step: Step) -> bool:
    """Such a step never leads an example to itself, where it would find its own values again."""
    return step.target == graph.example_type and step.source != EXAMPLE


class Walk:
    """Where paths lead from some examples: a matrix with a row for each, that counts the ways to each thing."""

    def __init__(self, graph: Graph, examples: Indices):
        self.graph, self.examples = graph, examples
        self._reached: dict[MetaPath, Matrix] = {(): pointers(examples, graph.n_examples)}

    def reach(self, path: MetaPath) -> Matrix:
        if path not in self._reached:
            self._reached[path] = self._take(self.reach(path[:-1]), path[-1])
        return self._reached[path]

    def on(self, graph: Graph) -> Self:
        """The same walk, on a copy of its graph that has more values."""
        twin = copy(self)
        twin.graph = graph
        return twin

    def is_to_one(self, path: MetaPath) -> bool:
        return bool(self.reach(path).sum(axis=1).max(initial=0) <= 1)

    def cost(self, path: MetaPath, step: Step) -> int:
        """The multiplications that one more step takes."""
        return int(np.diff(self.graph.matrices[step].indptr)[self.reach(path).indices].sum())

    def limit(self, budget: float = 1.0) -> float:
        """The most that one step may cost."""
        return budget * max(_SMALL_JOIN, _JOIN_PER_LINK * self.graph.n_links)

    def paths(self, budget: float = 1.0) -> list[MetaPath]:
        """The shortest first. A path is left out if it costs too much, or if it leads nowhere new."""
        limit = self.limit(budget)
        found: list[MetaPath] = [()]
        seen, spent = set(), 0
        for size in range(MAX_LENGTH + 1):
            # The list grows as it is read, since a free step can follow a path of this size.
            for path, step in self._extensions(found, size):
                cost = self.cost(path, step)
                if size > 1 and (
                    cost > limit or spent + cost > 10 * limit or len(found) > budget * _MAX_PATHS
                ):
                    continue
                spent += cost
                reached = self._take(self.reach(path), step)
                if reached.nnz and not self._turns_back(path, step, reached):
                    signature = step.target, _support(reached)
                    if signature not in seen:
                        seen.add(signature)
                        found.append((*path, step))
                        self._reached[found[-1]] = reached
        return found

    def _extensions(self, found: list[MetaPath], size: int) -> Iterator[tuple[MetaPath, Step]]:
        for path in found:
            for step in self.graph.steps_from(end_of(path)):
                if length((*path, step)) == size:
                    yield path, step

    def _turns_back(self, path: MetaPath, step: Step, reached: Matrix) -> bool:
        """Whether the step only undoes the last one, as from an account's payments to their account."""
        if len(path) < 2 or not undoes(step, path[-1]):
            return False
        return bool(reached.multiply(self.reach(path[:-1])).nnz == reached.nnz)

    def _take(self, reached: Matrix, step: Step) -> Matrix:
        further = reached @ self.graph.matrices[step]
        if may_meet_example(self.graph, step):
            own = self.graph.own_spellings[self.examples]
            further.data[self.graph.spellings[further.indices] == own[rows_of(further)]] = 0
        if self.graph.timeline and self.graph.is_timed(step):
            moments, times, _ = self.graph.timeline
            further.data *= is_earlier(
                times[step.target][further.indices], moments[self.examples][rows_of(further)]
            )
        further.eliminate_zeros()
        further.sort_indices()
        return further


def undoes(step: Step, last: Step) -> bool:
    """Whether both follow one predicate, in opposite directions."""
    if step.relation is None or last.relation is None or step.relation == last.relation:
        return False
    return step.relation.predicate == last.relation.predicate and step.target == last.source


def _support(matrix: Matrix) -> bytes:
    parts = (part.astype(np.int64).tobytes() for part in (matrix.indptr, matrix.indices))
    return hashlib.blake2b(b"".join(parts)).digest()
