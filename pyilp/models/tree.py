"""A first-order decision tree. It holds no data, so it can be pickled and used on any data set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions, from_positions, to_numbers
from pyilp.coverage.cache import CoverageTable
from pyilp.language.modes import Type
from pyilp.language.refinements import Test

Floats = NDArray[np.float64]
Counts = tuple[float, ...]
"""The weight of each class, or for quantities their `Moments`."""


class Moments(NamedTuple):
    size: float
    mean: float
    squares: float
    """About the mean."""

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.squares / self.size))


class Visit(NamedTuple):
    node: int
    path: tuple[Test, ...]
    """The tests above the node that were answered yes, after those of the root's query."""
    answers: tuple[bool, ...]
    """Every answer on the way to the node."""


@dataclass
class Tree:
    """Nodes are numbered depth first, so a node's yes-branch is the next one."""

    key_types: tuple[Type, ...]
    start: tuple[Test, ...]
    """The root's query."""
    tests: list[Test | None]
    """None at a leaf."""
    no_branch: list[int]
    counts: list[Counts]
    """The training examples of each class that reach the node."""
    error_estimate: float
    smoothed: bool = False
    """Each node's probabilities count one more example, shared out as its parent's are."""

    @property
    def n_nodes(self) -> int:
        """Inner nodes, as ACE counts them."""
        return len(self.tests) // 2

    @cached_property
    def shares(self) -> Floats:
        """Each node's class probabilities."""
        totals = list(map(sum, self.counts))
        flat = [count / total for counts, total in zip(self.counts, totals, strict=True) for count in counts]
        shares = np.array(flat).reshape(len(totals), -1)
        for node, test in enumerate(self.tests if self.smoothed else ()):
            for child in () if test is None else (node + 1, self.no_branch[node]):
                shares[child] = (self.counts[child] + shares[node]) / (totals[child] + 1)
        return shares

    @cached_property
    def means(self) -> Floats:
        """In a regression tree, each node's prediction. Digits far below its deviation are left off."""
        nodes = [Moments(*counts) for counts in self.counts]
        means = [node.mean for node in nodes]
        for node, test in enumerate(self.tests if self.smoothed else ()):
            for child in () if test is None else (node + 1, self.no_branch[node]):
                # A leaf whose values are all the same has nothing to gain.
                means[child] += (
                    (means[node] - means[child]) / (nodes[child].size + 1) * (nodes[child].squares > 0)
                )
        return np.array([_rounded(mean, node.deviation) for mean, node in zip(means, nodes, strict=True)])

    def majority(self, node: int) -> int:
        return int(self.shares[node].argmax())

    def walk(self) -> Iterator[Visit]:
        waiting = [Visit(0, self.start, ())]
        while waiting:
            yield (visit := waiting.pop())
            node, path, answers = visit
            if (test := self.tests[node]) is not None:
                waiting.append(Visit(self.no_branch[node], path, (*answers, False)))
                waiting.append(Visit(node + 1, (*path, test), (*answers, True)))

    def sort_down(self, coverage: CoverageTable, examples: int) -> Iterator[tuple[int, int]]:
        """Each leaf that any of `examples` reaches, with those examples."""
        waiting = [(0, coverage.cache.root_query(self.key_types, self.start), examples)] if examples else []
        while waiting:
            node, query, examples = waiting.pop()
            test = self.tests[node]
            if test is None:
                yield node, examples
                continue
            yes = coverage.covered(query, test, examples)
            if yes != examples:
                waiting.append((self.no_branch[node], query, examples ^ yes))
            if yes:
                waiting.append((node + 1, coverage.cache.extend(query, test), yes))

    def leaves(self, coverage: CoverageTable, positions: Positions, examples: int | None = None) -> Positions:
        """The leaf that each example reaches. `examples` is their bitset, if that is at hand."""
        reached = self.sort_down(coverage, examples or from_positions(positions, coverage.width))
        return to_numbers(reached, coverage.width)[positions]

    def probabilities(
        self, coverage: CoverageTable, positions: Positions, examples: int | None = None
    ) -> Floats:
        return self.shares.take(self.leaves(coverage, positions, examples), axis=0)

    def predict(self, coverage: CoverageTable, positions: Positions) -> Positions:
        """The number of each example's class."""
        return np.asarray(self.probabilities(coverage, positions).argmax(axis=1))


def _rounded(mean: float, deviation: float) -> float:
    return round(mean, 3 - int(np.floor(np.log10(deviation)))) + 0.0 if deviation else mean
