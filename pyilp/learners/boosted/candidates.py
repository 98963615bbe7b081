"""The features that the trees may use, and the choice of those that look useful."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pyilp.features.aggregates import COUNT, Feature, Floats, ValueCounts
from pyilp.features.bags import choose_bags
from pyilp.features.choosing import choose_aggregates
from pyilp.features.entities import Indices
from pyilp.features.linked_labels import label_selections, links_to_learn_from, with_labels
from pyilp.features.paths import Walk, length
from pyilp.features.steps import Graph, Matrix
from pyilp.learners.boosted.bins import Bins, Codes
from pyilp.learners.boosted.objective import Objective

_MOST_BINS = 255
_CELLS = 50_000_000
"""Fewer features are kept than the objective takes, if their cells would be more."""


class Columns(NamedTuple):
    """What one fit is given."""

    features: list[Feature]
    bins: list[Bins]
    codes: Codes
    """A row for every example, also for those that are held out."""


class Candidates:
    def __init__(self, walk: Walk, objective: Objective, budget: float, linked_labels: bool, seed: int):
        self._walk, self._objective, n = walk, objective, len(walk.examples)
        self._most_bins = int(np.clip(n // 20, objective.fewest_bins, _MOST_BINS))
        self._n_kept = max(1, int(budget * min(objective.most_features, _CELLS / n)))
        paths = walk.paths(budget)
        self._features, matrix = choose_aggregates(walk, paths, budget)
        self._bins = [
            Bins(column, self._most_bins, _magnitude(feature, walk.graph))
            for feature, column in zip(self._features, matrix.T, strict=True)
        ]
        self._codes = np.empty(matrix.shape, dtype=np.float32, order="F")
        for codes, bins, column in zip(self._codes.T, self._bins, matrix.T, strict=True):
            codes[:] = bins.codes(column)
        self._own = np.array([not length(each.selection.path) for each in self._features], dtype=bool)

        # Bags stay sparse, and only the values that are kept become columns.
        # The keys of other examples would stand in for their labels, also where those keys come to name others.
        keys = walk.graph.identities.get(str(walk.graph.example_type))
        bags = [bag for bag in choose_bags(walk, paths, budget) if bag.selection.value != (keys,)]
        known = set(self._features)
        in_bags = [Feature(bag.selection, COUNT, constant) for bag in bags for constant in bag.constants]
        new = [at for at, feature in enumerate(in_bags) if feature not in known]
        self._in_bags = [in_bags[at] for at in new]
        self._counts = sparse.hstack([sparse.csr_array((n, 0)), *(bag.counts for bag in bags)], "csc")[:, new]

        selections = label_selections(walk, paths) if linked_labels else []
        self._links = {each: links_to_learn_from(walk, each.path, seed) for each in selections}

    def columns(self, train: Indices, y: Floats, weights: Floats) -> Columns:
        """No label is looked at but those of the examples at `train`."""
        targets = self._objective.columns(y[train])
        dense = np.nan_to_num(self._codes[train], copy=False, nan=-1)
        parts = dense, self._counts[train].log1p()
        merits = np.concatenate([_explained(part, targets, weights[train]) for part in parts])
        merits[: len(self._own)][self._own] = np.inf
        kept = np.sort(np.argsort(-merits, kind="stable")[: self._own.sum() + self._n_kept])
        plain, bagged = kept[kept < len(self._own)], kept[kept >= len(self._own)] - len(self._own)

        features, values = [self._in_bags[at] for at in bagged], [*self._counts[:, bagged].T.toarray()]
        walk = with_labels(self._walk, self._walk.examples[train], y[train]) if self._links else self._walk
        for selection, links in self._links.items():
            features += (linked := self._objective.of_labels(selection))
            found = ValueCounts(walk, selection).compute(linked)
            found[:, train] = ValueCounts(walk, selection, links).compute(linked)[:, train]
            values += [*found]
        bins = [
            Bins(column[train], self._most_bins, _magnitude(f, walk.graph))
            for f, column in zip(features, values, strict=True)
        ]
        return Columns(
            [*(self._features[at] for at in plain), *features],
            [*(self._bins[at] for at in plain), *bins],
            np.column_stack([self._codes[:, plain], *map(Bins.codes, bins, values)]),
        )


def _explained(matrix: Codes | Matrix, targets: Floats, weights: Floats) -> Floats:
    """For each column, the sum of its squared correlations with the targets."""
    shares = weights / weights.sum()
    centred = targets - shares @ targets
    spread = np.maximum(shares @ centred**2, 1e-300)
    covariances = np.asarray(matrix.T @ (centred * shares[:, None])) ** 2 / spread
    variances = np.asarray((matrix * matrix).T @ shares - (matrix.T @ shares) ** 2)
    # Rounded, so that the order in which threads add does not break ties.
    return np.asarray(np.where(variances > 1e-9, covariances.sum(axis=1) / variances.clip(1e-9), -1).round(9))


def _magnitude(feature: Feature, graph: Graph) -> float:
    """The usual size of the numbers that it adds up."""
    if feature.function not in ("sum", "mean", "deviation"):
        return 0.0
    step = feature.selection.value[-1]
    numbers = graph.values[step].numbers
    return (
        1.0
        if step in graph.ages or not len(numbers)
        else float(np.abs(numbers[[len(numbers) // 4, 3 * len(numbers) // 4]]).max())
    )
