"""The facts of tables, a column at a time, and the form in which prolog/columns.pl takes them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyilp.logic.writing import quote_atom

_BATCH_ROWS = 50_000
"""A cell travels as one character, and from 55,296 on some numbers are none."""

_BATCH_CELLS = 1_000_000
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}


@dataclass(frozen=True)
class ColumnFacts:
    """A fact for each row that has a value. The constants are atoms and numbers, as Prolog text."""

    predicate: str
    rows: NDArray[np.object_]
    """The columns of one table share this array."""
    codes: NDArray[Any]
    """For each row a place in `values`, or -1."""
    values: NDArray[np.object_]
    value_first: bool = False

    def clauses(self) -> Iterator[str]:
        """The facts as a program's text, in pieces."""
        name, filled = quote_atom(self.predicate), np.flatnonzero(self.codes >= 0)
        if not len(filled):
            yield f":- dynamic({name}/2).\n"
        for start in range(0, len(filled), _BATCH_ROWS):
            chosen = filled[start : start + _BATCH_ROWS]
            pair = self.rows[chosen].tolist(), self.values[self.codes[chosen]].tolist()
            arguments = map(",".join, zip(*(pair[::-1] if self.value_first else pair), strict=True))
            yield f"{name}(" + f").\n{name}(".join(arguments) + ").\n"

    def packed(self, batch: slice) -> str:
        codes = self.codes[batch].astype(np.intp)
        if len(self.values) > len(codes) // 4:
            used, places = np.unique(codes[codes >= 0], return_inverse=True)
            values, codes[codes >= 0] = self.values[used].tolist(), places
        else:
            values = self.values.tolist()
        numbers = np.where(codes < 0, len(values), codes) + 1
        cells = numbers.astype("<u2").tobytes().decode("utf-16-le")
        for character, escape in _ESCAPES.items():
            cells = cells.replace(character, escape)
        return f'column({quote_atom(self.predicate)},{1 + self.value_first},v({",".join(values)}),"{cells}")'


def batches(columns: Iterable[ColumnFacts]) -> Iterator[tuple[list[str], list[str]]]:
    """Some rows of one table, and their cells. A table without rows has one batch, which declares its predicates."""
    tables: dict[int, list[ColumnFacts]] = {}
    for column in columns:
        tables.setdefault(id(column.rows), []).append(column)
    for table in tables.values():
        rows = table[0].rows
        width = _BATCH_CELLS // min(len(rows) + 1, _BATCH_ROWS)
        for start in range(0, max(len(rows), 1), _BATCH_ROWS):
            batch = slice(start, start + _BATCH_ROWS)
            for first in range(0, len(table), width):
                yield rows[batch].tolist(), [column.packed(batch) for column in table[first : first + width]]
