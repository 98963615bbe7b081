"""An audit in a few lines for people, and in a few numbers for programs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyilp.auditing.audit import Audit
from pyilp.export.wording import model_text
from pyilp.methods import estimates_noise
from pyilp.phrases import listed

SHOWN_SUSPECTS = 15
SHOWN_CONFUSIONS = 5
SHOWN_MODEL_LINES = 60


@dataclass(frozen=True, eq=False)
class Findings:
    """What an audit says of its examples as a whole. The fields that `Audit` has too mean the same."""

    n_examples: int
    n_flagged: int
    n_doubtful: int
    n_decided: int
    noise_rate: float
    noise_interval: tuple[float, float] | None
    confusion: pd.DataFrame
    notes: list[str]
    model: Any
    filter_name: str
    relabel: bool
    task: str


class Suspect(NamedTuple):
    """As the summary shows it."""

    example: str
    label: str
    other: str
    """The suggested label or, for an example that is only doubtful, its rival."""
    score: str
    cause: str
    reason: str


def findings_of(audit: Audit, among: NDArray[np.bool_] | None = None) -> Findings:
    """Of all the examples, or of some. The estimate of the noise is always that of all."""
    confusion = audit.confusion
    if among is None:
        among = np.ones(len(audit.flagged), dtype=bool)
    elif not confusion.empty:
        present = audit.decided != "drop"
        confusion = confusion * pd.Series(among[present]).groupby(audit.labels[present]).mean()
    return Findings(
        n_examples=int(among.sum()),
        n_flagged=int(audit.flagged[among].sum()),
        n_doubtful=int(audit.doubtful[among].sum()),
        n_decided=int((audit.decided[among] != "").sum()),
        noise_rate=audit.noise_rate,
        noise_interval=audit.noise_interval,
        confusion=confusion,
        notes=audit.notes,
        model=audit.model,
        filter_name=audit.filter_name,
        relabel=audit.relabel,
        task=audit.data.task,
    )


def first_suspects(audit: Audit, among: NDArray[np.bool_] | bool = True) -> dict[int, Suspect]:
    """By their positions: the first flagged examples or, without any, the first doubtful ones."""
    flagged, ids, spell = audit.flagged & among, audit.data.examples.ids, audit.data.kind.spell
    suspects = audit.ranking[(flagged if flagged.any() else audit.doubtful & among)[audit.ranking]]
    return {
        at: Suspect(
            str(ids[at]),
            spell(audit.labels[at]),
            spell(audit.suggested[at] if flagged[at] else audit.reasons[at].label),
            f"{audit.scores[at]:.3f}",
            audit.causes[at],
            audit.reasons[at].text,
        )
        for at in suspects[:SHOWN_SUSPECTS].tolist()
    }


def summary_values(audit: Audit) -> dict[str, Any]:
    """What `pyilp audit --json` prints."""
    suspects = audit.data.examples.ids[audit.ranking[: audit.flagged.sum()]].tolist()
    sample = audit.sample and asdict(audit.sample) | {"undecided": _undecided_sample(audit)}
    return findings_values(findings_of(audit), suspects) | {"sample": sample}


def findings_values(found: Findings, suspects: list[str]) -> dict[str, Any]:
    return {
        "examples": found.n_examples,
        "filter": found.filter_name,
        "flagged": found.n_flagged,
        "noise_rate": found.noise_rate,
        "classes": found.confusion.index.tolist(),
        "confusion": found.confusion.round(2).to_numpy().tolist(),
        "nodes": getattr(found.model, "n_nodes_", None),
        "suspects": suspects,
        "notes": found.notes,
        "doubtful": found.n_doubtful,
        "noise_interval": found.noise_interval,
        "task": found.task,
        "sample": None,
    }


def summary_text(audit: Audit, *, prolog: bool = False) -> str:
    """The findings, the first suspects and the model."""
    return findings_text(
        findings_of(audit), list(first_suspects(audit).values()), _sample(audit), prolog=prolog
    )


def findings_text(
    found: Findings, suspects: Sequence[Suspect], sample: Sequence[str] = (), *, prolog: bool = False
) -> str:
    parts = [_counts(found), _suspects(found, suspects), sample, _model(found, prolog)]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _counts(found: Findings) -> list[str]:
    n_flagged, n = found.n_flagged, found.n_examples
    lines = [f"Examples: {n}", f"Flagged by {found.filter_name}: {n_flagged} ({n_flagged / n:.1%})"]
    if n_doubtful := found.n_doubtful - n_flagged:
        lines.append(f"Doubtful, and worth a look too: {n_doubtful}")
    if found.n_decided:
        lines.append(f"Already decided: {found.n_decided}")
    if not estimates_noise(found.filter_name):
        return lines
    lines.append(f"Estimated noise{' that is left' * bool(found.n_decided)}: {found.noise_rate:.1%}")
    if found.noise_interval:
        lines[-1] += ", probably between {:.1%} and {:.1%}".format(*found.noise_interval)
    classes, counts = found.confusion.index, found.confusion.to_numpy().round()
    np.fill_diagonal(counts, 0)
    for cell in np.argsort(-counts, axis=None, kind="stable")[: SHOWN_CONFUSIONS * bool(n_flagged)]:
        true, label = divmod(int(cell), len(classes))
        if counts[true, label]:
            lines.append(
                f"  about {counts[true, label]:.0f} of class {classes[true]} labelled {classes[label]}"
            )
    return lines + [f"Note: {note}" for note in found.notes]


def _suspects(found: Findings, shown: Sequence[Suspect]) -> list[str]:
    """Under each is its reason."""
    if not shown:
        return []
    heading, other = ("example", "suggested") if found.n_flagged else ("doubtful", "rival")
    rows = [(heading, "label", other, "score", "cause" * any(each.cause for each in shown))]
    rows += [each[:5] for each in shown]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    header, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    explained = [f"{line}\n    {each.reason}" for each, line in zip(shown, lines, strict=True)]
    more = (found.n_flagged or found.n_doubtful) - SHOWN_SUSPECTS
    return [header, *explained] + ([f"... and {more} more. -o FILE writes them all."] if more > 0 else [])


def _undecided_sample(audit: Audit) -> list[str]:
    return list(audit.data.examples.ids[audit.sampled & (audit.decided == "")].tolist())


def _sample(audit: Audit) -> list[str]:
    lines = [audit.sample.text] if audit.sample else []
    if waiting := _undecided_sample(audit):
        lines.append(f"To review: {listed(waiting, SHOWN_SUSPECTS)}. --report and -o mark them all.")
    return lines


def _model(found: Findings, prolog: bool) -> list[str]:
    if not hasattr(found.model, "to_text"):
        return []
    source = "with the suggested labels" if found.relabel else "without the suspects"
    lines = model_text(found.model, prolog).split("\n")
    if (more := len(lines) - SHOWN_MODEL_LINES) > 0:
        lines[SHOWN_MODEL_LINES:] = [f"... and {more} more lines. --model FILE writes the whole model."]
    return [f"Learned {source}:" if found.n_flagged else "Learned:", *lines]
