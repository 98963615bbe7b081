"""Pruning by description length: a subtree stays if it saves more bits on the labels than it takes to write.

C4.5's error estimate does not know how many tests a split was the best of, and it drops a split whose leaves
have the same class, however different their risks. Here the first costs bits, and the second saves them.
"""

import math
from collections import Counter

from pyilp.coverage.candidates import CandidateSet, Split, distinct_splits, varying_columns
from pyilp.learners.tree.criterion import TOLERANCE
from pyilp.learners.tree.splitter import Choice, Splitter
from pyilp.models.tree import Counts

PATIENCES = (1, 5)
"""A branch grows on below this many tests in a row that do not pay, since a later one may pay for them.
The second is for a tree that comes out as one leaf, as it does where two columns matter only together."""


def choose_charged(
    splitter: Splitter, splits: list[Split], examples: int, counts: Counts, least: float, ratio: bool
) -> Choice:
    """As `Splitter.choose`, but a test is charged for the choice of its constants, as one is for its threshold."""
    live = splitter.usable(distinct_splits(splits, examples), examples, counts, least)
    divisions = {(test.refinement, min(yes := cover & examples, examples ^ yes)) for cover, test in live}
    n_constants = Counter(refinement for refinement, _ in divisions)
    alike: dict[int, list[Split]] = {}
    for split in live:
        alike.setdefault(n_constants[split[1].refinement], []).append(split)
    best_score, best = -math.inf, None
    for n_choices, rivals in sorted(alike.items()):
        score, rival, _ = splitter.choose(rivals, examples, counts, least, ratio)
        if rival is not None:
            passing = splitter.counts(rival[0] & examples)
            score -= math.log2(n_choices) / _divisor(splitter.size(counts), splitter.size(passing), ratio)
            if score > best_score + TOLERANCE:
                best_score, best = score, rival
    return best_score, best, live


def count_choices(examples: int, candidate_sets: list[CandidateSet], splits: list[Split]) -> int:
    """A node's tests, not counting their constants. `splits` are the first set's that are still in play."""
    plain = distinct_splits(
        [*splits, *(split for candidates in candidate_sets[1:] for split in candidates.splits)], examples
    )
    n_columns = sum(len(varying_columns(candidates, examples)) for candidates in candidate_sets)
    return len({test.refinement for _, test in plain}) + n_columns


def added_bits(score: float, ratio: bool, counts: Counts, yes: Counts, n_choices: int) -> float:
    """What a split adds to the description of a node's labels. Its constants are charged for in its score."""
    no = tuple(whole - part for whole, part in zip(counts, yes, strict=True))
    n_classes = sum(count > 0 for count in counts)
    shares = _regret(yes, n_classes) + _regret(no, n_classes) - _regret(counts, n_classes)
    return math.log2(n_choices) + shares - score * _divisor(sum(counts), sum(yes), ratio)


def _divisor(size: float, yes: float, ratio: bool) -> float:
    """A score is the gain on all the labels, in bits, divided by this."""
    return _entropy((yes, size - yes)) if ratio else size


def _entropy(counts: Counts) -> float:
    """The bits for these labels, if the classes' shares are known."""
    total = sum(counts)
    return sum(count * math.log2(total / count) for count in counts if count > 1e-9)


def _regret(counts: Counts, n_classes: int) -> float:
    """The further bits if the shares are not known, under Krichevsky and Trofimov's code."""
    nats = math.lgamma(sum(counts) + n_classes / 2) - math.lgamma(n_classes / 2)
    nats -= sum(math.lgamma(count + 0.5) - math.lgamma(0.5) for count in counts)
    return nats / math.log(2) - _entropy(counts)
