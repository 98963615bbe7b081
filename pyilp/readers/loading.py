"""`pyilp.load`: one call for every format."""

import math
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyilp.dataset import Dataset
from pyilp.engine.limits import INFERENCE_LIMIT
from pyilp.engine.store import Safety
from pyilp.errors import InputError
from pyilp.files import StrPath
from pyilp.language.bias import read_bias
from pyilp.language.joins import Joins
from pyilp.readers.building import build_dataset
from pyilp.readers.declarations import is_complete, read_derived_bias, start_reading, take_declarations
from pyilp.readers.formats import find_layout, role_of
from pyilp.readers.prolog.ace import label_head
from pyilp.readers.prolog.background import borrow_background
from pyilp.readers.prolog.knowledge_base import interpret
from pyilp.readers.prolog.signed import SIGNS
from pyilp.readers.reading import Found
from pyilp.readers.tables.task import Task
from pyilp.target import Target

INFERRED_MODES = "inferred modes"


def load(
    path: StrPath,
    *,
    target: str | None = None,
    extra_files: Iterable[StrPath] = (),
    encoding: str = "utf-8",
    sandbox: bool = False,
    inference_limit: int = INFERENCE_LIMIT,
    on_error: str = "stop",
    **table_options: Any,
) -> Dataset:
    """Read a task: a Prolog file, an ACE, Aleph or Popper set, a CSV file, a folder of them, or a SQLite file.

    `target` says where the labels are: `[table.]column`, or `name/arity` in a Prolog file without declarations.
    `extra_files` are further Prolog files. `sandbox` refuses code that is not provably safe. A test that
    throws, or takes more than `inference_limit` inferences on an example, stops the work, unless `on_error`
    is "fail". The other keywords say how to read tables.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"expected one path, not a {type(path).__name__}. pyilp.from_tables takes DataFrames, and "
            "extra_files= takes further Prolog files."
        )
    safety = Safety(sandbox, inference_limit, on_error)
    return read_task(path, None, safety, target, extra_files, encoding, **table_options)


def as_dataset(data: Any) -> Dataset:
    """For functions that take a Dataset or a path."""
    if isinstance(data, str | os.PathLike):
        return load(data)
    if not isinstance(data, Dataset):
        raise InputError(
            f"expected a Dataset or a path, not {type(data).__name__}. pyilp.from_tables takes a DataFrame."
        )
    return data


def read_task(
    path: StrPath,
    like: dict[str, Any] | None,
    safety: Safety,
    target: str | None = None,
    extra_files: Iterable[StrPath] = (),
    encoding: str = "utf-8",
    **table_options: Any,
) -> Dataset:
    """As `load`. `like` is the schema of the data that a model was learned from, if this is new data for it."""
    layout = find_layout(_paths(path)[0])
    extras = _paths(extra_files)
    from_prolog = like is not None and like.get("format") == "prolog"
    if not layout.sources:
        from pyilp.readers.tables.reading import read_tables

        schema = None if from_prolog else like
        task = read_tables(layout.path, target=target, encoding=encoding, schema=schema, **table_options)
        return dataset_from_task(task, safety, extras, encoding)
    for option in (name for name, value in table_options.items() if value):
        raise InputError(f"this is Prolog, and the option {option} is not for Prolog files.", path)
    reading = start_reading(layout.name, str(layout.path), safety, encoding)
    reading.like = like if from_prolog or like is None else {}
    for file, role in (*layout.sources, *((extra, role_of(extra)) for extra in extras)):
        reading.loader.load_file(file, role)
    return build_dataset(
        reading, *interpret(reading, None if target is None else str(target), layout.popper_bias)
    )


def _paths(files: StrPath | Iterable[StrPath]) -> list[Path]:
    """No shell stands before a notebook, so ~ is expanded here."""
    listed = [files] if isinstance(files, str | os.PathLike) else files or ()
    return [path.expanduser() if path.parts[:1] == ("~",) else path for path in map(Path, listed)]


def load_text(text: str, name: str) -> Dataset:
    """Read the text of a Prolog knowledge base."""
    reading = start_reading(name, name, Safety())
    reading.loader.load_text(text, name)
    return build_dataset(reading, *interpret(reading, None))


def dataset_from_task(
    task: Task, safety: Safety | None = None, extra_files: Iterable[StrPath] = (), encoding: str = "utf-8"
) -> Dataset:
    reading = start_reading(
        task.name, str(task.files[0]) if task.files else task.name, safety or Safety(), encoding
    )
    reading.notes += task.notes
    reading.loader.load_text(task.program, f"{task.name} (as facts)", "data")
    reading.loader.load_text(task.declarations, INFERRED_MODES, "settings")
    for file in extra_files:
        reading.loader.load_file(file)
    declarations = take_declarations(reading)
    own = [declaration for declaration in declarations if declaration.file != INFERRED_MODES]
    if is_complete(own):
        reading.notes.append("The inferred modes give way to those that come with predict/1.")
    bias = read_bias(own) if is_complete(own) else read_derived_bias(declarations, task.labels)
    head, key_types = label_head(bias.predict or declarations[0], bias)
    if len(key_types) != len(task.keys[0]) and bias.predict:
        raise bias.predict.error("a table's example has one key, as in predict(p(+row, -class))")
    found = Found(
        Target("keys", head, len(key_types)), key_types, list(zip(task.keys, task.labels, strict=True))
    )
    data = build_dataset(reading, bias, found, from_tables=True)
    arrays = task.arrays and task.arrays.agreeing_with(reading.store)
    if arrays and arrays.hops:
        # Modes that replace the inferred ones are all tried, whatever they cost.
        limit = math.inf if is_complete(own) else arrays.join_limit
        data.language = replace(data.language, joins=Joins(arrays.hops, arrays.table, limit))
    files = task.files + data.files
    return replace(data, files=files, schema=task.schema, origin=task.origin, table=task.table, arrays=arrays)


def load_like(path: StrPath, schema: dict[str, Any], **reading: Any) -> Dataset:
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
    if data.schema.get("format") == "prolog":
        borrow_background(test, data)
    if not len(test):
        raise InputError("the test set has no labelled examples.", path)
    return test
