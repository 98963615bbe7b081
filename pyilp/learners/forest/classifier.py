"""A forest of first-order trees as a scikit-learn estimator."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from pyilp.coverage import cache
from pyilp.coverage.bitsets import Positions, from_positions, to_mask, to_numbers, to_positions
from pyilp.coverage.cache import CoverageTable, coverage_of
from pyilp.dataset import Examples
from pyilp.export.forest_program import forest_program, node_votes
from pyilp.export.tree_model import TreeModel
from pyilp.learners.base import Positive, RelationalClassifier, Seed, generator_for
from pyilp.learners.forest.builder import RandomTreeBuilder
from pyilp.learners.inputs import count_cores
from pyilp.learners.tree.splitter import make_splitter
from pyilp.models.tree import Floats, Tree

PARTS = 3
"""Trees come in rounds of this many, and each example is left out of one tree in a round."""

_WORK = 30_000_000
_FEWEST_TREES = 9
_MOST_LEAVES = 500


class ForestClassifier(RelationalClassifier):
    """Unpruned first-order trees that vote. Each learns from a random two thirds of the examples.

    Parameters
    ----------
    n_estimators : the most trees.
    max_features : the share of a node's candidate tests that are tried.
    minimal_cases : the examples that each branch of a test needs. None is 3, or 1 in 500 if that is more.
    budget : the work after which no more trees are begun, as a multiple of the default. Work is counted in
        tests, never in seconds. Nine trees are grown whatever they cost.
    random_state : seeds the draws.
    n_jobs : cores for the coverage of large nodes. The forest is the same.

    Attributes
    ----------
    classes_ : the sorted classes.
    n_trees_, n_nodes_ : the number of trees, and of inner nodes in all of them.
    oob_decision_function_ : each training example's class probabilities, from the trees that did not see it.
    oob_score_ : the accuracy of those.

    References
    ----------
    Van Assche, Vens, Blockeel and Džeroski (2006), First order random forests, Machine Learning 64.

    Examples
    --------
    >>> import pyilp
    >>> data = pyilp.load("examples/dishes.pl")
    >>> pyilp.ForestClassifier(9).fit(data.examples, data.labels).n_trees_
    9
    """

    constraints: ClassVar = {
        "n_estimators": Positive(whole=True),
        "max_features": Positive(most=1),
        "minimal_cases": Positive(optional=True),
        "budget": Positive(),
    }

    def __init__(
        self,
        n_estimators: int = 99,
        *,
        max_features: float = 0.3,
        minimal_cases: float | None = None,
        budget: float = 1.0,
        random_state: Seed = 0,
        n_jobs: int | None = None,
    ):
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.minimal_cases = minimal_cases
        self.budget = budget
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A weight counts as that many examples. Weights that average below 1 are first scaled up to it."""
        X, codes, weights = self._training_data(X, y, sample_weight)
        (coverage, positions), rng = _coverage_around(X), generator_for(self.random_state)
        splitter = make_splitter(coverage.width, positions, codes, len(self.classes_), weights)
        members, totals = to_positions(splitter.examples), np.array(splitter.counts(splitter.examples))
        least = self.minimal_cases or max(min(3, totals.sum() // 10), totals.sum() // _MOST_LEAVES, 1)
        builder = RandomTreeBuilder(least, self.max_features, count_cores(self.n_jobs), rng)
        everyone = from_positions(positions, coverage.width)
        votes = np.zeros((coverage.width, len(totals)))
        self._trees: list[Tree] = []
        for number in range(self.n_estimators):
            if number % PARTS == 0:
                if number >= _FEWEST_TREES and builder.work > self.budget * _WORK:
                    break
                shuffled = rng.permutation(members)
            left_out = from_positions(shuffled[number % PARTS :: PARTS], coverage.width)
            seen = splitter.examples ^ left_out or splitter.examples
            self._trees.append(tree := builder.build(coverage, splitter, seen))
            _add_votes(votes, tree, coverage, everyone ^ seen)
        votes = votes[positions]
        votes[~votes.any(axis=1)] = totals
        self.oob_decision_function_ = votes / votes.sum(axis=1, keepdims=True)
        self.oob_score_ = float(np.average(votes.argmax(axis=1) == codes, weights=weights))
        self.n_trees_, self.n_nodes_ = len(self._trees), sum(tree.n_nodes for tree in self._trees)
        return self

    def predict_proba(self, X: Examples) -> Floats:
        """The classes' shares in each example's leaves, averaged over the trees."""
        votes = self._votes(X)
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def to_text(self, *, prolog: bool = False) -> str:
        """The forest's size and its first tree. `to_prolog` has them all."""
        check_is_fitted(self)
        size = (
            f"A forest of {self.n_trees_} trees, with out-of-bag accuracy {self.oob_score_:.4f}. The first:"
        )
        return f"{size}\n{TreeModel(self._trees[0], self.vocabulary_, self.classes_).to_text(prolog=prolog)}"

    def to_prolog(self, name: str = "predicted") -> str:
        """A program that defines `name(Key..., Class)` and `name_probability(Key..., Class, P)`."""
        check_is_fitted(self)
        return forest_program(self._trees, self.vocabulary_, self.classes_.tolist(), name)

    def _votes(self, X: Examples) -> Floats:
        check_is_fitted(self)
        X = self._examples(X, (test for tree in self._trees for test in tree.tests))
        found = []
        for start in range(0, len(X), cache.WIDE):
            coverage, positions = _coverage_around(X[start : start + cache.WIDE])
            votes = np.zeros((coverage.width, len(self.classes_)))
            for tree in self._trees:
                _add_votes(votes, tree, coverage, from_positions(positions, coverage.width))
            found.append(votes[positions])
        return np.concatenate(found) if found else np.zeros((0, len(self.classes_)))


def _coverage_around(X: Examples) -> tuple[CoverageTable, Positions]:
    """A coverage table that holds the examples, and where. Many trees on few of many examples want short bitsets."""
    coverage = coverage_of(X.dataset)
    if coverage.width <= max(cache.WIDE, 2 * len(X)):
        return coverage, X.indices
    coverage = coverage.narrowed(from_positions(X.indices, coverage.width))
    return coverage, coverage.indices.searchsorted(X.indices)


def _add_votes(votes: Floats, tree: Tree, coverage: CoverageTable, examples: int) -> None:
    leaves = to_numbers(tree.sort_down(coverage, examples), coverage.width)
    asked = to_mask(examples, coverage.width)
    votes[asked] += node_votes(tree)[leaves[asked]]
