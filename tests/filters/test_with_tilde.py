import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

import pyilp
from pyilp.bongard import CONCEPTS, generate_bongard
from pyilp.filters import FilteredClassifier, make_filter
from pyilp.readers.loading import load_text


class PlainTilde(pyilp.TildeClassifier):
    """Tilde without its fast inner loop, so that filters clone and fit it like any classifier."""

    @property
    def __refitter__(self):
        raise AttributeError


def generated(n, **settings):
    made = generate_bongard(n, **settings)
    data = load_text(made.text, "bongard")
    return data.examples, data.labels, np.isin(data.examples.ids, made.flipped)


@pytest.fixture(scope="module")
def bongard():
    return generated(400, noise=0.15, seed=1)


def test_flips_are_found_far_better_than_chance(name, bongard):
    X, y, flipped = bongard
    noise_filter = make_filter(name, pyilp.TildeClassifier(), random_state=0)
    X_kept, _ = noise_filter.fit_resample(X, y)
    assert noise_filter.flagged_[flipped].mean() > 0.75
    assert noise_filter.flagged_[~flipped].mean() < 0.15
    assert list(noise_filter.report_.example[~noise_filter.flagged_]) == list(X_kept.ids)


@pytest.mark.filterwarnings("ignore::pyilp.filters.FilterWarning")
@pytest.mark.parametrize("concept", ["paper", "contents"])
def test_the_fast_route_agrees_with_cloning(name, concept):
    X, y, _ = generated(90, concept=concept, noise=0.15)
    fast, plain = (
        make_filter(name, learner, random_state=0).fit(X, y)
        for learner in (pyilp.TildeClassifier(), PlainTilde())
    )
    assert fast.flagged_.any()
    pd.testing.assert_frame_equal(fast.report_, plain.report_)


def test_workers_give_the_same_report(bongard, monkeypatch):
    X, y, _ = bongard
    serial = make_filter("M(6)", pyilp.TildeClassifier(), random_state=0).fit(X, y)
    monkeypatch.setattr("pyilp.filters.run.SMALLEST_WORK", 0)
    spread = make_filter("M(6)", pyilp.TildeClassifier(), random_state=0, n_jobs=2).fit(X, y)
    pd.testing.assert_frame_equal(serial.report_, spread.report_)


@pytest.mark.filterwarnings("error::pyilp.filters.FilterWarning")
@pytest.mark.parametrize("chosen", ["R", "C(6)", "IM(6)"])
def test_clean_data_gives_no_warning_and_no_suspect(chosen):
    X, y, _ = generated(400)
    assert not make_filter(chosen, pyilp.TildeClassifier(), random_state=0).fit(X, y).flagged_.any()


@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_tree_in_the_declared_language_fits_each_concept(concept):
    """Not quite perfectly: a greedy tree misses a chain whose first links bring no gain."""
    X, y, _ = generated(600, concept=concept)
    assert pyilp.TildeClassifier(prune=False, minimal_cases=1).fit(X, y).score(X, y) > 0.98


def test_robust_tilde_is_one_classifier(bongard):
    X, y, flipped = bongard
    model = FilteredClassifier(make_filter("R", pyilp.TildeClassifier()), pyilp.TildeClassifier())
    assert cross_val_score(model, X, y, cv=4).mean() > 0.75
    model.fit(X, y)
    assert np.mean((model.predict(X) != y) == flipped) > 0.95
    assert (model.to_prolog(), model.n_nodes_) == (model.estimator_.to_prolog(), model.estimator_.n_nodes_)


def test_the_two_wrong_dishes_are_found(examples_dir):
    data = pyilp.load(examples_dir / "dishes.pl")
    report = (
        make_filter("IM(6)", pyilp.TildeClassifier(), random_state=0).fit(data.examples, data.labels).report_
    )
    assert report[report.flagged].set_index("example").suggested.to_dict() == {
        "d2": "pescatarian",
        "d33": "meat",
    }


def test_the_example_script(examples_dir, capsys):
    names = runpy.run_path(str(examples_dir / "clean_and_learn.py"))
    assert len(names["suspects"] & names["flipped"]) > 50
    assert "predicted(" in capsys.readouterr().out
