import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from pyilp.filters import EnsembleFilter, FilterWarning, make_filter


def test_drops_the_flips_and_reports_them(name, noisy, small_tree):
    noise_filter = make_filter(name, small_tree, random_state=0)
    X, y = noise_filter.fit_resample(noisy.X, noisy.y)
    flagged, report = noise_filter.flagged_, noise_filter.report_
    assert flagged[noisy.flipped].mean() >= 0.8
    assert flagged[~noisy.flipped].mean() <= 0.05
    assert np.array_equal(X, noisy.X[~flagged])
    assert np.array_equal(y, noisy.y[noise_filter.sample_indices_])
    assert list(report.example) == list(range(150))
    assert list(report.label != report.suggested) == list(report["round"] > 0) == list(flagged)
    assert 1 >= report.score.max() >= report.score[flagged].min() > report.score[~flagged].max() >= 0
    assert average_precision_score(noisy.flipped, report.score) > 0.8


def test_relabelling_corrects_what_dropping_drops(name, noisy, small_tree):
    given = noisy.y.copy()
    X, y = make_filter(name, small_tree, random_state=0, action="relabel").fit_resample(noisy.X, given)
    assert np.array_equal(X, noisy.X)
    assert np.array_equal(given, noisy.y)
    assert np.array_equal(y != given, make_filter(name, small_tree, random_state=0).fit(X, given).flagged_)
    assert (y != noisy.truth).sum() <= 6


def test_trusted_examples_are_never_flagged(name, noisy, small_tree):
    trusted = np.arange(150) < 75
    noise_filter = make_filter(name, small_tree, random_state=0).fit(noisy.X, noisy.y, trusted=trusted)
    assert not noise_filter.flagged_[trusted].any()
    assert not noise_filter.scores_[trusted].any()
    assert noise_filter.flagged_[noisy.flipped & ~trusted].mean() > 0.7


def test_progress_counts_the_fits(name, noisy):
    steps = []
    noise_filter = make_filter(name, GaussianNB(), random_state=0).fit(
        noisy.X, noisy.y, progress=steps.append
    )
    assert sum(steps) == noise_filter.n_fits_ > 0


def test_a_class_is_spared_with_a_warning(name, noisy, small_tree):
    y = noisy.truth.copy()
    y[[3, 4]] = "oak"
    with pytest.warns(FilterWarning, match="no example of class 'oak'"):
        _, kept = make_filter(name, small_tree, random_state=0).fit_resample(noisy.X, y)
    assert "oak" in kept


@pytest.mark.filterwarnings("ignore::pyilp.filters.FilterWarning")
@pytest.mark.parametrize("y", [[0], [0, 0, 0], [0, 1], [0, 1, 2], [0, 0, 0, 1]])
def test_tiny_data_keeps_its_classes(name, y):
    X = [[float(position)] for position in range(len(y))]
    _, kept = make_filter(name, LogisticRegression(), random_state=0).fit_resample(X, y)
    assert set(kept) == set(y)


@pytest.mark.filterwarnings("ignore::pyilp.filters.FilterWarning")
@pytest.mark.parametrize("action", ["drop", "relabel"])
def test_rounds_end_with_a_learner_that_guesses(action, noisy):
    noise_filter = make_filter("IS(3)", DummyClassifier(strategy="uniform"), random_state=0, action=action)
    assert set(noise_filter.fit_resample(noisy.X, noisy.y)[1]) == set(noisy.y)


@pytest.mark.parametrize("convert", [np.ndarray.tolist, sparse.coo_matrix, sparse.csr_array, pd.DataFrame])
def test_containers_give_the_same_result(convert, noisy, small_tree):
    noise_filter = make_filter("M(4)", small_tree, random_state=0)
    expected = noise_filter.fit_resample(noisy.X, noisy.y)[0]
    X, _ = noise_filter.fit_resample(convert(noisy.X), list(noisy.y))
    assert np.array_equal(X.toarray() if sparse.issparse(X) else X, expected)


