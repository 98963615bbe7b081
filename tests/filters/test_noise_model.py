import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

from pyilp.filters import Theory, score_labels
from pyilp.filters.noise_model import Form, NoiseModel

EVEN = np.eye(3) * 0.7 + 0.1


def labelled(matrix, n, sharpness):
    """True classes, labels that passed through the noise matrix, and a rough opinion of those labels."""
    rng = np.random.default_rng(0)
    chances = softmax(sharpness * rng.normal(size=(n, len(matrix))), axis=1)

    def draw(rows):
        return (rows.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1)

    true = draw(chances)
    learned = 0.8 * chances @ matrix + 0.2 * rng.dirichlet(np.ones(len(matrix)), n)
    return true, draw(np.array(matrix)[true]), learned


@pytest.mark.parametrize("form", [Form(False, True), Form(True, True), Form(False, False)])
def test_the_gradient_is_that_of_the_cost(form):
    _, labels, opinion = labelled(EVEN, 50, 2)
    opinions = np.stack([opinion.T, opinion[::-1].T][: 2 - form.exact])
    model = NoiseModel(opinions, labels, np.bincount(labels) / 50, form)
    point = np.random.default_rng(1).normal(size=model.n_unknowns)
    numeric = approx_fprime(point, lambda at: model.cost(at, 0.2)[0], 1e-7)
    assert model.cost(point, 0.2)[1] == pytest.approx(numeric, abs=1e-4)


def test_scores_are_calibrated_and_the_interval_holds_the_rate():
    true, labels, opinion = labelled(EVEN, 1500, 20)
    found, wrong = score_labels(labels, opinion), true != labels
    for part in (~found.flagged, found.flagged):
        assert found.scores[part].mean() == pytest.approx(wrong[part].mean(), abs=0.06)
    assert found.noise_interval[0] < wrong.mean() < found.noise_interval[1]
    assert (found.suggested == true)[found.flagged & wrong].mean() > 0.9
    assert found.doubtful[found.flagged].all()


def test_an_uneven_matrix_is_recovered():
    matrix = np.array([[0.7, 0.3, 0.0], [0.0, 1.0, 0.0], [0.1, 0.0, 0.9]])
    true, labels, opinion = labelled(matrix, 2000, 30)
    counts = score_labels(labels, opinion, theory=Theory(np.eye(3)[true], 0.5)).confusion
    assert counts / counts.sum(axis=1, keepdims=True) == pytest.approx(matrix, abs=0.04)


def test_hard_examples_are_doubtful_but_not_flagged():
    _, labels, opinion = labelled(np.eye(2), 3000, 2)
    found = score_labels(labels, opinion)
    assert found.scores.max() < 0.9 and found.flagged.mean() < 0.02
    assert 0.05 < found.doubtful.mean() <= 0.25
    assert found.noise_interval[1] > 0.1


def test_a_useless_opinion_beside_a_good_one_changes_little():
    _, labels, opinion = labelled(EVEN, 1000, 20)
    alone, beside = score_labels(labels, opinion), score_labels(labels, [opinion, opinion[::-1]])
    assert (alone.flagged != beside.flagged).mean() < 0.02 < 0.1 < alone.flagged.mean()


@pytest.mark.parametrize(
    ("probabilities", "cause"),
    [([[1, 0]], "a row for each of the 2"), ([[1, 1], [0, 1]], "add up"), ([[np.nan, 1], [0, 1]], "missing")],
)
def test_bad_probabilities_are_refused(probabilities, cause):
    with pytest.raises(ValueError, match=cause):
        score_labels(["a", "b"], probabilities)
