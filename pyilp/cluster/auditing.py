"""`pyilp.audit_on_cluster`: each partition is a random sample of the examples, and gets an ordinary audit."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator

from pyilp.auditing.audit import Audit, audit
from pyilp.auditing.decision_files import seal
from pyilp.auditing.decisions import DecisionRows
from pyilp.auditing.summary import SHOWN_SUSPECTS, Findings, Suspect, findings_of, first_suspects
from pyilp.cluster.connection import Cluster, Future, cluster_at
from pyilp.cluster.frames import bucket_of, texts_array
from pyilp.cluster.guests import choose_guests, count_labels
from pyilp.cluster.limits import PARTITION_ROWS
from pyilp.cluster.links import FanOut, check_key, follow_links, inner_links
from pyilp.cluster.partitions import Partitioning, Rows, partition
from pyilp.cluster.programs import paths_of
from pyilp.cluster.reach import Planner, Reach, Step, covers
from pyilp.cluster.results import guard, pooled_remarks, result_frame, write_sorted
from pyilp.cluster.source import Request, find_tables, heeded, read_tables
from pyilp.cluster.survey import survey
from pyilp.errors import InputError, warn
from pyilp.files import StrPath, unguard_cell, write_text
from pyilp.filters import BaseFilter
from pyilp.methods import AUTO, filter_name, resolve_learner
from pyilp.phrases import counted
from pyilp.schema import Link, TableSchema

_HEADER = "example label suggested score flagged predicted decision doubtful reason seen fingerprint".split()


@dataclass(frozen=True, eq=False, repr=False)
class ClusterAudit(Findings):
    """What `audit_on_cluster` found in all partitions together. The rows on the examples are in its output."""

    partitions: int
    first_suspects: list[Suspect]
    suspects: list[str] | None
    """With `list_suspects`, the ids of all flagged examples, the most suspicious first."""

    def __repr__(self) -> str:
        found = f"{self.filter_name} flags {self.n_flagged} of {self.n_examples} examples"
        return f"<Audit of {counted(self.partitions, 'partition')}: {found}>"


@dataclass(frozen=True)
class _Job:
    filter: str | BaseFilter
    learner: Any
    relabel: bool
    seed: int
    wants_rows: bool
    wants_suspects: bool


class _Outcome(NamedTuple):
    """Of a partition's own examples. Each suspect comes with its place in the order of all."""

    findings: Findings
    first_suspects: list[tuple[str, Suspect]]
    suspects: list[tuple[str, str]]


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
    decided = None if decisions is None else _read_decisions(decisions)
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
        # These lead to no row that a partition lacks.
        inner = inner_links(cluster, spread, schema)
        fan_outs |= dict.fromkeys(inner, FanOut(0, 0))
        reach, n, closed = Planner(schema, counts.total(), sizes, fan_outs, partition_rows).for_audit()
        schema.closed = [(step.link, step.upward) for step in closed]
        for note in (*found.notes, *surveyed.notes, *_on_partitions(schema, reach, closed, inner, n)):
            if on_note:
                on_note(note)
        guests, guest_ids = choose_guests(cluster, examples, schema, counts, n)
        plan = Partitioning(found.name, request, schema, spread.outlines, n, True, guests)
        job = _Job(filter, learner, relabel, seed, output is not None, list_suspects)
        parts = zip(partition(cluster, spread, plan, reach), _split(decided, guest_ids, n), strict=True)
        results = _audit_all(cluster, plan, job, list(parts))
        outcomes, said = zip(
            *cluster.gather(cluster.map(getitem, results, 1), "Auditing", "partitions"), strict=True
        )
        for message in pooled_remarks(said):
            warn(message)
        pooled = _pooled(outcomes, name, list_suspects)
        program = pooled.model.to_prolog() if hasattr(pooled.model, "to_prolog") else None
        if program is not None and schema.relations:
            _warn_of_overreach(program, plan, reach)
        if output is not None:
            header = [column for column in _HEADER if column != "decision" or pooled.n_decided]
            sealed = partial(_sealed, n_rows=pooled.n_examples)
            write_sorted(cluster, cluster.map(getitem, results, 0), header, output, sealed)
    if model is not None and program is not None:
        write_text(model, program)
    return pooled


def _read_decisions(source: StrPath | pd.DataFrame) -> DecisionRows:
    decided = DecisionRows.read(source)
    for line, _ in ((line, row) for line, row in decided.rows if row.get("sample", "").strip()):
        raise InputError(
            "a random sample is not kept up on a cluster. Remove the column sample, or leave out --scheduler.",
            decided.path,
            line,
        )
    return decided


def _split(decided: DecisionRows | None, guests: list[str], n: int) -> list[DecisionRows | None]:
    """Each partition's decisions: on its own examples, and on the guests."""
    if decided is None:
        return [None] * n
    names, everywhere = [row["example"] for _, row in decided.rows], set(guests)
    parts = [DecisionRows(decided.path, []) for _ in range(n)]
    for entry, name, home in zip(
        decided.rows, names, bucket_of([texts_array(names)], n).tolist(), strict=True
    ):
        for part in parts if unguard_cell(name) in everywhere else [parts[home]]:
            part.rows.append(entry)
    return list(parts)


