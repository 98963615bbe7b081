import math

import numpy as np
import pytest
from scipy.stats.contingency import association

from pyilp.evaluation import brm, confusion_matrix, cramer, ela, filter_measures, rdr_effect, rla


def test_confusion_has_true_classes_as_rows():
    counts = confusion_matrix(list("aaabb"), list("abcbb"))
    assert list(counts.index) == list(counts.columns) == list("abc")
    assert counts.to_numpy().tolist() == [[1, 1, 1], [0, 2, 0], [0, 0, 0]]


def test_cramer_of_two_classes_is_the_phi_coefficient():
    assert cramer([[40, 10], [5, 45]]) == pytest.approx((40 * 45 - 10 * 5) / math.sqrt(50 * 50 * 45 * 55))


def test_cramer_agrees_with_scipy():
    counts = np.random.default_rng(0).integers(1, 30, (4, 4))
    assert cramer(counts) == pytest.approx(association(counts, method="cramer"))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([[7, 0], [3, 0]], 0),
        ([[5]], 0),
        ([[4, 0, 0], [0, 6, 0], [0, 0, 0]], 1),
        # A class that is never predicted still counts in k: chi² = 30 and n = 30.
        ([[10, 0, 0], [0, 10, 0], [0, 10, 0]], math.sqrt(30 / (30 * 2))),
    ],
)
def test_cramer_with_empty_rows_and_columns(counts, expected):
    assert cramer(counts) == pytest.approx(expected)


def test_filter_measures():
    noisy = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
    flagged = [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]
    assert filter_measures(noisy, flagged) == pytest.approx(
        {
            "pct_filtered": 50,
            "pct_noisy_and_filtered": 30,
            "pct_noise_left": 20,
            "p_e1": 2 / 6,
            "p_e2": 1 / 4,
            "precision": 3 / 5,
            "recall": 3 / 4,
        }
    )


def test_undefined_filter_measures_are_nan():
    measures = filter_measures([0, 0], [0, 0])
    assert {name for name, value in measures.items() if math.isnan(value)} == {"p_e2", "precision", "recall"}


def test_robustness_measures():
    assert ela(0.95, 0.93) == pytest.approx(0.0736, abs=1e-4)  # Nazari et al.: iris, tree, 10 %.
    assert rla(0.8, 0.6) == pytest.approx(0.25)
    assert brm(0.1, 0.75) == pytest.approx(1.5)
    assert all(map(math.isnan, [ela(0, 0.5), rla(0, 0.5), brm(0, 0.5)]))


def test_random_reduction_effect_matches_the_appendix():
    assert rdr_effect(9.2, 5.1, 8.5) == pytest.approx(17.07, abs=0.005)
    assert rdr_effect(7.2, 6.3, 8.1) == pytest.approx(-100)
    assert math.isnan(rdr_effect(8.5, 8.5, 8.1))
    assert math.isnan(rdr_effect(11.6, 12.2, 10.4))


def test_whole_numbers_are_the_same_class_as_floats():
    assert confusion_matrix([1, 2, 2], [1.0, 2.0, 1.0]).to_numpy().tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("measure", "arguments", "message"),
    [
        (ela, (98, 90), "fractions"),
        (filter_measures, ([3, 7], [0, 2]), "boolean masks"),
        (cramer, ([[1, 2, 3], [4, 5, 6]],), "a row and a column"),
        (confusion_matrix, (["a"], ["b"], ["a"]), "class b occurs"),
    ],
)
def test_a_measure_refuses_what_it_would_misread(measure, arguments, message):
    with pytest.raises(ValueError, match=message):
        measure(*arguments)
