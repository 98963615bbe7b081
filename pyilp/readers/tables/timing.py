"""Dates as quantities, and `--as-of`: which column is each table's time, and which rows an example can see."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from pyilp.arrays import DAY, is_earlier
from pyilp.errors import InputError
from pyilp.logic.writing import quote_atom
from pyilp.phrases import listed
from pyilp.readers.tables.dates import holds_dates, parse_digits
from pyilp.readers.tables.options import ColumnRef, TableOptions, find_column, find_columns
from pyilp.readers.tables.table import Table, Tables
from pyilp.readers.tables.words import names_birth, names_date, names_numbered_thing, words
from pyilp.schema import NUMBER, Attribute, Clock, Link, TableSchema, Timing, distances

NONE = "none"

Seconds = Mapping[ColumnRef, np.ndarray]
"""Each column of dates, in seconds since 1970."""

_WINDOWS = (1, 7, 30, 90, 365)
_MOST_WINDOWS = 4
_YEARS = range(1800, 2100)
_MOST_DATES = 10
"""Of one table. Their pairs grow as the square."""


def differences(seconds: Seconds) -> Iterator[Attribute]:
    """One for each pair of dates in a row, from the one that mostly comes first."""
    for table, places in itertools.groupby(seconds, key=lambda place: place[0]):
        for first, second in itertools.combinations(sorted(itertools.islice(places, _MOST_DATES)), 2):
            gaps = seconds[second] - seconds[first]
            if np.isfinite(gaps).any():
                since, until = (second, first) if np.nansum(np.sign(gaps)) < 0 else (first, second)
                yield Attribute(table, until[1], NUMBER, since=since[1])


def find_times(
    options: TableOptions, tables: Tables, examples: str, dates: Sequence[ColumnRef]
) -> tuple[ColumnRef, list[ColumnRef]] | None:
    """The column of moments, and that of each table which has a time."""
    if options.as_of is None or options.as_of.lower() == NONE:
        if options.times:
            raise InputError("--time needs --as-of, which names the column with each example's moment.")
        return None

    def date_column(text: str, among: Tables, option: str) -> ColumnRef:
        table, column = place = find_column(text, among, option)
        if place not in dates:
            raise tables[table].error(
                f"{option}: column {column} is ignored, or holds no dates. If they are written in an unusual "
                "way, give --date-format."
            )
        return place

    own = options.as_of in tables[examples].columns
    moment = date_column(options.as_of, {examples: tables[examples]} if own else tables, "--as-of")
    if moment[0] != examples:
        raise InputError(
            f"--as-of: name a column of {examples}, whose rows are the examples, not of {moment[0]}."
        )
    chosen: dict[str, list[ColumnRef]] = {}
    for text in options.times:
        if (name := _timeless_table(text)) in tables.keys() - {examples}:
            chosen.setdefault(str(name), [])
        else:
            place = date_column(text, tables, "--time")
            chosen.setdefault(place[0], []).append(place)
    chosen.setdefault(examples, [moment])
    for table in (table for name, table in tables.items() if name not in chosen):
        found = [column for name, column in dates if name == table.name and not names_birth(column)]
        if len(found) > 1 or (not found and (found := _unread_dates(table))):
            raise table.error(
                f"its rows may have become known at {listed(found, 5, 'or')}. Say so, as in --time "
                f"{table.name}.{found[0]}, or give --time {table.name}.{NONE} if they always count."
            )
        chosen[table.name] = [(table.name, column) for column in found]
    if any(len(set(places)) > 1 for places in chosen.values()):
        raise InputError("--time: a table has one time, so name one column of each.")
    return moment, [places[0] for places in chosen.values() if places]


def timeless_tables(options: TableOptions) -> list[str]:
    return sorted(table for table in map(_timeless_table, options.times) if table is not None)


def _timeless_table(text: str) -> str | None:
    """The table in `TABLE.none`, or None for the name of a column."""
    table, _, column = text.rpartition(".")
    return table if column.lower() == NONE else None


def one_way_links(timing: Timing, links: list[Link]) -> list[Link]:
    """An order's lines have no date, so the way back from a product would lead to those of later orders too."""
    distance, settled = distances(timing.moment.table, links), {*timing.times, *timing.timeless}
    return [
        link
        for link in links
        if link.table not in settled
        and distance[link.parent] > distance[link.table]
        and any(
            other.table == link.table and other.parent in timing.times for other in links if other != link
        )
    ]


