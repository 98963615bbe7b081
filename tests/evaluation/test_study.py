import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import pyilp
from pyilp.evaluation import evaluate, study
from pyilp.filters import EnsembleFilter, SingleFilter

SMALL = {"folds": 3, "n_jobs": 1}


@pytest.fixture(scope="module")
def result(bongard):
    return study(bongard, filters=["none", "s3", "IM6"], noise=[20, 0], repeats=2, bayes_risk=0.1, **SMALL)


@pytest.fixture
def spy():
    """A learner that notes the labels it is fitted on, by example, and the examples that it is tested on."""

    class Spy(ClassifierMixin, BaseEstimator):
        input_kind = "examples"
        fits, tests = [], []

        def fit(self, X, y):
            self.fits.append(dict(zip(X.ids, y, strict=True)))
            self.classes_ = np.unique(y)
            return self

        def predict(self, X):
            self.tests.append(set(X.ids))
            return self.classes_[X.indices % len(self.classes_)]

    return Spy


def test_the_tables_have_a_row_per_run_and_per_cell(result):
    assert len(result.runs) == 3 * 2 * 3 * 2
    cells = result.summary[["filter", "noise"]].to_numpy().tolist()
    assert cells == [[name, level] for name in ("none", "S(3)", "IM(6)") for level in (0, 20)]


def test_the_summary_follows_from_the_runs(result):
    cell = result.summary.set_index(["filter", "noise"]).loc["IM(6)", 20]
    runs = result.runs.query("filter == 'IM(6)'")
    clean, noisy = (runs[runs["noise"] == level] for level in (0, 20))
    accuracies = [np.trace(counts) / np.sum(counts) for counts in noisy["confusion"]]
    a0, ax = clean["accuracy"].mean(), np.mean(accuracies)
    pooled = [np.sum(list(folds), axis=0) for _, folds in noisy.groupby("repeat")["confusion"]]
    expected = {
        "accuracy": ax,
        "accuracy_se": np.std(accuracies, ddof=1) / np.sqrt(6),
        "cramer": np.mean([association(counts) for counts in pooled]),
        "ela": (1 - ax) / a0,
        "rla": (a0 - ax) / a0,
        "brm": (1 - ax - 0.1) / 0.1,
        "pct_noisy_and_filtered": 20 * (1 - noisy["p_e2"].mean()),
    }
    assert cell[list(expected)].to_dict() == pytest.approx(expected)


def test_undefined_values_are_empty(result):
    summary = result.summary.set_index(["filter", "noise"])
    assert summary.loc["none", ["pct_filtered", "p_e1", "rounds", "rdr_nodes"]].isna().all(axis=None)
    assert summary["p_e2"].notna().tolist() == [False, False, False, True, False, True]
    assert summary["rounds"].notna().tolist() == [False] * 4 + [True] * 2


def test_only_training_folds_are_corrupted_and_all_learners_see_the_same(bongard, spy):
    runs = study(bongard, learners={"a": spy(), "b": spy()}, filters=["none"], noise=[10], **SMALL).runs
    truth = dict(zip(bongard.examples.ids, bongard.labels, strict=True))
    assert spy.fits[0::2] == spy.fits[1::2]
    for labels, tested in zip(spy.fits, spy.tests, strict=True):
        assert sum(label != truth[example] for example, label in labels.items()) == 6
        assert tested == truth.keys() - labels.keys()
    pooled = np.sum(list(runs.query("learner == 'a'")["confusion"]), axis=0)
    assert pooled.sum(axis=1).tolist() == np.unique(bongard.labels, return_counts=True)[1].tolist()


@pytest.mark.filterwarnings("ignore")
def test_the_control_drops_as_many_as_the_filter_and_every_fit_is_counted(bongard, spy):
    runs = study(bongard, learners=spy(), filters=["S(2)"], noise=[10], **SMALL).runs
    assert runs["fits"].sum() == len(spy.fits)
    filtered, reduced = spy.fits[-2:]
    assert len(filtered) == len(reduced) == round(60 * (1 - runs["pct_filtered"].iloc[-1] / 100))
    assert filtered.keys() != reduced.keys()


@pytest.mark.filterwarnings("ignore")
def test_a_filter_never_sees_the_test_fold(bongard, spy):
    evaluate(bongard, spy(), filter="S(2)", folds=3)
    per_fold = len(spy.fits) // 3
    assert not any(spy.tests[per_fold - 1] & labels.keys() for labels in spy.fits[:per_fold])
    assert len(spy.tests[per_fold - 1]) == 30


