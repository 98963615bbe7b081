"""The one place where a name or an object becomes a learner or a filter.

A learner says what it is fitted on in its attribute `input_kind`: "examples" for any data set's `Examples`,
"table" for those of a single table, or "matrix" for numbers. Nothing is imported here before it is needed.
"""

import warnings
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from pyilp.errors import InputError

if TYPE_CHECKING:
    from pyilp.dataset import Dataset

LEARNERS = {
    "tilde": "pyilp.learners.tree.tilde:TildeClassifier",
    "rules": "pyilp.learners.rules.classifier:RuleSetClassifier",
    "forest": "pyilp.learners.forest.classifier:ForestClassifier",
    "boosted": "pyilp.learners.boosted.classifier:BoostedClassifier",
    "tree": "pyilp.learners.tabular:decision_tree",
    "svm": "pyilp.learners.tabular:gaussian_svm",
    "knn": "pyilp.learners.tabular:nearest_neighbours",
}
"""Each is called with no arguments, and gets the seed and the cores if it has `random_state` and `n_jobs`."""

NO_FILTER, AUTO = "none", "auto"

OWN_FILTERS = {AUTO: "pyilp.auditing.auto:AutoFilter"}
"""Those that bring their own learners. `filters/names.py` lists those that take one."""

_TRIED_EXAMPLES = 60


class _Methods(NamedTuple):
    learners: dict[str, str]
    own_filters: dict[str, str]
    votes: bool
    """The filters of `filters/names.py` apply."""
    on_tables: str
    """What gives a matrix to an estimator that takes no examples."""
    unsuited: str
    """The `estimator_type` of the other task's estimators."""
    advice: str


_CLASSIFICATION = "classification"
_BY_TASK = {
    _CLASSIFICATION: _Methods(
        LEARNERS,
        OWN_FILTERS,
        True,
        "pyilp.learners.tabular:TableClassifier",
        "regressor",
        "is for quantities, and the labels were read as classes. If they are quantities, add --task regression.",
    ),
    "regression": _Methods(
        {
            "tilde": "pyilp.learners.tree.tilde:TildeRegressor",
            "boosted": "pyilp.learners.boosted.regressor:BoostedRegressor",
        },
        {AUTO: "pyilp.auditing.values.filter:ValueFilter"},
        False,
        "pyilp.learners.tabular:TableRegressor",
        "classifier",
        "is for classes, and the target is a quantity. Use {}, or --task classification.",
    ),
}


def learner_name(learner: object) -> str:
    """The listed spelling of a learner's name, or the name of an estimator's class."""
    if isinstance(learner, str):
        if (name := learner.strip().lower()) not in LEARNERS:
            raise InputError(f"unknown learner {learner!r}. Choose from {', '.join(LEARNERS)}.")
        return name
    if isinstance(learner, type) or not all(
        hasattr(learner, each) for each in ("fit", "predict", "get_params")
    ):
        shown = (
            f"the class {learner.__name__}" if isinstance(learner, type) else f"a {type(learner).__name__}"
        )
        raise InputError(f"a learner is a name or an instance of a scikit-learn classifier, not {shown}.")
    return type(learner).__name__


def filter_name(given: object) -> str:
    """The spelling of a filter's name that results use, such as IM(6) for im6, or the name of a filter's class."""
    if (word := str(given).strip().lower()) in (NO_FILTER, *OWN_FILTERS):
        return word
    from pyilp.filters import BaseFilter, canonical_name

    try:
        return type(given).__name__ if isinstance(given, BaseFilter) else canonical_name(str(given))
    except ValueError as error:
        raise InputError(str(error).replace("names are ", f"names are {', '.join(OWN_FILTERS)}, ")) from None


