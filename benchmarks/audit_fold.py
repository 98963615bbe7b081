"""One fold of benchmarks.audit: flip its training labels, and see what each method finds."""

import functools
import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

import pyilp
from benchmarks.reproductions import DATA
from pyilp.bongard import CONCEPTS, SHAPES, generate_bongard
from pyilp.evaluation import flip_labels
from pyilp.methods import resolve_filter
from pyilp.readers.loading import load_text

FOLDS = 10
GENERATED_EXAMPLES = 400
CALIBRATION_BINS = 10
BONGARD = "ace/bongard-keys"


@functools.lru_cache(maxsize=2)
def dataset(name: str) -> pyilp.Dataset:
    if name in CONCEPTS:
        return load_text(generate_bongard(GENERATED_EXAMPLES, concept=name).text, name)
    return pyilp.load(DATA / name)


@functools.cache
def features(name: str) -> np.ndarray:
    """What cleanlab's forest gets: 14 counts for each drawing."""
    data = dataset(name)
    facts = pd.Series(data.to_prolog().replace(" ", "").splitlines())
    shapes = facts.str.extract(rf"^(?P<kind>{'|'.join(SHAPES)})\((?P<key>\w+),(?P<name>\w+)\)").dropna()
    kind_of = shapes.set_index(["key", "name"])["kind"].to_dict()
    nested = facts.str.extract(r"^in\((\w+),(\w+),(\w+)\)").dropna().itertuples(index=False)
    events = [
        *shapes[["key", "kind"]].itertuples(index=False),
        *facts.str.extract(r"^config\((\w+),\w+,(\w+)\)").dropna().itertuples(index=False),
        *((key, f"{kind_of[key, inner]} in {kind_of[key, outer]}") for key, inner, outer in nested),
    ]
    counts = pd.crosstab(*map(np.array, zip(*events, strict=True)))
    assert counts.shape == (len(data), 14)
    return counts.loc[data.examples.ids].to_numpy()


def cleanlab_scores(matrix: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    from cleanlab.rank import get_label_quality_scores

    codes = np.unique(labels, return_inverse=True)[1]
    forest = RandomForestClassifier(min_samples_leaf=5, random_state=seed)
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    return 1 - get_label_quality_scores(
        codes, cross_val_predict(forest, matrix, codes, cv=folds, method="predict_proba")
    )


def calibration_error(probabilities: np.ndarray, wrong: np.ndarray) -> float:
    bins = (probabilities * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, probabilities - wrong)).sum() / len(wrong))


def one_fold(name: str, percent: int, repeat: int, fold: int) -> list[dict[str, Any]]:
    warnings.simplefilter("ignore")
    data, seed = dataset(name), repeat * FOLDS + fold
    train, test = list(
        StratifiedKFold(FOLDS, shuffle=True, random_state=repeat).split(data.labels, data.labels)
    )[fold]
    X, (y, wrong) = data.examples[train], flip_labels(data.labels[train], percent / 100, seed=seed)
    # The paper's Tilde uses gain ratio, whatever the Bongard set's own settings say.
    tilde = pyilp.TildeClassifier(heuristic="gainratio" if name == BONGARD else None)

    def ranking(scores: np.ndarray) -> float:
        return average_precision_score(wrong, scores) if percent else np.nan

    def accuracy(kept: np.ndarray) -> float:
        return tilde.fit(X[kept], y[kept]).score(data.examples[test], data.labels[test])

    rows = [{"method": "none", "accuracy": accuracy(np.arange(len(y)))}]
    for method in ("IM(6)", "auto"):
        found = resolve_filter(method, tilde, seed=seed).fit(X, y)
        flagged = found.flagged_
        row = {"method": method, "accuracy": accuracy(~flagged), "flagged": flagged.mean()}
        row |= {"P(E1)": flagged[~wrong].mean(), "precision": ranking(found.scores_)}
        if percent:
            row |= {"P(E2)": 1 - flagged[wrong].mean(), "F1": f1_score(wrong, flagged)}
        if method == "auto":
            row |= {"estimate": found.noise_rate_, "estimate error": abs(found.noise_rate_ - wrong.mean())}
            row["calibration"] = calibration_error(found.scores_, wrong)
        rows.append(row)
    if percent and name == BONGARD:
        rows.append(
            {"method": "cleanlab", "precision": ranking(cleanlab_scores(features(name)[train], y, seed))}
        )
    return [{"data": name, "noise": percent} | row for row in rows]
