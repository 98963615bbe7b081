"""Pruning by description length: a subtree stays if it saves more bits on the labels than it takes to write.

C4.5's error estimate does not know how many tests a split was the best of, and it drops a split whose leaves
have the same class, however different their risks. Here the first costs bits, and the second saves them.
"""

import math

from pyilp.coverage.menu import Menu, Split, distinct_splits, varying_columns
from pyilp.learners.samples import Counts

PATIENCE = 1
"""A branch grows on below this many tests in a row that do not pay, since a later one may pay for them."""


def count_tests(examples: int, menus: list[Menu], splits: list[Split]) -> int:
    """The tests that a node chooses among. `splits` are those of the first menu that are still in play."""
    plain = distinct_splits([*splits, *(split for menu in menus[1:] for split in menu.splits)], examples)
    return len(plain) + sum(len(varying_columns(menu, examples)) for menu in menus)


def added_bits(score: float, ratio: bool, counts: Counts, yes: Counts, n_tests: int) -> float:
    """What a split adds to the description of a node's labels. Its score has the charge for a threshold in it."""
    no = tuple(whole - part for whole, part in zip(counts, yes, strict=True))
    gain = score * (_entropy((sum(yes), sum(no))) if ratio else sum(counts))
    n_classes = sum(count > 0 for count in counts)
    shares = _regret(yes, n_classes) + _regret(no, n_classes) - _regret(counts, n_classes)
    return math.log2(n_tests) + shares - gain


def _entropy(counts: Counts) -> float:
    """The bits for these labels, if the classes' shares are known."""
    total = sum(counts)
    return sum(count * math.log2(total / count) for count in counts if count > 1e-9)


def _regret(counts: Counts, n_classes: int) -> float:
    """The further bits if the shares are not known, under Krichevsky and Trofimov's code."""
    nats = math.lgamma(sum(counts) + n_classes / 2) - math.lgamma(n_classes / 2)
    nats -= sum(math.lgamma(count + 0.5) - math.lgamma(0.5) for count in counts)
    return nats / math.log(2) - _entropy(counts)
