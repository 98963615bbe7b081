"""From the outcomes of trials to the two tables of a study."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from pyilp.evaluation.experiment import Experiment, Outcome
from pyilp.evaluation.measures import brm, cramer, ela, rdr_effect, rla
from pyilp.methods import NO_FILTER

CELL = ["dataset", "learner", "filter", "noise"]
_FILTERING = ["pct_filtered", "pct_noisy_and_filtered", "pct_noise_left", "p_e1", "p_e2", "rounds"]
_AVERAGED = [*_FILTERING, "nodes", "accuracy", "cramer", "rdr_nodes", "rdr_accuracy", "precision", "recall"]
_WITH_ERROR = ["accuracy", "nodes", "p_e1", "p_e2"]
_RUN_COLUMNS = [
    *CELL,
    "repeat",
    "fold",
    *_AVERAGED,
    "n_train",
    "n_test",
    "n_noisy",
    "fits",
    "seconds",
    "confusion",
]
_SUMMARY_COLUMNS = [
    *CELL,
    *_FILTERING,
    *("nodes", "accuracy", "cramer", "rdr_nodes", "rdr_effect_pct", "rdr_accuracy"),
    *("ela", "rla", "brm", "precision", "recall"),
    *(f"{measure}_se" for measure in _WITH_ERROR),
]


def runs_table(experiment: Experiment, outcomes: list[Outcome]) -> pd.DataFrame:
    """A row per data set, learner, filter, level, repeat and fold, in that order."""
    placed = [
        ((trial.subject, method, trial.noise, trial.repeat, trial.fold), trial, run)
        for trial, runs, _ in outcomes
        for method, run in enumerate(runs)
    ]
    rows = [
        {"dataset": experiment.subjects[trial.subject].name} | trial._asdict() | run
        for _, trial, run in sorted(placed, key=lambda entry: entry[0])
    ]
    runs = pd.DataFrame(rows, columns=_RUN_COLUMNS).astype(dict.fromkeys(_AVERAGED, float))
    runs["repeat"] += 1
    runs["fold"] += 1
    confusions, coefficients = runs["confusion"].to_numpy(), np.empty(len(runs))
    for folds in runs.groupby([*CELL, "repeat"], sort=False).indices.values():
        coefficients[folds] = cramer(np.sum(list(confusions[folds]), axis=0))
    return runs.assign(cramer=coefficients)


def summary_table(runs: pd.DataFrame, bayes_risks: Mapping[str, float]) -> pd.DataFrame:
    """A row per data set, learner, filter and level: means over the runs, and what follows from them."""
    cells = runs.groupby(CELL, sort=False)
    summary = cells[_AVERAGED].mean().join(cells[_WITH_ERROR].sem().add_suffix("_se"))
    accuracies, sizes = summary["accuracy"].to_dict(), summary["nodes"].to_dict()
    derived = []
    for (dataset, learner, filter_name, noise), cell in summary.iterrows():
        clean = accuracies.get((dataset, learner, filter_name, 0), math.nan)
        unfiltered = sizes.get((dataset, learner, NO_FILTER, noise), math.nan)
        derived.append(
            {
                "ela": ela(clean, cell["accuracy"]),
                "rla": rla(clean, cell["accuracy"]),
                "brm": brm(bayes_risks.get(dataset, math.nan), cell["accuracy"]),
                "rdr_effect_pct": rdr_effect(unfiltered, cell["nodes"], cell["rdr_nodes"]),
            }
        )
    return summary.reset_index().join(pd.DataFrame(derived))[_SUMMARY_COLUMNS]
