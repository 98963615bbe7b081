"""`pyilp.predict_on_cluster`: a model file's predictions, exactly as one process makes them."""

from dataclasses import replace
from operator import getitem
from typing import Any

import numpy as np
import pandas as pd

from pyilp.cluster.connection import cluster_at
from pyilp.cluster.limits import PARTITION_ROWS
from pyilp.cluster.links import check_key, follow_links
from pyilp.cluster.partitions import Partitioning, Rows, partition
from pyilp.cluster.programs import paths_of
from pyilp.cluster.reach import Planner
from pyilp.cluster.results import guard, pooled_remarks, result_frame, write_sorted
from pyilp.cluster.source import Request, find_tables, heeded, read_tables
from pyilp.cluster.survey import survey
from pyilp.errors import InputError, warn
from pyilp.export.model_file import ModelFile, read_model_file
from pyilp.files import StrPath
from pyilp.readers.loading import check_task
from pyilp.schema import TableSchema


def predict_on_cluster(
    model: StrPath,
    path: StrPath,
    scheduler: str,
    *,
    output: StrPath,
    partition_rows: int = PARTITION_ROWS,
    **reading: Any,
) -> None:
    """Write the CSV of `pyilp predict` to `output`, for the tables at `path`, on the Dask cluster with this scheduler.

    `model` is a model file. A partition holds about `partition_rows` rows. The other keywords are those of `load`.
    """
    file, request = read_model_file(model), Request.of(path, partition_rows, reading)
    if not isinstance(file.schema, TableSchema):
        raise InputError("this model was learned from Prolog facts, so leave out --scheduler.", model)
    if file.details.labels:
        raise InputError(
            "this model uses the labels of linked examples, which it must find among all the data. "
            "Leave out --scheduler, or learn it with --no-linked-labels.",
            model,
        )
    check_task(request.options.task, file.schema)
    paths = paths_of(file.text, file.details.name, file.schema, request.safety, file.path)
    guard([output], [model])
    with cluster_at(scheduler) as cluster:
        found = find_tables(cluster, request, file.schema)
        guard([output], found.inputs)
        spread = read_tables(cluster, found, request.origin.place)
        surveyed, spread = survey(cluster, spread, found.options, partition_rows, file)
        schema, sizes = surveyed.schema, {name: table.n_rows for name, table in spread.outlines.items()}
        fan_outs = follow_links(cluster, spread, schema)
        check_key(cluster, spread, schema)
        reach, n = Planner(schema, sizes[schema.target.table], sizes, fan_outs, partition_rows).for_model(
            paths
        )
        request = replace(request, options=found.options)
        plan = Partitioning(
            found.name, request, schema, spread.outlines, n, False, np.zeros(0, dtype=np.int64)
        )
        results = [
            cluster.submit(heeded, _predict, plan, part, rows, file)
            for part, rows in enumerate(partition(cluster, spread, plan, reach))
        ]
        for message in pooled_remarks(
            cluster.gather(cluster.map(getitem, results, 1), "Predicting", "partitions")
        ):
            warn(message)
        write_sorted(cluster, cluster.map(getitem, results, 0), file.header, output)


def _predict(plan: Partitioning, part: int, rows: Rows, model: ModelFile) -> pd.DataFrame:
    if rows[plan.schema.target.table].empty:
        return result_frame(model.header, [], [])
    with plan.loaded(part, rows) as (data, own, numbers):
        order = [f"{number:020d}" for number in numbers[own].tolist()]
        return result_frame(model.header, model.rows(data.all_examples[own]), order)
