"""What several learners say of each example's label, none of them having seen it."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from pyilp.auditing.ridge import Kernel, LinearKernel, gaussian_kernel, left_out, tanimoto_kernel
from pyilp.auditing.stumps import left_out_stumps
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.features.steps import pointers
from pyilp.features.views import Dense, Views

_VOTES, _LEAF, TREE_EXAMPLES = 60, 5, 3_000
"""The forest has as many trees as give an example about so many votes."""
_TREE_SHARE, _SPLIT_FEATURES = 0.4, 30
"""A tree sees this share of the examples. A split tries so many features, or the root of their number if more."""
_FOREST_WORDS = 500
_PENALTY, _LINEAR_PENALTY = 2.0, 10.0
_GROUPINGS, _FOLDS, _BRANCHES = 3, 4, 4

Learner = Callable[[], Iterable[Floats]]


@contextmanager
def opinions_of(
    views: Views,
    codes: Indices,
    n_classes: int,
    seed: int,
    weights: Floats | None = None,
    n_jobs: int | None = None,
) -> Iterator[Iterator[Floats]]:
    """Each learner's probability of each label (columns) for each example. A weight counts as so many examples.

    With several jobs, threads start on them at once, so the caller can do other work before it asks.
    Those that have not started by the end of the block never do.
    """
    learners = _learners(views, codes, n_classes, seed, weights)
    threads = Parallel(
        n_jobs or 1, require="sharedmem", pre_dispatch="all", batch_size=1, return_as="generator"
    )
    # Warning filters are the whole process's, so they are set here and not in the threads.
    with warnings.catch_warnings():
        # A tree's few examples may be of nearly as many classes. An error or Ctrl-C leaves tasks unused.
        warnings.filterwarnings("ignore", "The number of unique classes")
        warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")
        with closing(threads(delayed(each)() for each in learners)) as coming:
            yield (opinion for said in coming for opinion in said)


def _learners(
    views: Views, codes: Indices, n_classes: int, seed: int, weights: Floats | None
) -> list[Learner]:
    labels, words = np.eye(n_classes)[codes], views.vocabulary()
    votes = labels if weights is None else labels * weights[:, None]

    def forest() -> list[Floats]:
        matrix = views.ranks
        if words:
            matrix = np.hstack([matrix, words.counts[:, :_FOREST_WORDS].astype(np.float32).toarray()])
        return [_out_of_bag(matrix, codes, n_classes, seed, weights)]

    def ridge(kernel: Callable[[], Kernel], penalty: float = _PENALTY) -> list[Floats]:
        said = left_out(kernel(), labels, penalty, np.random.default_rng(seed), weights)
        return [] if said is None else [as_shares(said.clip(1e-6))]

    def neighbours() -> list[Floats]:
        # Smoothed by one neighbour who is like all the other examples.
        usual = (labels.sum(axis=0) - labels) / (len(labels) - 1)
        return [as_shares(each.totals(votes) + usual) for each in views.neighbourhoods]

    found: list[Learner] = []
    if views.features:
        found.append(forest)
        if not words:
            found.append(lambda: [left_out_stumps(views.ranks, codes, n_classes)])
        if groupings := views.groupings()[:_GROUPINGS]:
            found.append(
                partial(_within_branches, views.ranks, groupings, votes, np.random.default_rng(seed))
            )
        balanced = views.balanced()
        found.append(partial(ridge, partial(gaussian_kernel, balanced)))
        found.append(partial(ridge, partial(LinearKernel, balanced), _LINEAR_PENALTY))
    if views.bags:
        found.append(partial(ridge, lambda: LinearKernel(views.weighted_bags())))
    if words:
        # Among all the bags, it weighs no more than the smallest.
        found.append(partial(ridge, lambda: LinearKernel(replace(views, bags=[words]).weighted_bags())))
        found.append(partial(ridge, lambda: tanimoto_kernel(words.counts.log1p().astype(np.float32))))
    return [*found, neighbours]


def as_shares(rows: Floats) -> Floats:
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))


def similarity_of(views: Views) -> Kernel | None:
    """How alike two examples are, from 0 to 1."""
    if words := views.vocabulary():
        return tanimoto_kernel(words.counts.log1p().astype(np.float32))
    return gaussian_kernel(views.balanced()) if views.features else None


def others_alike(keys: Indices, labels: Floats) -> Floats:
    """For each example, the labels of the others with its key, counted by class."""
    distinct, numbers = np.unique(keys, return_inverse=True)
    return np.asarray(np.asarray(pointers(numbers, len(distinct)).T @ labels)[numbers] - labels)


def _out_of_bag(matrix: Dense, codes: Indices, n_classes: int, seed: int, weights: Floats | None) -> Floats:
    """A random forest's votes. scikit-learn's own spends longer on checks than on trees as small as these."""
    (n, width), rng = matrix.shape, np.random.default_rng(seed)
    tree = DecisionTreeClassifier(
        min_samples_leaf=max(1, min(_LEAF, n // 40, n // (4 * n_classes))),
        max_features=max(1, min(max(_SPLIT_FEATURES, int(np.sqrt(width))), width // 2)),
        random_state=np.random.RandomState(rng.bit_generator),
    )
    size = max(1, min(int(_TREE_SHARE * n), TREE_EXAMPLES))
    by_example, votes = np.ascontiguousarray(matrix), np.full((n, n_classes), 1e-9)
    with config_context(skip_parameter_validation=True):
        for _ in range(round(_VOTES * n / (n - size))):
            rows = rng.choice(n, size, replace=False)
            tree.fit(
                by_example[rows], codes[rows], None if weights is None else weights[rows], check_input=False
            )
            shares = np.zeros((tree.tree_.node_count + 1, n_classes))
            shares[:-1, tree.classes_] = tree.tree_.value[:, 0]
            leaves = tree.tree_.apply(by_example)
            leaves[rows] = -1
            votes += shares.take(leaves, axis=0)
    return as_shares(votes)


def _within_branches(
    matrix: Dense, groupings: list[Indices], labels: Floats, rng: np.random.Generator
) -> Floats:
    """The labels of an example's own category, in its branch of a small tree.

    A rule can hold for most categories and be reversed for some, whose labels would otherwise all look wrong.
    """
    found, folds = np.zeros((len(groupings), *labels.shape)), rng.permutation(len(labels)) % _FOLDS
    for fold in range(_FOLDS):
        rows = rng.permutation(np.flatnonzero(folds != fold))[:TREE_EXAMPLES]
        # A split must save the bits that it takes to name it.
        price = np.log2(len(rows) * matrix.shape[1]) / len(rows)
        tree = DecisionTreeClassifier(
            criterion="entropy", max_leaf_nodes=_BRANCHES, min_impurity_decrease=price, random_state=0
        )
        branches = tree.fit(matrix[rows], labels[rows].argmax(axis=1)).apply(matrix)
        usual = as_shares(others_alike(branches, labels) + 1 / labels.shape[1])
        for said, groups in zip(found, groupings, strict=True):
            totals = others_alike(groups * tree.tree_.node_count + branches, labels) + usual
            said[folds == fold] = as_shares(totals[folds == fold])
    return found
