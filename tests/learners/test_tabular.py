import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from pyilp import InputError
from pyilp.learners.tabular import TableClassifier
from pyilp.methods import resolve_learner

TABLE_LEARNERS = ["tree", "svm", "knn"]


def test_preprocessing_equals_a_pipeline_fitted_on_the_training_rows(plants_frame):
    X, y = plants_frame.drop(columns="class"), plants_frame["class"]
    X.loc[100:, "age"] *= 5
    X.loc[110:, "leaf"] = "unseen"
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["height", "age"]),
        (
            make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore")),
            ["leaf"],
        ),
    )
    plain = make_pipeline(columns, LogisticRegression()).fit(X[:70], y[:70])
    ours = TableClassifier(LogisticRegression()).fit(X[:70], y[:70])
    assert ours.predict_proba(X[70:]) == pytest.approx(plain.predict_proba(X[70:]))


@pytest.mark.parametrize("name", TABLE_LEARNERS)
def test_the_fast_refit_equals_a_plain_fit(plants, name):
    X, y, learner = plants.examples, plants.labels, resolve_learner(name)
    refit = learner.__refitter__(X, y)
    for size in (3, 20, 90):
        train, test = np.split(np.random.default_rng(size).permutation(len(y)), [size])
        plain = clone(learner).fit(X[train], y[train])
        assert (refit(train, test) == plain.predict(X[test])).all()
    assert refit.n_nodes == getattr(plain, "n_nodes_", 0)
    if name != "svm":
        assert (refit.probabilities() == plain.predict_proba(X[test])).all()


def test_weights_count_as_repeats_for_a_learner_that_takes_none():
    model = resolve_learner("knn").fit([[0], [1], [2]], list("abb"), sample_weight=[3, 0, 1])
    assert model.predict_proba([[2]]).tolist() == [[0.75, 0.25]]


@pytest.mark.parametrize("name", TABLE_LEARNERS)
def test_one_class_and_empty_columns_are_learnable(name):
    X = pd.DataFrame({"number": [np.nan] * 3, "word": [None] * 3})
    assert resolve_learner(name).fit(X, ["a"] * 3).predict(X).tolist() == ["a"] * 3


def test_the_tree_has_at_most_twenty_splits():
    rng = np.random.default_rng(0)
    assert resolve_learner("tree").fit(rng.random((300, 3)), rng.integers(0, 2, 300)).n_nodes_ == 20


def test_a_column_that_new_data_lacks_is_named(plants_frame):
    model = resolve_learner("knn").fit(plants_frame[["height", "leaf"]], plants_frame["class"])
    with pytest.raises(InputError, match="'leaf'"):
        model.predict(plants_frame[["height"]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TABLE_LEARNERS)
@pytest.mark.parametrize("extreme", [1e-320, 1e50, 1.7e308])
def test_extreme_numbers_do_not_overflow(name, extreme):
    X = pd.DataFrame({"level": np.tile([-extreme, extreme, 0], 20), "side": np.repeat([0.0, 1.0], 30)})
    y = np.repeat(["left", "right"], 30)
    model = resolve_learner(name).fit(X, y)
    assert (model.predict(X) == y).all()
    assert len(model.predict(X.assign(side=1.7e308))) == 60
