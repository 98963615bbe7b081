"""TildeClassifier among scikit-learn's tools."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score

import pyilp
from benchmarks.plain import PlainTilde
from pyilp import InputError, TildeClassifier
from pyilp.filters import make_filter


def test_cross_validation_equals_fits_by_hand(bongard):
    X, y = bongard.examples, bongard.labels
    folds = list(StratifiedKFold(3).split(X, y))
    by_hand = [np.mean(TildeClassifier().fit(X[a], y[a]).predict(X[b]) == y[b]) for a, b in folds]
    assert cross_val_score(TildeClassifier(), X, y, cv=3).tolist() == by_hand


def test_grid_search_prefers_the_deeper_tree(bongard):
    search = GridSearchCV(TildeClassifier(), {"max_depth": [1, 6]}, cv=3).fit(
        bongard.examples, bongard.labels
    )
    assert search.best_params_ == {"max_depth": 6}


def test_clone_keeps_parameters_and_drops_the_tree(bongard):
    copy = clone(TildeClassifier(heuristic="gain").fit(bongard.examples, bongard.labels))
    assert copy.heuristic == "gain"
    with pytest.raises(NotFittedError):
        copy.predict(bongard.examples)


def test_pickled_model_predicts_on_another_data_set(bongard, examples_dir):
    tree = TildeClassifier().fit(bongard.examples, bongard.labels)
    again = pyilp.load(examples_dir / "bongard.pl")
    assert (pickle.loads(pickle.dumps(tree)).predict(again.examples) == tree.predict(bongard.examples)).all()


def test_labels_come_from_y(bongard):
    X, y = bongard.examples, bongard.labels
    numbered = TildeClassifier().fit(X, np.where(y == "pos", 7, 3))
    assert numbered.classes_.tolist() == [3, 7]
    assert ((numbered.predict(X) == 7) == (TildeClassifier().fit(X, y).predict(X) == "pos")).all()


def test_probabilities_are_the_leaves_shares(task):
    data = task("rmode(big(+K)).", [f"big({key})." for key in range(8)], "aaaaaabb" + "bbbbbbbc")
    tree = TildeClassifier().fit(data.examples, data.labels)
    assert tree.predict_proba(data.examples[[0, 15]]).tolist() == [[6 / 8, 2 / 8, 0], [0, 7 / 8, 1 / 8]]


def test_unset_parameters_take_the_datas_settings(task):
    data = task("rmode(big(+K)). minimal_cases(5).", [f"big({key})." for key in range(4)], "aaaabbbbbb")
    assert TildeClassifier().fit(data.examples, data.labels).n_nodes_ == 0
    assert TildeClassifier(minimal_cases=4).fit(data.examples, data.labels).n_nodes_ == 1


def test_a_weight_counts_as_that_many_examples(bongard):
    X, y = bongard.examples, bongard.labels
    weights = np.random.default_rng(0).integers(0, 4, len(X))
    repeated = np.repeat(np.arange(len(X)), weights)
    weighted = TildeClassifier().fit(X, y, sample_weight=weights)
    assert weighted.to_text() == TildeClassifier().fit(X[repeated], y[repeated]).to_text()
    assert weighted.to_text() != TildeClassifier().fit(X, y).to_text()


def test_weights_that_sum_to_one_are_scaled_up(bongard):
    X, y = bongard.examples, bongard.labels
    weighted = TildeClassifier().fit(X, y, sample_weight=np.full(len(X), 1 / len(X)))
    assert weighted.to_text() == TildeClassifier().fit(X, y).to_text()


def test_predictions_equal_the_plain_trees(bongard):
    X, y = bongard.examples, bongard.labels
    ours, plain = (learner.fit(X[::2], y[::2]) for learner in (TildeClassifier(), PlainTilde()))
    assert (ours.predict_proba(X[1::2]) == plain.predict_proba(X[1::2])).all()


@pytest.mark.parametrize("name", ["R", "IS(3)", "M(3)"])
def test_filters_fast_refits_equal_plain_fits(bongard, name):
    X, y = bongard.examples[:250], bongard.labels[:250]
    ours, plain = (
        make_filter(name, each, random_state=0).fit(X, y) for each in (TildeClassifier(), PlainTilde())
    )
    assert ours.flagged_.any()
    assert ours.report_.equals(plain.report_)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"heuristic": "gini"}, "gain or gainratio"),
        ({"minimal_cases": 0}, "minimal_cases"),
        ({"max_depth": -1}, "depth limit"),
        ({"max_depth": 1.5}, "depth limit"),
        ({"confidence_level": 25}, "confidence_level"),
        ({"accuracy": "high"}, "accuracy"),
    ],
)
def test_bad_parameters_are_refused_at_fit(bongard, parameters, cause):
    tree = TildeClassifier(**parameters)
    with pytest.raises(InputError, match=cause):
        tree.fit(bongard.examples, bongard.labels)


@pytest.mark.parametrize(
    ("y", "weights", "cause"),
    [
        (["a", "b"], None, "one label for each"),
        (["a", None, "b"], None, "missing labels"),
        ([0.0, np.nan, 1.0], None, "missing labels"),
        (["a", "b", "a"], [1, -1, 1], "none negative"),
        (["a", "b", "a"], [0, 0, 0], "not all zero"),
        (["a", "b", "a"], [1, 1], "for each example"),
    ],
)
def test_bad_labels_and_weights_are_refused(bongard, y, weights, cause):
    with pytest.raises(InputError, match=cause):
        TildeClassifier().fit(bongard.examples[:3], y, sample_weight=weights)


def test_a_list_of_ids_is_no_x():
    with pytest.raises(InputError, match="examples, a DataFrame or a matrix"):
        TildeClassifier().fit(["e1", "e2"], [0, 1])
