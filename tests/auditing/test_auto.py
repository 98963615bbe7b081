import csv
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import pyilp
from pyilp.bongard import generate_bongard
from pyilp.evaluation import flip_labels, study
from pyilp.learners.rules import search
from pyilp.methods import resolve_filter
from pyilp.readers.loading import load_text


def drawings(n=400, **settings):
    made = generate_bongard(n, **settings)
    data = load_text(made.text, "drawings")
    return data, np.isin(data.examples.ids, made.flipped)


def auto(data, labels, **options):
    return resolve_filter("auto").fit(data.examples, labels, **options)


@pytest.mark.parametrize("concept", ["paper", "chain", "xor", "contents", "rare"])
@pytest.mark.slow
def test_flips_are_found_and_counted(concept):
    data, flipped = drawings(concept=concept, noise=0.2, seed=3)
    found = pyilp.audit(data)
    assert (found.flagged != flipped).sum() <= 6
    assert found.noise_rate == pytest.approx(0.2, abs=0.02)
    truth = drawings(concept=concept, seed=3)[0].labels
    assert (found.suggested == truth).mean() > 0.98
    assert (found.flagged == (found.scores > 0.5)).all()


def test_clean_labels_are_left_alone():
    found = pyilp.audit(drawings()[0])
    assert not found.flagged.any() and found.noise_rate < 0.005


def test_noise_in_one_direction_shows_in_the_confusion():
    data, _ = drawings(600)
    labels = data.labels.copy()
    changed = np.flatnonzero(labels == "pos")[:60]
    labels[changed] = "neg"
    found = auto(data, labels)
    (_, neg_as_pos), (pos_as_neg, _) = found.confusion_
    assert pos_as_neg == pytest.approx(60, abs=8) and neg_as_pos < 3
    assert np.flatnonzero(found.flagged_).tolist() == changed.tolist()


def test_an_audit_is_the_same_on_any_number_of_cores(examples_dir):
    data = pyilp.load(examples_dir / "shop", target="customers.churned")
    assert len({pyilp.audit(data, n_jobs=n_jobs).to_csv() for n_jobs in (1, 3)}) == 1


def test_rules_that_a_sample_picks_are_weighed_on_all_the_examples(monkeypatch):
    data, wrong = drawings(1200, noise=0.2)
    whole = pyilp.RuleSetClassifier().fit(data.examples, data.labels)
    monkeypatch.setattr(search, "_SEARCHED_EXAMPLES", 300)
    sampled = pyilp.RuleSetClassifier().fit(data.examples, data.labels)
    assert (sampled.predict(data.examples) == whole.predict(data.examples)).all()
    assert ((sampled.predict(data.examples) != data.labels) == wrong).all()


@pytest.mark.parametrize("seed", range(2))
def test_shuffled_labels_are_said_to_be_unexplained(seed):
    data, _ = drawings()
    found = auto(data, np.random.default_rng(seed).permutation(data.labels))
    assert not found.flagged_.any()
    assert found.noise_interval_[0] == 0 and found.noise_interval_[1] > 0.25
    assert "explains these labels poorly" in found.notes_[0]


def test_on_a_table_hard_rows_are_spared_and_wrong_ones_found():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 4)).round(3), columns=list("abcd"))
    margin = frame.sum(axis=1).to_numpy()
    blurred = np.where(margin + rng.logistic(scale=0.7, size=600) > 0, "high", "low")
    data = pyilp.from_tables(frame.assign(level=blurred), "level")
    assert (blurred != np.where(margin > 0, "high", "low")).mean() > 0.15
    assert pyilp.audit(data).flagged.mean() < 0.02
    labels, flipped = flip_labels(np.where(margin > 0, "high", "low"), 0.1, seed=0)
    found = auto(data, labels)
    assert average_precision_score(flipped, found.scores_) > 0.85
    assert found.noise_rate_ == pytest.approx(0.1, abs=0.03)


def test_trusted_labels_are_never_suspects():
    data, flipped = drawings(200, noise=0.1)
    trusted = flipped & (np.arange(200) < 100)
    found = auto(data, data.labels, trusted=trusted)
    assert trusted.any() and not found.scores_[trusted].any()
    assert found.flagged_[flipped & ~trusted].all()


@pytest.mark.slow
def test_the_result_depends_on_the_seed_alone():
    first, second = (drawings(150, noise=0.3)[0] for _ in range(2))
    auto(second, second.labels[::-1])
    assert pyilp.audit(first).to_csv() == pyilp.audit(second, n_jobs=2).to_csv()
    assert pyilp.audit(first).to_csv() != pyilp.audit(first, seed=1).to_csv()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "labels",
    [
        ["a"],
        ["a"] * 9,
        ["a", "b"],
        ["a"] * 30 + ["b"],
        [f"c{n}" for n in range(50)],
        [n // 4 for n in range(200)],
    ],
    ids=["one example", "one class", "two examples", "a class of one", "all distinct", "50 classes"],
)
@pytest.mark.parametrize("column", [range, np.zeros], ids=["counting", "constant"])
@pytest.mark.slow
def test_odd_data_gets_scores_and_no_suspects(labels, column):
    table = pd.DataFrame({"size": np.array(column(len(labels))) // 4 / 2, "class": labels})
    found = pyilp.audit(pyilp.from_tables(table, "class", categorical="class"))
    assert ((found.scores >= 0) & (found.scores <= 1)).all()
    assert not found.flagged.any()


def test_the_command_writes_its_table_and_relabels(run_cli, examples_dir, tmp_path):
    table = tmp_path / "audit.csv"
    result = json.loads(
        run_cli("audit", examples_dir / "bongard.pl", "-o", table, "--relabel", "--json").stdout
    )
    flipped = (examples_dir / "bongard-flipped.txt").read_text().split()
    assert (result["filter"], sorted(result["suspects"])) == ("auto", sorted(flipped))
    with table.open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header == [
        "example",
        "label",
        "suggested",
        "score",
        "flagged",
        "predicted",
        "doubtful",
        "reason",
        "seen",
        "fingerprint",
    ]
    assert all(row[6] == "true" for row in rows[:60]) and 60 <= result["doubtful"] < 80
    assert result["noise_interval"][0] <= 0.15 <= result["noise_interval"][1] < 0.17
    assert [row[4] for row in rows] == ["true"] * 60 + ["false"] * 340
    assert all((row[1] != row[2]) == (row[4] == "true") for row in rows)
    scores = [float(row[3]) for row in rows]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.slow
def test_a_study_takes_auto_and_the_new_learners():
    data, _ = drawings(240)
    summary = study(
        data, learners=["tilde", "rules", "forest"], filters=["auto"], noise=[10], folds=2, n_jobs=1
    ).summary
    assert list(summary["learner"]) == ["tilde", "rules", "forest"]
    assert (summary["accuracy"] > 0.9).all() and (summary["p_e1"] < 0.05).all()
