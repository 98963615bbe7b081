"""Chooses numeric thresholds from a node's training examples, by one sweep over their sorted values.

As in C4.5, a test's threshold is the one with the highest gain, and that gain is charged for the number of
thresholds there were to choose from. Without the charge, a number beats any other test on noisy labels.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions, from_positions, to_positions
from pyilp.coverage.candidates import CandidateSet, Split
from pyilp.language.modes import Comparison
from pyilp.learners.tree.criterion import TOLERANCE, Criterion, first_best, xlogx
from pyilp.learners.tree.splitter import PlainSplitter, Splitter
from pyilp.models.tree import Floats

Mask = NDArray[np.bool_]

_CELLS = 2**16
"""Values that are swept at once: few enough to stay in the processor's cache."""


def best_threshold(
    candidates: CandidateSet, splitter: Splitter, examples: int, least: float, ratio: bool
) -> tuple[float, Split | None]:
    """The best of the candidate set's comparisons with its score, or None if none has a gain."""
    positions = to_positions(examples)
    scores, lows, highs = sweep(candidates.values, positions, splitter, least, ratio)
    best = first_best(scores)
    if scores[best] <= TOLERANCE:
        return 0.0, None
    test = candidates.columns[best]
    assert test.refinement.comparison is not None
    threshold = threshold_between(float(lows[best]), float(highs[best]), test.refinement.comparison)
    cover = from_positions(positions[candidates.values[best, positions] <= lows[best]], examples.bit_length())
    return float(scores[best]), (cover, test._replace(threshold=threshold))


def sweep(values: Floats, positions: Positions, splitter: Splitter, least: float, ratio: bool) -> Floats:
    """For each row of values: its score on these examples, and the two values that its threshold lies between."""
    weights, criterion = splitter.weights(positions), splitter.criterion
    weights = weights[weights.any(axis=1)]
    counts, is_plain = weights.sum(axis=1), isinstance(splitter, PlainSplitter)
    total = float(criterion.sizes(counts))
    gains_at = _counted(weights, least) if is_plain else partial(_weighed, weights, criterion, least)
    found, step = (
        np.zeros((3, len(values))),
        max(1, _CELLS // len(positions) // (1 if is_plain else len(weights))),
    )
    for start in range(0, len(values), step):
        own = values[start : start + step].take(positions, axis=1)
        ordered = np.sort(own, axis=1)
        usable = (ordered[:, :-1] < ordered[:, 1:]) & (ordered[:, 1:] < np.inf)
        rows = np.flatnonzero(usable.any(axis=1))
        if not len(rows):
            continue
        gains = gains_at(own[rows].argsort(axis=1), usable[rows])
        n_cuts = np.count_nonzero(gains > -np.inf, axis=1)
        cuts = (gains >= gains.max(axis=1, keepdims=True) - TOLERANCE * total).argmax(axis=1)
        rows, cuts, n_cuts = rows[n_cuts > 0], cuts[n_cuts > 0], n_cuts[n_cuts > 0]
        lows = ordered[rows, cuts]
        # Once more from the counts, so that two tests with the same split tie, whatever the sweep has rounded.
        gain, information = criterion.gains(
            weights @ (own[rows] <= lows[:, None]).T.astype(np.float64), counts
        )
        scores = (gain - np.log2(n_cuts)) / (information if ratio else total)
        found[:, start + rows] = scores, lows, ordered[rows, cuts + 1]
    return found


def _weighed(weights: Floats, criterion: Criterion, least: float, order: Positions, usable: Mask) -> Floats:
    """For each row's order of the examples, the gain of a cut after each. Minus infinity where it is not usable."""
    # Unlike indexing, `take` keeps each class in one block of memory, where sums over the classes are quick.
    below, counts = weights.take(order, axis=1).cumsum(axis=2), weights.sum(axis=1)
    sizes = criterion.sizes(below)[:, :-1]
    rows, cuts = (
        usable & (sizes >= least - 1e-9) & (sizes <= criterion.sizes(counts) - least + 1e-9)
    ).nonzero()
    gains = np.full(usable.shape, -np.inf)
    yes = below.reshape(len(weights), -1).take(rows * order.shape[1] + cuts, axis=1)
    gains[rows, cuts] = criterion.gains(yes, counts)[0]
    return gains


def _counted(members: Floats, least: float) -> Callable[[Positions, Mask], Floats]:
    """As `_weighed` for examples that count once, in the same time for any number of classes.

    What an example adds to the gain as it crosses the cut depends only on how many of its class have crossed.
    """
    codes, total = members.argmax(axis=0).astype(np.min_scalar_type(len(members))), members.shape[1]
    table, sizes = xlogx(np.arange(total + 1.0)), np.arange(1, total)
    steps = np.diff(table)
    added = np.concatenate([steps[:count] - steps[:count][::-1] for count in np.bincount(codes)])
    enough = (sizes >= least - 1e-9) & (sizes <= total - least + 1e-9)
    information = np.where(enough, table[-1] - table[1:-1] - table[-2:0:-1], -np.inf)

    def gains(order: Positions, usable: Mask) -> Floats:
        changes = np.empty(order.shape)
        by_class = codes.take(order).argsort(axis=1, kind="stable")
        changes.reshape(-1)[by_class + total * np.arange(len(order))[:, None]] = added
        return np.where(usable, changes.cumsum(axis=1)[:, :-1] + information, -np.inf)

    return gains


def threshold_between(low: float, high: float, comparison: Comparison) -> int | float:
    """A number that reads well and that the comparison puts between `low`, which passes, and `high`."""
    edge = high if comparison.strict else low
    sign = -1 if comparison.upward else 1
    if low.is_integer() and high.is_integer() and max(-low, high) < 2**53:
        # Counts and dates read best as a value that occurs.
        return sign * int(edge)
    if 1e7 <= min(abs(low), abs(high)) < 2**53:
        # Halfway from 20230731.23 to 20230801.01, which are dates with an hour, there is no date.
        return sign * edge
    # A whole number above 2**53 has been rounded, so a threshold at its value could fall on either side of it.
    middle, reach = low / 2 + high / 2, high / 4 - low / 4
    first_digit = -math.floor(math.log10(reach)) - 2 if reach > 0 else 0
    rounded = (round(middle, digits) for digits in range(first_digit, first_digit + 4))
    return sign * next((n for n in rounded if low < n < high and abs(n - middle) <= reach), edge) + 0.0
