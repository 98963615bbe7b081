"""The column of labels, where the user has not named it. It is guessed only if no other could be meant."""

from collections.abc import Collection

from pyilp.errors import InputError
from pyilp.kinds import QUANTITIES
from pyilp.phrases import listed
from pyilp.readers.labels import MANY_CLASSES
from pyilp.readers.tables.categories import spellings
from pyilp.readers.tables.numbers import are_numbers
from pyilp.readers.tables.options import ColumnRef, TableOptions, find_column
from pyilp.readers.tables.table import Column, Table, Tables
from pyilp.readers.tables.words import is_identifier, is_remark, names_labels, names_outcome

_PROBE = 100
_ANSWERS = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"t", "f"}, {"0", "1"})


def find_target(options: TableOptions, tables: Tables, missing: Collection[str]) -> ColumnRef:
    if options.target is not None:
        return find_column(options.target, tables, "--target")
    values = {
        (table.name, name): _some_values(column, missing)
        for table in tables.values()
        for name, column in table.columns.items()
        if not is_identifier(name)
    }
    classes = {place: len(texts) for place, texts in values.items()}
    few = {
        place: n
        for place, n in classes.items()
        if 1 < n <= min(MANY_CLASSES, max(2, tables[place[0]].n_rows / 2))
    }
    numeric = [place for place, texts in values.items() if len(texts) > 1 and are_numbers(texts[:_PROBE])]
    named = [place for place in classes if names_labels(place[1])]
    if options.task == QUANTITIES.task:
        named, few = [place for place in named if place in numeric], dict.fromkeys(numeric, 0)
        if len(named or numeric) == 1:
            return (named or numeric)[0]
    elif named:
        # The class of a fare or a passenger is no label, and then another column says who survived.
        lasts = [_last(table) for table in tables.values()]
        answers = [p for p in few if {text.lower() for text in values[p]} in _ANSWERS and not is_remark(p[1])]
        rivals = [p for p in answers if p[0] != named[0][0] or p in lasts]
        rivals += [p for p in few if p in lasts and names_outcome(p[1])]
        if {*named, *rivals} == {named[0]}:
            return named[0]
    elif len(tables) == 1:
        last = _last(*tables.values())
        rivals = [p for p in few if p != last and (names_outcome(p[1]) or few[p] == 2 < classes.get(last, 0))]
        usable = classes.get(last, 0) > 1 and not is_remark(last[1]) and (last in few or not few)
        if (usable and (names_outcome(last[1]) or not rivals)) or not few:
            return last
    measured = [place for place in numeric if place == _last(tables[place[0]]) and len(tables) == 1]
    places = dict.fromkeys([*named, *few, *measured])
    candidates = [".".join(place) if len(tables) > 1 else place[1] for place in places]
    choices = (
        f"It could be {listed(candidates, last='or')}" if candidates else f"The tables are: {listed(tables)}"
    )
    raise InputError(
        f"say where the labels are, with --target {'TABLE.' * (len(tables) > 1)}COLUMN. {choices}.",
        next(iter(tables.values())).file if len(tables) == 1 else None,
    )


def _some_values(column: Column, missing: Collection[str]) -> list[str]:
    """The commonest, each in one spelling. Beyond `_PROBE` their number makes no difference."""
    return [group[0] for group in spellings(column, missing, most=_PROBE)]


def _last(table: Table) -> ColumnRef:
    return table.name, list(table.columns)[-1]
