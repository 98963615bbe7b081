"""Cutting a delimited text file between its rows."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pyilp.errors import InputError, kept_warnings, warn
from pyilp.files import decode, read_bytes
from pyilp.readers.compression import unpacked_name
from pyilp.readers.tables.delimited import find_delimiter, parse_delimited, records
from pyilp.readers.tables.layout import Record, header_of
from pyilp.readers.tables.table import Table

_HEAD_BYTES = 2**18


@dataclass(frozen=True)
class _Lines:
    """Some whole rows of a text file."""

    file: Path
    encoding: str
    delimiter: str
    header: bytes
    """The first piece holds it. For the others, it is put before their rows."""
    record: Record
    """The header, as it stands here. Among other rows, another might be taken for it."""
    start: int
    size: int
    shift: int
    """What to add to a line's number here, to get that in the file."""
    is_last: bool = False

    def read(self) -> Table:
        with self.file.open("rb") as opened:
            opened.seek(self.start)
            content = self.header * bool(self.start) + opened.read(self.size)
        table, said = self._parsed(content)
        if said and not self.is_last:
            # The last row here was taken for one of totals. A repeated header is skipped, and is last instead.
            table, said = self._parsed(content + self.header)
        for message in said:
            warn(self._in_file(message))
        return replace(table, lines=(np.asarray(table.lines, dtype=np.int64) + self.shift).tolist())

    def _parsed(self, content: bytes) -> tuple[Table, list[str]]:
        try:
            with kept_warnings(apart=True) as said:
                text = decode(content, self.file, self.encoding)
                return parse_delimited(text, self.delimiter, self.file, self.record), said
        except InputError as error:
            raise InputError(self._in_file(str(error))) from None

    def _in_file(self, message: str) -> str:
        start = rf"^({re.escape(str(self.file))}:)(\d+)"
        return re.sub(start, lambda found: f"{found[1]}{int(found[2]) + self.shift}", message)


def _keeps_ascii(encoding: str) -> bool:
    with suppress(LookupError):
        return '\n"'.encode(encoding).endswith(b'\n"')
    return False


def cut_text(file: Path, encoding: str, n_rows: int) -> list[_Lines]:
    """No pieces if the file has no place at which to start reading."""
    if unpacked_name(file) != file or not _keeps_ascii(encoding):
        return []
    head = read_bytes(file, _HEAD_BYTES)
    head = head[: head.rfind(b"\n") + 1]
    if not head.strip():
        return []
    text = decode(head, file, encoding)
    delimiter, lines = find_delimiter(text), head.splitlines(keepends=True)
    head = head[: _whole_rows(head, delimiter)] or head
    record = header_of(records(decode(head, file, encoding), delimiter, file), file)
    header = b"".join(lines[record.first_line - 1 : record.last_line])
    size = max(n_rows, 2 * record.last_line) * len(head) // _n_lines(head)
    pieces, blank = [], f"{delimiter} \t\r\n".encode()
    on_top = Record(record.cells, 1, _n_lines(header))
    for start, passed, block in _blocks(file, delimiter, size, sum(map(len, lines[: record.last_line]))):
        # A spreadsheet may save many empty rows below the last, which may hold totals.
        if block.strip(blank):
            here, shift = (on_top, passed - on_top.last_line) if start else (record, 0)
            pieces.append(_Lines(file, encoding, delimiter, header, here, start, len(block), shift))
    return [*pieces[:-1], replace(pieces[-1], is_last=True)]


def _blocks(file: Path, delimiter: str, size: int, above: int) -> Iterator[tuple[int, int, bytes]]:
    """Whole rows of about `size` bytes, each with the bytes and lines before it. The first has `above` more."""
    start, passed, wanted, total = 0, 0, size + above, file.stat().st_size
    with file.open("rb") as opened:
        while start < total:
            opened.seek(start)
            block = opened.read(wanted)
            if start + wanted < total:
                block = block[: _whole_rows(block[: block.rfind(b"\n") + 1], delimiter)]
            if not block and wanted < 8 * max(size, _HEAD_BYTES):
                wanted *= 2
                continue
            if not block:
                raise InputError(
                    "this row does not end. Check that each quoted cell is closed.", file, passed + 1
                )
            yield start, passed, block
            start, passed, wanted = start + len(block), passed + _n_lines(block), size


def _n_lines(content: bytes) -> int:
    return content.count(b"\n") + content.count(b"\r") - content.count(b"\r\n")


def _whole_rows(lines: bytes, delimiter: str) -> int:
    """How many bytes hold whole rows. A line break within quotes ends none."""
    if b'"' not in lines:
        return len(lines)
    split = lines.splitlines(keepends=True)
    texts = (line.removeprefix(b"\xef\xbb\xbf").decode("latin-1") for line in split)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
    # The last row may go on past these lines.
    ends = [0, 0, *(reader.line_num for _ in reader)]
    return sum(map(len, split[: ends[-2]]))
