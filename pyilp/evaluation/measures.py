"""Measures of classifiers, of filters and of robustness. An undefined value is NaN."""

import math
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from pyilp.errors import InputError


def confusion_matrix(true: Any, predicted: Any, classes: Any = None) -> pd.DataFrame:
    """Count examples by true class (rows) and predicted class (columns)."""
    true, predicted = np.asarray(true), np.asarray(predicted)
    if true.shape != predicted.shape or true.ndim != 1:
        raise InputError("give two lists of the same length: the true classes and the predicted ones.")
    true, predicted = np.split(labels := np.concatenate([true, predicted]), 2)
    known = np.unique(labels) if classes is None else np.asarray(classes)
    if unknown := set(map(str, labels.tolist())) - set(map(str, known)):
        raise InputError(f"the class {min(unknown)} occurs, but is not among `classes`.")
    return confusion_frame(confusion_counts(true, predicted, known), known)


def confusion_counts(true: Any, predicted: Any, classes: np.ndarray) -> np.ndarray:
    code = {str(label): at for at, label in enumerate(classes)}
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    for row, column in zip(np.asarray(true).tolist(), np.asarray(predicted).tolist(), strict=True):
        counts[code[str(row)], code[str(column)]] += 1
    return counts


def confusion_frame(counts: np.ndarray, classes: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(counts, pd.Index(classes, name="true"), pd.Index(classes, name="predicted"))


def cramer(confusion: Any) -> float:
    """Cramér's coefficient, sqrt(chi² / (n (k - 1))), for the k classes that occur."""
    counts = np.asarray(confusion, dtype=float)
    if counts.ndim != 2 or counts.shape[0] != counts.shape[1]:
        raise InputError("a confusion matrix has a row and a column for each class.")
    rows, columns = counts.sum(axis=1), counts.sum(axis=0)
    if not counts.any():
        return math.nan
    if np.count_nonzero(columns) == 1:
        return 0.0
    expected = np.outer(rows, columns) / counts.sum()
    possible = expected > 0
    chi_squared = ((counts - expected)[possible] ** 2 / expected[possible]).sum()
    return min(1.0, math.sqrt(chi_squared / (counts.sum() * (np.count_nonzero(rows + columns) - 1))))


def class_measures(confusion: pd.DataFrame, true: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    """A row for each class, against all the others. `true` holds positions among the confusion matrix's classes."""
    counts, rows = confusion.to_numpy(), []
    for at, scores in enumerate(probabilities.T):
        members = true == at
        ranked = members.any() and not members.all() and not np.isnan(scores).any()
        rows.append(
            {
                "examples": counts[at].sum(),
                "precision": _ratio(counts[at, at], counts[:, at].sum()),
                "recall": _ratio(counts[at, at], counts[at].sum()),
                "auc": roc_auc_score(members, scores) if ranked else math.nan,
                "average_precision": average_precision_score(members, scores) if ranked else math.nan,
            }
        )
    return pd.DataFrame(rows, confusion.index.rename("class"))


def filter_measures(noisy: Any, flagged: Any, wrong_after: Any = None) -> dict[str, float]:
    """Score a filter's `flagged` mask against the `noisy` mask.

    `wrong_after` says, for each example that the filter passes on, whether it is wrong. The default suits
    a filter that drops what it flags.
    """
    if np.shape(noisy) != np.shape(flagged) or not all(map(_is_mask, (noisy, flagged))):
        raise InputError("noisy and flagged must be boolean masks, each with an entry for every example.")
    noisy, flagged = np.asarray(noisy, dtype=bool), np.asarray(flagged, dtype=bool)
    left = noisy[~flagged] if wrong_after is None else np.asarray(wrong_after)
    found = (noisy & flagged).sum()
    return {
        "pct_filtered": _ratio(100 * flagged.sum(), len(flagged)),
        "pct_noisy_and_filtered": _ratio(100 * found, len(flagged)),
        "pct_noise_left": _ratio(100 * left.sum(), len(left)),
        "p_e1": _ratio(flagged.sum() - found, (~noisy).sum()),
        "p_e2": _ratio(noisy.sum() - found, noisy.sum()),
        "precision": _ratio(found, flagged.sum()),
        "recall": _ratio(found, noisy.sum()),
    }


def _is_mask(values: Any) -> bool:
    return np.asarray(values).dtype == bool or bool(np.isin(values, (0, 1)).all())


def ela(clean_accuracy: float, noisy_accuracy: float) -> float:
    """Equalized loss of accuracy, (1 - Ax) / A0."""
    _check_fractions(clean_accuracy, noisy_accuracy)
    return _ratio(1 - noisy_accuracy, clean_accuracy)


def rla(clean_accuracy: float, noisy_accuracy: float) -> float:
    """Relative loss of accuracy, (A0 - Ax) / A0."""
    _check_fractions(clean_accuracy, noisy_accuracy)
    return _ratio(clean_accuracy - noisy_accuracy, clean_accuracy)


def brm(bayes_risk: float, noisy_accuracy: float) -> float:
    """Kharin's robustness measure, (Ex - E) / E, for the error rate Ex and the Bayes risk E."""
    _check_fractions(bayes_risk, noisy_accuracy)
    return _ratio(1 - noisy_accuracy - bayes_risk, bayes_risk)


def rdr_effect(unfiltered_size: float, filtered_size: float, reduced_size: float) -> float:
    """The percentage of a filter's cut in tree size that random reduction also achieves. NaN with no cut."""
    cut = round(unfiltered_size - filtered_size, 9)
    return _ratio(100 * (unfiltered_size - reduced_size), cut)


def _check_fractions(*values: float) -> None:
    for value in values:
        if value < 0 or value > 1:
            raise InputError(f"accuracy and risk are fractions from 0 to 1, not {value:g}.")


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole > 0 else math.nan
