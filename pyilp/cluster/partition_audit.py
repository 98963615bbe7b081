"""The ordinary audit of each partition, and its rows of the CSV."""

import csv
import io
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.frozen import FrozenEstimator

from pyilp.auditing.audit import Audit, audit
from pyilp.auditing.decision_files import seal
from pyilp.auditing.decisions import DecisionRows
from pyilp.auditing.summary import findings_of, first_suspects
from pyilp.cluster.connection import Cluster, Future
from pyilp.cluster.findings import Outcome
from pyilp.cluster.partitions import Partitioning, Rows
from pyilp.cluster.results import result_frame
from pyilp.cluster.source import heeded
from pyilp.files import unguard_cell
from pyilp.filters import BaseFilter
from pyilp.methods import AUTO, resolve_learner

HEADER = "example label suggested score flagged predicted decision doubtful reason seen fingerprint".split()


@dataclass(frozen=True)
class Job:
    filter: str | BaseFilter
    learner: Any
    relabel: bool
    seed: int
    wants_rows: bool
    wants_suspects: bool


def audit_partitions(
    cluster: Cluster,
    plan: Partitioning,
    job: Job,
    parts: list[tuple[dict[str, object], DecisionRows | None]],
) -> list[Future]:
    """The first partition's model is that of all."""
    first = cluster.submit(_audit, plan, job, 0, *parts[0], None)
    model = cluster.submit(_model_of, first)
    return [first, *(cluster.submit(_audit, plan, job, at, *parts[at], model) for at in range(1, plan.n))]


def _model_of(result: tuple[object, tuple[Outcome, object]]) -> Any:
    return result[1][0].findings.model


def _audit(*arguments: Any) -> tuple[pd.DataFrame | None, tuple[Outcome, list[str]]]:
    (rows, outcome), said = heeded(_audit_partition, *arguments)
    return rows, (outcome, said)


def _audit_partition(
    plan: Partitioning, job: Job, part: int, rows: Rows, decided: DecisionRows | None, model: Any
) -> tuple[pd.DataFrame | None, Outcome]:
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
        outcome = Outcome(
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
    cells = [[unguard_cell(row.get(name, "")) for name in HEADER] for _, row in kept]
    return result_frame(HEADER, cells, [order[at] for at, _ in kept])


def resealed(frame: pd.DataFrame, n_rows: int) -> pd.DataFrame:
    """A seal holds the number of the file's rows, which no partition knew."""
    columns = (frame[name].tolist() for name in ("fingerprint", "label", "suggested", "flagged", "decision"))
    prints = [
        text.rpartition("-")[0] + seal(label, suggested, flagged == "true", decision, n_rows)
        for text, label, suggested, flagged, decision in zip(*columns, strict=True)
    ]
    return frame.assign(fingerprint=prints)
