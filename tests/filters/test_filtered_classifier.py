import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from pyilp.filters import FilteredClassifier, make_filter


def test_the_final_learner_never_sees_the_flips(noisy, small_tree):
    model = FilteredClassifier(make_filter("R", small_tree), DecisionTreeClassifier()).fit(noisy.X, noisy.y)
    assert model.score(noisy.X, noisy.truth) == 1
    assert model.tree_.n_node_samples[0] == 135
    assert not hasattr(model.filter, "flagged_")


def test_no_filter(noisy):
    assert (
        FilteredClassifier(None, DecisionTreeClassifier()).fit(noisy.X, noisy.y).score(noisy.X, noisy.y) == 1
    )


def test_weights_follow_the_kept_examples(noisy, small_tree):
    model = FilteredClassifier(make_filter("R", small_tree), DummyClassifier())
    model.fit(noisy.X, noisy.y, sample_weight=noisy.truth == "beech")
    assert list(model.class_prior_) == [0, 1, 0]


def test_it_offers_what_the_learner_offers_but_no_way_round_the_filter(noisy, small_tree):
    model = FilteredClassifier(make_filter("R", small_tree), GaussianNB())
    assert not hasattr(model, "classes_")
    model.fit(noisy.X, noisy.y)
    assert model.predict_proba(noisy.X).shape == (150, 3)
    assert not hasattr(model, "decision_function")
    assert not hasattr(model, "partial_fit")


def test_the_filters_seed_fixes_the_final_learner(noisy, small_tree):
    model = FilteredClassifier(make_filter("R", small_tree, random_state=0), ExtraTreeClassifier())
    first, second = (model.fit(noisy.X, noisy.y).tree_.threshold for _ in range(2))
    assert np.array_equal(first, second)


def test_grid_search_reaches_the_filters_learner(noisy, small_tree):
    model = FilteredClassifier(make_filter("R", small_tree), DecisionTreeClassifier(random_state=0))
    search = GridSearchCV(model, {"filter__estimator__max_leaf_nodes": [100, 3]}, cv=3)
    with pytest.warns(UserWarning, match="memorises"):
        assert search.fit(noisy.X, noisy.y).best_params_ == {"filter__estimator__max_leaf_nodes": 3}


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    model = FilteredClassifier(
        make_filter("S(2)", LogisticRegression(), random_state=0), LogisticRegression()
    )
    reason = "the filter counts examples, whatever their weight"
    expected = {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")}
    results = check_estimator(model, expected_failed_checks=expected, on_fail=None)
    assert not {it["check_name"]: it["exception"] for it in results if it["status"] == "failed"}
