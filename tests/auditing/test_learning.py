"""What the next audit makes of a review that has read only the top suspects."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import pyilp
from pyilp.auditing import ridge
from pyilp.auditing.decisions import read_decisions
from pyilp.filters import score_labels
from pyilp.filters.noise_posterior import Outcomes
from pyilp.filters.recalibration import recalibrated

N = 400


def reviewed_top(seed):
    """Of two overlapping classes with 15 % flipped, the tenth with the highest scores is read."""
    rng = np.random.default_rng(seed)
    chance = expit(5 * rng.standard_normal(1000))
    truth = (rng.random(1000) < chance).astype(int)
    wrong = rng.random(1000) < 0.15
    said = 0.15 + 0.7 * chance
    given = truth ^ wrong, np.column_stack([1 - said, said])
    found = score_labels(*given)
    read = found.scores > np.quantile(found.scores, 0.9)
    outcomes = Outcomes(read, wrong & read)
    return recalibrated(score_labels(*given, outcomes=outcomes), outcomes), wrong, ~read


@pytest.mark.slow
def test_scores_and_interval_hold_for_the_labels_that_were_not_read():
    scores, wrongs, covered = [], [], 0
    for seed in range(4, 10):
        after, wrong, unread = reviewed_top(seed)
        assert wrong[~unread].mean() > 5 * wrong[unread].mean()
        covered += after.noise_interval[0] <= (wrong & unread).mean() <= after.noise_interval[1]
        scores += after.scores[unread].tolist()
        wrongs += wrong[unread].tolist()
    bins = (
        pd.DataFrame({"score": scores, "wrong": wrongs}).groupby(np.digitize(scores, [0.05, 0.2, 0.5])).mean()
    )
    assert covered >= 5
    assert np.mean(scores) == pytest.approx(np.mean(wrongs), abs=0.015)
    assert bins["score"].to_numpy() == pytest.approx(bins["wrong"].to_numpy(), abs=0.08)


@pytest.fixture(scope="module")
def sites():
    """At one site a fifth of the labels are wrong. At the other, as many right ones break the rule."""
    rng = np.random.default_rng(0)
    size, north, odd = rng.random(N), rng.random(N) < 0.5, rng.random(N) < 0.2
    labels = np.where((size > 0.5) ^ odd, "big", "small")
    frame = pd.DataFrame(
        {"id": range(N), "size": size, "site": np.where(north, "north", "south"), "label": labels}
    )
    data = pyilp.from_tables(frame, "label")
    first = pyilp.audit(data)
    return data, first, odd & north, odd & ~north, first.flagged & (np.arange(N) < 0.6 * N)


@pytest.mark.parametrize("action", ["relabel", "drop"])
@pytest.mark.slow
def test_a_review_teaches_which_suspects_are_wrong(sites, action):
    data, first, wrong, exceptions, read = sites
    other = np.where(data.labels == "big", "small", "big")
    decisions = pd.DataFrame(
        {
            "example": data.examples.ids,
            "action": np.where(wrong, action, "keep"),
            "label": np.where(wrong & (action == "relabel"), other, data.labels),
        }
    )
    second = pyilp.audit(data, decisions=decisions[read])
    wrong, exceptions = wrong & ~read, exceptions & ~read
    assert first.flagged[exceptions].mean() > 0.5
    assert second.flagged[wrong].mean() > 0.7 and second.flagged[exceptions].mean() < 0.2
    left = wrong[second.decided != "drop"].mean()
    assert second.noise_rate == pytest.approx(left, abs=0.025)
    assert second.noise_interval[0] <= left <= second.noise_interval[1]
    assert not second.scores[read].any() and not second.doubtful[read].any()


def test_a_list_of_corrections_alone_does_not_make_every_suspect_guilty(sites):
    data, first, wrong, _, read = sites
    fixed = wrong & read
    second = pyilp.audit(
        data, decisions=pd.DataFrame({"example": data.examples.ids[fixed], "action": "drop"})
    )
    assert second.scores[~fixed].mean() == pytest.approx(first.scores[~fixed].mean(), abs=0.02)
    assert second.noise_interval[1] < first.noise_interval[1]


@pytest.mark.filterwarnings("ignore::pyilp.errors.PyilpWarning")
def test_a_review_may_do_away_with_a_class_or_move_all_its_labels():
    labels = ["a"] * 15 + ["b"] * 15 + ["typo", "gone", "c"]
    data = pyilp.from_tables(
        pd.DataFrame({"id": range(33), "x": np.arange(33) / 2, "label": labels}), "label"
    )
    rows = [(30, "relabel", "b"), (31, "drop", ""), (32, "drop", ""), (0, "relabel", "c"), (1, "keep", "")]
    found = pyilp.audit(data, decisions=pd.DataFrame(rows, columns=["example", "action", "label"]))
    assert list(found.confusion) == ["a", "b", "c"] and not found.flagged.any()


@pytest.mark.parametrize("exact_examples", [100, 10])
def test_ridge_counts_a_weight_as_so_many_copies(exact_examples, monkeypatch):
    monkeypatch.setattr(ridge, "EXACT_EXAMPLES", exact_examples)
    rng = np.random.default_rng(0)
    # Opposite points of a circle, so that copying a pair leaves the kernel's scale as it is.
    angles = rng.random(10) * np.pi
    points = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    points, targets, rows = np.r_[points, -points], rng.random((20, 1)), np.r_[np.arange(20), 0, 0, 10, 10]
    weighted = ridge.left_out(ridge.LinearKernel(points), targets, 2.0, rng, np.bincount(rows).astype(float))
    copied = ridge.left_out(ridge.LinearKernel(points[rows]), targets[rows], 2.0, rng)
    assert weighted[1:10] == pytest.approx(copied[1:10], abs=1e-4)


@pytest.mark.filterwarnings("ignore::pyilp.errors.PyilpWarning")
def test_decisions_whose_changes_are_already_made_are_told_apart():
    frame = pd.DataFrame({"id": range(4), "x": [0.5, 1.5, 2.5, 3.5], "label": list("abab")})
    decisions = pd.DataFrame(
        {"example": [0, 1], "action": ["relabel", "keep"], "label": "b", "seen": ["a", "b"]}
    )
    assert not read_decisions(decisions, pyilp.from_tables(frame, "label")).applied
    assert read_decisions(decisions, pyilp.from_tables(frame.assign(label=list("bbab")), "label")).applied