def _audit_all(
    cluster: Cluster,
    plan: Partitioning,
    job: _Job,
    parts: list[tuple[dict[str, object], DecisionRows | None]],
) -> list[Future]:
    """The first partition's model is that of all."""
    first = cluster.submit(_audit, plan, job, 0, *parts[0], None)
    model = cluster.submit(_model_of, first)
    return [first, *(cluster.submit(_audit, plan, job, at, *parts[at], model) for at in range(1, plan.n))]


def _model_of(result: tuple[object, tuple[_Outcome, object]]) -> Any:
    return result[1][0].findings.model


def _audit(*arguments: Any) -> tuple[pd.DataFrame | None, tuple[_Outcome, list[str]]]:
    (rows, outcome), said = heeded(_audit_partition, *arguments)
    return rows, (outcome, said)


def _audit_partition(
    plan: Partitioning, job: _Job, part: int, rows: Rows, decided: DecisionRows | None, model: Any
) -> tuple[pd.DataFrame | None, _Outcome]:
    with plan.loaded(part, rows) as (data, own, _):
        own, learner = own[data.labelled], resolve_learner(job.learner, data, seed=job.seed, n_jobs=1)
        if "linked_labels" in learner.get_params():
            learner.set_params(linked_labels=False)
        # A voting filter needs a learner of its own. With auto, no second model need be fitted.
        learner = FrozenEstimator(model) if model is not None and job.filter == AUTO else learner
        found = audit(
            data, job.filter, learner=learner, relabel=job.relabel, decisions=decided, seed=job.seed, n_jobs=1
        )
        found = found if model is None else replace(found, model=model)
        order, ids = _order(found), data.examples.ids
        outcome = _Outcome(
            replace(findings_of(found, own), model=found.model if model is None else None),
            [(order[at], suspect) for at, suspect in first_suspects(found, own).items()],
            [
                (order[at], ids[at])
                for at in np.flatnonzero(found.flagged & own & job.wants_suspects).tolist()
            ],
        )
        return _result(found, own, order) if job.wants_rows else None, outcome


def _order(found: Audit) -> list[str]:
    """Texts that sort the examples of all partitions as `Audit.ranking` does those of one."""
    falling = ~(found.scores + 0.0).view(np.uint64)
    parts = zip(found.flagged.tolist(), falling.tolist(), found.data.examples.ids.tolist(), strict=True)
    return [f"{int(not flagged)}{score:016x}{len(name):06d}{name}" for flagged, score, name in parts]


def _result(found: Audit, own: np.ndarray, order: list[str]) -> pd.DataFrame:
    written = csv.DictReader(io.StringIO(found.to_csv(), newline=""))
    kept = [(at, row) for at, row in zip(found.ranking.tolist(), written, strict=True) if own[at]]
    cells = [[unguard_cell(row.get(name, "")) for name in _HEADER] for _, row in kept]
    return result_frame(_HEADER, cells, [order[at] for at, _ in kept])


def _sealed(frame: pd.DataFrame, n_rows: int) -> pd.DataFrame:
    """A seal holds the number of the file's rows, which no partition knew."""
    columns = (frame[name].tolist() for name in ("fingerprint", "label", "suggested", "flagged", "decision"))
    prints = [
        text.rpartition("-")[0] + seal(label, suggested, flagged == "true", decision, n_rows)
        for text, label, suggested, flagged, decision in zip(*columns, strict=True)
    ]
    return frame.assign(fingerprint=prints)


def _pooled(outcomes: tuple[_Outcome, ...], name: str, list_suspects: bool) -> ClusterAudit:
    """The partitions' errors are alike, so the interval is their mean, and no narrower."""
    parts = [outcome.findings for outcome in outcomes]
    weights, first = [each.n_examples for each in parts], parts[0]
    intervals = [each.noise_interval for each in parts if each.noise_interval]
    low, high = np.average(intervals, axis=0, weights=weights).tolist() if intervals else (0, 0)
    confusion = first.confusion
    for each in parts[1:]:
        confusion = confusion.add(each.confusion, fill_value=0).fillna(0)
    n_flagged = sum(each.n_flagged for each in parts)
    shown = sorted(
        (pair for outcome in outcomes for pair in outcome.first_suspects), key=lambda pair: pair[0]
    )
    return ClusterAudit(
        n_examples=sum(weights),
        n_flagged=n_flagged,
        n_doubtful=sum(each.n_doubtful for each in parts),
        n_decided=sum(each.n_decided for each in parts),
        noise_rate=float(np.average([each.noise_rate for each in parts], weights=weights)),
        noise_interval=(low, high) if intervals else None,
        confusion=confusion,
        notes=pooled_remarks([each.notes for each in parts]),
        model=first.model,
        filter_name=name,
        relabel=first.relabel,
        task=first.task,
        partitions=len(parts),
        first_suspects=[suspect for _, suspect in shown[: min(n_flagged or len(shown), SHOWN_SUSPECTS)]],
        suspects=[name for _, name in sorted(p for each in outcomes for p in each.suspects)]
        if list_suspects
        else None,
    )


def _on_partitions(
    schema: TableSchema, reach: Reach, closed: list[Step], inner: list[Link], n: int
) -> list[str]:
    notes = [f"partitions: {n:,}. The model is learned from the first"]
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
