"""Deciding once how all partitions are read, with the ordinary inference on a sample of each table."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyilp.cluster.connection import Cluster, Future
from pyilp.cluster.frames import ROW, outline_of, row_hashes, to_table
from pyilp.cluster.source import Spread, on_worker
from pyilp.errors import kept_warnings
from pyilp.export.model_file import ModelFile
from pyilp.readers.tables.categories import MAX_CATEGORIES
from pyilp.readers.tables.dates import seconds_since_1970
from pyilp.readers.tables.digests import is_month_first
from pyilp.readers.tables.inference import Inference
from pyilp.readers.tables.keys import infer_key
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.table import Tables
from pyilp.readers.tables.timing import windows
from pyilp.readers.tables.translation import translate
from pyilp.schema import ORDERED, TableSchema

_SAMPLE_ROWS = 10_000
_PROBED_VALUES = 500
"""Of a column, in the search for links."""
_ROWS_PER_VALUE = 3


class Survey(NamedTuple):
    schema: TableSchema
    outlines: Tables
    """Of the tables that the schema uses, with their names and their columns' as it spells them."""
    sources: dict[str, tuple[str, dict[str, str]]]
    """For each of them, what the source calls it and its columns."""


def survey(
    cluster: Cluster,
    spread: Spread,
    options: TableOptions,
    partition_rows: int,
    model: ModelFile | None = None,
) -> tuple[Survey, Spread]:
    """The schema, and the tables that it needs. With a `model`, the schema is its own."""
    size = min(_SAMPLE_ROWS, partition_rows)
    samples = {
        name: cluster.reduce(_sample, cluster.map(_sample, ([frame] for frame in frames), size), size)
        for name, frames in spread.frames.items()
    }
    if model is None:
        samples = _with_named_rows(cluster, spread, samples, size)
        found: Survey = on_worker(cluster, "Sampling", _infer, samples, spread.outlines, options, size)
    else:
        found = on_worker(cluster, "Sampling", _match, samples, spread.outlines, options, model)
    frames = {
        name: cluster.map(_renamed, spread.frames[source], columns)
        for name, (source, columns) in found.sources.items()
    }
    return found, Spread(found.outlines, frames)


def _sample(frames: list[pd.DataFrame], size: int) -> pd.DataFrame:
    """The first rows, as many random ones, and some with each value that could be a class or a category."""
    frame = pd.concat(frames, ignore_index=True)
    kept = frame[ROW].to_numpy() <= size
    kept[np.argsort(row_hashes(frame))[:size]] = True
    for name in (name for name in frame if not name.startswith(" ")):
        codes, values = pd.factorize(frame[name])
        if len(values) <= MAX_CATEGORIES:
            kept |= pd.Series(codes).groupby(codes).cumcount().to_numpy() < _ROWS_PER_VALUE
    return frame[kept]


def _with_named_rows(
    cluster: Cluster, spread: Spread, samples: dict[str, Future], size: int
) -> dict[str, Future]:
    """A link is found by its first values being keys. The samples of two large tables need not share any."""
    probes, extended = cluster.submit(_first_values, list(samples.values())), dict(samples)
    for name in (name for name, outline in spread.outlines.items() if outline.n_rows > size):
        unique = cluster.submit(_unique_columns, samples[name])
        named = cluster.map(_named_rows, spread.frames[name], unique, probes)
        extended[name] = cluster.submit(_union, [samples[name], cluster.reduce(_union, named)])
    return extended


def _first_values(samples: list[pd.DataFrame]) -> list[str]:
    columns = (frame[name] for frame in samples for name in frame if not name.startswith(" "))
    return sorted({text for column in columns for text in column.unique()[:_PROBED_VALUES]})


def _unique_columns(sample: pd.DataFrame) -> list[str]:
    return [name for name in sample if not name.startswith(" ") and sample[name].is_unique]


def _named_rows(frame: pd.DataFrame, columns: list[str], values: list[str]) -> pd.DataFrame:
    named = np.zeros(len(frame), dtype=bool)
    for name in columns:
        named |= frame[name].isin(values).to_numpy(bool)
    return frame[named]


def _union(frames: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames).drop_duplicates(ROW).sort_values(ROW)


def _tables(samples: dict[str, pd.DataFrame], outlines: Tables) -> Tables:
    return {name: to_table(samples[name], outline) for name, outline in outlines.items()}


def _infer(samples: dict[str, pd.DataFrame], outlines: Tables, options: TableOptions, size: int) -> Survey:
    tables = _tables(samples, outlines)
    # A key that counts up shows that only where the sample has no gaps.
    heads = _tables({name: frame[:size] for name, frame in samples.items()}, outlines)
    for name, table in (
        (name, table) for name, table in tables.items() if table.n_rows < outlines[name].n_rows
    ):
        key = infer_key(heads[name], heads, list(table.columns), False)
        table.declared_key = key if key and table.columns[key].is_unique else None
    inference = Inference(tables, options)
    schema = inference.schema()
    # Reading a column settles its notation and its unit.
    values = {
        (each.table, each.column): inference.readers[each.table].read(each)
        for each in (schema.target, *schema.attributes)
        if each.kind in ORDERED and not each.is_derived
    }
    for clock in schema.timing.times.values() if schema.timing else ():
        seconds = seconds_since_1970(values[clock.table, clock.column])
        clock.windows = windows(seconds[~np.isnan(seconds)])
    # A partition's dates may all be like 3/4/2020, and must still give the fingerprints of the whole.
    for column in (column for name in schema.keys for column in tables[name].columns.values()):
        column.month_first = is_month_first(column.texts)
    used = {name: replace(outline_of(tables[name]), n_rows=outlines[name].n_rows) for name in schema.keys}
    sources = {name: (name, {column: column for column in table.columns}) for name, table in used.items()}
    return Survey(schema, used, sources)


def _match(
    samples: dict[str, pd.DataFrame], outlines: Tables, options: TableOptions, model: ModelFile
) -> Survey:
    tables, like = _tables(samples, outlines), model.schema
    assert isinstance(like, TableSchema)
    for table in tables.values():
        table.followed = {relation.link: np.full(table.n_rows, -1) for relation in like.relations}
    # The partitions give the same warnings, of their own rows.
    with kept_warnings(apart=True):
        task = translate("sample", tables, options, like)
    task.source.check_constants(f"{model.text} {model.details.tests}")
    owners = {id(column): name for name, table in tables.items() for column in table.columns.values()}
    used, sources = {}, {}
    for name, table in task.source.tables.items():
        source = owners[id(next(iter(table.columns.values())))]
        used[name] = replace(outline_of(table), n_rows=outlines[source].n_rows)
        sources[name] = source, {new: column.name for new, column in table.columns.items()}
    keys = {name: key if key in used[name].columns else None for name, key in like.keys.items()}
    return Survey(replace(task.schema, keys=keys), used, sources)


def _renamed(frame: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    places = {name: name for name in frame if name.startswith(" ")}
    return pd.DataFrame({new: frame[old] for new, old in (columns | places).items()})
