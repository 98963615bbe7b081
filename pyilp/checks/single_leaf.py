"""Explains a tree that is a single leaf."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyilp.checks.candidates import root_candidate_sets
from pyilp.dataset import Examples
from pyilp.language.settings import Settings
from pyilp.learners.tree.fitting import fit_tree


def why_single_leaf(X: Examples, y: NDArray[Any], settings: Settings) -> str:
    """The cause, and what to try."""
    return f"the tree is a single leaf, because {_cause(X, y, settings)}."


def _cause(X: Examples, y: NDArray[Any], settings: Settings) -> str:
    def splits(**changes: Any) -> bool:
        return fit_tree(X, y, replace(settings, prune=False, max_depth=1, **changes)).tree.n_nodes > 0

    classes, counts = np.unique(y, return_counts=True)
    if len(classes) == 1:
        return f"all examples have the class {classes[0]}. Add examples of another class"
    if settings.max_depth == 0:
        return "the depth limit is 0. Raise it"
    if counts.max() >= settings.accuracy * len(y):
        return f"the largest class already reaches the setting accuracy({settings.accuracy}). Raise that"
    if splits():
        if settings.mdl:
            return (
                "every test was pruned: none does better than the best of so many would by chance. "
                "Try --prune for C4.5's milder pruning, --no-prune to see them all, or more examples"
            )
        return (
            "every test was pruned: none does better than chance would. Try --no-prune to see them, "
            "a higher --confidence-level, more examples, or lookahead"
        )
    if splits(minimal_cases=1):
        return f"no useful test leaves {settings.minimal_cases} examples on both sides. Try --minimal-cases 1"
    candidate_sets = root_candidate_sets(X)
    if not (candidate_sets[0].entries or candidate_sets[0].generated):
        return "no mode applies at the root. One must need no + variable but the key: see `pyilp check`"
    if any(candidates.splits or candidates.columns for candidates in candidate_sets):
        return (
            "no single test says anything about the class. If it takes two together, declare a lookahead "
            "or exhaustive_lookahead(1), in a file given with --with"
        )
    return (
        "every test at the root holds for all examples or for none. A literal that only introduces a variable "
        "needs lookahead, auto_lookahead or exhaustive_lookahead(1). `pyilp check` finds modes without facts"
    )
