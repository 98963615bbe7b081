from typing import NamedTuple

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.tree import DecisionTreeClassifier

NAMES = ["R", "S(5)", "C(6)", "M(6)", "IS(3)", "IC(4)", "IM(6)", "boosting", "bagging(20)", "saturation"]


class Noisy(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    truth: np.ndarray

    @property
    def flipped(self):
        return self.y != self.truth


@pytest.fixture
def noisy():
    """Three well separated classes of 50, with 15 labels flipped."""
    X, codes = make_blobs(150, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
    classes = np.array(["ash", "beech", "cedar"])
    return Noisy(X, classes[(codes + (np.arange(150) % 10 == 0)) % 3], classes[codes])


@pytest.fixture
def small_tree():
    return DecisionTreeClassifier(max_leaf_nodes=3)


@pytest.fixture(params=NAMES)
def name(request):
    """The name of each kind of filter."""
    return request.param
