"""Dates and times as ordered numbers that read well: 20240131, 20240131.093 at 09:30, and 930 for that alone."""

import re
import warnings

import numpy as np
import pandas as pd

from pyilp.errors import InputError
from pyilp.readers.tables.constants import all_match
from pyilp.schema import DAY_FIRST, MONTH_FIRST

_TIME = r"(?:,?[ T]+\d{1,2}:\d\d.{0,25})?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_YEAR_FIRST = re.compile(rf"\d{{4}}(?:-\d\d|[-/.]\d{{1,2}}[-/.]\d{{1,2}}{_TIME})")
# With points and a short year only 01.02.24 counts, since 1.2.24 is more often a version.
_YEAR_LAST = re.compile(
    rf"(?=\d+[-/]|\d\d\.\d\d\.|.*\d{{4}})(\d{{1,2}})[-/.](\d{{1,2}})[-/.](?:\d{{4}}|\d\d){_TIME}"
)
_IN_WORDS = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:(?:{_DAY}[- /]?{_MONTH}|{_MONTH}[- /]{_DAY}),?[- /]?(?:\d{{4}}|\d\d){_TIME}"
    rf"|{_MONTH}[- ]\d{{4}})",
    re.IGNORECASE,
)
_ISO = re.compile(r"(?>\d{4}-\d\d-\d\d(?>[ T]\d\d:\d\d:\d\d)?+\0)*+", re.ASCII)
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)?", re.IGNORECASE)
_FRACTION = re.compile(r":\d\d:\d\d[.,](\d+)")


def are_iso(texts: list[str]) -> bool:
    """Whether all are like 2024-01-31 or 2024-01-31 09:30:00, as programs write them."""
    return all_match(_ISO, texts)


def day_orders(texts: list[str]) -> set[str]:
    """The orders that dates such as 01/02/2024 leave possible; none if no date depends on the order."""
    if are_iso(texts):
        return set()
    pairs = [(int(found[1]), int(found[2])) for found in map(_YEAR_LAST.fullmatch, texts) if found]
    if all(first == second for first, second in pairs):
        return set()
    day_first = sum(first > 12 for first, _ in pairs)
    month_first = sum(second > 12 for _, second in pairs)
    if day_first == month_first == 0:
        return {DAY_FIRST, MONTH_FIRST}
    return {DAY_FIRST if day_first >= month_first else MONTH_FIRST}


def parse_dates(texts: list[str], order: str | None) -> np.ndarray:
    """Each text's date; NaN where it is none. `order` settles 01/02/2024."""
    if are_iso(texts):
        return _parse(texts, format="ISO8601")
    values = np.full(len(texts), np.nan)
    day_first = order == DAY_FIRST
    year_first = [i for i, text in enumerate(texts) if _YEAR_FIRST.fullmatch(text)]
    values[year_first] = _parse([texts[i] for i in year_first], format="ISO8601")
    # pandas would swap a day and a month that do not fit the order asked for.
    others = [
        i
        for i, text in enumerate(texts)
        if _IN_WORDS.fullmatch(text)
        or ((found := _YEAR_LAST.fullmatch(text)) and int(found[2 if day_first else 1]) <= 12)
    ]
    values[others] = _parse([texts[i] for i in others], format="mixed", dayfirst=day_first)
    return values


def parse_any_dates(texts: list[str]) -> np.ndarray:
    """For telling dates from other text, before the order of day and month is settled."""
    values = parse_dates(texts, DAY_FIRST)
    unread = np.flatnonzero(np.isnan(values))
    values[unread] = parse_dates([texts[i] for i in unread], MONTH_FIRST)
    return values


def holds_dates(texts: list[str]) -> bool:
    """By a look at the first few."""
    return bool(np.isfinite(parse_any_dates(texts[:10])).any())


def parse_digits(texts: list[str]) -> np.ndarray:
    """Years such as 2024, days such as 20240131, and Unix times in seconds."""
    values = np.full(len(texts), np.nan)
    for length, date_format in ((4, "%Y"), (8, "%Y%m%d")):
        chosen = [i for i, text in enumerate(texts) if len(text) == length]
        values[chosen] = _parse([texts[i] for i in chosen], format=date_format)
    chosen = [i for i, text in enumerate(texts) if len(text) in (9, 10) and text.isdecimal()]
    values[chosen] = _parse([int(texts[i]) for i in chosen], unit="s")
    return values


def with_first_year(dates: np.ndarray, first: int) -> np.ndarray:
    """Move each date by whole centuries into the hundred years from `first`."""
    return np.asarray(np.round(dates - (dates // 10_000 - first) // 100 * 1_000_000, 6))


def second_fractions(texts: list[str]) -> np.ndarray:
    if are_iso(texts):
        return np.zeros(len(texts))
    return np.array([float(f".{found[1]}") if found else 0.0 for found in map(_FRACTION.search, texts)])


def parse_formatted(texts: list[str], date_format: str) -> np.ndarray:
    if "%" not in date_format:
        raise InputError(f"--date-format: write {date_format!r} with strptime's codes, such as %d/%m/%Y.")
    try:
        return _parse(texts, format=date_format)
    except (ValueError, re.error) as error:
        raise InputError(f"--date-format: {error}. Use strptime's codes, such as %d/%m/%Y.") from None


def _parse(texts: list[str] | list[int], **how: object) -> np.ndarray:
    if not texts:
        return np.empty(0)
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(texts, errors="coerce", utc=True, **how)
    parts = (times.year, times.month, times.day, times.hour, times.minute, times.second)
    digits = np.zeros(len(texts))
    for part in parts:
        digits = digits * 100 + part.to_numpy(dtype=float)
    return digits / 1e6


def parse_times(texts: list[str]) -> np.ndarray:
    """Each time of day, with its seconds as decimals; NaN where it is none."""
    values = np.full(len(texts), np.nan)
    for i, found in enumerate(map(_CLOCK.fullmatch, texts)):
        if found:
            hour = int(found[1]) % 12 + 12 * (found[4] in "pP") if found[4] else int(found[1])
            values[i] = float(f"{hour}{found[2]}.{found[3] or 0}")
    return values


def minutes_since_midnight(times: np.ndarray) -> np.ndarray:
    return np.asarray(times // 100 * 60 + times % 100 // 1 + np.round(times % 1 * 100, 2) / 60)


def seconds_since_1970(dates: np.ndarray) -> np.ndarray:
    """Dates on an even scale."""
    hundredths = np.round(np.nan_to_num(dates) * 1e8).astype(np.int64)
    digits = hundredths // 100
    year, month, day, hour, minute, second = (
        digits // 10**10,
        *(digits // 100**i % 100 for i in (4, 3, 2, 1, 0)),
    )
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]").astype(np.int64) + day - 1
    seconds = ((days * 24 + hour) * 60 + minute) * 60 + second + hundredths % 100 / 100
    return np.where(np.isnan(dates), np.nan, seconds)
