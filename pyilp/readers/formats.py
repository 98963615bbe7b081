"""Finds the files of a task from the one path that the user gives."""

from dataclasses import dataclass
from pathlib import Path

from pyilp.errors import InputError

_ACE = {".s": "settings", ".bg": "data", ".kb": "data"}
_ALEPH = {".b": "mixed", ".f": "pos", ".n": "neg"}
_POPPER = ("bk.pl", "exs.pl", "bias.pl")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_DATABASES = (".db", ".sqlite", ".sqlite3")
_UNREADABLE = {
    **dict.fromkeys((".xls", ".xlsx", ".ods"), "a spreadsheet. Save each sheet as CSV"),
    **dict.fromkeys((".zip", ".gz", ".tgz", ".bz2", ".xz"), "an archive. Unpack it first"),
    **dict.fromkeys(
        (".json", ".arff", ".parquet", ".xml"), "a format that pyilp does not read. Convert it to CSV"
    ),
}


@dataclass(frozen=True)
class TaskFiles:
    name: str
    path: Path
    """The one that stands for the task in messages."""
    sources: tuple[tuple[Path, str], ...] = ()
    """The Prolog files in the order to load them, each with its role. Tables have none."""
    popper_bias: Path | None = None


def find_layout(path: Path) -> TaskFiles:
    try:
        if not path.exists():
            # ACE and Aleph name a task by its stem.
            stemmed = [file for suffix in (".s", ".b", ".pl") if (file := Path(f"{path}{suffix}")).is_file()]
            if not stemmed:
                raise InputError("there is no such file or folder.", path)
            return _of_file(stemmed[0])
        return _of_folder(path) if path.is_dir() else _of_file(path)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}.", path) from None


def role_of(path: Path) -> str:
    """Of a further file. Its declarations count, whatever its name."""
    role = {**_ACE, **_ALEPH}.get(path.suffix.lower(), "data")
    return "mixed" if role == "data" else role


def _of_file(path: Path) -> TaskFiles:
    suffix = path.suffix.lower()
    if suffix in _UNREADABLE:
        raise InputError(f"this is {_UNREADABLE[suffix]}.", path)
    if suffix in (*TABLE_SUFFIXES, *_DATABASES, ".txt") or _is_sqlite(path):
        return TaskFiles(path.stem, path)
    if path.name in _POPPER and _is_popper(path.parent):
        return _of_folder(path.parent)
    if suffix in _ACE:
        sources = _siblings(path, _ACE)
        if sources[0][1] != "settings":
            sources = tuple((file, "mixed") for file, _ in sources)
        return TaskFiles(path.stem, path, sources)
    if suffix in _ALEPH:
        sources = _siblings(path, _ALEPH)
        backgrounds = _files(path.parent, ".b")
        if sources[0][1] != "mixed" and len(backgrounds) == 1:
            sources = ((backgrounds[0], "mixed"), *sources)
        return TaskFiles(path.stem, path, sources)
    return TaskFiles(path.stem, path, ((path, "mixed"),))


def _of_folder(folder: Path) -> TaskFiles:
    name = folder.resolve().name
    if _is_popper(folder):
        background, examples, bias = (folder / file for file in _POPPER)
        return TaskFiles(
            name, folder, ((background, "data"), (examples, "data")), bias if bias.is_file() else None
        )
    tasks = _files(folder, ".s", ".b") or _files(folder, ".kb")
    if not tasks and (folder / _POPPER[2]).is_file():
        raise InputError("a Popper task needs bk.pl and exs.pl beside bias.pl.", folder)
    if (
        not tasks
        and _files(folder, *TABLE_SUFFIXES)
        and len(_files(folder, *TABLE_SUFFIXES)) >= len(_files(folder, ".pl"))
    ):
        return TaskFiles(name, folder)
    tasks = tasks or _files(folder, ".pl", *_DATABASES)
    if len(tasks) != 1:
        names = ", ".join(file.name for file in tasks[:8])
        problem = (
            f"could hold several tasks ({names}). Name one file"
            if tasks
            else "holds no file that pyilp reads"
        )
        raise InputError(f"this folder {problem}.", folder)
    found = _of_file(tasks[0])
    return TaskFiles(name, found.path, found.sources)


def _is_popper(folder: Path) -> bool:
    """Without a bias file, the modes are inferred."""
    return all((folder / name).is_file() for name in _POPPER[:2])


def _is_sqlite(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _files(folder: Path, *suffixes: str) -> list[Path]:
    return sorted(f for f in folder.iterdir() if f.suffix.lower() in suffixes and not f.name.startswith("."))


def _siblings(path: Path, roles: dict[str, str]) -> tuple[tuple[Path, str], ...]:
    found = {file.suffix.lower(): file for file in _files(path.parent, *roles) if file.stem == path.stem}
    found[path.suffix.lower()] = path
    return tuple((found[suffix], role) for suffix, role in roles.items() if suffix in found)