@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_pandas_keeps_its_index_and_types(dtype, noisy, small_tree):
    index = [f"row{number}" for number in range(150)]
    X, y = pd.DataFrame(noisy.X, index=index), pd.Series(noisy.y, index=index, dtype=dtype, name="tree")
    noise_filter = make_filter("R", small_tree, action="relabel")
    corrected = noise_filter.fit_resample(X, y)[1]
    pd.testing.assert_series_equal(corrected, pd.Series(noisy.truth, index=index, dtype=dtype, name="tree"))
    assert list(noise_filter.report_.example) == index
    assert list(y) == list(noisy.y)


@pytest.mark.parametrize("learner", [KNeighborsClassifier(9), make_pipeline(StandardScaler(), LinearSVC())])
@pytest.mark.parametrize("chosen", ["S(5)", "boosting(10%)", "bagging(20)"])
def test_learners_without_weights_or_probabilities(chosen, learner, noisy):
    assert (
        make_filter(chosen, learner, random_state=0).fit(noisy.X, noisy.y).flagged_[noisy.flipped].mean()
        > 0.7
    )


def test_different_learners_together(noisy, small_tree):
    together = EnsembleFilter([small_tree, KNeighborsClassifier(), GaussianNB()], random_state=0)
    assert np.array_equal(clone(together).fit(noisy.X, noisy.y).flagged_, noisy.flipped)


@pytest.mark.parametrize("learner", [DecisionTreeClassifier(), RandomForestClassifier(25)])
@pytest.mark.parametrize("chosen", ["R", "C(3)", "IM(4)"])
def test_a_learner_that_memorises_is_pointed_out(chosen, learner, noisy):
    with pytest.warns(FilterWarning, match=r"memorises.*S\(n\)"):
        make_filter(chosen, learner, random_state=0).fit(noisy.X, noisy.y)


def test_clean_labels_are_not_taken_for_memorising(noisy, small_tree):
    with warnings.catch_warnings(action="error"):
        noise_filter = make_filter("IM(6)", small_tree, random_state=0).fit(noisy.X, noisy.truth)
    assert (noise_filter.n_rounds_, noise_filter.flagged_.sum()) == (0, 0)


def test_the_seed_reaches_a_learner_inside_a_pipeline(noisy):
    learner = make_pipeline(StandardScaler(), ExtraTreeClassifier(max_depth=3))
    first, again, other = (
        make_filter("S(3)", learner, random_state=seed).fit(noisy.X, noisy.y).scores_ for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert learner[-1].random_state is None


def test_workers_give_the_same_report(noisy, monkeypatch):
    learner = ExtraTreeClassifier(max_depth=4)
    serial = make_filter("bagging(12)", learner, random_state=0).fit(noisy.X, noisy.y)
    monkeypatch.setattr("pyilp.filters.run.SMALLEST_WORK", 0)
    spread = make_filter("bagging(12)", learner, random_state=0, n_jobs=2).fit(noisy.X, noisy.y)
    pd.testing.assert_frame_equal(serial.report_, spread.report_)


def test_small_jobs_start_no_workers(noisy, small_tree, monkeypatch):
    monkeypatch.delattr("pyilp.filters.run.Parallel")
    assert make_filter("M(6)", small_tree, n_jobs=2).fit(noisy.X, noisy.y).n_fits_ == 6


def test_a_fitted_filter_pickles_and_refits(noisy, small_tree):
    noise_filter = pickle.loads(pickle.dumps(make_filter("R", small_tree).fit(noisy.X, noisy.y)))
    assert noise_filter.report_.flagged.sum() == 15
    assert noise_filter.fit(noisy.X, noisy.truth).report_.flagged.sum() == 0


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("learner", [DecisionTreeClassifier(max_depth=2), GaussianNB()])
def test_scikit_learns_own_checks(learner):
    results = check_estimator(make_filter("M(3)", learner, random_state=0), on_fail=None)
    assert not {it["check_name"]: it["exception"] for it in results if it["status"] == "failed"}
