"""Columns of categories, the labels among them, and spellings that differ only in case or spaces."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from pyilp.phrases import listed, shown
from pyilp.readers.tables.constants import are_truth_values, folded
from pyilp.readers.tables.numbers import has_fractions
from pyilp.readers.tables.table import Column, Table

MAX_CATEGORIES = 1000
_MANY_CLASSES = 20


def spellings(column: Column, missing: Collection[str]) -> list[list[str]]:
    """The column's values, grouped where they differ only in case or spaces, the commonest first."""
    groups = defaultdict(list)
    for i in np.argsort(-column.counts, kind="stable").tolist():
        if column.texts[i] not in missing:
            groups[folded(column.texts[i])].append(column.texts[i])
    return list(groups.values())


def find_categories(table: Table, column: Column, missing: Collection[str], *, as_written: bool) -> list[str]:
    """An attribute's values. Case can matter in them (Co and CO), so near twins stay apart."""
    groups = spellings(column, missing)
    if not as_written and are_truth_values(group[0] for group in groups):
        # Spreadsheets, Python and R each spell these in their own way.
        return sorted(folded(group[0]) for group in groups)
    twins = next((group for group in groups if len(group) > 1), None)
    if twins and not as_written:
        table.warn(
            f"in column {column.name}, {shown(twins[1])} and {shown(twins[0])} differ only in case, "
            "spaces or the like, and count as two values. Spell them alike, or confirm it with --categorical.",
            column.row_of(twins[1]),
        )
    return sorted(text for group in groups for text in group)


def find_classes(table: Table, column: Column, missing: Collection[str], *, as_written: bool) -> list[str]:
    """The labels. Near twins are one class, under its commonest spelling."""
    groups = spellings(column, missing)
    if as_written:
        return sorted(text for group in groups for text in group)
    _check_few(table, column, [group[0] for group in groups])
    for usual, *others in groups:
        if others:
            table.warn(
                f"the label {shown(others[0])} differs from {shown(usual)} only in case, spaces or the like, "
                f"and is read as that. To keep them apart, use --categorical {column.name}.",
                column.row_of(others[0]),
            )
    return sorted(group[0] for group in groups)


def _check_few(table: Table, column: Column, classes: list[str]) -> None:
    if len(classes) <= _MANY_CLASSES:
        return
    message = (
        f"the target column {column.name} has {len(classes):,} different values in {table.n_rows:,} rows, "
        "and pyilp predicts classes. Choose the column with --target, or confirm it with --categorical."
    )
    if has_fractions(classes) or len(classes) > MAX_CATEGORIES:
        raise table.error(message)
    if 2 * len(classes) > table.n_rows:
        table.warn(message)


def respell(column: Column, known: list[str], missing: Collection[str]) -> list[str | None]:
    """Each distinct cell in its known spelling, if it has one; None where it is missing."""
    exact = set(known)
    near = {folded(text): text for text in known}
    return [
        None if text in missing else text if text in exact or not near else near.get(folded(text), text)
        for text in column.texts
    ]


def warn_of_new_values(table: Table, column: Column, known: list[str], missing: Collection[str]) -> None:
    """A few new values are usual. Many show that the column is now coded in another way."""
    spelled, old = respell(column, known, missing), {None, *known}
    new = np.array([text not in old for text in spelled], dtype=bool)
    if known and 2 * column.counts[new].sum() > column.counts[[text is not None for text in spelled]].sum():
        text = column.texts[int(np.argmax(new))]
        table.warn(
            f"most values of column {column.name}, such as {shown(text)}, were not in the model's data, "
            f"which had {listed(known, most=5)}. Check that they are spelled alike.",
            column.row_of(text),
        )
