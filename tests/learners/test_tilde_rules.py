"""Each of Tilde's rules, on a task small enough to work out."""

import math

import pytest

from pyilp import TildeClassifier
from pyilp.learners.tree.pruning import leaf_estimate


def holding(name, keys):
    return [f"{name}({key})." for key in keys]


def questions(data, **parameters):
    """The tree's tests, depth first."""
    text = TildeClassifier(**parameters).fit(data.examples, data.labels).to_text()
    return [line.split(": ")[-1].strip(" ?") for line in text.splitlines() if line.endswith("?")]


def test_the_first_of_equal_tests_wins(task):
    facts = holding("red", range(4)) + holding("blue", range(4, 8))
    assert questions(task("rmode(red(+K)). rmode(blue(+K)).", facts, "aaaabbbb")) == ["red(A)"]
    assert questions(task("rmode(blue(+K)). rmode(red(+K)).", facts, "aaaabbbb")) == ["blue(A)"]


def test_gain_ratio_favours_the_small_pure_branch(task):
    # even: gain 0.278, ratio 0.278. rare: gain 0.236, ratio 0.328.
    facts = holding("even", [*range(8), 10, 11]) + holding("rare", range(4))
    data = task("rmode(even(+K)). rmode(rare(+K)).", facts, "a" * 10 + "b" * 10)
    assert questions(data, heuristic="gain", prune=False)[0] == "even(A)"
    assert questions(data, heuristic="gainratio", prune=False)[0] == "rare(A)"


def test_pruning_removes_a_split_that_saves_no_error(task):
    data = task("rmode(red(+K)).", holding("red", range(4)), "aaab" + "a" * 8)
    assert questions(data, prune=False) == ["red(A)"]
    assert questions(data) == []


def test_depth_limit_and_accuracy_stop_the_growth(task):
    facts = holding("red", range(10)) + holding("big", range(2))
    data = task("rmode(red(+K)). rmode(big(+K)).", facts, "cc" + "a" * 8 + "b" * 10)
    assert questions(data) == ["red(A)", "big(A)"]
    assert questions(data, max_depth=1) == questions(data, accuracy=0.8) == ["red(A)"]


def test_a_test_speaks_of_the_same_part_as_its_query(task):
    # In class b the red part and the big part differ.
    facts = [f"red({key}, p)." for key in range(8)] + [
        f"big({key}, {'p' if key < 4 else 'q'})." for key in range(12)
    ]
    data = task("rmode(red(+K, -P)). rmode(big(+K, +P)).", facts, "aaaa" + "b" * 8)
    assert questions(data) == ["red(A,-C)", "big(A,C)"]


def test_lookahead_finds_what_one_literal_cannot(task):
    facts = [f"has({key}, p{key})." for key in range(8)] + holding("red", [f"p{key}" for key in range(4)])
    modes = "typed_language(yes). type(has(key,part)). type(red(part)). rmode(has(+K, -P)). rmode(red(+P))."
    assert questions(task(modes, facts, "aaaabbbb")) == []
    assert questions(task(modes + " lookahead(has(K, P), red(P)).", facts, "aaaabbbb")) == [
        "has(A,-C),red(C)"
    ]


@pytest.mark.parametrize(
    ("values", "comparison", "expected"),
    [
        ([1, 2, 3, 4, 10, 11, 12, 13], "=<", "C =< 4"),
        ([1, 2, 3, 4, 10, 11, 12, 13], ">=", "C >= 10"),
        ([0.1, 0.2, 0.3, 0.4137, 0.6021, 0.7, 0.8, 0.9], "<", "C < 0.5"),
    ],
)
def test_thresholds_read_well(task, values, comparison, expected):
    facts = [f"size({key}, {value})." for key, value in enumerate(values)]
    data = task(f"rmode((size(+K, -S), S {comparison} #)).", facts, "aaaabbbb")
    assert questions(data) == [f"size(A,-C),{expected}"]


def test_error_estimates():
    assert leaf_estimate(6, 0, 0.25) == pytest.approx(6 * (1 - 0.25 ** (1 / 6)))
    # The upper Wilson bound p solves (p - observed)^2 = z^2 p (1 - p) / N.
    bound, observed = leaf_estimate(20, 3, 0.25) / 20, 3.5 / 20
    assert bound - observed == pytest.approx(0.6925 * math.sqrt(bound * (1 - bound) / 20))
