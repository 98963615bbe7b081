"""A learning task that a reader has translated to facts and modes, ready to become a Dataset."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import cast

import pandas as pd

from pyilp.arrays import FactArrays
from pyilp.dataset import Dataset
from pyilp.engine.columns import ColumnFacts
from pyilp.engine.loading import Loader
from pyilp.engine.store import Safety
from pyilp.files import StrPath
from pyilp.language.bias import Declaration, read_bias
from pyilp.language.joins import Joins
from pyilp.logic.goals import reachable
from pyilp.logic.terms import Indicator, Term, indicator, subterms
from pyilp.readers.building import build_dataset
from pyilp.readers.declarations import is_complete, read_derived_bias, start_reading, take_declarations
from pyilp.readers.prolog.ace import label_head
from pyilp.readers.prolog.files import TaskFiles
from pyilp.readers.reading import Found, Reading
from pyilp.readers.tables.modes import spelled, table_modes
from pyilp.readers.tables.source import TableSource
from pyilp.readers.tables.timing import Horizons
from pyilp.schema import TableSchema, Timing
from pyilp.target import Target


@dataclass
class Task:
    name: str
    facts: list[ColumnFacts]
    """Without the labels."""
    derived: list[ColumnFacts]
    """Those that follow from the others, and so are no part of the data's fingerprint."""
    clauses: str
    """Further facts and rules that follow, as Prolog text."""
    modes: list[Term]
    """With `predict/1` and the types. Whatever they compare with a threshold is a number."""
    keys: list[tuple[Term, ...]]
    labels: list[Term | None]
    """One per key; None for an example without a label."""
    schema: TableSchema
    source: TableSource
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was inferred, a line each."""
    table: pd.DataFrame | None = None
    """For a single table, its attributes as a DataFrame with a row per key."""
    arrays: FactArrays | None = None
    describes_examples: bool = True
    undescribed: frozenset[int] = frozenset()
    horizons: Horizons | None = None

    @property
    def program(self) -> str:
        """`facts` as Prolog text."""
        return "".join(piece for column in self.facts for piece in column.clauses())

    @property
    def declarations(self) -> str:
        """`modes` as Prolog text."""
        return "".join(_declarations(self.modes, set()))


def dataset_from_task(
    task: Task, safety: Safety | None = None, extra_files: Iterable[StrPath] = (), encoding: str = "utf-8"
) -> Dataset:
    reading = start_reading(
        TaskFiles(task.name, task.files[0] if task.files else Path(task.name)), safety or Safety(), encoding
    )
    reading.notes += task.notes
    _load_facts(task, reading)
    extra_files = list(extra_files)
    for file in extra_files:
        reading.loader.load_file(file)
    if not extra_files:
        reading.relations = frozenset((each.predicate, 2) for each in task.facts + task.derived)
    own = take_declarations(reading, has_modes=True)
    if not task.describes_examples and not own:
        raise task.source.table.error(
            f"there is no column to learn from: beside the target {task.source.target}, it has only identifiers and "
            "free text. Add columns that describe the examples, or link a table that does. Columns must be "
            "separated by commas, semicolons, tabs or bars. Name a column of molecules with --smiles."
        )
    declarations = [*(Declaration(term, "inferred modes") for term in task.modes), *own]
    if is_complete(own):
        reading.notes.append("The inferred modes give way to those that come with predict/1.")
    bias = read_bias(own) if is_complete(own) else read_derived_bias(declarations, task.labels)
    head, key_types = label_head(bias.predict or declarations[0], bias)
    if len(key_types) != len(task.keys[0]) and bias.predict:
        raise bias.predict.error("a table's example has one key, as in predict(p(+row, -class))")
    found = Found(
        Target("keys", head, len(key_types)), key_types, list(zip(task.keys, task.labels, strict=True))
    )
    data = build_dataset(reading, bias, found, task.source, task.schema)
    if extra_files and task.horizons:
        _refuse_unguarded(task, task.horizons.guarded_tables(), own, data)
    data.undescribed = task.undescribed
    arrays = task.arrays.agreeing_with(reading.store) if extra_files and task.arrays else task.arrays
    if arrays and arrays.hops:
        # Modes that replace the inferred ones are all tried, whatever they cost.
        limit = math.inf if is_complete(own) else arrays.join_limit
        data.language = replace(data.language, joins=Joins(arrays.hops, arrays.table, limit))
    named_modes = {} if is_complete(own) else table_modes(task.schema)
    return replace(
        data, files=task.files + data.files, table=task.table, arrays=arrays, named_modes=named_modes
    )


def _load_facts(task: Task, reading: Reading) -> None:
    reading.store.file = f"{task.name} (as facts)"
    reading.store.add_columns(task.facts + task.derived)
    if task.clauses:
        Loader(reading.store).load_text(task.clauses, f"{task.name} (derived facts)", "data")
    for column in task.facts:
        reading.loader.digest.add_later(column.clauses)
    # The modes on differences of dates are no part of the fingerprint.
    differences = {(each.predicate, 2) for each in task.schema.attributes if each.since}
    reading.loader.digest.add_later(partial(_declarations, task.modes, differences))


def _declarations(modes: list[Term], left_out: set[Indicator]) -> Iterator[str]:
    for term in modes:
        if not left_out or left_out.isdisjoint(map(indicator, subterms(term))):
            yield f"{spelled(term)}.\n"


def _refuse_unguarded(task: Task, tables: list[str], own: list[Declaration], data: Dataset) -> None:
    """A mode of the user's that leads to rows which are too late for some examples must ask for the earlier ones."""
    calls, times = data.store.call_graph(), cast(Timing, task.schema.timing).times
    for declaration in (each for each in own if indicator(each.term)[0] in ("rmode", "warmode")):
        called = {name for name, _ in reachable(calls, map(indicator, subterms(declaration.term)))}
        for relation, table in itertools.product(task.schema.relations, tables):
            link, is_examples = relation.link, table == task.schema.target.table
            leads_there = (table == link.table and not is_examples) or (
                table == link.parent and not relation.parent_first
            )
            if leads_there and relation.predicate in called and times[table].guard not in called:
                raise declaration.error(
                    f"this follows {relation.predicate}/2 to rows of {table} that are later than the example. "
                    f"Put {times[table].guard}(Example, Row) after it"
                )
