"""The labels of linked training examples, as one more value that a path can lead to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyilp.dataset import Dataset
from pyilp.features.aggregates import Floats, Selection
from pyilp.features.entities import Indices, Texts
from pyilp.features.marks import Mark
from pyilp.features.neighbours import find_neighbourhoods
from pyilp.features.paths import MetaPath, Walk
from pyilp.features.relations import INPUT
from pyilp.features.steps import NUMBER, Graph, Matrix, Step, rows_of
from pyilp.logic.terms import Var

_FEW_LINKS = 8
_UNLINKED = 0.05


def label_step(kind: str) -> Step:
    """No predicate of the data answers it, so it has no goal."""
    return Step("label", kind, NUMBER, INPUT, (), Var("Label"))


def is_of_labels(selection: Selection) -> bool:
    return any(step == label_step(step.source) for step in selection.value)


def label_selections(walk: Walk, paths: Sequence[MetaPath]) -> list[Selection]:
    """One for each way to other examples. A group too large to list its pairs is left to its own features."""
    return [
        Selection(path, (label_step(path[-1].target),))
        for path in (neighbourhood.path for neighbourhood in find_neighbourhoods(walk, paths))
        if walk.cost(path[:-1], path[-1]) <= walk.limit()
    ]


def with_labels(walk: Walk, examples: Indices, labels: Floats) -> Walk:
    """The walk, on which these examples' labels can be reached. No path leads an example to itself."""
    return walk.on(walk.graph.with_numbers(label_step(walk.graph.key_types[0]), examples, labels))


def links_to_learn_from(walk: Walk, path: MetaPath, seed: int) -> Matrix:
    """The links whose labels a training example may see.

    Within a group, the others' labels are the group's less the example's own, and so give it away. An example with
    many links therefore sees only those in the half of a random circle ahead of it. And a few examples see none,
    so that the model learns what to say of new ones that are linked to nothing it knows.
    """
    graph, links, rng = walk.graph, walk.reach(path).copy(), np.random.default_rng(seed)
    places, rows = rng.random(len(graph.spellings)), rows_of(links)
    ahead = (
        places[graph.spellings[links.indices]] - places[graph.own_spellings[walk.examples]][rows]
    ) % 1 < 0.5
    few, linked = np.diff(links.indptr) <= _FEW_LINKS, rng.random(len(walk.examples)) >= _UNLINKED
    links.data *= (ahead | few[rows]) & linked[rows]
    links.eliminate_zeros()
    return links


@dataclass(frozen=True)
class StoredLabels:
    """A model's training labels. Each counts only for an example with its key and all its marks."""

    keys: Texts
    labels: Floats
    marks: list[Mark]

    def among(self, data: Dataset) -> Dataset:
        """The data, with the stored keys among its examples. Prolog facts can speak of those without listing them."""
        listed = set(data.keys.tolist())
        absent = [] if data.source.generated else [key for key in self.keys.tolist() if key not in listed]
        return replace(data, keys=np.array([*data.keys, *absent], dtype=object)) if absent else data

    def recognised(self, data: Dataset, graph: Graph) -> tuple[Indices, Floats]:
        """The positions of the examples that are known again, and their labels."""
        position = {key: at for at, key in enumerate(data.keys.tolist())}
        found = np.array([position.get(key, -1) for key in self.keys.tolist()], dtype=np.intp)
        places = np.flatnonzero(found >= 0)
        walk, same = Walk(graph, found[places]), np.ones(len(places), dtype=bool)
        for mark in self.marks:
            same &= mark.is_borne(walk, places)
        return found[places[same]], self.labels[places[same]]
