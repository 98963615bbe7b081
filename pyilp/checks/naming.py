"""A data set's predicates as its author knows them."""

from pyilp.dataset import Dataset
from pyilp.logic.goals import reachable
from pyilp.logic.terms import Indicator, Var, arguments
from pyilp.logic.writing import format_indicator


def predicate_name(predicate: Indicator, data: Dataset) -> str:
    return format_indicator(data.target.as_written(predicate))


def used_predicates(data: Dataset) -> set[Indicator]:
    """Those that a test can call, directly or through rules."""
    return set(reachable(data.store.call_graph(), data.language.called))


def computed_predicates(data: Dataset) -> set[Indicator]:
    """Those of the modes that look up no fact: Prolog's own, and rules that only call such."""
    graph, own = data.store.call_graph(), data.store.predicates()
    stated = {predicate.indicator for predicate in own if predicate.n_facts or not predicate.n_rules}
    return {
        predicate for predicate in data.language.called if stated.isdisjoint(reachable(graph, [predicate]))
    }


def tests_constants(data: Dataset) -> bool:
    """Whether any mode holds or takes a constant. In Popper's language none does."""
    return any(
        mode.slots
        or mode.comparison
        or any(not isinstance(a, Var) for goal in mode.goals() for a in arguments(goal))
        for mode in data.language.all_modes
    )
