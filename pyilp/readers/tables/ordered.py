"""Which columns hold numbers or dates, and their values. What could be read two ways is never guessed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from pyilp.phrases import shown
from pyilp.readers.tables.dates import day_orders, parse_any_dates, parse_dates, parse_formatted, parse_times
from pyilp.readers.tables.numbers import parse_numbers, plain_spelling, unit_of
from pyilp.readers.tables.table import Column, Table
from pyilp.schema import DATE, DAY_FIRST, MONTH_FIRST, NUMBER, TIME

# Among numbers these can only mean that there is none. Among words, `none` and `Na` are values.
_NO_NUMBER = frozenset(
    ["-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "nat", "none", "null", "missing"]
)
_LEADING_ZERO = re.compile(r"0[0-9]+")
_FEW_VALUES = 5
_NEARLY_ALL = 0.9
_SLIPS = 2
_PROBE = 200
_YEARS_AHEAD = 10


@dataclass
class Cells:
    """The distinct cells of a column that hold a value."""

    column: Column
    positions: list[int]
    texts: list[str]

    @classmethod
    def of(cls, column: Column, missing: Collection[str]) -> "Cells":
        positions = [
            i for i, text in enumerate(column.texts) if text not in missing and text.lower() not in _NO_NUMBER
        ]
        return cls(column, positions, [column.texts[i] for i in positions])

    @cached_property
    def numbers(self) -> dict[str, np.ndarray]:
        """The values under each decimal mark."""
        plain = plain_spelling(self.texts)
        point = np.array(parse_numbers(plain, "."))
        if self.column.stored_as == NUMBER or not any("," in text or "." in text for text in plain):
            return {".": point, ",": point}
        return {".": point, ",": np.array(parse_numbers(plain, ","))}

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that read the most cells; none if the mark makes no difference."""
        if np.array_equal(self.numbers["."], self.numbers[","], equal_nan=True):
            return set()
        read = {mark: self.share(values) for mark, values in self.numbers.items()}
        return {mark for mark in read if read[mark] == max(read.values()) > 0.5}

    @cached_property
    def orders(self) -> set[str]:
        return day_orders(self.texts)

    def share(self, values: np.ndarray) -> float:
        """The share of rows whose cell could be read."""
        counts = self.column.counts[self.positions]
        return float(counts[np.isfinite(values)].sum() / max(counts.sum(), 1))

    def nearly_all(self, values: np.ndarray) -> bool:
        share = self.share(values)
        return share >= _NEARLY_ALL or (share > 0.5 and int(np.sum(~np.isfinite(values))) <= _SLIPS)

    def first_unread(self, values: np.ndarray) -> str:
        return self.texts[int(np.argmin(np.isfinite(values)))]

    def first_in_doubt(self, one: np.ndarray, other: np.ndarray) -> str:
        """The first cell on which two readings differ."""
        return self.texts[int(np.argmax((one != other) & ~(np.isnan(one) & np.isnan(other))))]


