"""A study as one self-contained page, and as text for a terminal."""

import pandas as pd

from pyilp import __version__
from pyilp.evaluation.papers import CITATIONS, differences
from pyilp.evaluation.studies import Study
from pyilp.evaluation.summary import CELL
from pyilp.report.rendering import render
from pyilp.report.study.findings import Lead, ela_ranking, findings, lead, under_noise, with_methods
from pyilp.report.study.panels import panels
from pyilp.report.study.tables import MEASURES, measure_table

_NOISE_MODELS = {
    "flip": "exactly that share of the training labels is changed to another class",
    "pairs": "exactly that share of each of these classes is mislabeled in training",
    "matrix": "training labels change by a transition matrix, scaled to change that share",
    "attributes": "that share of each attribute's training values is replaced at random",
}


def study_report(study: Study) -> str:
    """Return the HTML page that `pyilp study` writes as report.html."""
    runs = with_methods(study.runs)
    summary = with_methods(study.summary).join(runs.groupby(CELL)["seconds"].mean(), on=CELL)
    return render(
        "study.html",
        version=__version__,
        study=study,
        design=study.design,
        noise_model=_NOISE_MODELS[study.design.noise_kind],
        datasets=list(summary["dataset"].unique()),
        learners=list(summary["learner"].unique()),
        findings=findings(runs, summary),
        leads=_leads(runs),
        ranking=ela_ranking(summary),
        curves=panels(summary),
        tables={name: table for name in MEASURES if (table := measure_table(summary, name))},
        measures=MEASURES,
        citation=CITATIONS.get(study.preset or ""),
        differences=differences(study.summary),
    )


def study_text(study: Study) -> str:
    """Return the accuracies and the findings."""
    summary = with_methods(study.summary)
    rows = ["dataset", "method"] if summary["dataset"].nunique() > 1 else ["method"]
    accuracies = summary.set_index([*rows, "noise"])["accuracy"].unstack()
    accuracies = accuracies.reindex(summary.set_index(rows).index.unique())
    accuracies = accuracies.rename(columns="{:g} %".format).rename_axis(
        index=[None] * len(rows), columns=None
    )
    table = accuracies.to_string(float_format="{:.3f}".format)
    return "\n".join(["Accuracy by noise level", table, "", *findings(with_methods(study.runs), summary)])


def _leads(runs: pd.DataFrame) -> dict[str, Lead]:
    """The winner on each data set or, if there is only one, at each level."""
    if runs["method"].nunique() == 1:
        return {}
    if runs["dataset"].nunique() > 1:
        return {name: lead(part) for name, part in under_noise(runs).groupby("dataset", sort=False)}
    return {f"{level:g} %": lead(part) for level, part in runs.groupby("noise")}
