"""`pyilp.audit_on_cluster`: each partition is a random sample of the examples, and gets an ordinary audit."""

from collections.abc import Callable
from functools import partial
from operator import getitem
from typing import Any

import pandas as pd

from pyilp.cluster.connection import cluster_at
from pyilp.cluster.decisions import by_partition, read_rows
from pyilp.cluster.findings import ClusterAudit, pooled_audit
from pyilp.cluster.guests import choose_guests, count_labels
from pyilp.cluster.limits import PARTITION_ROWS
from pyilp.cluster.links import FanOut, check_key, follow_links, inner_links
from pyilp.cluster.partition_audit import HEADER, Job, audit_partitions, resealed
from pyilp.cluster.partitions import Partitioning, partition
from pyilp.cluster.programs import paths_of
from pyilp.cluster.reach import Planner, Reach, Step, covers
from pyilp.cluster.results import guard, pooled_remarks, write_sorted
from pyilp.cluster.source import Request, find_tables, read_tables
from pyilp.cluster.survey import survey
from pyilp.errors import InputError, warn
from pyilp.files import StrPath, write_text
from pyilp.filters import BaseFilter
from pyilp.methods import AUTO, filter_name, resolve_learner
from pyilp.readers.tables.notes import describe
from pyilp.schema import Link, TableSchema


def audit_on_cluster(
    path: StrPath,
    scheduler: str,
    *,
    output: StrPath | None = None,
    model: StrPath | None = None,
    filter: str | BaseFilter = AUTO,
    learner: Any = "tilde",
    relabel: bool = False,
    decisions: StrPath | pd.DataFrame | None = None,
    seed: int = 0,
    partition_rows: int = PARTITION_ROWS,
    list_suspects: bool = False,
    on_note: Callable[[str], object] | None = None,
    **reading: Any,
) -> ClusterAudit:
    """Audit the tables at `path` on the Dask cluster with this scheduler. No process holds them all.

    The CSV of `pyilp audit` is written to `output`, and the model's program to `model`. A partition holds about
    `partition_rows` rows. `on_note` is called with each line on what was inferred, before the long work starts.
    The other keywords are those of `audit` and of `load`.
    """
    request, name = Request.of(path, partition_rows, reading), filter_name(filter)
    decided = None if decisions is None else read_rows(decisions)
    if not hasattr(resolve_learner(learner), "to_prolog") and model is not None:
        raise InputError("this learner has no Prolog form, so leave out the model's file.")
    guard([output, model], [None if isinstance(decisions, pd.DataFrame) else decisions])
    with cluster_at(scheduler) as cluster:
        found = find_tables(cluster, request, None)
        guard([output, model], found.inputs)
        spread = read_tables(cluster, found, request.origin.place)
        surveyed, spread = survey(cluster, spread, found.options, partition_rows)
        schema, sizes = surveyed.schema, {name: table.n_rows for name, table in spread.outlines.items()}
        fan_outs = follow_links(cluster, spread, schema)
        check_key(cluster, spread, schema)
        if decided and schema.keys[schema.target.table] is None:
            raise InputError(
                f"{schema.target.table} has no key, so a decision would have to be looked for among all its rows. "
                "Give it a key, or leave out --scheduler.",
                decided.path,
            )
        examples = spread.frames[schema.target.table]
        counts = count_labels(cluster, examples, schema)
        if not counts.total():
            raise InputError("there are no labelled examples to audit.", found.name)
        # A link within an example leads to rows that its partition has anyway, so it costs nothing.
        inner = inner_links(cluster, spread, schema)
        fan_outs |= dict.fromkeys(inner, FanOut(0, 0))
        reach, n, closed = Planner(schema, counts.total(), sizes, fan_outs, partition_rows).for_audit()
        schema.closed = [(step.link, step.upward) for step in closed]
        inferred = dict.fromkeys(describe(schema, spread.outlines))
        for note in (*found.notes, *inferred, *_on_partitions(schema, reach, closed, inner, n)):
            if on_note:
                on_note(note)
        guests, guest_ids = choose_guests(cluster, examples, schema, counts, n)
        plan = Partitioning(found.name, request, schema, spread.outlines, n, True, guests)
        job = Job(filter, learner, relabel, seed, output is not None, list_suspects)
        parts = zip(partition(cluster, spread, plan, reach), by_partition(decided, guest_ids, n), strict=True)
        results = audit_partitions(cluster, plan, job, list(parts))
        outcomes, said = zip(
            *cluster.gather(cluster.map(getitem, results, 1), "Auditing", "partitions"), strict=True
        )
        for message in pooled_remarks(said):
            warn(message)
        pooled = pooled_audit(outcomes, name, list_suspects)
        program = pooled.model.to_prolog() if hasattr(pooled.model, "to_prolog") else None
        if program is not None and schema.relations:
            _warn_of_overreach(program, plan, reach)
        if output is not None:
            header = [column for column in HEADER if column != "decision" or pooled.n_decided]
            sealed = partial(resealed, n_rows=pooled.n_examples)
            write_sorted(cluster, cluster.map(getitem, results, 0), header, output, sealed)
    if model is not None and program is not None:
        write_text(model, program)
    return pooled


def _on_partitions(
    schema: TableSchema, reach: Reach, closed: list[Step], inner: list[Link], n: int
) -> list[str]:
    notes = [f"partitions: {n:,}" + ". The model is learned from the first" * (n > 1)]
    notes += [f"not followed, as it would bring too many rows into each partition: {step}" for step in closed]
    back = (lasts for level in reach for step, lasts in level.items() if step.end == schema.target.table)
    if n > 1 and any(last is None or last.link not in inner for lasts in back for last in lasts):
        notes.append(
            "an example that is linked from another partition counts there with its rows, but not its label"
        )
    return notes


def _warn_of_overreach(program: str, plan: Partitioning, reach: Reach) -> None:
    """A tree's tests can build on each other, and so go further round a cycle of links than any one test."""
    paths = paths_of(program, "predicted", plan.schema, plan.request.safety, "the model")
    if beyond := [len(path) for path in paths if not covers(reach, path)]:
        warn(
            f"the model follows {max(beyond)} links in a row, and a partition holds the rows within {len(reach)}. "
            "For its exact predictions, use pyilp predict in place of the column predicted."
        )
