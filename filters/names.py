"""Filters by name."""

import re
from typing import Any

from .base import DEFAULT_FOLDS, BaseFilter, NoFilter
from .boosting import BoostingFilter
from .held_out import BaggingFilter, SingleFilter
from .saturation import SaturationFilter
from .self_voting import ConsensusFilter, MajorityFilter, RobustFilter

_VOTING = {"S": SingleFilter, "C": ConsensusFilter, "M": MajorityFilter}
_WORDS = {
    "robust": "r",
    "single": "s",
    "consensus": "c",
    "majority": "m",
    "iteratedsingle": "is",
    "iteratedconsensus": "ic",
    "iteratedmajority": "im",
}
_SPELLING = re.compile(r"(?P<word>[a-z]+)(?P<bracket>\()?(?P<number>[0-9]+(\.[0-9]+)?%?)?(?(bracket)\))")
_TWO_OR_MORE = r"([2-9]|[1-9][0-9]+)"
_CANONICAL = re.compile(
    rf"none|R|I?[SCM]\({_TWO_OR_MORE}\)|(bagging|saturation)(\({_TWO_OR_MORE}\))?"
    r"|boosting(\([0-9]{1,2}(\.[0-9]+)?%\))?"
)
_VALID = (
    "R, S(n), C(n), M(n), IS(n), IC(n) and IM(n), with n at least 2; robust, single, consensus, majority, "
    "iterated-single, iterated-consensus and iterated-majority; boosting, boosting(P%), bagging, "
    "saturation and none"
)


def canonical_name(name: str) -> str:
    """Return a filter's one spelling, such as "IM(6)" for "im6". An unknown name is a ValueError."""
    match = _SPELLING.fullmatch(re.sub(r"\s|(?<=[a-z])[-_](?=[a-z])", "", str(name).lower()))
    word, number = match.group("word", "number") if match else ("", None)
    word = _WORDS.get(word, word)
    if len(word) <= 2:
        word = word.upper()
    if word.removeprefix("I") in _VOTING:
        number = number or DEFAULT_FOLDS
    spelled = f"{word}({number})" if number else word
    if not _CANONICAL.fullmatch(spelled):
        raise ValueError(f"unknown filter {name!r}. The names are {_VALID}.")
    return spelled


def make_filter(
    name: str, estimator: Any, *, random_state: Any = None, action: str = "drop", n_jobs: int | None = None
) -> BaseFilter:
    """Return the filter with a name such as "IM(6)", "IM6" or "robust". Case and spaces do not matter."""
    word, _, number = canonical_name(name).removesuffix(")").partition("(")
    settings: dict[str, Any] = {"action": action, "random_state": random_state, "n_jobs": n_jobs}
    if word == "none":
        return NoFilter()
    if word == "R":
        return RobustFilter(estimator, **settings)
    if word == "boosting":
        return BoostingFilter(estimator, float(number[:-1]) / 100 if number else None, **settings)
    count: list[Any] = [int(number)] if number else []
    if word == "bagging":
        return BaggingFilter(estimator, *count, **settings)
    if word == "saturation":
        return SaturationFilter(estimator, *count, **settings)
    return _VOTING[word[-1]](estimator, int(number), word.startswith("I"), **settings)
