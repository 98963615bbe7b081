"""Each value as the others predict it, and how far off such a prediction tends to be."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from scipy.stats import median_abs_deviation, rankdata
from sklearn.ensemble import ExtraTreesRegressor

from pyilp.auditing.opinions import TREE_EXAMPLES
from pyilp.auditing.ridge import Kernel, LinearKernel, gaussian_kernel, left_out, tanimoto_kernel
from pyilp.features.aggregates import Floats
from pyilp.features.views import Dense, Views

_TREES, _SPREAD_TREES, _SPREAD_LEAF = 100, 50, 5
_LEAST_PENALTY = 0.003


class Prediction(NamedTuple):
    centres: Floats
    clues: Floats
    """Standardised columns from which the logarithm of the spread is estimated."""


def robust_deviation(values: Floats) -> float:
    return float(median_abs_deviation(values, scale="normal") or np.abs(values - np.median(values)).mean())


def predict_held_out(
    views: Views, targets: Floats, trust: Floats, seed: int, n_jobs: int | None
) -> Prediction:
    """`trust` is the chance that a target is as it was observed, and no stand-in for a wrong value."""
    mean = targets.mean()
    opinions = np.column_stack([np.zeros(len(targets)), *_opinions(views, targets - mean, seed, n_jobs)])
    weights, roots = np.zeros(opinions.shape[1]), np.sqrt(trust)
    for _ in range(3):
        weights = nnls(opinions * roots[:, None], (targets - mean) * roots)[0]
        misses = np.abs(targets - mean - opinions @ weights)
        usual = np.median(misses) or misses.mean() or 1.0
        # Huber's weights.
        roots = np.sqrt(trust / np.maximum(misses / (2 * usual), 1))
    centres = mean + opinions @ weights
    level = rankdata(centres) / len(centres) - 0.5
    discord = np.sqrt((opinions - (centres - mean)[:, None]) ** 2 @ weights)
    clues = [level, level**2, np.log(discord + usual / 4)]
    if views.features:
        typical = np.average(np.log(misses + usual / 4), weights=trust)
        logs = trust * np.log(misses + usual / 4) + (1 - trust) * typical
        matrix = np.column_stack([views.ranks, level]).astype(np.float32)
        clues.append(_out_of_bag(matrix, logs, _SPREAD_TREES, _SPREAD_LEAF, seed, n_jobs))
    columns = np.column_stack(clues)
    return Prediction(centres, (columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-9))


def _opinions(views: Views, targets: Floats, seed: int, n_jobs: int | None) -> Iterator[Floats]:
    """Of centred targets."""
    rng, penalty = np.random.default_rng(seed), 1.0
    kernels: list[tuple[Kernel, float]] = []
    if views.features:
        yield (forest := _out_of_bag(views.ranks, targets, _TREES, 2, seed, n_jobs))
        # The forest's errors show how much is noise.
        penalty = max(((targets - forest) ** 2).mean() / (targets.var() or 1.0), _LEAST_PENALTY)
        balanced = views.balanced()
        kernels += [(gaussian_kernel(balanced), penalty), (LinearKernel(balanced), 10 * penalty)]
    if views.bags:
        kernels.append((LinearKernel(views.weighted_bags()), 2 * penalty))
    if words := views.vocabulary():
        kernels.append((tanimoto_kernel(words.counts.log1p().astype(np.float32)), penalty))
    for kernel, strength in kernels:
        if (said := left_out(kernel, targets[:, None], strength, rng)) is not None:
            yield said[:, 0]
    for neighbourhood in views.neighbourhoods:
        totals, counts = neighbourhood.totals(np.column_stack([targets, np.ones(len(targets))])).T
        yield totals / (counts + 1)


def _out_of_bag(
    matrix: Dense, targets: Floats, n_trees: int, leaf: int, seed: int, n_jobs: int | None
) -> Floats:
    n, width = matrix.shape
    forest = ExtraTreesRegressor(
        n_trees,
        min_samples_leaf=leaf,
        max_features=max(1, min(int(4 * np.sqrt(width)), width)),
        bootstrap=True,
        max_samples=min(n, TREE_EXAMPLES),
        oob_score=True,
        random_state=seed,
        n_jobs=n_jobs,
    )
    # Trees stop splitting at a fixed, small variance.
    size = targets.std() or 1.0
    return np.asarray(forest.fit(matrix, targets / size).oob_prediction_ * size)
