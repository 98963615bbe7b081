"""Which examples are linked: by a citation, a border, the same album."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.features.paths import MetaPath, Walk, end_of, may_meet_example, undoes
from pyilp.features.steps import Graph, Matrix, Step, pointers

_PAIRS = 10
"""Which examples are earlier differs for each, so those pairs are listed: up to so many times a step's limit."""


@dataclass(frozen=True)
class Neighbourhood:
    """The ways along a path from each example to each other one.

    It is kept as two factors, since the examples of one large group would have too many pairs.
    """

    path: MetaPath
    outward: Matrix
    inward: Matrix
    to_itself: Floats

    def totals(self, values: Floats) -> Floats:
        """For each example, the sum of the rows of `values` of the others that it reaches."""
        return np.asarray(self.outward @ (self.inward @ values) - self.to_itself[:, None] * values)

    def among(self, examples: Indices) -> "Neighbourhood":
        return Neighbourhood(
            self.path, self.outward[examples], self.inward[:, examples], self.to_itself[examples]
        )


def find_neighbourhoods(walk: Walk, paths: Sequence[MetaPath]) -> list[Neighbourhood]:
    """Among the walk's examples alone: any other is no neighbour, so its label is never asked for."""
    graph, width = walk.graph, len(walk.graph.spellings)
    examples = pointers(graph.spellings, width) @ pointers(graph.own_spellings[walk.examples], width).T
    # Two neighbourhoods that give the same totals of random whole numbers are the same.
    marks = np.random.default_rng(0).integers(1, 2**20, (len(walk.examples), 1)).astype(float)
    found: dict[bytes, Neighbourhood] = {}
    for path in paths:
        for step in graph.steps_from(end_of(path)):
            if may_meet_example(graph, step) and not _steps_back(graph, path, step):
                if not graph.is_timed(step):
                    outward, inward = walk.reach(path), (graph.matrices[step] @ examples).tocsr()
                elif walk.cost(path, step) <= walk.limit(_PAIRS):
                    outward, inward = walk.reach((*path, step)), examples.tocsr()
                else:
                    continue
                linked = Neighbourhood((*path, step), outward, inward, outward.multiply(inward.T).sum(axis=1))
                if (totals := linked.totals(marks)).any():
                    found.setdefault(totals.tobytes(), linked)
    return list(found.values())


def _steps_back(graph: Graph, path: MetaPath, step: Step) -> bool:
    """As from a paper's words to their paper, which the path had reached before."""
    return undoes(step, path[-1]) and graph.matrices[step].sum(axis=1).max() <= 1
