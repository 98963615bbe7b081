"""CSV and TSV files, as spreadsheets and people save them."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import clevercsv

from pyilp.dataset import Changes
from pyilp.errors import InputError, located, warn
from pyilp.files import MAX_FILE_BYTES, read_text
from pyilp.readers.copies import encode_like
from pyilp.readers.tables.table import Table, Tables, column_names, gather_columns

_DELIMITERS = ",\t;|"
_TOTALS = ("total", "totals", "grand total", "sum")
_SAMPLE_ROWS = 200
_SNIFFED_CHARACTERS = 4096
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")

csv.field_size_limit(MAX_FILE_BYTES)


class Record(NamedTuple):
    cells: list[str]
    first_line: int
    last_line: int


def records(text: str, delimiter: str, path: Path) -> Iterator[Record]:
    """The rows that are not blank."""
    # A StringIO would copy the whole text, at four bytes a character.
    # Files that were joined end to end each bring their byte-order mark.
    lines = (line[0].removeprefix("\ufeff") for line in _LINE.finditer(text))
    taken: list[str] = []
    reader = csv.reader(_noting(lines, taken), delimiter=delimiter, skipinitialspace=True)
    previous = 0
    try:
        for cells in reader:
            # A stray quote does no harm within its line. One that swallows a line break must be as the format says.
            if len(taken) > 1 or (cells and cells[-1].endswith(("\n", "\r"))):
                list(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
            taken.clear()
            if any(map(str.strip, cells)):
                yield Record(cells, previous + 1, reader.line_num)
            previous = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"cannot read this row ({error}). Check that each quoted cell is closed, "
            "and that a quote inside it is doubled.",
            path,
            previous + 1,
        ) from None


def _noting(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line


def table_names(file: Path) -> list[str]:
    return [file.stem]


def read(file: Path, names: list[str], encoding: str) -> Tables:
    return {file.stem: read_delimited(file, encoding)}


def read_delimited(path: Path, encoding: str) -> Table:
    text = read_text(path, encoding)
    delimiter = find_delimiter(text)
    sample = _sample(text, delimiter, path)
    if not sample:
        raise InputError("there is no table in this file. It needs a header and a row per example.", path)
    header = _find_header(sample, path)
    names = column_names(header.cells, path, header.first_line)
    lines = array("i")
    columns = gather_columns(names, _body(records(text, delimiter, path), header, path, lines))
    # Spreadsheets save unused columns too.
    kept = {c.name: c for c, cell in zip(columns, header.cells, strict=True) if cell.strip() or any(c.texts)}
    table = Table(path.stem, kept, len(lines), path, lines, delimiter)
    if header is not sample[0]:
        table.notes.append(
            f"{path.name}: the header is on line {header.first_line}; what is above is skipped."
        )
    return table


def find_delimiter(text: str) -> str:
    # csv.Sniffer is misled by titles and decimal commas.
    dialect = clevercsv.Detector().detect(text[:_SNIFFED_CHARACTERS], delimiters=list(_DELIMITERS))
    return (dialect and dialect.delimiter) or ","


def _sample(text: str, delimiter: str, path: Path) -> list[Record]:
    return list(islice(records(text, delimiter, path), _SAMPLE_ROWS))


def _find_header(sample: list[Record], path: Path) -> Record:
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


def _body(rows: Iterator[Record], header: Record, path: Path, lines: "array[int]") -> Iterator[list[str]]:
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


def _without_totals(rows: Iterator[Record], path: Path) -> Iterator[Record]:
    last = next(rows)
    for row in rows:
        yield last
        last = row
    if last.cells[0].strip(" :").lower() in _TOTALS and "" in last.cells:
        warn(located("this last row holds totals, and is skipped.", path, last.first_line))
    else:
        yield last


def write_cleaned(
    file: Path, table: Table, column: str, changes: Changes, output: Path, encoding: str
) -> None:
    text = read_text(file, encoding)
    header = _find_header(_sample(text, table.delimiter, file), file)
    position = column_names(header.cells, file).index(table.columns[column].name)
    by_line = {(table.lines or [])[row]: label for row, label in changes.items()}
    lines = io.StringIO(text, newline="").readlines()
    for _, first, last in records(text, table.delimiter, file):
        if first in by_line:
            label, row = by_line[first], "".join(lines[first - 1 : last])
            changed = "" if label is None else _with_cell(row, position, str(label), table.delimiter)
            lines[first - 1 : last] = [changed] + [""] * (last - first)
    output.write_bytes(encode_like(file, "".join(lines), encoding))


def _with_cell(row: str, position: int, text: str, delimiter: str) -> str:
    """A row's text with one cell replaced. The cell keeps its quotes and the spaces before it."""
    cell = re.compile(rf'( *)((?:"(?:[^"]|"")*+")?[^{delimiter}\r\n]*)[{delimiter}]?')
    found = list(cell.finditer(row))[position]
    if re.fullmatch(r"-?\d+\.0", found[2]) and re.fullmatch(r"-?\d+", text):
        text += ".0"
    if found[2].startswith('"') or re.search(rf'["{delimiter}\r\n]', text):
        text = '"' + text.replace('"', '""') + '"'
    return row[: found.start(2)] + text + row[found.end(2) :]
