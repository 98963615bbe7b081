"""The files that make up a task."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pyilp.readers.prolog.rewriting import Syntax

Roles = Mapping[str, str]
"""By a file's suffix, what its facts are: `mixed`, `data`, `settings`, `pos` or `neg`. See prolog/loader.pl."""

_OPENING = 1 << 16
_FIRST_CLAUSE = re.compile(
    r"(?>\s|(?:%|//)[^\n]*|/\*.*?\*/)*+(?::-|\w+\(.*?\)\s*(?:\.(?:(?!\w)|(?=\w+\())|:-|-->))", re.DOTALL
)


@dataclass(frozen=True)
class TaskFiles:
    name: str
    path: Path
    """The one that stands for the task in messages."""
    sources: tuple[tuple[Path, str], ...] = ()
    """The Prolog files in the order to load them, each with its role. Tables have none."""
    bias: Path | None = None
    """A file of declarations that is not Prolog."""
    syntax: Syntax | None = None
    home: Path | None = None
    """The folder within which its files may load each other, if that is wider than their own."""
    copied_folders: tuple[Path, ...] | None = None
    """Where the files' names matter, a cleaned copy is a folder. It also gets the other files of these."""


def above(folder: Path) -> Path:
    """As `parent`, but also for `.` and `..`."""
    return Path(os.path.normpath(folder / ".."))


def name_of(folder: Path) -> str:
    return Path(os.path.normpath(folder.absolute())).name


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(f for f in folder.iterdir() if f.suffix.lower() in suffixes and not f.name.startswith("."))


def siblings(path: Path, roles: Roles) -> tuple[tuple[Path, str], ...]:
    found = {file.suffix.lower(): file for file in files_in(path.parent, *roles) if file.stem == path.stem}
    found[path.suffix.lower()] = path
    return tuple((found[suffix], role) for suffix, role in roles.items() if suffix in found)


def opening(file: Path) -> str:
    """The ASCII characters that a file starts with, which tell its syntax in any encoding."""
    if not file.is_file():
        return ""
    with file.open("rb") as stream:
        return stream.read(_OPENING).replace(b"\0", b"").decode("ascii", "ignore").replace("\r", "\n")


def starts_as_prolog(file: Path) -> bool:
    return bool(_FIRST_CLAUSE.match(opening(file)))
