"""Pooling what the partitions' audits found."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyilp.auditing.summary import SHOWN_SUSPECTS, Findings, Suspect
from pyilp.cluster.results import pooled_remarks
from pyilp.phrases import counted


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


class Outcome(NamedTuple):
    """Of a partition's own examples. Each suspect comes with its place in the order of all."""

    findings: Findings
    first_suspects: list[tuple[str, Suspect]]
    suspects: list[tuple[str, str]]


def pooled_audit(outcomes: tuple[Outcome, ...], name: str, list_suspects: bool) -> ClusterAudit:
    """The partitions' estimates err in the same way, so more of them make the interval no narrower."""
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
