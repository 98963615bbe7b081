"""Many trees on nearly the same examples with the same labels, as filters fit them. Most subtrees come again."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyilp.coverage import cache
from pyilp.coverage.bitsets import Positions, from_positions
from pyilp.dataset import Dataset, Examples, per_dataset
from pyilp.language.settings import Settings
from pyilp.learners.inputs import scaled_weights
from pyilp.learners.tree.builder import Subtrees, TreeBuilder
from pyilp.learners.tree.splitter import PlainSplitter, Splitter, make_splitter
from pyilp.models.tree import Floats

_MEMORY_LIMIT = 32 * 2**20
"""Bytes. What has been learned from a labelling is dropped when it outgrows this, which changes no result."""


@dataclass
class _Labelling:
    settings: Settings
    classes: list[int]
    """The examples of each."""
    subtrees: Subtrees = field(default_factory=dict)
    votes: dict[tuple[int, bytes], tuple[int, Floats]] = field(default_factory=dict)
    """By training and test examples, a tree's size and its probabilities."""
    votes_size: int = 0

    def make_room(self, width: int) -> None:
        if self.votes_size + len(self.subtrees) * (500 + width // 8) > _MEMORY_LIMIT:
            self.subtrees, self.votes, self.votes_size = {}, {}, 0


@per_dataset
def _latest(data: Dataset) -> list[_Labelling]:
    """At most one. All the filters of a study's trial have the same labels."""
    return []


def known_subtrees(data: Dataset, splitter: Splitter, settings: Settings) -> Subtrees | None:
    """Those of the latest filter, if it had these labels among its own."""
    for latest in _latest(data):
        shared = [bits & splitter.examples for bits in latest.classes]
        if isinstance(splitter, PlainSplitter) and shared == splitter.classes and latest.settings == settings:
            latest.make_room(len(data.keys))
            return latest.subtrees
    return None


class Refitter:
    """Fits on some of X, and predicts for others."""

    def __init__(self, X: Examples, classes: NDArray[Any], codes: Positions, builder: TreeBuilder):
        self._indices, self._classes, self._codes, self._builder = X.indices, classes, codes, builder
        self._data = X.dataset
        self._coverage = cache.coverage_of(X.dataset)
        self._splitter = splitter = make_splitter(self._coverage.width, X.indices, codes, len(classes))
        self._labelling = None
        if isinstance(splitter, PlainSplitter):
            own, latest = _Labelling(builder.settings, splitter.classes), _latest(X.dataset)
            same = [each for each in latest if (each.settings, each.classes) == (own.settings, own.classes)]
            self._labelling = same[0] if same else own
            latest[:] = [self._labelling]
        self.n_nodes = 0

    def __call__(
        self, train: Positions, test: Positions, sample_weight: ArrayLike | None = None
    ) -> NDArray[Any]:
        coverage, labelling, is_own = self._coverage, self._labelling, test is train
        positions = self._indices[train]
        test = positions if is_own else self._indices[test]
        examples = from_positions(positions, coverage.width)
        if labelling and sample_weight is None and examples.bit_count() == len(train):
            votes = labelling.votes.get(key := (examples, test.tobytes()))
            if votes is None:
                labelling.make_room(coverage.width)
                tree = self._builder.build(coverage, self._splitter, examples, labelling.subtrees)
                votes = labelling.votes[key] = (
                    tree.n_nodes,
                    tree.probabilities(coverage, test, examples if is_own else None),
                )
                labelling.votes_size += coverage.width // 8 + test.nbytes + votes[1].nbytes
        else:
            weights = scaled_weights(sample_weight, len(train))
            splitter = make_splitter(
                coverage.width, positions, self._codes[train], len(self._classes), weights
            )
            tree = self._builder.build(coverage, splitter)
            votes = tree.n_nodes, tree.probabilities(coverage, test)
        self.n_nodes, self._probabilities = votes
        return self._classes.take(np.asarray(self._probabilities.argmax(axis=1)))

    def probabilities(self) -> Floats:
        """For the last call's test examples, with a column per class of all of y."""
        return self._probabilities
