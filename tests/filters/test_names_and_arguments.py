import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from pyilp import filters
from pyilp.filters import canonical_name, make_filter


@pytest.mark.parametrize(
    ("spellings", "kind", "settings"),
    [
        (["IM(6)", "IM6", "im 6", " Im( 6 )", "IM", "iterated-majority"], "Majority", {"iterate": True}),
        (["M(6)", "majority", "majority(6)"], "Majority", {"n_folds": 6, "iterate": False}),
        (["C(10)", "c10", "Consensus10"], "Consensus", {"n_folds": 10, "iterate": False}),
        (["IS(2)", "iterated_single(2)"], "Single", {"n_folds": 2, "iterate": True}),
        (["S(6)", "single"], "Single", {"iterate": False}),
        (["R", "r", "robust"], "Robust", {}),
        (["boosting"], "Boosting", {"amount": None}),
        (["boosting(12.5%)"], "Boosting", {"amount": 0.125}),
        (["bagging(9)", "bagging9"], "Bagging", {"n_estimators": 9}),
        (["saturation"], "Saturation", {}),
        (["none", "None"], "No", {}),
    ],
)
def test_spellings(spellings, kind, settings):
    for spelling in spellings:
        made = make_filter(spelling, GaussianNB())
        assert type(made) is getattr(filters, f"{kind}Filter")
        assert settings.items() <= made.get_params().items()
        assert canonical_name(spelling) == spellings[0]


@pytest.mark.parametrize(
    "wrong",
    ["", "auto", "IR", "R(2)", "M(1)", "M(0)", "M(-3)", "M-3", "M(2.5)", "M(6", "S(5%)", "boosting(20)"],
)
def test_an_unknown_name_lists_the_valid_ones(wrong):
    with pytest.raises(ValueError, match=r"unknown filter.*IM\(n\).*saturation"):
        make_filter(wrong, GaussianNB())


def test_none_keeps_everything(noisy):
    assert np.array_equal(make_filter("none", GaussianNB()).fit_resample(noisy.X, noisy.y)[1], noisy.y)


@pytest.mark.parametrize(
    ("noise_filter", "cause"),
    [
        (filters.MajorityFilter(GaussianNB(), n_folds=1), "n_folds"),
        (filters.RobustFilter(GaussianNB(), action="fix"), "action"),
        (filters.RobustFilter(GaussianNB), "instance"),
        (filters.RobustFilter(LinearRegression()), "classifier"),
        (filters.BoostingFilter(GaussianNB(), amount=1.5), "amount"),
        (filters.BoostingFilter(GaussianNB(), learning_rate=0), "learning_rate"),
        (filters.BaggingFilter(GaussianNB(), 0), "n_estimators"),
        (filters.EnsembleFilter([]), "list of classifiers"),
        (filters.EnsembleFilter([GaussianNB()], voting="most"), "voting"),
    ],
)
def test_bad_parameters(noise_filter, cause, noisy):
    with pytest.raises(ValueError, match=cause):
        noise_filter.fit(noisy.X, noisy.y)


@pytest.mark.parametrize(
    ("y", "trusted", "cause"),
    [
        ([], None, "no examples"),
        ([0, 1, 0], None, "inconsistent numbers"),
        ([0.5, 1.5], None, "continuous"),
        (["a", None], None, "missing"),
        ([0, 1], [0, 1], "boolean mask"),
        ([0, 1], [True], "boolean mask"),
    ],
)
def test_bad_data(y, trusted, cause):
    with pytest.raises(ValueError, match=cause):
        make_filter("R", GaussianNB()).fit([[0], [1]], y, trusted=trusted)


def test_no_report_before_fitting():
    with pytest.raises(NotFittedError):
        make_filter("R", GaussianNB()).report_.head()
