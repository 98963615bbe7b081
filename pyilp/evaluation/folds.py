"""Stratified folds that keep groups together."""

import heapq

import numpy as np

from pyilp.errors import InputError


def check_folds(name: str, groups: np.ndarray, n_folds: int) -> None:
    n_groups = len(np.unique(groups))
    if n_groups < n_folds:
        unit = "labelled examples" if n_groups == len(groups) else "groups"
        advice = (
            f"Use --folds {n_groups} or fewer." if n_groups > 1 else "Cross-validation needs two or more."
        )
        raise InputError(f"{n_folds} folds need as many {unit}, but {name} has {n_groups}. {advice}")


def assign_folds(y: np.ndarray, groups: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Return each example's fold. `groups` numbers the groups from 0.

    Groups go to the emptiest fold, largest first and class by class, so single examples are dealt like
    cards. Unlike scikit-learn's splitters, this takes classes of any size without complaint.
    """
    classes, codes = np.unique(y, return_inverse=True)
    counts = np.zeros((groups.max() + 1, len(classes)), dtype=int)
    np.add.at(counts, (groups, codes), 1)
    sizes = counts.sum(axis=1)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    folds = np.empty(len(sizes), dtype=int)
    filling = [(0, fold) for fold in range(n_folds)]
    for group in np.lexsort((shuffled, counts.argmax(axis=1), -sizes)):
        size, fold = filling[0]
        folds[group] = fold
        heapq.heapreplace(filling, (size + int(sizes[group]), fold))
    return np.asarray(folds[groups])
