"""From the many forms in which a caller can give a study's settings to the one that Design takes."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from pyilp.errors import InputError, warn
from pyilp.evaluation.design import distinct_names
from pyilp.filters import BaseFilter
from pyilp.methods import filter_name, learner_name


def named_learners(given: Any) -> dict[str, Any]:
    """Each learner, as a listed name or an estimator, under the name that the tables give it."""
    learners = given.values() if isinstance(given, Mapping) else _listed(given)
    return _by_name(given, [learner_name(item) if isinstance(item, str) else item for item in learners])


def named_filters(given: Any) -> dict[str, Any]:
    """The same for filters."""
    filters = given.values() if isinstance(given, Mapping) else _listed(given)
    return _by_name(given, [item if isinstance(item, BaseFilter) else filter_name(item) for item in filters])


def noise_levels(given: Any) -> tuple[float, ...]:
    levels = _listed(given)
    if not all(isinstance(level, Real) for level in levels):
        raise InputError(f"noise takes percentages as numbers, such as [0, 10, 20], not {given!r}.")
    levels = sorted({float(level) for level in levels})
    if levels and 0 < levels[-1] < 1:
        warn(f"noise levels are percentages, so the highest is only {levels[-1]:g} %. For a fifth, give 20.")
    return tuple(int(level) if level.is_integer() else level for level in levels)


def whole_number(name: str, given: Any, least: int) -> int:
    if not isinstance(given, Integral) or int(given) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {given!r}.")
    return int(given)


def _listed(given: Any) -> list[Any]:
    alone = isinstance(given, str) or hasattr(given, "fit") or not isinstance(given, Iterable)
    return [given] if alone else list(given)


def _by_name(given: Any, items: list[Any]) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return dict(zip(map(str, given), items, strict=True))
    items = list(dict.fromkeys(items))
    names = distinct_names(item if isinstance(item, str) else type(item).__name__ for item in items)
    return dict(zip(names, items, strict=True))