def named_times(options: TableOptions, tables: Tables) -> set[ColumnRef]:
    """The columns that the user says are dates, even if they are written as plain numbers."""
    named = [("--as-of", options.as_of or NONE), *(("--time", text) for text in options.times)]
    return {
        p
        for option, text in named
        if _timeless_table(text) is None
        for p in find_columns(text, tables, option)
    }


def _unread_dates(table: Table) -> list[str]:
    """Those that are ignored, or written as numbers. Passing over them would let the future in."""
    return [
        name
        for name, column in table.columns.items()
        if (names_date(name) or holds_dates(column.texts) or _holds_digit_dates(name, column.texts))
        and not names_birth(name)
    ]


def _holds_digit_dates(name: str, texts: list[str]) -> bool:
    """Whether the numbers are all years, days or Unix times, in seconds or milliseconds, of a plausible age."""
    if names_numbered_thing(name) and "year" not in name.lower():
        return False
    digits = [text.partition(".")[0] for text in texts[:100] if text[:1].isdecimal() and text != "0"]
    years = parse_digits([text[:10] if len(text) == 13 else text for text in digits]) // 10_000
    return bool(digits) and 2 * len(digits) >= len(texts[:100]) and bool(np.isin(years, _YEARS).all())


def check_same_moment(options: TableOptions, schema: TableSchema) -> None:
    """A model remembers its own, so the option can only repeat it."""
    if options.as_of is None:
        return
    examples, moment = schema.target.table, schema.timing.moment.column if schema.timing else NONE
    if words(options.as_of)[-len(words(moment)) :] != words(moment):
        spelled = f"{examples}.{moment}" if schema.timing else NONE
        raise InputError(
            f"the model was learned with --as-of {spelled}, and reads new data in the "
            "same way. Leave the option out, or learn the model again."
        )


def windows(times: np.ndarray) -> list[int]:
    """Those that can hold some of the rows, and not all."""
    span = np.ptp(times) / DAY if len(times) else 0
    return [days for days in _WINDOWS if days < span][-_MOST_WINDOWS:]


def label_time(timing: Timing | None) -> ColumnRef | None:
    """The date on which an example's label became known, if that is not its moment. It is no part of the example."""
    clock = timing and timing.times[timing.moment.table]
    return (clock.table, clock.column) if timing and clock and clock != timing.moment else None


def known_attributes(schema: TableSchema) -> list[Attribute]:
    later = label_time(schema.timing)
    return [each for each in schema.attributes if (each.table, each.column) != later]


def rules(timing: Timing) -> Iterator[str]:
    moment = quote_atom(timing.moment.seconds)
    for clock in timing.clocks:
        both = f"{moment}(Example,Moment), {quote_atom(clock.seconds)}(Row,Time)"
        yield f"{quote_atom(clock.age)}(Example,Row,Days) :- {both}, Days is (Moment-Time)/{DAY}.\n"
        if clock.guard:
            earlier = f"Time < Moment, Time =\\= floor(Moment/{DAY})*{DAY}"
            yield f"{quote_atom(clock.guard)}(Example,Row) :- {both}, {earlier}.\n"


