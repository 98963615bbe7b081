"""Fitting a tree without scikit-learn, which takes a second to import."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyilp.coverage.bitsets import Positions
from pyilp.coverage.cache import coverage_of
from pyilp.dataset import Examples
from pyilp.export.tree_model import RegressionTreeModel, TreeModel
from pyilp.kinds import CLASSES, QUANTITIES, TargetKind
from pyilp.language.settings import Settings
from pyilp.learners.inputs import count_cores, scaled_weights, training_data, training_values
from pyilp.learners.tree.builder import TreeBuilder
from pyilp.learners.tree.refitting import known_subtrees
from pyilp.learners.tree.regression import RegressionTreeBuilder
from pyilp.learners.tree.splitter import VarianceSplitter, make_splitter
from pyilp.models.tree import Floats
from pyilp.models.vocabulary import vocabulary_of


def fit_tree(
    X: Examples,
    y: ArrayLike,
    settings: Settings,
    sample_weight: ArrayLike | None = None,
    n_jobs: int | None = None,
    advance: Callable[[int], object] | None = None,
) -> TreeModel:
    X, classes, codes = training_data(X, y)
    return fit_coded(X, classes, codes, scaled_weights(sample_weight, len(X)), settings, n_jobs, advance)


def fit_coded(
    X: Examples,
    classes: NDArray[Any],
    codes: Positions,
    weights: Floats | None,
    settings: Settings,
    n_jobs: int | None,
    advance: Callable[[int], object] | None = None,
) -> TreeModel:
    """As `fit_tree`, for input that has been checked."""
    coverage = coverage_of(X.dataset)
    splitter = make_splitter(coverage.width, X.indices, codes, len(classes), weights)
    subtrees = known_subtrees(X.dataset, splitter, settings)
    tree = TreeBuilder(settings, count_cores(n_jobs), advance).build(coverage, splitter, subtrees=subtrees)
    return TreeModel(tree, vocabulary_of(X.dataset), classes)


def fit_regression_tree(
    X: Examples,
    y: ArrayLike,
    settings: Settings,
    sample_weight: ArrayLike | None = None,
    n_jobs: int | None = None,
    advance: Callable[[int], object] | None = None,
) -> TreeModel:
    X, values = training_values(X, y)
    coverage, weights = coverage_of(X.dataset), scaled_weights(sample_weight, len(X))
    splitter = VarianceSplitter.of(
        coverage.width, X.indices, values, np.ones(len(X)) if weights is None else weights
    )
    tree = RegressionTreeBuilder(settings, count_cores(n_jobs), advance).build(coverage, splitter)
    return RegressionTreeModel(tree, vocabulary_of(X.dataset), np.empty(0))


TREE_FITTERS: dict[TargetKind, Callable[..., TreeModel]] = {
    CLASSES: fit_tree,
    QUANTITIES: fit_regression_tree,
}
