"""Training examples with their labels, in the form that counts fastest."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions, from_mask, to_mask, to_matrix, to_positions
from pyilp.coverage.candidates import Split
from pyilp.learners.tree.criterion import ENTROPY, TOLERANCE, VARIANCE, Criterion, first_best, xlogx_table
from pyilp.models.tree import Counts, Floats, Moments

Choice = tuple[float, Split | None, list[Split]]
"""The best score, its split if any has a gain, and the splits that leave enough examples on both sides."""


class Splitter(Protocol):
    """Labels for the examples of one coverage table. Methods take a bitset of those to look at."""

    examples: int
    criterion: Criterion

    def counts(self, examples: int) -> Counts: ...

    def size(self, counts: Counts) -> float:
        return sum(counts)

    def choose(
        self, splits: list[Split], examples: int, counts: Counts, least: float, ratio: bool
    ) -> Choice: ...

    def usable(self, splits: list[Split], examples: int, counts: Counts, least: float) -> list[Split]:
        """Those that leave enough examples on both sides."""
        return self.choose(splits, examples, counts, least, False)[2]

    def weights(self, positions: Positions) -> Floats:
        """A column per position. The rows, such as one per class, are what the criterion adds up."""

    def narrowed(self, positions: Positions) -> "Splitter":
        """The splitter for the coverage table of these positions."""


def make_splitter(
    width: int, positions: Positions, codes: NDArray[np.intp], n_classes: int, weights: Floats | None = None
) -> Splitter:
    """`codes` are the classes' numbers. An example that occurs twice weighs twice."""
    if weights is None:
        members = np.zeros((n_classes, width), dtype=np.bool_)
        members[codes, positions] = True
        splitter = (TwoClassSplitter if n_classes == 2 else PlainSplitter)(members)
        if splitter.examples.bit_count() == len(positions):
            return splitter
    matrix = np.zeros((n_classes, width))
    np.add.at(matrix, (codes, positions), 1.0 if weights is None else weights)
    return WeightedSplitter(matrix)


class PlainSplitter(Splitter):
    """Every example counts once, so counting is a popcount."""

    criterion = ENTROPY

    def __init__(self, members: NDArray[np.bool_]):
        self._members = members
        self.classes = [int.from_bytes(row.tobytes(), "little") for row in np.packbits(members, 1, "little")]
        self.examples = 0
        for bits in self.classes:
            self.examples |= bits
        self._table = xlogx_table(members.shape[1])

    def counts(self, examples: int) -> Counts:
        return tuple([(examples & bits).bit_count() for bits in self.classes])

    def usable(self, splits: list[Split], examples: int, counts: Counts, least: float) -> list[Split]:
        most = sum(counts) - least
        return [split for split in splits if least <= (split[0] & examples).bit_count() <= most]

    def choose(self, splits: list[Split], examples: int, counts: Counts, least: float, ratio: bool) -> Choice:
        present = [
            (bits & examples, int(count)) for bits, count in zip(self.classes, counts, strict=True) if count
        ]
        table, total = self._table, int(sum(counts))
        purity = sum([table[count] for _, count in present])
        best, best_score, live = None, 0.0, []
        for split in splits:
            size = (split[0] & examples).bit_count()
            if least <= size <= total - least:
                live.append(split)
                information = table[total] - table[size] - table[total - size]
                gain = information - purity
                for bits, count in present:
                    yes = (split[0] & bits).bit_count()
                    gain += table[yes] + table[count - yes]
                score = gain / (information if ratio else total)
                if score > best_score + TOLERANCE:
                    best, best_score = split, score
        return best_score, best, live

    def weights(self, positions: Positions) -> Floats:
        return self._members[:, positions].astype(np.float64)

    def narrowed(self, positions: Positions) -> Splitter:
        return type(self)(self._members[:, positions])


