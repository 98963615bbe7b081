"""`pyilp.load`: one call for every format."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from pyilp.dataset import Dataset, Examples
from pyilp.engine.limits import INFERENCE_LIMIT
from pyilp.engine.store import Safety
from pyilp.errors import InputError
from pyilp.files import StrPath
from pyilp.kinds import CLASSES, TargetKind, kind_named
from pyilp.readers.addresses import Address, parse_url, without_passwords
from pyilp.readers.building import build_dataset
from pyilp.readers.declarations import start_reading
from pyilp.readers.formats import find_task, role_of
from pyilp.readers.prolog.background import borrow_background
from pyilp.readers.prolog.files import TaskFiles
from pyilp.readers.prolog.signed import SIGNS
from pyilp.schema import PrologSchema, Schema, TableSchema


def load(
    path: StrPath,
    *,
    target: str | None = None,
    task: str | None = None,
    extra_files: Iterable[StrPath] = (),
    encoding: str = "utf-8",
    sandbox: bool = True,
    inference_limit: int = INFERENCE_LIMIT,
    on_error: str = "stop",
    **table_options: Any,
) -> Dataset:
    """Read a task: a Prolog file, an ACE, Aleph or Popper set, a file or a folder of tables, or a database's URL.

    `target` says where the labels are: `[table.]column`, or `name/arity` in a Prolog file without declarations.
    `task` is "classification" or "regression". Measurements are the latter without it.
    `extra_files` are further Prolog files. `sandbox=False` lets them do all that you can. A test that
    throws, or takes more than `inference_limit` inferences on an example, stops the work, unless `on_error`
    is "fail". The other keywords say how to read tables.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"expected one path, not a {type(path).__name__}. pyilp.from_tables takes DataFrames, and "
            "extra_files= takes further Prolog files."
        )
    safety = Safety(sandbox, inference_limit, on_error)
    return read_task(path, None, safety, target, extra_files, encoding, task, **table_options)


def as_dataset(data: object, target: str | None = None) -> Dataset:
    """For functions that take a Dataset, or else a path or a DataFrame with its `target`."""
    if isinstance(data, str | os.PathLike):
        return load(data, target=target)
    if isinstance(data, Dataset):
        if target is not None:
            raise InputError(
                "a Dataset has its target already. Give `target` to pyilp.load or pyilp.from_tables."
            )
        return data
    from pyilp.readers.tables.frames import from_tables, is_frame

    if not is_frame(data):
        raise InputError(f"expected a Dataset, a path or a DataFrame, not {type(data).__name__}.")
    return from_tables(data, target)


def as_examples(
    X: object, y: ArrayLike | None = None, *, like: Schema | None = None, kind: TargetKind = CLASSES
) -> Examples:
    """For estimators, whose X may be a single table. To predict, it is read `like` the one that was fitted."""
    if isinstance(X, Examples):
        return X
    if len(getattr(X, "shape", None) or np.shape(cast(ArrayLike, X))) != 2:
        raise InputError(
            f"X must be a data set's examples, a DataFrame or a matrix, not this {type(X).__name__}. "
            "Use pyilp.load(path).examples."
        )
    if like is not None and not isinstance(like, TableSchema):
        raise InputError("this model was learned from Prolog facts, so X must be a data set's examples.")
    from pyilp.readers.tables.frames import table_examples

    return table_examples(X, y, like, kind)


def read_task(
    path: StrPath,
    like: Schema | None,
    safety: Safety,
    target: str | None = None,
    extra_files: Iterable[StrPath] = (),
    encoding: str = "utf-8",
    task: str | None = None,
    **table_options: Any,
) -> Dataset:
    """As `load`. `like` is the schema of the data that a model was learned from, if this is new data for it."""
    kind = kind_named(task)
    check_task(task, like)
    (given, files), extras = find_source(path), _paths(extra_files)
    if isinstance(given, Address) or files is None or not files.sources:
        from pyilp.readers.tables.reading import read_tables
        from pyilp.readers.tables.task import dataset_from_task

        place = files.path if files else given
        read = read_tables(place, target=target, encoding=encoding, like=like, task=task, **table_options)
        return dataset_from_task(read, safety, extras, encoding)
    for option in (name for name, value in table_options.items() if value):
        raise InputError(f"this is Prolog, and the option {option} is not for Prolog files.", path)
    from pyilp.readers.prolog.knowledge_base import interpret
    from pyilp.readers.prolog.source import PrologSource

    reading = start_reading(files, safety, encoding)
    reading.like = like if like is None or isinstance(like, PrologSchema) else PrologSchema()
    reading.kind = like.kind if like else kind
    for file, role in (*files.sources, *((extra, role_of(extra)) for extra in extras)):
        reading.loader.load_file(file, role)
    bias, found = interpret(reading, None if target is None else str(target))
    return build_dataset(reading, bias, found, PrologSource(given, files, extras, encoding))


def check_task(task: str | None, like: Schema | None) -> None:
    if like and kind_named(task) not in (None, like.kind):
        raise InputError(f"the model was learned for {like.kind.task}, so leave out --task {task}.")


def find_source(path: StrPath) -> tuple[Path | Address, TaskFiles | None]:
    """What a path or a URL names and, unless that is a server, the task that is there."""
    given = parse_url(path) or _paths(path)[0]
    return given, None if isinstance(given, Address) else _find_task(given, path)


def _find_task(path: Path, typed: StrPath) -> TaskFiles:
    """What is no file may be a mistyped URL, with a password."""
    try:
        return find_task(_paths(path)[0])
    except InputError as error:
        if os.path.lexists(path) or without_passwords(text := os.fspath(typed), text) == text:
            raise
        message = str(error).removeprefix(f"{path}: ")
    raise InputError(
        f"{message} A database's URL is written as postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
    )


def _paths(files: StrPath | Iterable[StrPath]) -> list[Path]:
    """No shell stands before a notebook, so ~ is expanded here."""
    listed = [files] if isinstance(files, str | os.PathLike) else files or ()
    return [path.expanduser() if path.parts[:1] == ("~",) else path for path in map(Path, listed)]


def load_text(text: str, name: str) -> Dataset:
    """Read the text of a Prolog knowledge base."""
    from pyilp.readers.prolog.knowledge_base import interpret
    from pyilp.readers.prolog.source import PrologSource

    reading = start_reading(TaskFiles(name, Path(name)), Safety())
    reading.loader.load_text(text, name)
    return build_dataset(reading, *interpret(reading, None), PrologSource(Path(name), reading.files))


def load_like(path: StrPath, schema: Schema, /, **reading: Any) -> Dataset:
    """Read new data for a model, which keeps the `schema` of its own. The keywords are those of `load`."""
    chosen = {
        name: reading.pop(name) for name in ("sandbox", "inference_limit", "on_error") if name in reading
    }
    return read_task(path, schema, Safety(**chosen), **reading)


def load_test(path: StrPath, data: Dataset, **reading: Any) -> Dataset:
    """Read test examples for a model learned on `data`, whose background fills in what they lack."""
    # Example files that came with `data` are for training.
    reading["extra_files"] = [f for f in _paths(reading.get("extra_files", ())) if role_of(f) not in SIGNS]
    test = load_like(path, data.schema, **reading)
    if isinstance(data.schema, PrologSchema):
        borrow_background(test, data, data.schema)
    if not len(test):
        raise InputError("the test set has no labelled examples.", path)
    return test
