"""The definitions in the paper, checked with learners whose votes are scripted."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from pyilp.filters import BoostingFilter, EnsembleFilter, make_filter

N = 60
X = np.arange(N).reshape(-1, 1)
Y = np.arange(N) % 2


class Scripted(ClassifierMixin, BaseEstimator):
    """Misclassifies the examples that `errs(train)` returns, and no others."""

    def __init__(self, errs):
        self.errs = errs

    def fit(self, X, y):
        self.wrong_ = list(self.errs(set(X[:, 0])))
        return self

    def predict(self, X):
        return Y[X[:, 0]] ^ np.isin(X[:, 0], self.wrong_)


def flagged(noise_filter):
    return list(np.flatnonzero(noise_filter.fit(X, Y).flagged_))


def erring_k_times_on_example_k():
    errors = dict.fromkeys(range(10), 0)

    def errs(train):
        chosen = [k for k in errors if k in train and errors[k] < k]
        errors.update({k: errors[k] + 1 for k in chosen})
        return chosen

    return Scripted(errs)


@pytest.mark.parametrize(
    ("name", "votes", "needed"),
    [("C(6)", 5, 5), ("M(6)", 5, 3), ("M(5)", 4, 2), ("M(10)", 9, 5), ("M(2)", 1, 1)],
)
def test_votes_needed(name, votes, needed):
    noise_filter = make_filter(name, erring_k_times_on_example_k(), random_state=0)
    assert flagged(noise_filter) == list(range(needed, 10))
    assert set(noise_filter.report_.votes) == {votes}
    assert list(noise_filter.report_.votes_against[:10]) == [min(k, votes) for k in range(10)]


@pytest.mark.parametrize(("name", "expected"), [("S(5)", [1]), ("bagging", [1]), ("M(6)", [2]), ("R", [2])])
def test_who_votes_on_an_example(name, expected):
    errs_on_1_unseen_and_2_seen = Scripted(lambda train: ({1} - train) | ({2} & train))
    assert flagged(make_filter(name, errs_on_1_unseen_and_2_seen, random_state=0)) == expected


def test_rounds_go_on_until_one_is_empty_which_is_not_counted():
    robust = make_filter("R", Scripted(lambda train: sorted(train & {0, 1, 2})[:1])).fit(X, Y)
    assert (robust.n_rounds_, robust.n_fits_) == (3, 4)
    assert list(robust.report_["round"][:4]) == [1, 2, 3, 0]
    assert list(np.argsort(-robust.scores_)[:3]) == [0, 1, 2]


def test_parts_are_even_and_new_in_each_round():
    samples = []
    learner = Scripted(lambda train: samples.append(train) or [0])
    make_filter("IS(3)", learner, random_state=0).fit(X, Y)
    assert [len(sample) for sample in samples] == [40, 40, 40, 39, 39, 40]
    assert not any(sample - {0} in samples[3:] for sample in samples[:3])


@pytest.mark.parametrize(("voting", "expected"), [("majority", [2, 3]), ("consensus", [3])])
def test_several_learners_vote(voting, expected):
    learners = [Scripted(lambda train, first=first: set(range(first, 4)) - train) for first in (1, 2, 3)]
    assert flagged(EnsembleFilter(learners, voting=voting, random_state=0)) == expected


@pytest.mark.parametrize(("amount", "count"), [(2, 2), (0.05, 3), (0, 0), (None, 4)])
def test_boosting_flags_the_amount_given_or_as_many_as_robust(amount, count):
    found = flagged(BoostingFilter(Scripted(lambda train: [5, 6, 7, 8]), amount, random_state=0))
    assert len(found) == count
    assert set(found) <= {5, 6, 7, 8}


def test_saturation_flags_only_suspects_that_complicate_the_theory():
    class Growing(Scripted):
        def fit(self, X, y):
            self.n_nodes_ = 3 + (1 in X)
            return super().fit(X, y)

    # Example 1 costs a node, 2 costs nothing and 3 is an exception.
    learner = Growing(lambda train: ({1, 2} - train) | {3})
    assert flagged(make_filter("saturation", learner, random_state=0)) == [1, 3]