class Horizons:
    """For each row, the first and the last moment of the examples that lead to it."""

    def __init__(self, timing: Timing, seconds: Seconds, tables: Tables, parents: Mapping[Link, np.ndarray]):
        self._examples, self._tables, self._parents = timing.moment.table, tables, parents
        self._seconds, self._timing = seconds, timing
        self._moments = seconds[timing.moment.table, timing.moment.column]
        self._times = {table: seconds[table, clock.column] for table, clock in timing.times.items()}
        self._last = self._spread(np.fmax, self._are_earlier)

    def seen(self, table: str) -> np.ndarray:
        """Which rows count for some example."""
        if table == self._examples or table not in self._times:
            return np.ones(self._tables[table].n_rows, dtype=bool)
        return np.asarray(~np.isnan(self._last[table]))

    def guarded_tables(self) -> list[str]:
        """Those with rows that count for some examples and are too late for others that lead to them."""
        first = self._spread(np.fmin, lambda table, rows, moments: self.seen(table)[rows])
        late = {table: ~is_earlier(times, first[table]) for table, times in self._times.items()}
        return [table for table in late if (late[table] & self.seen(table)).any()]

    def _are_earlier(self, table: str, rows: np.ndarray, moments: np.ndarray) -> np.ndarray:
        return is_earlier(self._times[table][rows], moments)

    def _spread(
        self, choose: np.ufunc, enters: Callable[[str, np.ndarray, np.ndarray], np.ndarray]
    ) -> dict[str, np.ndarray]:
        """Pass the moments along the links until nothing changes. `enters` says which reach the rows with a time."""
        found = {
            name: np.full(self._tables[name].n_rows, np.nan)
            for link in self._parents
            for name in (link.table, link.parent)
        }
        found[self._examples] = self._moments.copy()
        changed = True
        while changed:
            changed = False
            for start, starts, end, ends in self._hops():
                moments, before = found[start][starts], found[end].copy()
                if end in self._times:
                    passes = enters(end, ends, moments)
                    moments, ends = moments[passes], ends[passes]
                choose.at(found[end], ends, moments)
                changed |= not np.array_equal(before, found[end], equal_nan=True)
        return found

    def _hops(self) -> Iterator[tuple[str, np.ndarray, str, np.ndarray]]:
        for link, parents in self._parents.items():
            children = np.flatnonzero(parents >= 0)
            yield link.table, children, link.parent, parents[children]
            if link not in self._timing.one_way:
                yield link.parent, parents[children], link.table, children

    def check(self) -> None:
        """Stop at an example without a moment, and warn of dates that could still tell of the future."""
        moment, examples = self._timing.moment, self._tables[self._examples]
        if np.isnan(self._moments).any():
            raise examples.error(
                f"{moment.column} is empty, so no row is earlier than this example. Fill it in, or remove the row.",
                int(np.isnan(self._moments).argmax()),
            )
        if (early := self._times[self._examples] < self._moments).any():
            raise examples.error(
                f"--time: {self._timing.times[self._examples].column} is before {moment.column}, but an example "
                "cannot be known before its moment. Name a later column, or none.",
                int(early.argmax()),
            )
        for clock in self._timing.clocks:
            self._warn_of(clock)
        self._refuse_undated_rows()

    def _refuse_undated_rows(self) -> None:
        """Where an example's own way to some rows without a time leads to those of later orders, say."""
        first = self._spread(np.fmin, self._are_earlier)
        times = self._times | {self._examples: self._moments}
        for link, parents in self._parents.items():
            if link.table in (*times, *self._timing.timeless) or link.parent not in times:
                continue
            rows = np.flatnonzero(parents >= 0)
            if len(later := rows[times[link.parent][parents[rows]] > first[link.table][rows]]):
                table = self._tables[link.table]
                message = (
                    f"these rows have no time, but {len(later):,} of them belong to rows of {link.parent} that are "
                    f"after an example's moment. Give {link.table} a column with that date or, if its rows were "
                    f"known in advance, give --time {link.table}.{NONE}."
                )
                # A link between examples leads no further if the other one is later. Only the link itself shows.
                if link.parent != self._examples:
                    raise table.error(message, int(later[0]))
                table.warn(message, int(later[0]))

    def _warn_of(self, clock: Clock) -> None:
        table, dates = self._tables[clock.table], self._seconds[clock.table, clock.column]
        horizon = self._moments if clock.table == self._examples else self._last[clock.table]
        if clock.guard and clock.table != self._examples and (empty := np.isnan(dates)).any():
            table.warn(
                f"{clock.column} is empty in {empty.sum():,} of {table.n_rows:,} rows, which therefore never count. "
                f"If it does not say when a row became known, give --time {clock.table}.{NONE}.",
                int(empty.argmax()),
            )
        elif not clock.guard and (later := dates > horizon).any():
            table.warn(
                f"{clock.column} is after the example's moment in {later.sum():,} of the rows that count. Unless it "
                f"was known in advance, as a due date is, leave it out with --ignore {clock.table}.{clock.column}.",
                int(later.argmax()),
            )
