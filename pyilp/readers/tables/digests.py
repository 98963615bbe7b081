"""A number for the content of each example's rows. The order of rows and of columns is not part of it."""

import re
import zlib

import numpy as np
from numpy.typing import NDArray

from pyilp.readers.tables.dates import are_iso, day_orders
from pyilp.readers.tables.source import TableSource
from pyilp.readers.tables.table import Table
from pyilp.schema import MONTH_FIRST, distances

Digests = NDArray[np.uint64]

_BETWEEN_DIGITS = re.compile(r"[-/.,](?<=\d.)\d")
_DECIMAL = re.compile(r"-?\d+[.,]\d+")
_DATE = re.compile(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?:[ T]([\d:]+))?")


def row_digests(source: TableSource) -> tuple[Digests, Digests]:
    """For each example: of its own row, and of the rows that belong to it together with those that they name."""
    examples, links = source.table.name, source.parent_rows
    distance = distances(examples, list(links))
    own = {
        name: _cells(source.tables[name], source.target if name == examples else None) for name in distance
    }
    named: dict[str, Digests] = {}
    whole: dict[str, Digests] = {}
    for name in reversed(distance):
        named[name] = own[name].copy()
        below = np.zeros_like(own[name])
        for link, rows in links.items():
            if link.table == name and distance[link.parent] > distance[name]:
                named[name][rows >= 0] += _mixed(named[link.parent])[rows[rows >= 0]]
            if link.parent == name and distance[link.table] > distance[name]:
                np.add.at(below, rows[rows >= 0], _mixed(whole[link.table])[rows >= 0])
        whole[name] = named[name] + below
    return _mixed(own[examples]), _mixed(whole[examples])


def _cells(table: Table, labels: str | None) -> Digests:
    total = np.zeros(table.n_rows, dtype=np.uint64)
    for name, column in table.columns.items():
        # pandas numbers the rows anew in the column that it leaves unnamed.
        if name not in (labels, "Unnamed: 0"):
            codes = np.array(_codes(column.texts, column.month_first), dtype=np.uint64)
            digests = np.where(codes > 0, _mixed(codes + np.uint64(_code(name) << 32)), np.uint64(0))
            total += digests[column.codes]
    return total


def _codes(texts: list[str], month_first: bool | None = None) -> list[int]:
    """`_code` of each. Most columns, and most keys, hold neither dates nor decimals."""
    if not _BETWEEN_DIGITS.search("\n".join(texts)):
        return [zlib.crc32(text.lower().encode(errors="replace")) for text in texts]
    if are_iso(texts):
        two = {"": "0"} | {f"{number:02}": str(number) for number in range(100)}
        days = (f"{two[text[2:4]]} {two[text[5:7]]} {two[text[8:10]]}" for text in texts)
        clocks = (f"{two[text[11:13]]}, {two[text[14:16]]}, {two[text[17:19]]}" for text in texts)
        return [zlib.crc32(f"{day} [{clock}]".encode()) for day, clock in zip(days, clocks, strict=True)]
    month_first = is_month_first(texts) if month_first is None else month_first
    return [_code(text, month_first) for text in texts]


def is_month_first(texts: list[str]) -> bool:
    return day_orders(texts) == {MONTH_FIRST}


def _code(text: str, month_first: bool = False) -> int:
    """The same after a spreadsheet has rewritten a number, a date or a truth value. That of an empty cell is 0."""
    if found := _DATE.fullmatch(text):
        a, b, c = map(int, found.groups()[:3])
        year, month, day = (a, b, c) if len(found[1]) == 4 else (c, a, b) if month_first else (c, b, a)
        clock = [*map(int, re.findall(r"\d+", found[4] or "")), 0, 0, 0][:3]
        text = f"{year % 100} {month} {day} {clock}"
    plain = text.replace(",", ".").rstrip("0").rstrip(".") if _DECIMAL.fullmatch(text) else text.lower()
    return zlib.crc32(plain.encode(errors="replace"))


def _mixed(numbers: Digests) -> Digests:
    """SplitMix64's finaliser. Without it, a sum could not tell which cells stand in one row."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = (numbers ^ (numbers >> np.uint64(shift))) * np.uint64(factor)
    return numbers ^ (numbers >> np.uint64(31))
