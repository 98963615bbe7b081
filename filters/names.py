"""Filters by name. A filter is one module, and one line here."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from .base import DEFAULT_FOLDS, BaseFilter, NoFilter


class Number(NamedTuple):
    """What may follow a name in brackets. It becomes the argument after the estimator."""

    shown: str
    pattern: str
    value: Callable[[str], float] = int
    default: str = ""


class Listed(NamedTuple):
    module: str
    kind: str
    """The class. It takes the estimator, any number, and `action`, `random_state` and `n_jobs`."""
    number: Number | None = None
    word: str = ""
    """Another name for it."""
    iterate: bool = False


COUNT = Number("(n)", "[2-9]|[1-9][0-9]+")
FOLDS = COUNT._replace(default=str(DEFAULT_FOLDS))
SHARE = Number("(P%)", r"[0-9]{1,2}(\.[0-9]+)?%", lambda text: float(text[:-1]) / 100)

FILTERS = {
    "R": Listed("self_voting", "RobustFilter", word="robust"),
    "S": Listed("held_out", "SingleFilter", FOLDS, "single"),
    "C": Listed("self_voting", "ConsensusFilter", FOLDS, "consensus"),
    "M": Listed("self_voting", "MajorityFilter", FOLDS, "majority"),
    "IS": Listed("held_out", "SingleFilter", FOLDS, "iterated-single", iterate=True),
    "IC": Listed("self_voting", "ConsensusFilter", FOLDS, "iterated-consensus", iterate=True),
    "IM": Listed("self_voting", "MajorityFilter", FOLDS, "iterated-majority", iterate=True),
    "boosting": Listed("boosting", "BoostingFilter", SHARE),
    "bagging": Listed("held_out", "BaggingFilter", COUNT),
    "saturation": Listed("saturation", "SaturationFilter", COUNT),
    "none": Listed("base", "NoFilter"),
}

_SPELLING = re.compile(r"(?P<word>[a-z]+)(?P<bracket>\()?(?P<number>[0-9]+(\.[0-9]+)?%?)?(?(bracket)\))")


def canonical_name(name: str) -> str:
    """Return a filter's one spelling, such as "IM(6)" for "im6". An unknown name is a ValueError."""
    match = _SPELLING.fullmatch(_folded(name))
    for short, listed in FILTERS.items():
        if match and match["word"] in (_folded(short), _folded(listed.word)):
            number = match["number"] or (listed.number and listed.number.default)
            if not number:
                return short
            if listed.number and re.fullmatch(listed.number.pattern, number):
                return f"{short}({number})"
    names = ", ".join(short + (each.number.shown if each.number else "") for short, each in FILTERS.items())
    words = ", ".join(each.word for each in FILTERS.values() if each.word)
    raise ValueError(
        f"unknown filter {name!r}. The names are {names}; also {words}. n is at least 2, and may be left out."
    )


def make_filter(
    name: str, estimator: Any, *, random_state: Any = None, action: str = "drop", n_jobs: int | None = None
) -> BaseFilter:
    """Return the filter with a name such as "IM(6)", "IM6" or "robust". Case and spaces do not matter."""
    short, _, number = canonical_name(name).removesuffix(")").partition("(")
    listed = FILTERS[short]
    kind: Callable[..., BaseFilter] = getattr(import_module(f".{listed.module}", __package__), listed.kind)
    if kind is NoFilter:
        return NoFilter()
    numbers = [listed.number.value(number)] if listed.number and number else []
    iterate = {"iterate": True} if listed.iterate else {}
    return kind(estimator, *numbers, **iterate, action=action, random_state=random_state, n_jobs=n_jobs)


def _folded(name: str) -> str:
    return re.sub(r"\s|(?<=[a-z])[-_](?=[a-z])", "", str(name).lower())