class TwoClassSplitter(PlainSplitter):
    """With the loops over classes written out. Most of a fit from the cache is spent here."""

    def counts(self, examples: int) -> Counts:
        first, second = self.classes
        return (examples & first).bit_count(), (examples & second).bit_count()

    def choose(self, splits: list[Split], examples: int, counts: Counts, least: float, ratio: bool) -> Choice:
        table, first, n_first, n_second = (
            self._table,
            self.classes[0] & examples,
            int(counts[0]),
            int(counts[1]),
        )
        total = n_first + n_second
        whole, purity, most = table[total], table[n_first] + table[n_second], total - least
        best, best_score, bar, live = None, 0.0, TOLERANCE, []
        for split in splits:
            cover = split[0]
            size = (cover & examples).bit_count()
            if least <= size <= most:
                live.append(split)
                a = (cover & first).bit_count()
                b = size - a
                information = whole - table[size] - table[total - size]
                gain = information - purity + table[a] + table[n_first - a] + table[b] + table[n_second - b]
                score = gain / (information if ratio else total)
                if score > bar:
                    best, best_score, bar = split, score, score + TOLERANCE
        return best_score, best, live


class WeightedSplitter(Splitter):
    criterion = ENTROPY

    def __init__(self, matrix: Floats):
        self._matrix = matrix
        self.examples = from_mask(matrix.sum(axis=0) > 0)

    def counts(self, examples: int) -> Counts:
        return tuple(self._matrix[:, to_mask(examples, self._matrix.shape[1])].sum(axis=1).tolist())

    def choose(self, splits: list[Split], examples: int, counts: Counts, least: float, ratio: bool) -> Choice:
        if not splits:
            return 0.0, None, splits
        positions, total = to_positions(examples), self.size(counts)
        weights = self.weights(positions)
        yes = _weigh(weights, [cover & examples for cover, _ in splits], positions)
        sizes = self.criterion.sizes(yes)
        enough = ((sizes >= least - 1e-9) & (total - sizes >= least - 1e-9)).nonzero()[0]
        live = [splits[number] for number in enough.tolist()]
        if not live:
            return 0.0, None, live
        gain, information = self.criterion.gains(yes[:, enough], weights.sum(axis=1))
        scores = gain / (information if ratio else total)
        best = first_best(scores)
        return (float(scores[best]), live[best], live) if scores[best] > TOLERANCE else (0.0, None, live)

    def weights(self, positions: Positions) -> Floats:
        return self._matrix[:, positions]

    def narrowed(self, positions: Positions) -> Splitter:
        return WeightedSplitter(self._matrix[:, positions])


class VarianceSplitter(WeightedSplitter):
    """Quantities. Its counts are `Moments`."""

    criterion = VARIANCE

    def __init__(self, matrix: Floats):
        """The rows are each example's weight, its mean and its sum of squares about that, if it occurs twice."""
        self._matrix = matrix
        self.examples = from_mask(matrix[0] > 0)

    @classmethod
    def of(cls, width: int, positions: Positions, values: Floats, weights: Floats) -> "VarianceSplitter":
        sizes, means = np.bincount(positions, weights, width), np.zeros(width)
        means[positions] = values
        means += np.bincount(positions, weights * (values - means[positions]), width) / np.where(
            sizes, sizes, 1
        )
        squares = np.bincount(positions, weights * (values - means[positions]) ** 2, width)
        return cls(np.array([sizes, means, squares]))

    def counts(self, examples: int) -> Counts:
        return self._moments(to_positions(examples))

    def size(self, counts: Counts) -> float:
        return counts[0]

    def weights(self, positions: Positions) -> Floats:
        """About their own mean and in their own deviation, so that no digits cancel."""
        (sizes, means, squares), node = self._matrix[:, positions], self._moments(positions)
        offsets = (means - node.mean) / node.deviation
        return np.array([sizes, sizes * offsets, sizes * offsets**2 + squares / node.deviation**2])

    def narrowed(self, positions: Positions) -> Splitter:
        return VarianceSplitter(self._matrix[:, positions])

    def _moments(self, positions: Positions) -> Moments:
        sizes, means, squares = self._matrix[:, positions]
        mean = means[0] + sizes @ (means - means[0]) / sizes.sum()
        return Moments(float(sizes.sum()), float(mean), float(squares.sum() + sizes @ (means - mean) ** 2))


def _weigh(weights: Floats, covers: Sequence[int], positions: Positions) -> Floats:
    width = int(positions[-1]) + 1
    step = max(1, 2**22 // width)
    parts = [
        weights @ to_matrix(covers[i : i + step], width)[:, positions].T for i in range(0, len(covers), step)
    ]
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)
