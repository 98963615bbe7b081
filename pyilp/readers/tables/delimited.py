"""Delimited text, which may be compressed, as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from pyilp.dataset import Changes
from pyilp.errors import InputError
from pyilp.files import MAX_FILE_BYTES, decode
from pyilp.readers.compression import pack, unpack, unpacked_name
from pyilp.readers.copies import encode_like
from pyilp.readers.tables.layout import Body, Record, header_of, lay_out
from pyilp.readers.tables.table import Table, Tables, column_names, make_column

_DELIMITERS = ",\t;|"
_SNIFFED_CHARACTERS = 4096
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")

csv.field_size_limit(MAX_FILE_BYTES)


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
    return [unpacked_name(file).stem]


def read(file: Path, names: list[str], encoding: str) -> Tables:
    table = read_delimited(file, encoding)
    return {table.name: table}


def read_delimited(path: Path, encoding: str) -> Table:
    text = decode(unpack(path), path, encoding)
    return parse_delimited(text, find_delimiter(text), path)


def parse_delimited(text: str, delimiter: str, path: Path, header: Record | None = None) -> Table:
    rows, at_once = partial(records, text, delimiter, path), partial(_read_at_once, text, delimiter)
    return replace(lay_out(unpacked_name(path).stem, rows, path, at_once, header), delimiter=delimiter)


def _read_at_once(text: str, delimiter: str, header: Record, names: list[str]) -> Body | None:
    """By pandas' parser, which is far quicker. It counts no lines and pads short rows, so each line must be a row."""
    import pandas as pd

    start = next(islice(_LINE.finditer(text), header.last_line - 1, None)).end()
    body = text[start:].rstrip("\r\n")
    if "\ufeff" in body or ("\r" in body and body.count("\r") != body.count("\r\n")):
        return None
    try:
        frame = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=delimiter,
            header=None,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
    except ValueError:
        return None
    if frame.shape != (body.count("\n") + 1, len(names)):
        return None
    columns, n_delimiters = [], len(frame) * (len(names) - 1)
    for name, cells in zip(names, frame.to_numpy().T, strict=True):
        codes, distinct = pd.factorize(cells)
        values = distinct.tolist()
        if delimiter in "".join(values):
            n_delimiters += "".join(cells).count(delimiter)
        columns.append(make_column(name, values, codes))
    lines = range(header.last_line + 1, header.last_line + 1 + len(frame))
    return (columns, lines) if body.count(delimiter) == n_delimiters else None


def find_delimiter(text: str) -> str:
    sample = text[:_SNIFFED_CHARACTERS]
    if set(_DELIMITERS).intersection(sample) <= {","}:
        return ","
    # It is slow to import, but csv.Sniffer is misled by titles and decimal commas.
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=list(_DELIMITERS))
    return (dialect and dialect.delimiter) or ","


def write_cleaned(
    file: Path, table: Table, column: str, changes: Changes, output: Path, encoding: str
) -> None:
    text = decode(unpack(file), file, encoding)
    header = header_of(records(text, table.delimiter, file), file)
    position = column_names(header.cells, file).index(table.columns[column].name)
    by_line = {(table.lines or [])[row]: label for row, label in changes.items()}
    lines = io.StringIO(text, newline="").readlines()
    for _, first, last in records(text, table.delimiter, file):
        if first in by_line:
            label, row = by_line[first], "".join(lines[first - 1 : last])
            changed = "" if label is None else _with_cell(row, position, str(label), table.delimiter)
            lines[first - 1 : last] = [changed] + [""] * (last - first)
    pack(output, encode_like(file, "".join(lines), encoding))


def _with_cell(row: str, position: int, text: str, delimiter: str) -> str:
    """A row's text with one cell replaced. The cell keeps its quotes and the spaces before it."""
    cell = re.compile(rf'( *)((?:"(?>[^"]|"")*+")?[^{delimiter}\r\n]*)[{delimiter}]?')
    found = list(cell.finditer(row))[position]
    if re.fullmatch(r"-?\d+\.0", found[2]) and re.fullmatch(r"-?\d+", text):
        text += ".0"
    if found[2].startswith('"') or re.search(rf'["{delimiter}\r\n]', text):
        text = '"' + text.replace('"', '""') + '"'
    return row[: found.start(2)] + text + row[found.end(2) :]
