"""Fitting and using a tree without scikit-learn, which takes a second to import."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyilp.coverage.bitsets import Positions
from pyilp.coverage.cache import Frame, coverage_of
from pyilp.data.examples import Examples, check_examples
from pyilp.errors import InputError
from pyilp.language.settings import Settings
from pyilp.learners.compatibility import check_compatible
from pyilp.learners.drawing import tree_graphviz, tree_text
from pyilp.learners.growing import Grower
from pyilp.learners.program import tree_program
from pyilp.learners.samples import make_sample
from pyilp.learners.scoring import Floats
from pyilp.learners.tree import Tree
from pyilp.learners.vocabulary import Vocabulary, vocabulary_of


@dataclass
class TreeModel:
    tree: Tree
    vocabulary: Vocabulary
    classes: NDArray[Any]

    def frame_for(self, X: Examples) -> Frame:
        check_examples(X)
        check_compatible(self.vocabulary, [test for test in self.tree.tests if test], X.dataset)
        return coverage_of(X.dataset)

    def predict(self, X: Examples) -> NDArray[Any]:
        return self.classes[self.tree.predict(self.frame_for(X), X.indices)]

    def predict_proba(self, X: Examples) -> Floats:
        return self.tree.probabilities(self.frame_for(X), X.indices)

    def to_text(self) -> str:
        return tree_text(self.tree, self.vocabulary, self.classes.tolist())

    def to_graphviz(self) -> str:
        return tree_graphviz(self.tree, self.vocabulary, self.classes.tolist())

    def to_prolog(self, name: str = "predicted", style: str = "steadfast") -> str:
        return tree_program(self.tree, self.vocabulary, self.classes.tolist(), name, style)


def fit_tree(
    X: Examples,
    y: ArrayLike,
    settings: Settings,
    sample_weight: ArrayLike | None = None,
    n_jobs: int | None = None,
    advance: Callable[[int], object] | None = None,
) -> TreeModel:
    classes, codes = encode_labels(X, y)
    frame = coverage_of(X.dataset)
    sample = make_sample(frame.width, X.indices, codes, len(classes), scaled_weights(sample_weight, len(X)))
    tree = Grower(settings, count_cores(n_jobs), advance).grow(frame, sample)
    return TreeModel(tree, vocabulary_of(X.dataset), classes)


def encode_labels(X: Examples, y: ArrayLike) -> tuple[NDArray[Any], Positions]:
    """The sorted classes, and each label's number among them."""
    check_examples(X)
    labels = np.asarray(y)
    if labels.shape != X.shape:
        raise InputError(
            f"there are {len(X)} examples, but y has the shape {labels.shape}. Give one label for each."
        )
    if not len(X):
        raise InputError("there are no labelled examples to learn from.", X.dataset.place)
    if labels.dtype.kind in "fO" and any(label is None or label != label for label in labels.tolist()):
        raise InputError("y has missing labels. Leave those examples out, as in X[mask] and y[mask].")
    return np.unique(labels, return_inverse=True)


def scaled_weights(sample_weight: ArrayLike | None, n_examples: int) -> Floats | None:
    """A weight counts as that many examples. Weights that average below 1, as boosting's do, are scaled up to it."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if (
        weights.shape != (n_examples,)
        or not np.isfinite(weights).all()
        or weights.min() < 0
        or not weights.any()
    ):
        raise InputError(
            "sample_weight needs a finite weight for each example: none negative, and not all zero."
        )
    mean = weights[weights > 0].mean()
    return weights / mean if mean < 1 else weights


def count_cores(n_jobs: int | None) -> int:
    """As joblib reads it: None is one core, and -1 is all."""
    if n_jobs is None or n_jobs == 1:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cores, n_jobs if n_jobs > 0 else cores + 1 + n_jobs))
