"""Tilde as scikit-learn estimators."""

from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from pyilp.dataset import Examples
from pyilp.errors import InputError
from pyilp.export.tree_model import TreeModel
from pyilp.language.modes import BadDeclaration
from pyilp.language.settings import Settings
from pyilp.learners.base import RelationalClassifier, RelationalEstimator, RelationalRegressor
from pyilp.learners.inputs import count_cores, training_data
from pyilp.learners.tree.builder import TreeBuilder
from pyilp.learners.tree.fitting import fit_coded, fit_regression_tree
from pyilp.learners.tree.refitting import Refitter
from pyilp.models.tree import Floats

_SETTINGS = ("heuristic", "minimal_cases", "max_depth", "confidence_level", "prune", "accuracy", "ftest")


class TildeEstimator(RelationalEstimator):
    model_: TreeModel

    def to_text(self, *, prolog: bool = False) -> str:
        """The tree in ACE's notation. One of tables is in their own words, unless `prolog` is set."""
        return self._model().to_text(prolog=prolog)

    def to_graphviz(self) -> str:
        """The tree in the DOT language."""
        return self._model().to_graphviz()

    def to_prolog(self, name: str = "predicted", style: str = "steadfast") -> str:
        """A program that defines `name(Key..., Answer)`. `style="ace"` gives ACE's form instead, for comparison."""
        return self._model().to_prolog(name, style)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Jupyter shows a fitted tree as a picture."""
        if "model_" not in vars(self):
            return dict(super()._repr_mimebundle_(**options))
        from pyilp.export.picture import tree_svg

        svg = tree_svg(self.model_)
        html = f'<div style="overflow:auto;background:#fff">{svg}</div>'
        return {"text/plain": self.to_text(), "text/html": html, "image/svg+xml": svg}

    def _model(self) -> TreeModel:
        if "model_" not in vars(self):
            check_is_fitted(self)
        return self.model_

    def _settings(self, X: Examples) -> Settings:
        chosen = {name: value for name in _SETTINGS if (value := getattr(self, name, None)) is not None}
        if chosen.get("heuristic") == "gain_ratio":
            chosen["heuristic"] = "gainratio"
        try:
            return X.dataset.settings.with_choices(**chosen)
        except BadDeclaration as error:
            raise InputError(f"{error}.") from None


class TildeClassifier(TildeEstimator, RelationalClassifier):
    """A first-order decision tree, as ACE's Tilde grows and prunes it.

    A parameter left at None takes the data's own setting, or else ACE's default. Where pyilp derived
    the modes, as for tables, and nothing at all is set, `prune` is "mdl".

    Parameters
    ----------
    heuristic : "gainratio" or "gain". The default is the former, and the latter with `prune="mdl"`.
    minimal_cases : the examples that each branch of a test needs (2).
    max_depth : the most tests on a path (no limit).
    confidence_level : of C4.5's pruning (0.25). Lower prunes more.
    prune : True for C4.5's pruning, False for none, or "mdl" to keep the tests that shorten the description
        of the labels.
    accuracy : a node becomes a leaf once its majority class has this share (1.0).
    n_jobs : cores for the coverage of large nodes. The tree is the same.

    Attributes
    ----------
    classes_ : the sorted classes.
    n_nodes_ : the number of inner nodes.
    error_estimate_ : the sum of the leaves' C4.5 error estimates.

    References
    ----------
    Blockeel and De Raedt (1998), Top-down induction of first-order logical decision trees, Artificial
    Intelligence 101.

    Examples
    --------
    >>> import pyilp
    >>> data = pyilp.load("examples/dishes.pl")
    >>> tree = pyilp.TildeClassifier(max_depth=1).fit(data.examples, data.labels)
    >>> print(tree.to_text().splitlines()[1])
    contains(A,-C),source(C,meat) ?
    """

    def __init__(
        self,
        *,
        heuristic: str | None = None,
        minimal_cases: float | None = None,
        max_depth: int | None = None,
        confidence_level: float | None = None,
        prune: bool | str | None = None,
        accuracy: float | None = None,
        n_jobs: int | None = None,
    ):
        self.heuristic = heuristic
        self.minimal_cases = minimal_cases
        self.max_depth = max_depth
        self.confidence_level = confidence_level
        self.prune = prune
        self.accuracy = accuracy
        self.n_jobs = n_jobs

    def fit(self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A weight counts as that many examples. Weights that average below 1 are first scaled up to it."""
        X, codes, weights = self._training_data(X, y, sample_weight)
        self.model_ = fit_coded(X, self.classes_, codes, weights, self._settings(X), self.n_jobs)
        self.n_nodes_ = self.model_.tree.n_nodes
        self.error_estimate_ = self.model_.tree.error_estimate
        return self

    def predict(self, X: Examples) -> NDArray[Any]:
        return self._model().predict(X)

    def predict_proba(self, X: Examples) -> Floats:
        """The classes' shares among the training examples of each example's leaf, smoothed if `prune` is "mdl"."""
        return self._model().predict_proba(X)

    def __refitter__(self, X: Examples, y: ArrayLike) -> Refitter:
        """For a filter's inner loop: fits on parts of X without cloning or checking anything again."""
        X, classes, codes = training_data(X, y)
        return Refitter(X, classes, codes, TreeBuilder(self._settings(X), count_cores(self.n_jobs)))


class TildeRegressor(TildeEstimator, RelationalRegressor):
    """A first-order regression tree. A test is chosen for the variance that it removes, and a leaf predicts its mean.

    A parameter left at None takes the data's own setting, or else ACE's default. Where pyilp derived
    the modes, as for tables, and nothing at all is set, `prune` is "mdl".

    Parameters
    ----------
    ftest : a node is split only if an F-test finds the fall in variance significant at this level (0.05).
    minimal_cases : the examples that each branch of a test needs (2).
    max_depth : the most tests on a path (no limit).
    prune : "mdl" keeps the tests that shorten the description of the values, in place of the F-test.
    n_jobs : cores for the coverage of large nodes. The tree is the same.

    Attributes
    ----------
    n_nodes_ : the number of inner nodes.

    References
    ----------
    Blockeel, De Raedt and Ramon (1998), Top-down induction of clustering trees, ICML.

    Examples
    --------
    >>> import pyilp
    >>> tree = pyilp.TildeRegressor().fit([[x] for x in range(8)], [1, 1, 1, 1, 5, 5, 6, 6.5])
    >>> tree.predict([[2], [7]]).tolist()
    [1.0, 6.25]
    """

    def __init__(
        self,
        *,
        ftest: float | None = None,
        minimal_cases: float | None = None,
        max_depth: int | None = None,
        prune: bool | str | None = None,
        n_jobs: int | None = None,
    ):
        self.ftest = ftest
        self.minimal_cases = minimal_cases
        self.max_depth = max_depth
        self.prune = prune
        self.n_jobs = n_jobs

    def fit(self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A weight counts as that many examples. Weights that average below 1 are first scaled up to it."""
        X, values, _ = self._training_data(X, y, sample_weight)
        self.model_ = fit_regression_tree(X, values, self._settings(X), sample_weight, self.n_jobs)
        self.n_nodes_ = self.model_.tree.n_nodes
        return self

    def predict(self, X: Examples) -> Floats:
        """The mean of each example's leaf. If `prune` is "mdl", it leans a little towards the parent's."""
        return self._model().predict(X)
