"""Whether the numbers in a column measure something, or only name it."""

import re
from collections import Counter

import numpy as np

from pyilp.phrases import shown
from pyilp.readers.tables.numbers import has_fractions
from pyilp.readers.tables.table import Column, Table
from pyilp.readers.tables.words import (
    is_identifier,
    may_be_measure,
    names_measure,
    names_numbered_thing,
    names_table,
)

_NAMED_WIDTH, _UNNAMED_WIDTH = 6, 8
_PHONE = re.compile(r"\+\d{9,15}")
_SAME_WIDTH = 0.8
_ENOUGH_VALUES = 10
_SPREAD_DIGITS = 5


def is_measurement(table: Table, column: Column) -> bool:
    """Of a column whose name could be an identifier's, as `pipe_id`, `id_length` and `octane_number` could."""
    texts = [text for text in column.texts if text]
    if has_fractions(texts) or names_measure(column.name):
        return True
    if is_identifier(column.name) or not may_be_measure(column.name) or names_table(column.name, table.name):
        return False
    if (
        not texts
        or not all(text.isascii() and text.isdigit() for text in texts)
        or _width(texts) >= _NAMED_WIDTH
    ):
        return False
    # Numbers that were handed out stand in order, or leave no gaps.
    numbers = np.array(texts, dtype=float)
    steps = np.diff(numbers)
    return not ((steps > 0).all() or (steps < 0).all() or np.ptp(numbers) < len(numbers))


def is_serial(table: Table, column: Column, texts: list[str]) -> bool:
    """Whether these are numbers such as those of accounts: long, and of one length."""
    if texts and all(map(_PHONE.fullmatch, texts)):
        return True
    if names_measure(column.name) or not all(map(str.isdigit, texts)):
        return False
    width = _width(texts)
    if width >= _NAMED_WIDTH and names_numbered_thing(column.name):
        return True
    # Amounts come in several lengths, and moments start alike.
    if (
        width >= _UNNAMED_WIDTH
        and len(texts) >= _ENOUGH_VALUES
        and len({t[0] for t in texts}) >= _SPREAD_DIGITS
    ):
        raise table.error(
            f"column {column.name} holds numbers of {width} digits, such as {shown(texts[0])}, which may be "
            f"quantities or identifiers. Say which, with --numeric {column.name} or --ignore {column.name}.",
            column.row_of(texts[0]),
        )
    return False


def _width(texts: list[str]) -> int:
    """The length that nearly all have, or 0."""
    width, count = next(iter(Counter(map(len, texts)).most_common(1)), (0, 0))
    return width if count >= _SAME_WIDTH * len(texts) else 0
