"""Which columns hold numbers or dates, and their values. What could be read two ways is never guessed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from pyilp.errors import InputError
from pyilp.phrases import listed, shown
from pyilp.readers.tables.dates import (
    day_orders,
    parse_any_dates,
    parse_dates,
    parse_digits,
    parse_formatted,
    parse_times,
    second_fractions,
    seconds_since_1970,
    with_first_year,
)
from pyilp.readers.tables.numbers import (
    are_decimals,
    has_decimal_point,
    is_money,
    is_same_unit,
    parse_numbers,
    plain_spelling,
    units_of,
)
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.table import Column, Table
from pyilp.readers.tables.words import names_birth, names_measure, names_numbered_thing
from pyilp.schema import DATE, DAY_FIRST, DIGITS, MONTH_FIRST, NUMBER, TIME, Attribute

# Among numbers these can only mean that there is none. Among words, `none` and `Na` are values.
NO_NUMBER = frozenset(
    ["-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "nat", "none", "null", "missing"]
)
_LEADING_ZERO = re.compile(r"0[0-9]+")
_FEW_VALUES, _MANY_VALUES = 5, 25
_NEARLY_ALL = 0.9
_SLIPS = 2
_PROBE = 200
_YEARS_AHEAD = 10
_FEW_UNITS = 5
_SECOND = {DATE: 1e-6, TIME: 1e-2}


@dataclass
class Cells:
    """The distinct cells of a column that hold a value."""

    column: Column
    positions: list[int]
    texts: list[str]

    @classmethod
    def of(cls, column: Column, missing: Collection[str]) -> "Cells":
        positions = [
            i for i, text in enumerate(column.texts) if text not in missing and text.lower() not in NO_NUMBER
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
        options: TableOptions,
        for_model: bool = False,
    ):
        self.table, self.for_model = table, for_model
        self.mark, self.date_format, self.first_year = (
            options.decimal,
            options.date_format,
            options.first_year,
        )
        self.cells = {name: Cells.of(table.columns[name], missing) for name in names}
        self._values: dict[str, np.ndarray] = {}
        self._seconds: dict[str, np.ndarray] = {}

    def add(self, name: str, missing: Collection[str]) -> None:
        self.cells[name] = Cells.of(self.table.columns[name], missing)

    def kind(self, name: str) -> str | None:
        """The kind that most cells are, so that reading the column stops at the rest."""
        cells = self.cells[name]
        if not cells.texts:
            return None
        is_plain = are_decimals(cells.texts[:_PROBE]) and not self.date_format
        if cells.column.stored_as != NUMBER and not is_plain:
            dates = self._dates_if_any(cells)
            if cells.nearly_all(dates) or (
                np.isfinite(dates).sum() > _FEW_VALUES and cells.share(dates) > 0.5
            ):
                return DATE
        if np.isfinite(parse_times(cells.texts[:_PROBE])).any() and cells.nearly_all(
            parse_times(cells.texts)
        ):
            return TIME
        if all(map(str.isdigit, cells.texts)) and any(map(_LEADING_ZERO.fullmatch, cells.texts)):
            return NUMBER if names_measure(name) else None
        values = max(cells.numbers.values(), key=cells.share)
        if cells.share(values) == 1:
            return NUMBER
        # 2, 3, 4 and 5more are categories. Many numbers and one word are a slip.
        measured = np.isfinite(values).sum() > _FEW_VALUES or bool(cells.marks)
        words = [cells.texts[i] for i in np.flatnonzero(np.isnan(values))]
        mostly = cells.share(values) > 0.5 or (len(words) <= _SLIPS and len(values) > _MANY_VALUES)
        # So are chromosomes 1 to 22 with X and Y.
        lettered = len(values) <= _MANY_VALUES and all(len(text) <= 2 and text.isupper() for text in words)
        if measured and mostly and not (words and lettered) and not names_numbered_thing(name):
            return NUMBER
        self._refuse_mixed_units(cells)
        return None

    def read(self, attribute: Attribute) -> np.ndarray:
        """A value per row, NaN where missing. The attribute brings what a model's data showed, and learns more."""
        if attribute.column not in self._values:
            self._values[attribute.column] = self._read(attribute)
        return self._values[attribute.column]

    def seconds(self, attribute: Attribute) -> np.ndarray:
        """A column of dates, in seconds since 1970."""
        if attribute.column not in self._seconds:
            self._seconds[attribute.column] = seconds_since_1970(self.read(attribute))
        return self._seconds[attribute.column]

    def _read(self, attribute: Attribute) -> np.ndarray:
        cells, kind = self.cells[attribute.column], attribute.kind
        if kind == TIME:
            values, notation = parse_times(cells.texts), None
        elif attribute.notation == DIGITS:
            values, notation = np.fmax(parse_digits(cells.texts), parse_dates(cells.texts, None)), None
        else:
            values, notation = (self._numbers if kind == NUMBER else self._dates)(cells, attribute.notation)
        attribute.notation = notation or attribute.notation
        if not np.isfinite(values).all():
            text = cells.first_unread(values)
            raise self.table.error(
                f"column {attribute.column} holds {kind}s, but {shown(text)} is not one, or is written in another "
                "way. Correct it, name it with --missing, or give the column to --categorical or --ignore.",
                cells.column.row_of(text),
            )
        if kind == NUMBER:
            self._check_unit(cells, attribute)
        elif kind == DATE:
            values = self._in_their_century(cells, values, attribute)
        distinct = np.full(len(cells.column.texts), np.nan)
        distinct[cells.positions] = self._kept_apart(cells, values, kind)
        return np.asarray(distinct[cells.column.codes])

    def _error(self, cells: Cells, text: str, problem: str) -> InputError:
        message = f"in column {cells.column.name}, {shown(text)} {problem}"
        return self.table.error(message, cells.column.row_of(text))

    def _refuse_mixed_units(self, cells: Cells) -> None:
        units = units_of(cells.texts[:_PROBE])
        if not 0 < len(units) <= _FEW_UNITS or names_numbered_thing(cells.column.name):
            return
        plain = plain_spelling(cells.texts, any_unit=True)
        values = np.fmax(parse_numbers(plain, "."), parse_numbers(plain, ","))
        read = np.isfinite(values)
        with_unit = np.where(read & (np.array(plain) != np.array(cells.texts)), values, np.nan)
        if cells.nearly_all(values) and len(np.unique(with_unit[np.isfinite(with_unit)])) > _FEW_VALUES:
            if read.all() or len(units) > 1:
                raise self.table.error(
                    f"column {cells.column.name} holds numbers that are not all in one unit ({listed(units)}). "
                    "Convert them to one, or give the column to --categorical or --ignore."
                )
            raise self._error(
                cells, cells.first_unread(values), "is not a number. Correct it, or name it with --missing."
            )

    def _check_unit(self, cells: Cells, attribute: Attribute) -> None:
        unit, earlier = " ".join(units_of(cells.texts)), attribute.unit
        if self.for_model and cells.texts and not is_same_unit(earlier, unit):
            now, then = (shown(name) if name else "bare numbers" for name in (unit, earlier))
            raise self.table.error(
                f"column {attribute.column} is in {now}, but the model was learned from {then}. "
                "Convert the column, or spell its unit alike."
            )
        attribute.unit = unit or earlier

    def _in_their_century(self, cells: Cells, values: np.ndarray, attribute: Attribute) -> np.ndarray:
        """Two digits are a year of this century, unless that is far ahead or other dates are from the last."""
        years = (values // 10_000).astype(int)
        short = np.array(
            [str(year) not in text for year, text in zip(years.tolist(), cells.texts, strict=True)],
            dtype=bool,
        )
        attribute.before_2000 |= bool((years[~short] < 2000).any())
        values = np.where(short, with_first_year(values, self.first_year or 2000), values)
        latest = date.today().year + (0 if names_birth(attribute.column) else _YEARS_AHEAD)
        unsure = short & (attribute.before_2000 | (values // 10_000 > latest))
        if self.first_year is None and unsure.any():
            text = cells.texts[int(np.argmax(np.where(unsure, values, 0)))]
            raise self._error(
                cells,
                text,
                "may be in this century or the last. Write the years with four digits, or give the earliest "
                "that there can be, as in --first-year 1930.",
            )
        return values

    def _kept_apart(self, cells: Cells, values: np.ndarray, kind: str) -> np.ndarray:
        """Times count in whole seconds where that tells them apart. A float holds about 16 digits."""
        if kind == NUMBER:
            huge = np.abs(values) >= 2**53
            n_exact, rounded = int(huge.sum()), values[huge]
        else:
            fractions = second_fractions(cells.texts)
            if not fractions.any():
                return values
            n_exact = len(set(zip(values.tolist(), fractions.tolist(), strict=True)))
            if self.for_model or len(np.unique(values)) < _NEARLY_ALL * n_exact:
                values = np.round(values + np.floor(fractions * 100 + 1e-9) / 100 * _SECOND[kind], 8)
            rounded = values
        if not self.for_model and len(np.unique(rounded)) < _NEARLY_ALL * n_exact:
            raise self.table.error(
                f"the values of column {cells.column.name} differ only in digits that a 64-bit float cannot hold. "
                "Write each as its distance from the smallest, or leave the column out with --ignore."
            )
        return values

    def _numbers(self, cells: Cells, earlier: str | None) -> tuple[np.ndarray, str | None]:
        if self.mark or not cells.marks:
            return cells.numbers[self.mark or "."], self.mark
        mark = _only(cells.marks) or _only(self._marks_shown) or earlier
        if mark is None:
            text = cells.first_in_doubt(cells.numbers["."], cells.numbers[","])
            if self._may_be_grouped(cells, text):
                raise self._error(
                    cells,
                    text,
                    "may have decimals or grouped thousands. Give the decimal mark: --decimal . or --decimal ,",
                )
        return cells.numbers[mark or "."], mark or "."

    def _may_be_grouped(self, cells: Cells, text: str) -> bool:
        """1.234 has decimals, unless it is money, stands beside 950, or semicolons hint at decimal commas."""
        if "," in text:
            return not has_decimal_point(text)
        beside_whole = bool(
            (np.abs(cells.numbers["."][cells.numbers["."] == cells.numbers[","]]) >= 10).any()
        )
        return self.table.delimiter == ";" or beside_whole or (is_money(text) and not has_decimal_point(text))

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
            raise self._error(
                cells, text, "may have the day or the month first. Say which, as in --date-format %d/%m/%Y"
            )
        values = parse_dates(cells.texts, order)
        if (
            np.isnan(values).any()
            and np.isfinite(parse_any_dates([text := cells.first_unread(values)])).all()
        ):
            raise self._error(
                cells, text, f"does not have the {order}, as others do. Write all the dates in one way."
            )
        return values, order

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
