"""A transition matrix from a CSV file."""

from itertools import dropwhile
from pathlib import Path

import pandas as pd

from pyilp.errors import InputError
from pyilp.files import StrPath, read_text
from pyilp.phrases import shown
from pyilp.readers.tables.delimited import find_delimiter, records
from pyilp.readers.tables.numbers import parse_numbers, plain_spelling
from pyilp.readers.tables.table import cell_text

_LAYOUT = "Name the classes in the header and in the first column, and put a fraction in every other cell."


def read_transitions(path: StrPath, encoding: str = "utf-8") -> pd.DataFrame:
    """The header names the noisy classes, and the first column the true ones."""
    text = read_text(path, encoding)
    rows = [
        ([cell_text(cell) for cell in record.cells], record.first_line)
        for record in records(text, find_delimiter(text), Path(path))
    ]
    for cells, _ in rows:
        while cells and not cells[-1]:
            cells.pop()
    # What stands above the header with a single cell is a title.
    rows = list(dropwhile(lambda row: len(row[0]) < 2, rows))
    if len(rows) < 2:
        raise InputError(f"there is no transition matrix in this file. {_LAYOUT}", path)
    (header, header_line), *body = rows
    chances = []
    for cells, line in body:
        if len(cells) != len(header):
            raise InputError(
                f"this row has {len(cells)} cells, but the header on line {header_line} has {len(header)}. "
                + _LAYOUT,
                path,
                line,
            )
        chances.append([_chance(cell, path, line) for cell in cells[1:]])
    return pd.DataFrame(chances, [cells[0] for cells, _ in body], header[1:])


def _chance(cell: str, path: StrPath, line: int) -> float:
    """No chance reaches a thousand, so a comma can only be a decimal mark."""
    [number] = parse_numbers(plain_spelling([cell]), "," if "," in cell else ".")
    chance = number / 100 if cell.endswith("%") else number
    if not 0 <= chance <= 1:
        raise InputError(f"{shown(cell)} is not a fraction from 0 to 1. {_LAYOUT}", path, line)
    return chance