def test_groups_stay_together(bongard, spy):
    group_of = {example: at // 3 for at, example in enumerate(bongard.examples.ids)}
    evaluate(bongard, spy(), folds=4, groups=list(group_of.values()))
    assert sum(len({group_of[example] for example in tested}) for tested in spy.tests) == 30


def test_a_cell_does_not_depend_on_the_rest_of_the_study(bongard, result):
    alone = study(bongard, filters=["IM(6)"], noise=[20], **SMALL).runs.drop(columns="seconds")
    among = result.runs.query("filter == 'IM(6)' and noise == 20 and repeat == 1").drop(columns="seconds")
    pd.testing.assert_frame_equal(alone, among.reset_index(drop=True))


def test_relabelling_counts_the_labels_that_it_makes_wrong(bongard):
    run = study(bongard, filters=["S(3)"], noise=[20], relabel=True, **SMALL).runs.iloc[0]
    assert run["pct_noise_left"] == pytest.approx(20 * run["p_e2"] + 80 * run["p_e1"])


def test_any_estimator_works_on_a_table(plants):
    by_name = make_pipeline(make_column_transformer(("passthrough", ["height"])), GaussianNB())
    learners = ["tilde", "tree", "svm", "knn", GaussianNB(), by_name]
    summary = study(plants, learners=learners, filters=["none", "S(3)"], noise=[10], **SMALL).summary
    accuracies = summary.groupby("learner")["accuracy"].min()
    assert accuracies.drop("Pipeline").min() > 0.7 > accuracies["Pipeline"] > 0.5
    assert set(summary.dropna(subset="nodes")["learner"]) == {"tilde", "tree"}


def test_a_filter_object_equals_its_name_and_keeps_its_own_action(bongard):
    filters = {
        "name": "S(3)",
        "object": SingleFilter(pyilp.TildeClassifier(), 3),
        "correcting": SingleFilter(pyilp.TildeClassifier(), 3, action="relabel"),
    }
    cells = study(bongard, filters=filters, noise=20, folds=3, n_jobs=1).summary.set_index("filter")
    pd.testing.assert_series_equal(cells.loc["name"], cells.loc["object"], check_names=False)
    assert cells.loc["correcting", "p_e1"] == cells.loc["name", "p_e1"]
    assert cells.loc["correcting", "pct_noise_left"] > cells.loc["name", "pct_noise_left"]


def test_an_ensemble_filter_on_a_table_resumes_only_with_the_same_voters(plants, tmp_path):
    def run(depth):
        voters = [DecisionTreeClassifier(max_depth=depth), LogisticRegression(), pyilp.TildeClassifier()]
        settings = {"noise": np.array([20]), "folds": np.int64(3), "folder": tmp_path, "n_jobs": 1}
        return study(plants, learners="knn", filters=EnsembleFilter(voters, 3), **settings).summary

    assert run(2)["recall"].item() > 0.8
    pd.testing.assert_frame_equal(run(2), run(2))
    with pytest.raises(pyilp.InputError, match="other filters"):
        run(3)


def test_groups_can_be_given_by_data_set(plants):
    groups = {"grouped": np.arange(120) < 20}
    runs = study({"plain": plants, "grouped": plants}, groups=groups, filters="none", noise=0, folds=2).runs
    assert runs["n_test"].tolist() == [60, 60, 100, 20]


def test_attribute_noise_hurts_and_level_zero_is_the_clean_table(plants):
    settings = {"learners": ["tilde", "tree"], "filters": ["none"], **SMALL}
    noisy = study(plants, noise=[0, 90], noise_model="attributes", **settings).summary
    clean = study(plants, noise=[0], **settings).summary
    assert noisy["accuracy"][0::2].tolist() == clean["accuracy"].tolist()
    assert noisy["accuracy"][1::2].max() < 0.6


def test_the_first_preset_forces_gain_ratio_and_shows_the_paper(bongard_file, bongard, write):
    wants_gain = pyilp.load(write("gain.pl", bongard_file.read_text() + "\nheuristic(gain).\n"))
    settings = {"filters": ["none", "R", "S(2)"], "noise": [30], **SMALL}
    forced = study(wants_gain, preset="verbaeten2002", **settings).summary
    assert forced["nodes"].equals(study(bongard, **settings).summary["nodes"])
    assert not forced["nodes"].equals(study(wants_gain, **settings).summary["nodes"])
    assert forced["paper_nodes"].tolist() == [12.3, 10.9, 7.8]
    assert forced["rdr_nodes"].notna().tolist() == [False, True, False]


def test_the_second_preset_finds_its_figures_by_name(plants):
    summary = study({"iris": plants, "other": plants}, preset="nazari2018", n_jobs=1).summary
    assert summary["paper_accuracy"][:9].tolist() == [0.95, 0.93, 0.91, 0.96, 0.95, 0.93, 0.95, 0.94, 0.92]
    assert summary["paper_accuracy"][9:].isna().all()


def test_the_stored_figures_are_the_printed_ones(real_data):
    from pyilp.evaluation.papers import with_printed_figures

    printed = pd.read_csv(real_data.parent / "papers" / "verbaeten2002.csv").assign(learner="tilde")
    beside = with_printed_figures(printed, "verbaeten2002")
    for measure in printed.columns[2:-1]:
        pd.testing.assert_series_equal(beside[measure], beside[f"paper_{measure}"], check_names=False)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learners": ["svm"]}, "needs a single table"),
        ({"learners": ["magic"]}, "unknown learner"),
        ({"filters": ["X9"]}, "unknown filter"),
        ({"filters": []}, "at least one"),
        ({"noise": [150]}, "percentage"),
        ({"folds": 91}, "has 90"),
        ({"preset": "other"}, "unknown preset"),
        ({"groups": [1, 2]}, "each of the 90"),
        ({"groups": [1] * 90}, "groups"),
        ({"noise_model": "attributes"}, "needs a single table"),
        ({"noise_model": {"pos": "maybe"}}, "'maybe'"),
        ({"filters": ["none"], "relabel": True}, "needs a filter"),
        ({"bayes_risk": 5}, "Bayes risk"),
        ({"noise": "20"}, "as numbers"),
        ({"seed": None}, "seed must be a whole number"),
        ({"folds": 2.5}, "folds must be a whole number"),
        ({"noise_model": {}}, "unknown noise model"),
        ({"noise_model": [("pos", "neg")]}, "unknown noise model"),
        ({"learners": DecisionTreeClassifier}, "not the class DecisionTreeClassifier"),
        ({"learners": DecisionTreeClassifier()}, "needs a single table"),
        ({"filters": SingleFilter(DecisionTreeClassifier())}, "needs a single table"),
        ({"filters": {"none": "R"}}, "stands for no filter"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(bongard, tmp_path, settings, message):
    with pytest.raises(pyilp.InputError, match=message):
        study(bongard, folder=tmp_path / "study", **settings)
    assert not (tmp_path / "study").exists()
