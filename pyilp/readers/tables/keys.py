"""The column that names each table's rows."""

import numpy as np
from numpy.typing import ArrayLike

from pyilp.phrases import shown
from pyilp.readers.tables.constants import are_truth_values, constant_texts
from pyilp.readers.tables.dates import parse_any_dates, parse_times
from pyilp.readers.tables.numbers import has_fractions, parse_numbers, plain_spelling
from pyilp.readers.tables.serials import is_measurement
from pyilp.readers.tables.table import Column, Table, Tables
from pyilp.readers.tables.words import is_identifier, may_be_key, names_rows, names_table, stem, words

_PROBE = 20


def infer_key(table: Table, tables: Tables, columns: list[str], is_target: bool) -> str | None:
    """The likeliest key among `columns`. One that is needed and called so is returned even if it repeats."""
    if table.declared_key in columns:
        return table.declared_key
    others = [other for other in tables.values() if other is not table]
    elsewhere = {name for other in others for name in other.columns}
    columns = [
        name for name in columns if not (may_be_key(name) and is_measurement(table, table.columns[name]))
    ]
    own = [name for name in columns if _is_own_name(name, table)]
    unique = [name for name in columns if could_name_rows(table.columns[name])]
    free = [name for name in unique if not any(names_table(name, other.name) for other in others)]
    first = [name for name in free if name == next(iter(table.columns))]
    needed = is_target or any(names_table(name, table.name) for name in elsewhere)
    choices = (
        sorted((name for name in own if name in unique), key=lambda name: name == "Unnamed: 0"),
        [name for name in own if needed and is_identifier(name)],
        [name for name in free if is_identifier(name)],
        [name for name in first if may_be_key(name) or holds_names(table.columns[name])],
        [name for name in first if others and names_table(name, table.name, exactly=True)],
        [name for name in first if words(name) in map(words, elsewhere)],
        [name for name in first if names_rows(name, table.name) and _counts_up(table.columns[name])],
        [name for name in unique if is_identifier(name) or (is_target and name not in free)],
    )
    return next((names[0] for names in choices if names), None)


def could_name_rows(column: Column) -> bool:
    """Measurements, such as a `price_index`, can be distinct too."""
    return column.is_unique and not has_fractions(column.texts[:_PROBE])


def _counts_up(column: Column) -> bool:
    numbers = np.array(parse_numbers(column.texts, "."))
    return bool((np.diff(numbers) == 1).all())


def _is_own_name(column: str, table: Table) -> bool:
    if any(map(str.isdigit, column)) and column != "Unnamed: 0":
        return False
    if is_identifier(column) and (not stem(column) or column == "Unnamed: 0"):
        return True
    return (may_be_key(column) or column.lower().endswith("id")) and names_table(
        column, table.name, exactly=True
    )


def holds_names(column: Column) -> bool:
    """Whether the first cells are words or codes, and not quantities."""
    texts = [text for text in column.texts[:_PROBE] if text]
    if texts and all(map(str.isdigit, texts)):
        return any((len(text) > 1 and text[0] == "0") or len(text) > 15 for text in texts)
    plain = plain_spelling(texts)
    readings: list[ArrayLike] = [
        parse_numbers(plain, "."),
        parse_numbers(plain, ","),
        parse_any_dates(texts),
        parse_times(texts),
    ]
    return not are_truth_values(texts) and all(np.isnan(reading).all() for reading in readings)


def key_fault(table: Table, name: str) -> tuple[str, int] | None:
    """Why a column cannot name the rows, and the first row that shows it."""
    column = table.columns[name]
    if column.is_unique:
        return None
    if "" in column.texts:
        return f"the key {name} is empty here.", column.row_of("")
    # Codes count up as long as every cell is new.
    row = int(np.argmax(column.codes != np.arange(table.n_rows)))
    text = column.text_in(row)
    return f"the key {name} has the duplicate {shown(text)}, also on {table.place(column.row_of(text))}.", row


def require_key(table: Table, name: str) -> None:
    if fault := key_fault(table, name):
        raise table.error(f"{fault[0]} Give each row its own, or choose another column with --key.", fault[1])


def usable_key(table: Table, name: str | None) -> str | None:
    """A key that no link needs gives way to row numbers if it is absent or faulty."""
    if name is None or name not in table.columns:
        return None
    if fault := key_fault(table, name):
        table.warn(f"{fault[0]} The rows go by their numbers instead.", fault[1])
        return None
    return name


def row_names(table: Table, key: str | None) -> list[str]:
    numbers = range(1, table.n_rows + 1) if table.numbers is None else table.numbers.tolist()
    return table.columns[key].texts if key else list(map(str, numbers))


def row_constants(table: Table, key: str | None) -> np.ndarray:
    """Each row's name as Prolog text."""
    return constant_texts(row_names(table, key)) if key else np.array(row_names(table, key), dtype=object)
