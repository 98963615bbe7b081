from collections import Counter

import numpy as np
import pandas as pd
import pytest

from pyilp import InputError
from pyilp.evaluation import confuse_labels, corrupt_attributes, flip_labels, transition_labels

LABELS = np.repeat(["a", "bb", "ccc"], 3000)
MATRIX = [[0.8, 0.2, 0], [0, 1, 0], [0.1, 0.3, 0.6]]


def shares(noisy):
    return pd.crosstab(LABELS, noisy, normalize="index").to_numpy()


@pytest.mark.parametrize(("rate", "count"), [(0, 0), (0.05, 18), (0.1, 35), (0.4, 141), (1, 353)])
def test_flips_are_as_many_as_in_the_paper(rate, count):
    labels = np.arange(353) % 2
    noisy, changed = flip_labels(labels, rate)
    assert changed.sum() == count
    assert (changed == (noisy != np.arange(353) % 2)).all()


def test_flips_are_seeded_and_spread_over_the_other_classes():
    first, again, other = (flip_labels(LABELS, 0.5, seed=seed).values for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()
    assert shares(first) == pytest.approx(0.25 + 0.25 * np.eye(3), abs=0.03)


def test_flips_can_reach_a_class_that_the_fold_lacks():
    assert flip_labels(["a", "a"], 1, classes=["a", "long"]).values.tolist() == ["long", "long"]


def test_confusion_touches_only_the_named_classes():
    noisy, changed = confuse_labels(LABELS, 0.1, {"a": "ccc", "ccc": "a"})
    assert Counter(zip(LABELS[changed], noisy[changed], strict=True)) == {
        ("a", "ccc"): 300,
        ("ccc", "a"): 300,
    }


def test_integer_classes_can_be_named_as_text():
    assert confuse_labels([1, 2, 10], 1, {"10": "2"}).values.tolist() == [1, 2, 2]


def test_transitions_follow_the_matrix_in_any_order():
    noisy, changed = transition_labels(LABELS, MATRIX)
    assert shares(noisy) == pytest.approx(np.array(MATRIX), abs=0.025)
    assert (changed == (noisy != LABELS)).all()
    named = pd.DataFrame(MATRIX, ["a", "bb", "ccc"], ["a", "bb", "ccc"]).iloc[[2, 0, 1], [1, 2, 0]]
    assert (transition_labels(LABELS, named).values == noisy).all()


def test_transitions_scale_to_a_rate():
    halved = (np.array(MATRIX) + np.eye(3)) / 2
    assert shares(transition_labels(LABELS, MATRIX, rate=0.1).values) == pytest.approx(halved, abs=0.025)
    assert not transition_labels(LABELS, MATRIX, rate=0).changed.any()


def test_attribute_noise_changes_a_share_of_each_column():
    table = pd.DataFrame(
        {"size": range(100), "colour": pd.Categorical(["red", "blue", "green", None] * 25), "same": "x"}
    )
    before = table.copy()
    noisy, changed = corrupt_attributes(table, 0.2)
    differs = (noisy != table) & table.notna()
    assert differs.sum().to_dict() == {"size": 20, "colour": 15, "same": 0}
    assert (changed == differs.any(axis=1)).all()
    assert noisy["size"].between(0, 99).all() and noisy.isna().equals(table.isna())
    assert table.equals(before)


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda: flip_labels(LABELS, 10), "fraction"),
        (lambda: flip_labels(["a", "a"], 0.5), "one class"),
        (lambda: confuse_labels(LABELS, 0.1, {"a": "z"}), "'z'"),
        (lambda: confuse_labels(LABELS, 0.1, {"a": "a"}), "itself"),
        (lambda: transition_labels(LABELS, np.eye(2)), "one row and one column"),
        (lambda: transition_labels(LABELS, np.ones((3, 3))), "sum to 1"),
        (lambda: transition_labels(LABELS, np.eye(3), rate=0.1), "changes no label"),
        (lambda: transition_labels(LABELS, MATRIX, rate=0.9), "at most 50%"),
    ],
)
def test_bad_noise_is_refused(corrupt, message):
    with pytest.raises(InputError, match=message):
        corrupt()


def test_attribute_noise_spans_the_widest_range():
    noisy, changed = corrupt_attributes(pd.DataFrame({"level": [-1.7e308, 1.7e308] * 10}), 0.5)
    assert changed.sum() == 10 and (noisy["level"][changed].abs() < 1.7e308).all()
