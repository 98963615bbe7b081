"""A data set's predicates as its author knows them."""

from collections.abc import Sequence

from pyilp.dataset import Dataset
from pyilp.logic.terms import Indicator, indicator
from pyilp.logic.writing import format_indicator


def predicate_name(predicate: Indicator, data: Dataset) -> str:
    return format_indicator(data.target.as_written(predicate))


def column_of(predicate: Indicator, data: Dataset) -> tuple[str, str] | None:
    """What a predicate of tables stands for: `column` or `table`, and its name as --ignore takes it."""
    several = len(data.schema.get("relations", ())) > 0
    for attribute in data.schema.get("attributes", ()):
        if (attribute["predicate"], 2) == predicate:
            return "column", f"{attribute['table']}.{attribute['column']}" if several else attribute["column"]
    for relation in data.schema.get("relations", ()):
        if (relation["predicate"], 2) == predicate:
            table, column = relation["link"]["table"], relation["link"]["columns"][0]
            return ("table", table) if relation["parent_first"] else ("column", f"{table}.{column}")
    return None


def called_by_modes(data: Dataset) -> list[Indicator]:
    language = data.language
    modes = [*language.modes, *(lookahead.mode for lookahead in language.lookaheads if lookahead.mode)]
    return list(dict.fromkeys(indicator(goal) for mode in modes for goal in mode.goals()))


def used_predicates(data: Dataset) -> set[Indicator]:
    """Those that a test can call, directly or through rules."""
    graph, reached = data.store.call_graph(), called_by_modes(data)
    for caller in reached:
        reached += [callee for callee in graph.get(caller, ()) if callee not in reached]
    return set(reached)


def listed(names: Sequence[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most + 1 else names
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
