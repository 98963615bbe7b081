"""Columns of categories, the labels among them, and spellings that differ only in case or spaces."""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from pyilp.errors import InputError
from pyilp.phrases import listed, shown
from pyilp.readers.labels import MANY_CLASSES
from pyilp.readers.tables.constants import are_truth_values, folded
from pyilp.readers.tables.numbers import has_fractions
from pyilp.readers.tables.table import Column, Table

MAX_CATEGORIES = 1000
_CODE = re.compile(r"(?!YES$|NO$|TRUE$|FALSE$|NULL$|NA$)[A-Z]{2,5}")
_NO_LABEL = re.compile(
    r"[-–—.?]+|n[./]?a\.?|nan|null|missing|tb[cd]|unlabell?ed|\(?blank\)?|#.+[!?]", re.IGNORECASE
)
_MAYBE_NO_LABEL = frozenset(["none", "unknown"])
_SYMBOL = 2


def spellings(column: Column, missing: Collection[str], most: int | None = None) -> list[list[str]]:
    """The column's values, grouped where they differ only in case or spaces, the commonest first."""
    groups: dict[str, list[str]] = defaultdict(list)
    for i in np.argsort(-column.counts, kind="stable").tolist():
        if len(groups) == most:
            break
        if column.texts[i] not in missing:
            groups[folded(column.texts[i])].append(column.texts[i])
    return list(groups.values())


def find_categories(table: Table, column: Column, missing: Collection[str], *, as_written: bool) -> list[str]:
    """An attribute's values. Near twins are one, except among symbols such as Co and CO, or Aa and aa."""
    groups = spellings(column, missing)
    if not as_written and are_truth_values(group[0] for group in groups):
        # Spreadsheets, Python and R each spell these in their own way.
        return sorted(folded(group[0]) for group in groups)
    twins = [text for group in groups if len(group) > 1 for text in group]
    are_words = any(len(group[0]) > _SYMBOL for group in groups) and all(map(_has_plain_case, twins))
    return sorted(text for group in groups for text in (group[:1] if are_words and not as_written else group))


def _has_plain_case(text: str) -> bool:
    return all(word in (word.lower(), word.upper(), word.title()) for word in text.split())


def is_na_a_code(column: Column) -> bool:
    """Beside EU and APAC, or Europe and Asia, NA may be a value."""
    others = (text for text in column.texts if _CODE.fullmatch(text) or text.lower() in ("europe", "asia"))
    return "NA" in column.texts and any(others)


def unsure_label(table: Table, column: Column, text: str, missing: Collection[str]) -> InputError:
    # The flag replaces the usual marks, so those that are in use must be repeated.
    used = sorted(
        mark for mark in missing if mark and any(mark in other.texts for other in table.columns.values())
    )
    flags = " ".join(f"--missing={shlex.quote(mark)}" for mark in dict.fromkeys([text, *used]))
    return table.error(
        f"the label {shown(text)} may be a class, or mean that there is none. "
        f"Say which, with --categorical {shlex.quote(column.name)} or {flags}.",
        column.row_of(text),
    )


def find_classes(table: Table, column: Column, missing: Collection[str], *, as_written: bool) -> list[str]:
    """The labels. Near twins are one class, under its commonest spelling."""
    groups = spellings(column, missing)
    if as_written:
        return sorted(text for group in groups for text in group)
    for text in (group[0] for group in groups if len(groups) > 2):
        is_rarest = text == groups[-1][0]
        if (_NO_LABEL.fullmatch(text) and "+" not in column.texts) or (
            text.lower() in _MAYBE_NO_LABEL and is_rarest
        ):
            raise unsure_label(table, column, text, missing)
    for usual, *others in groups:
        if others:
            table.warn(
                f"the label {shown(others[0])} differs from {shown(usual)} only in case, spaces or the like, "
                f"and is read as that. To keep them apart, use --categorical {column.name}.",
                column.row_of(others[0]),
            )
    return sorted(group[0] for group in groups)


def are_too_many(classes: list[str], n_rows: int) -> bool:
    """To be classes, unless the user says so."""
    return len(classes) > MANY_CLASSES and (
        has_fractions(classes) or len(classes) > min(MAX_CATEGORIES, n_rows / 2)
    )


def respell(column: Column, known: list[str], missing: Collection[str]) -> list[str | None]:
    """Each distinct cell in its known spelling, if it has one; None where it is missing."""
    exact = set(known)
    near = {folded(text): text for text in known}
    return [
        text if text in exact else None if text in missing else near.get(folded(text), text) if near else text
        for text in column.texts
    ]


class Drift(NamedTuple):
    """A column of new data that has lost some of a model's categories, and gained others."""

    vanished: list[str]
    unseen: str
    """The commonest of the new values."""
    n_unseen: int
    row: int


def find_drift(table: Table, column: Column, known: list[str], missing: Collection[str]) -> Drift | None:
    spelled, old = respell(column, known, missing), {None, *known}
    counts = np.where([text not in old for text in spelled], column.counts, 0)
    if not known or not counts.any():
        return None
    unseen = column.texts[int(np.argmax(counts))]
    if 2 * counts.sum() > column.counts[[text is not None for text in spelled]].sum():
        table.warn(
            f"most values of column {column.name}, such as {shown(unseen)}, were not in the model's data, "
            f"which had {listed(known, most=5)}. Check that they are spelled alike.",
            column.row_of(unseen),
        )
    vanished = sorted(set(known).difference(spelled))
    return Drift(vanished, unseen, int(counts.max()), column.row_of(unseen)) if vanished else None
