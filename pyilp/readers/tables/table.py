"""A table as text, whatever it was read from. Each distinct cell is kept, and later parsed, once."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from types import NoneType
from typing import Any

import numpy as np

from pyilp.errors import InputError, located, warn
from pyilp.files import StrPath
from pyilp.phrases import shown
from pyilp.schema import Link

MAX_COLUMNS = 10_000
_CHUNK_ROWS = 500
_LONGEST_BINARY_KEY = 32
_WHOLE_OR_EMPTY = re.compile(r"(?:-?[0-9]+(?:\.0)?)?")


@dataclass
class Column:
    name: str
    texts: list[str]
    """The distinct cells, in order of appearance. An empty cell is the empty text."""
    codes: np.ndarray
    """For each row, its cell's position in `texts`."""
    stored_as: str = "text"
    """`number` or `category` where the source says so."""
    python_type: type | None = None
    """`bool` or `str` where a DataFrame's cells all are."""
    shortened: np.ndarray | None = None
    """If all cells are whole numbers, which rows have lost a `.0`."""
    month_first: bool | None = None
    """If these are only some rows of a table, whether the whole column has its dates so."""

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def is_unique(self) -> bool:
        return len(self.texts) == len(self.codes) and "" not in self.texts

    def text_in(self, row: int) -> str:
        return str(self.texts[self.codes[row]])

    def row_of(self, text: str) -> int:
        return int(np.argmax(self.codes == self.texts.index(text)))

    def per_row(self, values: Sequence[Any], dtype: Any = object) -> np.ndarray:
        """Spread one value per distinct cell over the rows."""
        return np.asarray(np.array(values, dtype=dtype)[self.codes])


@dataclass
class Table:
    name: str
    columns: dict[str, Column]
    n_rows: int
    file: Path | None = None
    lines: Sequence[int] | None = None
    """In a text file, the line on which each row starts."""
    delimiter: str = ""
    declared_key: str | None = None
    declared_links: list[Link] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    sheet: str = ""
    """In a workbook. Its `lines` are the numbers of the sheet's rows."""
    numbers: np.ndarray | None = None
    """If these are only some rows of a table, the number of each in the whole, from 1."""
    followed: dict[Link, np.ndarray] = field(default_factory=dict)
    """For such rows, where their links led in the whole: to which of the parent's rows here, or -1."""

    def place(self, row: int) -> str:
        if self.lines is not None:
            return f"line {self.lines[row]}"
        return f"row {row + 1 if self.numbers is None else self.numbers[row]}"

    def error(self, message: str, row: int | None = None) -> InputError:
        return InputError(self._located(message, row))

    def warn(self, message: str, row: int | None = None) -> None:
        warn(self._located(message, row))

    def _located(self, message: str, row: int | None) -> str:
        if self.lines is not None:
            file = f"{self.file}[{self.sheet}]" if self.sheet else self.file
            return located(message, file, None if row is None else self.lines[row])
        where = "" if row is None else f", {self.place(row)}"
        return located(f"table {self.name}{where}: {message}", self.file)


Tables = dict[str, Table]


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value.strip())
    if value is None:
        return ""
    if isinstance(value, bytes):
        return f"x{value.hex()}" if 0 < len(value) <= _LONGEST_BINARY_KEY else ""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 2**53:
        return str(int(value))
    return str(value)


def make_column(name: str, values: Sequence[object], codes: np.ndarray) -> Column:
    """A column from its distinct values, some of which may come to the same text."""
    kinds = set(map(type, values))
    texts, shortened = _texts(values, kinds), None
    # pandas writes 12 as 12.0 throughout a column that has an empty cell.
    if ".0" in "".join(texts) and are_whole(texts):
        shortened = np.array([text.endswith(".0") for text in texts])[codes]
        texts = [text.removesuffix(".0") for text in texts]
    if len(set(texts)) < len(texts):
        positions: dict[str, int] = {}
        merged = [positions.setdefault(text, len(positions)) for text in texts]
        texts, codes = list(positions), np.array(merged, dtype=np.int32)[codes]
    numbers = all(issubclass(kind, int | float | np.number | NoneType) for kind in kinds)
    stored_as = "number" if numbers else "text"
    return Column(name, texts, codes.astype(np.int32, copy=False), stored_as, shortened=shortened)


def are_whole(texts: Iterable[str]) -> bool:
    return all(map(_WHOLE_OR_EMPTY.fullmatch, texts))


def _texts(values: Sequence[Any], kinds: set[type]) -> list[str]:
    """`cell_text` of each."""
    if kinds == {str} and "".join(values).isascii():
        return list(map(str.strip, values))
    return list(map(str if kinds == {int} else cell_text, values))


def gather_columns(names: Sequence[str], rows: Iterator[Sequence[Any]]) -> list[Column]:
    """Turn rows into columns, holding only a few rows at a time."""
    positions: list[dict[Any, int]] = [defaultdict(count().__next__) for _ in names]
    codes = [array("i") for _ in names]
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        for cells, position, collected in zip(zip(*chunk, strict=False), positions, codes, strict=False):
            collected.extend(map(position.__getitem__, cells))
    return [
        make_column(name, list(position), np.asarray(collected))
        for name, position, collected in zip(names, positions, codes, strict=True)
    ]


def column_names(header: Iterable[object], source: StrPath, line: int | None = None) -> list[str]:
    """The header's names, tidied. A column without one is named as pandas names it."""
    names = [" ".join(cell_text(cell).split()) or f"Unnamed: {i}" for i, cell in enumerate(header)]
    if len(names) > MAX_COLUMNS:
        raise InputError(f"there are more than {MAX_COLUMNS:,} columns, the limit. Drop some.", source, line)
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"two columns are named {shown(name)}. Rename one of them.", source, line)
        seen.add(name)
    return names
