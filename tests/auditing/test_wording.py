"""What an audit says about its own findings, in the terminal and on its page."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table(tmp_path):
    def write(labels):
        path = tmp_path / "sizes.csv"
        pd.DataFrame({"size": np.arange(len(labels)) // 4 / 2, "class": labels}).to_csv(path, index=False)
        return path

    return write


@pytest.fixture
def said(run_cli, tmp_path):
    def audit(*arguments):
        page = tmp_path / "audit.html"
        return run_cli("audit", *arguments, "--report", page).stdout, page.read_text(encoding="utf-8")

    return audit


def test_a_poor_fit_is_noted_in_a_tables_terms_wherever_auto_runs(table, said, run_cli):
    path = table(["a", "b"] * 40)
    for text in (*said(path), run_cli("learn", path, "--filter", "auto").stderr):
        assert "The data explains these labels poorly" in text and "add columns" in text


def test_a_class_too_small_to_learn_is_named(table, said):
    labels = ["a"] * 40 + ["b"] * 40
    assert not any("hard to learn" in text for text in said(table(labels)))
    labels[10] = "unusual"
    printed, page = said(table(labels))
    assert "Here that concerns 'unusual'." in printed and "hard to learn" in page


@pytest.mark.parametrize(("name", "estimates"), [("none", False), ("boosting(20%)", False), ("R", True)])
def test_a_share_that_was_given_is_no_estimate(table, said, name, estimates):
    for text in said(table(["a"] * 20 + ["b"] * 20), "--filter", name):
        assert ("Estimated noise" in text) == estimates


def test_rows_without_a_label_are_named(table, run_cli):
    result = run_cli("audit", table(["a", "", "a", "b", "", "b"]))
    assert "Without a label, and so not learned from: 2, 5." in result.stderr


def test_decisions_that_drop_everything_are_blamed(table, run_cli, tmp_path):
    (decisions := tmp_path / "decisions.csv").write_text("example,action,label\n1,drop,a\n2,drop,b\n")
    result = run_cli("audit", table(["a", "b"]), "--decisions", decisions, status=2)
    assert "decisions.csv: every example is dropped" in result.stderr
