"""The learners that commands and studies know by name."""

from collections.abc import Callable
from typing import Any

from pyilp.errors import InputError


# Each maker imports its own learner, so that naming one never pays for the others.
def _tilde(seed: int, n_jobs: int | None) -> Any:
    from pyilp.learners.tree.tilde import TildeClassifier

    return TildeClassifier(n_jobs=n_jobs)


def _rules(seed: int, n_jobs: int | None) -> Any:
    from pyilp.learners.rules.classifier import RuleSetClassifier

    return RuleSetClassifier(random_state=seed)


def _forest(seed: int, n_jobs: int | None) -> Any:
    from pyilp.learners.forest.classifier import ForestClassifier

    return ForestClassifier(random_state=seed, n_jobs=n_jobs)


def _tree(seed: int, n_jobs: int | None) -> Any:
    from pyilp.learners.tabular import decision_tree

    return decision_tree(seed)


def _svm(seed: int, n_jobs: int | None) -> Any:
    from pyilp.learners.tabular import gaussian_svm

    return gaussian_svm()


def _knn(seed: int, n_jobs: int | None) -> Any:
    from pyilp.learners.tabular import nearest_neighbours

    return nearest_neighbours()


LEARNERS: dict[str, Callable[[int, int | None], Any]] = {
    "tilde": _tilde,
    "rules": _rules,
    "forest": _forest,
    "tree": _tree,
    "svm": _svm,
    "knn": _knn,
}


def learner_name(name: str) -> str:
    """Return the listed spelling of a learner's name."""
    listed = name.strip().lower()
    if listed not in LEARNERS:
        raise InputError(f"unknown learner {name!r}. Choose from {', '.join(LEARNERS)}.")
    return listed


def make_learner(name: str, *, seed: int = 0, n_jobs: int | None = None) -> Any:
    """Return the unfitted estimator that `--learner NAME` stands for."""
    return LEARNERS[learner_name(name)](seed, n_jobs)