def resolve_learner(
    given: Any,
    data: "Dataset | None" = None,
    *,
    seed: int = 0,
    n_jobs: int | None = None,
    task: str = _CLASSIFICATION,
) -> Any:
    """A new, seeded estimator for a name or an estimator. With `data`, it is in a form that takes its examples."""
    from sklearn.base import BaseEstimator, clone
    from sklearn.utils import get_tags

    name, is_named, methods = learner_name(given), isinstance(given, str), _methods(data, task)
    is_unsuited = isinstance(given, BaseEstimator) and get_tags(given).estimator_type == methods.unsuited
    if is_unsuited or (is_named and name not in methods.learners):
        raise InputError(f"the learner {name} {methods.advice.format(' or '.join(methods.learners))}")
    learner = resolve_name(methods.learners[name])() if is_named else clone(given)
    for parameter, value in learner.get_params().items():
        if parameter.endswith("random_state") and (is_named or value is None):
            learner.set_params(**{parameter: seed})
        elif parameter == "n_jobs" and is_named:
            learner.set_params(n_jobs=n_jobs)
    return learner if data is None else _taking_examples(learner, name, data)


def resolve_filter(
    given: Any,
    learner: Any = None,
    data: "Dataset | None" = None,
    *,
    seed: int | None = 0,
    relabel: bool = False,
    n_jobs: int | None = None,
    task: str = _CLASSIFICATION,
) -> Any:
    """A new, seeded filter. A named one consults `learner`. A filter's own learners are made to take `data`."""
    from sklearn.base import clone

    from pyilp.filters import BaseFilter, make_filter

    name, action = filter_name(given), "relabel" if relabel else "drop"
    methods = _methods(data, task)
    if not methods.votes and name not in (NO_FILTER, *methods.own_filters):
        raise InputError(f"the filter {name} {methods.advice.format(AUTO)}")
    if not isinstance(given, BaseFilter):
        settings: dict[str, Any] = {"random_state": seed, "action": action, "n_jobs": n_jobs}
        return (
            resolve_name(methods.own_filters[name])(**settings)
            if name in methods.own_filters
            else make_filter(name, learner, **settings)
        )
    cleaner = clone(given)
    if cleaner.random_state is None:
        cleaner.random_state = seed
    if relabel:
        cleaner.action = action
    if data is not None and hasattr(cleaner, "estimator"):
        cleaner.estimator = _taking_examples(cleaner.estimator, f"of {name}", data)
    elif data is not None and hasattr(cleaner, "estimators"):
        cleaner.estimators = [_taking_examples(each, f"of {name}", data) for each in cleaner.estimators]
    return cleaner


def estimates_noise(name: str) -> bool:
    """Whether the share that a filter flags depends on the labels. That of none and boosting(P%) does not."""
    return name != NO_FILTER and "%" not in name


def _methods(data: "Dataset | None", task: str) -> _Methods:
    return _BY_TASK[task if data is None else data.task]


def _taking_examples(learner: Any, name: str, data: "Dataset") -> Any:
    if getattr(learner, "input_kind", None) == "examples":
        return learner
    from sklearn.compose import ColumnTransformer
    from sklearn.pipeline import Pipeline

    declared = _declared_kinds(learner[0] if isinstance(learner, Pipeline) else learner)
    kind = next((each for each in ("table", "examples", "matrix") if each in declared), None)
    kind = kind or ("examples" if _fits_examples(learner, data) else "matrix")
    if kind != "examples" and data.table is None:
        raise InputError(
            f"the learner {name} needs a single table, which {data.name} is not. Use tilde, rules, forest or boosted, "
            'or a learner whose `input_kind` is "examples".'
        )
    if kind != "matrix":
        return learner
    # A part that picks columns by name, or that reads tables itself, needs them as they are.
    by_name = any(isinstance(part, ColumnTransformer) for part in learner.get_params().values())
    return resolve_name(_BY_TASK[data.task].on_tables)(
        learner, encode=not (by_name or _declared_kinds(learner) - {"matrix"})
    )


def _declared_kinds(learner: Any) -> set[str]:
    parts = learner.get_params().values() if hasattr(learner, "get_params") else ()
    return {part.input_kind for part in (learner, *parts) if hasattr(part, "input_kind")}


def _fits_examples(learner: Any, data: "Dataset") -> bool:
    """For a learner that does not say. scikit-learn's own refuse `Examples` before they do any work."""
    from sklearn.base import clone

    some = slice(None, None, max(1, len(data) // _TRIED_EXAMPLES))
    try:
        with warnings.catch_warnings(action="ignore"):
            clone(learner).fit(data.examples[some], data.labels[some])
    except Exception as error:
        # On relational data nothing else could work, so a learner's own fault is left to show itself.
        return data.table is None and not isinstance(error, ValueError | TypeError)
    return True
