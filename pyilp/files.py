"""Reading inputs and writing outputs without ever losing either."""

import csv
import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pyilp.errors import InputError, PyilpError

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 2**29

_STDOUT = ("/dev/stdout", "/dev/fd/1")
_ENCODING_ADVICE = "Save the file as UTF-8, or name its encoding with --encoding (such as cp1252 or utf-16)."
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")


def read_bytes(path: StrPath, most: int | None = None) -> bytes:
    """A file's content, or its `most` first bytes."""
    try:
        if most is None and Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError("the file is larger than the limit of 512 MiB. Split it, or use a sample.", path)
        with Path(path).open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}.", path) from None


def read_text(path: StrPath, encoding: str = "utf-8", *, advice: str = _ENCODING_ADVICE) -> str:
    """Return a file's text without a byte-order mark. Line ends stay as they are.

    `advice` says what to do about a file in another encoding.
    """
    return decode(read_bytes(path), path, encoding, advice)


def decode(content: bytes, path: StrPath, encoding: str, advice: str = _ENCODING_ADVICE) -> str:
    try:
        text = content.decode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _not_text(path, encoding, line, advice) from None
    if "\0" in text:
        raise _not_text(path, encoding, text.count("\n", 0, text.index("\0")) + 1, advice)
    return text.removeprefix("\ufeff")


def _not_text(path: StrPath, encoding: str, line: int, advice: str) -> InputError:
    return InputError(f"this is not {encoding} text. {advice}", path, line)


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath]) -> None:
    """Refuse, before any work is done, outputs that are inputs, are named twice or have no folder."""
    existing = [path for path in map(Path, inputs) if path.exists()]
    seen = set()
    for output in (Path(path) for path in outputs if path is not None):
        if output.exists() and any(output.samefile(path) for path in existing):
            raise InputError(
                "this is an input, and pyilp never changes those. Choose another output.", output
            )
        if output.resolve() in seen:
            raise InputError("this path is given for two outputs. Choose one for each.", output)
        if not output.parent.is_dir():
            raise InputError(f"there is no folder {output.parent}. Create it first.", output)
        seen.add(output.resolve())


@contextmanager
def atomic_output(path: StrPath, *, keep_mode: bool = True) -> Iterator[Path]:
    """Yield a scratch path for a file or a folder, which replaces `path` if the block succeeds.

    It gets the permissions of the file that it replaces: all of them, or without `keep_mode` those that it has too.
    """
    import tempfile

    target = Path(path).resolve()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".pyilp-") as folder:
            scratch = Path(folder, target.name)
            yield scratch
            if target.is_file():
                mode = target.stat().st_mode if keep_mode else target.stat().st_mode & scratch.stat().st_mode
                scratch.chmod(stat.S_IMODE(mode))
            scratch.replace(target)
    except OSError as error:
        raise PyilpError(f"{path}: cannot write: {error.strerror}. Nothing was changed.") from None


def restrict(copy: Path, source: Path) -> None:
    """Give nobody more access to the copy than to its source. Its owner can still write it."""
    mine, theirs = copy.stat(), source.stat()
    group = (
        theirs.st_mode & stat.S_IRWXG
        if mine.st_gid == theirs.st_gid
        else (theirs.st_mode & stat.S_IRWXO) << 3
    )
    copy.chmod(mine.st_mode & (stat.S_IRWXU | group | theirs.st_mode & stat.S_IRWXO))


def write_text(path: StrPath, text: str | Iterable[str], *, holding: Sequence[Path] = ()) -> None:
    """Write UTF-8 text atomically. If it holds the data of other files, it is no more readable than they are."""
    parts = [text] if isinstance(text, str) else text
    if os.fspath(path) in _STDOUT:
        # A command keeps stdout for its results, so these paths no longer lead there.
        sys.stdout.writelines(parts)
        sys.stdout.flush()
        return
    if Path(path).is_dir():
        raise InputError("this is a folder. Name a file to write.", path)
    if Path(path).is_char_device() or Path(path).is_fifo():
        # Renaming over /dev/null or a pipe would replace it with a file.
        with Path(path).open("w", encoding="utf-8") as file:
            file.writelines(parts)
        return
    with atomic_output(path, keep_mode=not holding) as scratch:
        with scratch.open("w", encoding="utf-8", newline="") as file:
            file.writelines(parts)
        for source in holding:
            restrict(scratch, source)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Format a table as CSV in which no cell is a formula to a spreadsheet."""
    return csv_lines([header, *rows])


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    plain = csv.writer(buffer, lineterminator="\n")
    quoting = csv.writer(buffer, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        # The plain writer leaves these bare, and readers then lose the space or end the row.
        fragile = any(isinstance(cell, str) and (cell.startswith(" ") or "\r" in cell) for cell in row)
        writer = quoting if fragile else plain
        writer.writerow([guard_cell(cell) if isinstance(cell, str) else cell for cell in row])
    return buffer.getvalue()


def guard_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. `unguard_cell` undoes it."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
