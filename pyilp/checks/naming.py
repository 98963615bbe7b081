"""A data set's predicates as its author knows them."""

from pyilp.dataset import Dataset
from pyilp.logic.goals import reachable
from pyilp.logic.terms import Indicator
from pyilp.logic.writing import format_indicator


def predicate_name(predicate: Indicator, data: Dataset) -> str:
    return format_indicator(data.target.as_written(predicate))


def used_predicates(data: Dataset) -> set[Indicator]:
    """Those that a test can call, directly or through rules."""
    return set(reachable(data.store.call_graph(), data.language.called))
