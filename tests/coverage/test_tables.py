"""Tests on tables are answered from arrays. Prolog must agree, and no query may outgrow the join limit."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pyilp
from benchmarks.plain import PlainEvaluator
from pyilp.coverage import cache, tables
from pyilp.coverage.bitsets import from_positions
from pyilp.language import refinements
from pyilp.readers.tables import paths


def clubs(seed, n=30):
    """Gaps, a table that is looked up, one two links away, and links among the examples."""
    rng = np.random.default_rng(seed)

    def gappy(values, size):
        return pd.Series(rng.choice(values, size)).mask(rng.random(size) < 0.2)

    people = {"person_id": range(n), "town_id": gappy(range(4), n), "age": gappy([20, 30.5, 41], n)}
    frames = {
        "people": people | {"class": rng.choice(["a", "b"], n)},
        "towns": {"town_id": range(4), "area": [1.5, 2, 2, 7]},
        "visits": {
            "visit_id": range(2 * n),
            "person_id": rng.integers(n - 3, size=2 * n),
            "paid": gappy([-0.1, 0.2, 0.7, 3], 2 * n),
            "kind": gappy(["it's", "7", "[]", "Gym"], 2 * n),
        },
        "drinks": {"visit_id": rng.integers(2 * n, size=2 * n), "size": rng.integers(3, size=2 * n)},
        "friends": {"person_id": rng.integers(n, size=n), "other": rng.integers(n, size=n)},
    }
    return {name: pd.DataFrame(columns) for name, columns in frames.items()}


def load_clubs(seed, n=30):
    return pyilp.from_tables(clubs(seed, n), "people.class", links=["friends.other=people.person_id"])


def contents(candidates, examples):
    positions = [at for at in range(examples.bit_length()) if examples >> at & 1]
    return (
        [(cover & examples, test) for cover, test in candidates.splits],
        candidates.columns,
        candidates.values[:, positions].tolist(),
    )


@pytest.mark.parametrize(("seed", "most_solutions"), [(0, 10**6), (1, 10**6), (2, 10**6), (3, 100)])
def test_arrays_and_prolog_agree_along_random_queries(seed, most_solutions, monkeypatch):
    monkeypatch.setattr(tables, "_MOST_SOLUTIONS", most_solutions)
    data, rng = load_clubs(seed), random.Random(seed)
    fast, slow = cache.coverage_of(data), cache.coverage_of(replace(data, arrays=None))
    plain, examples = PlainEvaluator(data), (1 << len(data)) - 1
    query, whole = fast.root_query(), plain.root()
    plain.look_at(np.arange(len(data)))
    for _ in range(4):
        expected = slow.candidates(query, examples)
        with monkeypatch.context() as patch:
            patch.delattr(cache, "answer")
            candidates = fast.candidates(query, examples)
        assert contents(candidates, examples) == contents(expected, examples)

        tests = [test for _, test in candidates.splits] + [
            test._replace(threshold=1) for test in candidates.columns
        ]
        tests = [test for test in tests if test.refinement.inputs] or tests
        tests = [
            test
            for test in tests
            if 2 * fast.covered(query, test, examples).bit_count() > examples.bit_count()
        ]
        test = rng.choice([test for test in tests if query.extend(test) is not query])
        # The whole query has no semi-joins.
        examples = fast.covered(query, test, examples)
        assert examples == from_positions(plain.covered(whole, test).nonzero()[0], len(data))
        query, whole = query.extend(test), whole.extend(test)


@pytest.mark.parametrize(
    "extra",
    [
        "colour(K, red) :- member(K, [1, 2, 3]).",
        "colour(1, red). colour(2, red). colour(3, red).",
        "rmode(low(+K)). low(K) :- K < 4.",
    ],
)
@pytest.mark.filterwarnings("ignore::pyilp.PyilpWarning")
def test_the_users_own_clauses_count(write, extra):
    table = write("t.csv", "colour,class\n" + "blue,a\n" * 3 + "blue,b\n" * 3 + "green,b\n" * 3)
    data = pyilp.load(table, extra_files=[write("extra.pl", extra)])
    assert pyilp.TildeClassifier().fit(data.examples, data.labels).score(data.examples, data.labels) == 1


def test_a_chain_is_not_lengthened_past_the_join_limit(monkeypatch):
    def hops_between_people_and_towns():
        language = load_clubs(0, 100).language
        query = language.root_query()
        while query.depth < 6:
            latest = (f"V{query.depth}",) if query.depth else ()
            onward = [
                refinement
                for refinement in language.refinements(query)
                if refinement.inputs == latest
                and not refinement.slots
                and "town" in refinement.literals[0].name
                if sum(variable.offered for variable in refinement.new) == 1
            ]
            if not onward:
                break
            query = query.extend(refinements.Test(onward[0]))
        return query.depth

    # Each return to a town's people joins twenty times as many rows.
    monkeypatch.setattr(paths, "_SMALL_JOIN", 10**9)
    assert hops_between_people_and_towns() == 6
    monkeypatch.setattr(paths, "_SMALL_JOIN", 0)
    assert hops_between_people_and_towns() == 3


@pytest.mark.parametrize(
    "learner",
    [pyilp.TildeClassifier(prune=False), pyilp.RuleSetClassifier(budget=0.1), pyilp.ForestClassifier(3)],
)
def test_no_learner_meets_the_inference_limit_and_its_program_agrees(learner, swipl, write, tmp_path):
    for name, frame in clubs(0, 60).items():
        write(f"clubs/{name}.csv", frame.to_csv(index=False))
    links = ["friends.other=people.person_id"]
    data = pyilp.load(tmp_path / "clubs", target="people.class", links=links, inference_limit=1)
    predicted = learner.fit(data.examples, data.labels).predict(data.examples)
    files = write("model.pl", learner.to_prolog()), write("facts.pl", data.to_prolog())
    assert swipl("forall(predicted(_, C), writeln(C))", *files).split() == predicted.tolist()
