"""Columns that were copied from the label, errors and all, and so vouch for every wrong one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from sklearn.tree import DecisionTreeClassifier

from pyilp.auditing.opinions import TREE_EXAMPLES
from pyilp.features.aggregates import Selection
from pyilp.features.entities import Indices
from pyilp.features.spelling import path_name
from pyilp.features.views import Views
from pyilp.filters import LabelScores

_MOST_MISSES, _MOST_OF_GUESSING = 0.05, 1 / 3
"""A near copy misses no more than this share of the labels, and of those that the commonest class would miss."""

_PRIOR_OF_CODE, _PRIOR_OF_OTHER = 2 / 3, 0.1
"""That a column is a copy: if it has one value for each class, and if it has more."""

_VALUES_PER_CLASS = 3
"""A code may have several for a class, as "paid" and "closed" both mean that a loan was good."""

_SUREST = 0.99
"""No single example settles the question."""


class _Candidate(NamedTuple):
    column: Selection
    says: Indices
    """The class that its value stands for or, where it has no value, the label."""
    n_values: int


def see_past_copies(
    views: Views, found: LabelScores, score: Callable[[Views], LabelScores], seed: int
) -> tuple[LabelScores, list[str]]:
    """The scores, with the columns that are probably copies left out. And their names."""
    candidates = list(_candidates(views, found.codes, len(found.classes), seed))
    if not candidates:
        return found, []
    # A code beside a measurement that agrees with it is the copy, and the measurement is the other evidence.
    fewest = min(each.n_values for each in candidates)
    candidates = [each for each in candidates if each.n_values <= fewest * _VALUES_PER_CLASS]
    rest = score(views.without([each.column.value[-1] for each in candidates]))
    chance = max(_chance_of_copy(each, rest) for each in candidates)
    if chance <= 0.5 or not (rest.flagged & ~found.flagged).any():
        return found, []
    names = [path_name(each.column.path + each.column.value) for each in candidates]
    mixed = chance * rest.true_classes + (1 - chance) * found.true_classes
    low, high = rest.noise_interval
    interval = low if chance > 0.95 else min(low, found.noise_interval[0]), high
    return replace(rest, true_classes=mixed, noise_interval=interval), list(dict.fromkeys(names))


def _candidates(views: Views, codes: Indices, n_classes: int, seed: int) -> Iterator[_Candidate]:
    rows = np.random.default_rng(seed).permutation(len(codes))[:TREE_EXAMPLES]
    places: dict[Selection, list[int]] = {}
    for number, feature in enumerate(views.features):
        places.setdefault(feature.selection, []).append(number)
    for column in views.columns:
        matrix = views.ranks[:, places[column]]
        # A missing value is the lowest in each of its column's features.
        present = (matrix > matrix.min(axis=0)).any(axis=1) | (matrix.shape[1] == 1)
        known = rows[present[rows]]
        if present.mean() < 0.5 or len(np.unique(codes[known])) < 2:
            continue
        n_values = len(np.unique(matrix[known], axis=0))
        leaves = max(n_values if n_values <= _VALUES_PER_CLASS * n_classes else 0, n_classes)
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(matrix[known], codes[known])
        says = np.where(present, tree.predict(matrix), codes)
        guessing = present.sum() - np.bincount(codes[present]).max()
        if (says != codes).sum() <= min(_MOST_MISSES * present.sum(), _MOST_OF_GUESSING * guessing):
            yield _Candidate(column, says, n_values)


def _chance_of_copy(candidate: _Candidate, rest: LabelScores) -> float:
    """Where column and label differ, the other evidence sides with a true rule, and against a faulty copy."""
    rows = np.flatnonzero(candidate.says != rest.codes)
    for_label, for_column = (rest.held_out[rows, codes[rows]] for codes in (rest.codes, candidate.says))
    prior = _PRIOR_OF_CODE if candidate.n_values <= len(rest.classes) else _PRIOR_OF_OTHER
    # The other evidence is itself overruled, by label and column alike, as often as it finds noise.
    trust = min(1 - rest.noise_rate, _SUREST)
    share = for_label / np.maximum(for_label + for_column, 1e-12)
    return float(expit(logit(prior) + logit(share * trust + (1 - share) * (1 - trust)).sum()))
