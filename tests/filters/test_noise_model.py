import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

from pyilp.filters.noise_model import Form, _Problem, fit_noise, opinions_from


def labelled(matrix, n, sharpness):
    """Calibrated opinions, and labels that were drawn from them and then passed through the noise matrix."""
    rng = np.random.default_rng(0)
    chances = softmax(sharpness * rng.normal(size=(n, len(matrix))), axis=1)

    def draw(rows):
        return (rows.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1)

    return opinions_from([chances], 1e-9), draw(np.array(matrix)[draw(chances)])


@pytest.mark.parametrize("form", [Form(True, True), Form(False, True), Form(True, False)])
def test_the_gradient_is_that_of_the_cost(form):
    problem = _Problem(*labelled(np.eye(3) * 0.7 + 0.1, 50, 2), form)
    point = np.random.default_rng(1).normal(size=len(problem.means))
    numeric = approx_fprime(point, lambda at: problem.cost(at)[0], 1e-7)
    assert problem.cost(point)[1] == pytest.approx(numeric, abs=1e-4)


def test_an_uneven_matrix_is_recovered():
    matrix = [[0.7, 0.3, 0.0], [0.0, 1.0, 0.0], [0.1, 0.0, 0.9]]
    found = fit_noise(*labelled(matrix, 6000, 8), Form(weighted=True, uneven=True))
    assert found.matrix == pytest.approx(np.array(matrix), abs=0.03)


def test_doubt_that_fades_is_no_noise():
    found = fit_noise(*labelled(np.eye(2), 6000, 2), Form(weighted=True, uneven=False))
    assert found.matrix[0, 1] < 0.02
