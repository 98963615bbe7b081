"""Parquet: a file, or a folder of the parts of one table."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from pyilp.dataset import Changes
from pyilp.errors import InputError
from pyilp.extras import import_extra
from pyilp.files import restrict
from pyilp.readers.tables.arrow import arrow_table
from pyilp.readers.tables.table import Table, Tables, column_names


@contextmanager
def reading(file: Path) -> Iterator[Any]:
    pa = import_extra("pyarrow", "parquet", "reading Parquet")
    import pyarrow.parquet as pq

    try:
        yield pq
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        cause = str(error).strip().partition("\n")[0].rpartition("': ")[2].rstrip(".")
        raise InputError(f"cannot read this as Parquet: {cause}.", file) from None


def table_names(file: Path) -> list[str]:
    return [file.stem]


def read(file: Path, names: list[str], encoding: str) -> Tables:
    with reading(file) as pq:
        stored = pq.read_table(file.resolve()) if file.is_dir() else with_index(_read_file(pq, file))
        return {file.stem: arrow_table(file.stem, stored, file)}


def _read_file(pq: Any, file: Path) -> Any:
    with file.open("rb") as opened:
        return pq.ParquetFile(opened, page_checksum_verification=True).read()


def with_index(stored: Any, start: int = 0, total: int | None = None) -> Any:
    """pandas stores a named index of evenly spaced numbers only as its ends. It becomes a column.

    The rows may be only some of a file's `total`, from `start` on.
    """
    about = stored.schema.pandas_metadata or {}
    index = next(iter(about.get("index_columns", ())), None)
    if (
        not isinstance(index, dict)
        or not index["name"]
        or (name := str(index["name"])) in stored.column_names
    ):
        return stored
    every = range(index["start"], index["stop"], index["step"])
    if len(every) != (total or stored.num_rows):
        return stored
    numbers = every.start + every.step * np.arange(start, start + stored.num_rows)
    about["index_columns"] = [name]
    about["columns"].append(
        {"name": name, "field_name": name, "pandas_type": "int64", "numpy_type": "int64", "metadata": None}
    )
    metadata = stored.schema.metadata | {b"pandas": json.dumps(about)}
    return stored.append_column(name, [numbers]).replace_schema_metadata(metadata)


def write_cleaned(
    file: Path, table: Table, column: str, changes: Changes, output: Path, encoding: str
) -> None:
    with reading(file) as pq:
        paths = pq.ParquetDataset(file.resolve()).files if file.is_dir() else []
        parts = [Path(path).relative_to(file.resolve()) for path in paths] or [Path()]
        stored = [_read_file(pq, file / part) for part in parts]
    if column not in column_names(stored[0].column_names, file):
        raise InputError(
            f"the labels in {column} are the names of folders. Write the table as one file.", file
        )
    position = column_names(stored[0].column_names, file).index(column)
    labels = table.columns[column]
    values = (value for each in stored for value in each.column(position).to_pylist())
    known = dict(zip(labels.per_row(labels.texts), values, strict=True))
    start = 0
    # The parts that do not change have been copied with their folder.
    for part, rows in zip(parts, stored, strict=True):
        own = {row - start: label for row, label in changes.items() if start <= row < start + rows.num_rows}
        start += rows.num_rows
        if own or not file.is_dir():
            _write(pq, file / part, _changed(rows, position, own, known, file), output / part)


def _changed(stored: Any, position: int, changes: Changes, known: dict[str, Any], file: Path) -> Any:
    import pyarrow as pa

    field, old = stored.field(position), stored.column(position)
    is_coded = pa.types.is_dictionary(field.type)
    kind = field.type.value_type if is_coded else field.type
    values, kept = old.to_pylist(), np.ones(stored.num_rows, dtype=bool)
    try:
        for row, label in changes.items():
            kept[row] = label is not None
            if label is not None:
                text = str(label)
                values[row] = known[text] if text in known else pa.scalar(text).cast(kind).as_py()
        if is_coded:
            # The categories keep their order, and those that are not used.
            listed = [value for chunk in old.chunks for value in chunk.dictionary.to_pylist()]
            codes = {
                v: code for code, v in enumerate(dict.fromkeys(v for v in listed + values if v is not None))
            }
            indices = pa.array(map(codes.get, values), field.type.index_type)
            new = pa.DictionaryArray.from_arrays(
                indices, pa.array(list(codes), kind), ordered=field.type.ordered
            )
        else:
            new = pa.array(values, kind)
    except pa.ArrowException:
        raise InputError(
            f"a new label does not fit the type of {field.name}, which is {kind}.", file
        ) from None
    stored = stored.set_column(position, field, new)
    if kept.all():
        return stored
    # Slices work for every type, which a filter does not.
    stored, ends = with_index(stored), [-1, *np.flatnonzero(~kept).tolist(), len(kept)]
    return pa.concat_tables(stored.slice(a + 1, b - a - 1) for a, b in pairwise(ends))


def _write(pq: Any, source: Path, stored: Any, output: Path) -> None:
    """With the source's compression and its ways to store times and decimals."""
    about = pq.read_metadata(source.resolve())
    columns = [about.schema.column(i) for i in range(about.num_columns)]
    codec = about.row_group(0).column(0).compression if about.num_row_groups else "SNAPPY"
    with output.open("wb") as opened:
        pq.write_table(
            stored,
            opened,
            compression={"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(codec, codec),
            use_deprecated_int96_timestamps=any(each.physical_type == "INT96" for each in columns),
            store_decimal_as_integer=any(
                each.converted_type == "DECIMAL" and each.physical_type.startswith("INT") for each in columns
            ),
        )
    restrict(output, source)
    # Hadoop would find that its checksum no longer fits.
    output.with_name(f".{output.name}.crc").unlink(missing_ok=True)
