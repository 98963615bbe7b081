"""The label-free features of some examples, in the forms that the audit's learners take."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.stats import rankdata

from pyilp.dataset import Dataset, Examples, per_dataset
from pyilp.features.aggregates import Feature, Floats, Selection
from pyilp.features.bags import Bag, choose_bags
from pyilp.features.choosing import COMMON_VALUES, choose_aggregates
from pyilp.features.entities import Indices
from pyilp.features.neighbours import Neighbourhood, find_neighbourhoods
from pyilp.features.paths import MetaPath, Walk, length
from pyilp.features.steps import CATEGORY, Matrix, Step, graph_of, rows_of

Dense = NDArray[np.float32]

_SMALLEST_DEVIATION = 0.15
"""Half that of distinct ranks. Scaled up further, a value that few examples have would make them outliers."""

_FEWEST_WORDS = 10
_BLOCK_CELLS = 200_000


@dataclass(frozen=True)
class Views:
    features: list[Feature]
    values: Floats
    """A column for each feature."""
    ranks: Dense
    """The same as standardised ranks. A missing value is below all others."""
    bags: list[Bag]
    neighbourhoods: list[Neighbourhood]
    columns: list[Selection]
    """The values that an example has one of, as in a column of its own row."""

    @classmethod
    def of(cls, X: Examples) -> "Views":
        """A data set's are computed once, and any fold of it takes its rows. Few or unlabelled ones get their own.

        The last are kept, since an audit's reasons ask for those of its filter.
        """
        last, key = _last_views(X.dataset), X.indices.tobytes()
        if (views := last.get(key)) is None:
            last.clear()
            everyone = X.dataset.labelled[key_order(X.dataset)]
            places = np.full(len(X.dataset.keys), -1)
            places[everyone] = np.arange(len(everyone))
            if 2 * len(X) < len(everyone) or (places[X.indices] < 0).any():
                views = cls._computed(X)
            else:
                views = _whole_views(X.dataset)
                views = views if np.array_equal(X.indices, everyone) else views._rows(places[X.indices])
            last[key] = views
        return views

    @classmethod
    def _computed(cls, X: Examples) -> Self:
        walk = Walk(graph_of(X.dataset), X.indices)
        paths = walk.paths()
        features, values = choose_aggregates(walk, paths)
        selections = dict.fromkeys(feature.selection for feature in features)
        to_one = {path for path in paths if walk.is_to_one(path)}
        columns = [each for each in selections if each.value and each.path in to_one]
        bags, neighbourhoods = choose_bags(walk, paths), find_neighbourhoods(walk, paths)
        return cls(features, values, _ranked(values), bags, neighbourhoods, columns)

    def _rows(self, rows: Indices) -> Self:
        """Of some of the examples, without what cannot tell those apart."""
        ranks = np.asfortranarray(self.ranks[rows])
        ranks -= ranks.mean(axis=0, dtype=float)
        bags = filter(None, (bag.of_rows(rows) for bag in self.bags))
        neighbourhoods = (each.among(rows) for each in self.neighbourhoods)
        some = replace(
            self,
            values=self.values[rows],
            ranks=ranks,
            bags=list(bags),
            neighbourhoods=[each for each in neighbourhoods if each.totals(np.ones((len(rows), 1))).any()],
        )
        return some._keeping(np.flatnonzero(np.ptp(ranks, axis=0)).tolist())

    def _keeping(self, numbers: list[int]) -> Self:
        features = [self.features[number] for number in numbers]
        selections = {feature.selection for feature in features}
        return replace(
            self,
            features=features,
            values=self.values[:, numbers],
            ranks=self.ranks[:, numbers],
            columns=[column for column in self.columns if column in selections],
        )

    def without(self, steps: list[Step]) -> Self:
        """Without all that reads the same columns as these steps."""
        hidden = {(step.relation, step.name) for step in steps}

        def shown(path: MetaPath) -> bool:
            return not any((step.relation, step.name) in hidden for step in path)

        kept = [number for number, feature in enumerate(self.features) if shown(feature.selection.steps)]
        return replace(self._keeping(kept), bags=[bag for bag in self.bags if shown(bag.selection.steps)])

    def balanced(self) -> Dense:
        """The ranks, weighted so that a path with many features does not drown one with few, nor a far a near."""
        groups: dict[tuple[MetaPath, bool], list[int]] = {}
        for number, feature in enumerate(self.features):
            group = feature.selection.path, feature.selection.condition is not None
            groups.setdefault(group, []).append(number)
        weights, variances = np.ones(len(self.features), dtype=np.float32), self.ranks.var(axis=0)
        for (path, conditional), members in groups.items():
            weights[members] = variances[members].sum() ** -0.25 / np.sqrt(1 + length(path) + conditional)
        return np.ascontiguousarray(self.ranks * weights)

    def weighted_bags(self) -> Matrix:
        """TF-IDF, at unit length for each bag. The bags at each distance from the example weigh the same in all."""
        lengths = [length(bag.selection.path) for bag in self.bags]
        n, parts = len(self.ranks), []
        for bag, distance in zip(self.bags, lengths, strict=True):
            part, rows = bag.counts.log1p(), rows_of(bag.counts)
            part.data *= np.log((n + 1) / np.bincount(part.indices)[part.indices]) + 0.1
            part.data /= np.sqrt(np.bincount(rows, part.data**2) * lengths.count(distance))[rows]
            parts.append(part)
        return sparse.hstack(parts, format="csr", dtype=np.float32)

    def vocabulary(self) -> Bag | None:
        """The largest bag that is like a text's words or a molecule's fragments, if there is one.

        An example has many of its values, and most of them are too rare to have a feature of their own.
        """
        wordy = [
            bag
            for bag in self.bags
            if length(bag.selection.path) <= 1
            and bag.counts.nnz > _FEWEST_WORDS * len(self.ranks)
            and 2 * np.count_nonzero(bag.counts.indices >= COMMON_VALUES) > bag.counts.nnz
        ]
        return max(wordy, key=lambda bag: bag.counts.nnz, default=None)

    def groupings(self) -> list[Indices]:
        """For each column with too many categories for a feature each, the number of each example's."""
        found = []
        for selection, constants, counts in self.bags:
            many = selection.value[-1].target == CATEGORY and len(constants) > COMMON_VALUES
            # Names that repeat only now and then would give an opinion of hardly any example.
            if many and counts.sum(axis=1).max() <= 1 and 10 * counts.nnz > len(self.ranks):
                found.append(len(constants) + np.arange(len(self.ranks)))
                found[-1][rows_of(counts)] = counts.indices
        return found

    def twins(self) -> Indices:
        """A number for each example, which two share if they are alike in every feature."""
        rng, marks = np.random.default_rng(0), np.zeros(len(self.ranks), dtype=np.uint64)
        for column in self.ranks.T:
            marks += column.view(np.uint32) * rng.integers(2**63, dtype=np.uint64)
        for bag in self.bags:
            marks += bag.counts.astype(np.uint64) @ rng.integers(
                2**63, size=len(bag.constants), dtype=np.uint64
            )
        return np.unique(marks, return_inverse=True)[1]


def _ranked(values: Floats) -> Dense:
    ranks, step = np.empty(values.shape, dtype=np.float32, order="F"), max(1, _BLOCK_CELLS // len(values))
    for start in range(0, values.shape[1], step):
        block = values[:, start : start + step].T
        shares = rankdata(np.where(np.isnan(block), -np.inf, block), axis=1).T / len(values)
        shares -= shares.mean(axis=0)
        ranks[:, start : start + step] = shares / np.maximum(shares.std(axis=0), _SMALLEST_DEVIATION)
    return ranks


@per_dataset
def key_order(data: Dataset) -> Indices:
    """The places of `data.examples`. Rows go by their keys, since a database gives them in no order of its own."""
    if not data.source.generated:
        return np.arange(len(data))
    ids = data.examples.ids.astype(str)
    return np.lexsort((ids, np.char.str_len(ids)))


@per_dataset
def _whole_views(data: Dataset) -> Views:
    return Views._computed(data.examples[key_order(data)])


@per_dataset
def _last_views(data: Dataset) -> dict[bytes, Views]:
    return {}
