"""How well the values of one predicate, by themselves, tell the examples' classes."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from pyilp.checks.probes import Answers


class Guess(NamedTuple):
    """A way to read the class off the values."""

    errors: int
    bits: float
    """What it takes to write the way down. Among many values, some always fit by chance."""


def guesses(answers: Answers, labels: Sequence[int]) -> Iterator[Guess]:
    """`labels` are class numbers, one for each example of `answers`."""
    class_bits = math.log2(len(set(labels)))
    yield _by_category([bool(found) for found in answers], labels, class_bits)
    width = max((len(found[0]) for found in answers if found), default=0)
    for column in range(width):
        values = [{solution[column] for solution in found} for found in answers]
        if any(len(own) > 1 for own in values):
            yield _by_one_value(values, labels)
            continue
        single = [next(iter(own), None) for own in values]
        if 3 * len(set(single)) <= len(single):
            yield _by_category(single, labels, class_bits)
        if any(isinstance(value, int | float) for value in single):
            yield _by_intervals(single, labels)
    if width > 1:
        yield _by_one_value([set(found) for found in answers], labels)


def bits_saved(guess: Guess, labels: Sequence[int]) -> float:
    """How much shorter the labels are to write, given the values. Chance saves b bits once in 2**b times."""
    n, counts = len(labels), Counter(labels).values()
    plain = sum(count * math.log2(n / count) for count in counts)
    return (
        plain - guess.bits - math.log2(math.comb(n, guess.errors)) - guess.errors * math.log2(len(counts) - 1)
    )


def _by_category(values: Sequence[Hashable], labels: Sequence[int], class_bits: float) -> Guess:
    most: dict[Hashable, int] = {}
    for (value, _), count in Counter(zip(values, labels, strict=True)).items():
        most[value] = max(most.get(value, 0), count)
    return Guess(len(labels) - sum(most.values()), len(most) * class_bits)


def _by_one_value(values: Sequence[Set[Hashable]], labels: Sequence[int]) -> Guess:
    """Examples have several values, and one of them marks a class."""
    sizes = Counter(labels).most_common()
    holders: dict[Hashable, list[int]] = {}
    for own, label in zip(values, labels, strict=True):
        for value in own:
            holders.setdefault(value, []).append(label)
    # Of the classes that lack a value, only the largest can be the one for the examples without it.
    right = max(
        max(held.values()) + max(size - held[label] for label, size in sizes[: len(held) + 1])
        for held in map(Counter, set(map(tuple, holders.values())))
    )
    return Guess(len(labels) - right, 2 + math.log2(len(holders)))


def _by_intervals(values: Sequence[object], labels: Sequence[int]) -> Guess:
    """Each class has an interval of the numbers. The examples without a number share one class."""
    known = [(v, label) for v, label in zip(values, labels, strict=True) if isinstance(v, int | float)]
    rest = Counter(labels) - Counter(label for _, label in known)
    ranks = {value: rank for rank, value in enumerate(sorted({value for value, _ in known}), 1)}
    counts = np.zeros((max(labels) + 1, len(ranks) + 1), dtype=np.intp)
    np.add.at(counts, ([label for _, label in known], [ranks[value] for value, _ in known]), 1)
    below = counts.cumsum(axis=1)
    medians = (2 * below < below[:, -1:]).sum(axis=1)
    right = np.zeros(len(ranks) + 1, dtype=np.intp)
    for label in medians.argsort():
        # The most that are right up to each value, with this class's interval last.
        right = np.maximum.accumulate(right - below[label]) + below[label]
    errors = len(labels) - int(right[-1]) - max(rest.values(), default=0)
    return Guess(errors, (len(counts) - 1) * math.log2(2 * len(ranks)))
