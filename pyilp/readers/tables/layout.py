"""Where the table is among the rows of a text file or a sheet: below a title, and above a row of totals."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyilp.errors import InputError, located, warn
from pyilp.files import StrPath
from pyilp.readers.tables.table import Column, Table, cell_text, column_names, gather_columns

_TOTALS = ("total", "totals", "grand total", "sum")
_SAMPLE_ROWS = 200
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")


class Record(NamedTuple):
    cells: list[str]
    first_line: int
    last_line: int


Body = tuple[list[Column], Sequence[int]]
"""The columns below a header, and the line of each row."""


def lay_out(
    name: str,
    records: Callable[[], Iterator[Record]],
    path: StrPath,
    read_at_once: Callable[[Record, list[str]], Body | None] | None = None,
    header: Record | None = None,
) -> Table:
    """`records` yields the rows that are not blank. The `header` is looked for, unless it is given.

    Given the header and its names, `read_at_once` returns the rows below it, if each has a cell for each column.
    """
    header = header or header_of(records(), path)
    names = column_names(header.cells, path, header.first_line)
    body = read_at_once and read_at_once(header, names)
    if not body or not _is_all_data(body[0], header):
        noted = array("i")
        body = gather_columns(names, _body(records(), header, path, noted)), noted
    columns, lines = body
    # Spreadsheets save unused columns too.
    kept = {c.name: c for c, cell in zip(columns, header.cells, strict=True) if cell.strip() or any(c.texts)}
    table = Table(name, kept, len(lines), Path(path), lines)
    if header != next(records()):
        table.notes.append(
            f"{Path(path).name}: the header is on line {header.first_line}; what is above is skipped."
        )
    return table


def _is_all_data(columns: list[Column], header: Record) -> bool:
    """Whether no row can be blank, repeat the header or hold totals."""
    for cells in ([""] * len(columns), map(cell_text, header.cells)):
        rows = np.arange(len(columns[0].codes))
        for column, cell in zip(columns, cells, strict=True):
            alike = (cell, cell.removesuffix(".0"))
            if len(rows):
                codes = [column.texts.index(text) for text in set(alike) if text in column.texts]
                rows = rows[np.isin(column.codes[rows], codes)]
        if len(rows):
            return False
    return not _names_totals(columns[0].text_in(-1))


def _names_totals(cell: str) -> bool:
    return cell.strip(" :").lower() in _TOTALS


def header_of(records: Iterator[Record], path: StrPath) -> Record:
    sample = list(islice(records, _SAMPLE_ROWS))
    if not sample:
        raise InputError("there is no table in this file. It needs a header and a row per example.", path)
    return _find_header(sample, path)


def _find_header(sample: list[Record], path: StrPath) -> Record:
    """The first row that names the columns which the rows below it use."""
    width = Counter(len(record.cells) for record in sample).most_common(1)[0][0]
    regular = [record for record in sample if len(record.cells) == width]
    used = [i for i in range(width) if any(record.cells[i].strip() for record in regular)]
    # pandas and R leave the first column unnamed.
    full = (r for r in regular if all(r.cells[i].strip() for i in used[1:]))
    header = next(full, None)
    if header and not any(_value_signs(header, sample)):
        return header
    wide = (r for r in sample if 2 * sum(bool(cell.strip()) for cell in r.cells) > len(used))
    header = next(wide, sample[0])
    if _holds_values(header, sample) and header.cells != [str(i) for i in range(width)]:
        raise InputError(
            "this row holds values, so the header seems to be missing. Add a line that names the columns.",
            path,
            header.first_line,
        )
    return header


def _value_signs(row: Record, sample: list[Record]) -> list[str]:
    """For each filled cell, why it may be a value and not a column's name; empty if nothing says so."""
    below = [r.cells for r in sample if r.first_line > row.first_line and r.cells != row.cells]

    def sign(cell: str, others: list[str]) -> str:
        if _NUMBER.fullmatch(cell):
            return "number"
        if cell in others:
            return "repeats"
        shape = _DIGITS.sub("0", cell)
        return "shape" if others and all(_DIGITS.sub("0", other) == shape for other in others) else ""

    return [
        sign(cell.strip(), [text for cells in below for other in cells[i : i + 1] if (text := other.strip())])
        for i, cell in enumerate(row.cells)
        if cell.strip()
    ]


def _holds_values(row: Record, sample: list[Record]) -> bool:
    """Years can name columns, so numbers beside a name are not enough."""
    signs = _value_signs(row, sample)
    return all(signs) or ("repeats" in signs and 2 * signs.count("") < len(signs))


def _body(rows: Iterator[Record], header: Record, path: StrPath, lines: "array[int]") -> Iterator[list[str]]:
    """The cells of each row below the header. Each row's line is added to `lines`."""
    width = len(header.cells)
    named = max(i + 1 for i, cell in enumerate(header.cells) if cell.strip())
    for cells, line, _ in _without_totals(rows, path):
        # Files that were joined end to end repeat their header.
        if line <= header.first_line or cells == header.cells:
            continue
        if len(cells) != width:
            if len(cells) < named or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"this row has {len(cells)} cell(s), but the header on line {header.first_line} has "
                    f"{named}. Give it one per column, with quotes around any that holds the delimiter.",
                    path,
                    line,
                )
            cells += [""] * (width - len(cells))
        lines.append(line)
        yield cells


def _without_totals(rows: Iterator[Record], path: StrPath) -> Iterator[Record]:
    last = next(rows)
    for row in rows:
        yield last
        last = row
    if _names_totals(last.cells[0]) and "" in last.cells:
        warn(located("this last row holds totals, and is skipped.", path, last.first_line))
    else:
        yield last