class OrderedColumns:
    """Reads the numbers and dates of one table, whose columns settle each other's notation."""

    def __init__(
        self,
        table: Table,
        names: list[str],
        missing: Collection[str],
        mark: str | None,
        date_format: str | None,
    ):
        self.table, self.mark, self.date_format = table, mark, date_format
        self.cells = {name: Cells.of(table.columns[name], missing) for name in names}

    def kind(self, name: str) -> str | None:
        """The kind that nearly every cell is, so that reading the column stops at the rest."""
        cells = self.cells[name]
        if not cells.texts:
            return None
        if cells.column.stored_as != NUMBER and cells.nearly_all(self._dates_if_any(cells)):
            return DATE
        if np.isfinite(parse_times(cells.texts[:_PROBE])).any() and cells.nearly_all(
            parse_times(cells.texts)
        ):
            return TIME
        if all(map(str.isdigit, cells.texts)) and any(map(_LEADING_ZERO.fullmatch, cells.texts)):
            return None
        values = max(cells.numbers.values(), key=cells.share)
        # 2, 3, 4 and 5more are categories. Many numbers and one word are a slip.
        measured = np.isfinite(values).sum() > _FEW_VALUES or bool(cells.marks)
        if cells.share(values) == 1 or (measured and cells.nearly_all(values)):
            return NUMBER
        if measured and cells.share(values) > 0.5:
            text = cells.first_unread(values)
            self.table.warn(
                f"column {name} is not read as numbers, because of cells such as {shown(text)}. "
                "If that means no value, say so with --missing.",
                cells.column.row_of(text),
            )
        return None

    def read(self, name: str, kind: str, earlier: str | None) -> tuple[np.ndarray, str | None]:
        """A value per row, NaN where missing, and the notation. `earlier` is that of a model's data."""
        cells = self.cells[name]
        if kind == TIME:
            values, notation = parse_times(cells.texts), None
        else:
            values, notation = (self._numbers if kind == NUMBER else self._dates)(cells, earlier)
        if not np.isfinite(values).all():
            text = cells.first_unread(values)
            raise self.table.error(
                f"column {name} holds {kind}s, but {shown(text)} is not one, or is written in another way. "
                "Correct it, or name it with --missing, or the column with --categorical.",
                cells.column.row_of(text),
            )
        if kind == DATE:
            self._warn_of_centuries(cells, values)
        distinct = np.full(len(cells.column.texts), np.nan)
        distinct[cells.positions] = values
        return distinct[cells.column.codes], notation

    def unit(self, name: str, earlier: str) -> str:
        """A column's currency or unit. `earlier` is that of a model's data."""
        unit = unit_of(self.cells[name].texts)
        if unit and earlier and unit.casefold() != earlier.casefold():
            raise self.table.error(
                f"column {name} is in {shown(unit)}, but the model was learned from {shown(earlier)}. "
                "Convert the column, or spell its unit alike."
            )
        return unit or earlier

    def _warn_of_centuries(self, cells: Cells, values: np.ndarray) -> None:
        """A birth in 55 is read as one in 2055."""
        years = (values // 10_000).astype(int)
        for i in np.flatnonzero(years > date.today().year + _YEARS_AHEAD):
            if str(years[i]) not in (text := cells.texts[i]):
                self.table.warn(
                    f"in column {cells.column.name}, {shown(text)} is read as a day in {years[i]}. "
                    "If that is wrong, write the years with four digits.",
                    cells.column.row_of(text),
                )
                return

    def _numbers(self, cells: Cells, earlier: str | None) -> tuple[np.ndarray, str | None]:
        if self.mark or not cells.marks:
            return cells.numbers[self.mark or "."], self.mark
        mark = _only(cells.marks) or _only(self._marks_shown) or earlier
        if mark is None:
            text = cells.first_in_doubt(cells.numbers["."], cells.numbers[","])
            # 1.234 is in doubt only where semicolons hint at decimal commas.
            if "," in text or self.table.delimiter == ";":
                raise self.table.error(
                    f"in column {cells.column.name}, {shown(text)} may have decimals or grouped thousands. "
                    "Give the decimal mark: --decimal . or --decimal ,",
                    cells.column.row_of(text),
                )
        return cells.numbers[mark or "."], mark or "."

    def _dates(self, cells: Cells, earlier: str | None) -> tuple[np.ndarray, str | None]:
        if self.date_format:
            values = parse_formatted(cells.texts, self.date_format)
            if not cells.orders or np.isfinite(values).any():
                unread = np.isnan(values) & (not cells.orders)
                return np.where(unread, parse_dates(cells.texts, None), values), None
        if not cells.orders:
            return parse_dates(cells.texts, None), None
        order = _only(cells.orders) or _only(self._orders_shown) or earlier
        if order is None:
            text = cells.first_in_doubt(
                parse_dates(cells.texts, DAY_FIRST), parse_dates(cells.texts, MONTH_FIRST)
            )
            raise self.table.error(
                f"in column {cells.column.name}, {shown(text)} may have the day or the month first. "
                "Say which, as in --date-format %d/%m/%Y",
                cells.column.row_of(text),
            )
        return parse_dates(cells.texts, order), order

    def _dates_if_any(self, cells: Cells) -> np.ndarray:
        """Dates under any notation. A look at the first cells spares parsing a column that has none."""
        for texts in (cells.texts[:_PROBE], cells.texts):
            values = parse_any_dates(texts)
            if self.date_format:
                values = np.fmax(values, parse_formatted(texts, self.date_format))
            if np.isnan(values).all():
                return np.full(len(cells.texts), np.nan)
        return values

    @cached_property
    def _marks_shown(self) -> set[str]:
        return {mark for cells in self.cells.values() if (mark := _only(cells.marks))}

    @cached_property
    def _orders_shown(self) -> set[str]:
        return {order for cells in self.cells.values() if (order := _only(cells.orders))}


def _only(choices: set[str]) -> str | None:
    return next(iter(choices)) if len(choices) == 1 else None
