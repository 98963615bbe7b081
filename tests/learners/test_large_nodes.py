"""A sample picks a large node's tests, and the tree is the one that all the examples would give."""

import numpy as np
import pandas as pd
import pytest

import pyilp
from pyilp.coverage import cache
from pyilp.learners.tree import builder, shortlist

N = 6000


def shop(seed):
    rng = np.random.default_rng(seed)
    people = pd.DataFrame({f"x{i}": rng.integers(100, size=N) for i in range(12)})
    people = people.assign(person_id=range(N), town=rng.choice(list("abcde"), N))
    orders = pd.DataFrame({f"y{i}": rng.integers(100, size=2 * N) for i in range(2)})
    orders = orders.assign(person_id=rng.integers(N, size=2 * N), status=rng.choice(["paid", "late"], 2 * N))
    return people, orders, rng


def linked(people, orders, rng):
    holds = people.person_id.isin(orders.person_id[(orders.status == "late") & (orders.y1 >= 50)])
    return np.where(holds ^ (rng.random(N) < 0.1), "yes", "no")


def three_classes(people, orders, rng):
    labels = np.where(people.town == "b", "one", np.where(people.x7 < 40, "two", "three"))
    return np.where(rng.random(N) < 0.2, rng.permutation(labels), labels)


def rare_class(people, orders, rng):
    """Too few for any sample to be sure of them."""
    people.loc[:5, "x11"] = 500
    return np.where(people.x11 == 500, "rare", np.where(people.x3 < 50, "low", "high"))


def quantity(people, orders, rng):
    return 5 * (people.x9 > 30) + 2 * (people.town == "c") + rng.normal(size=N)


@pytest.mark.parametrize(("seed", "concept"), list(enumerate([linked, three_classes, rare_class, quantity])))
def test_the_tree_is_the_same(seed, concept, monkeypatch):
    people, orders, rng = shop(seed)
    labels = concept(people, orders, rng)
    data = pyilp.from_tables({"people": people.assign(label=labels), "orders": orders}, "people.label")
    learner = pyilp.TildeRegressor() if concept is quantity else pyilp.TildeClassifier()
    monkeypatch.setattr(cache, "WIDE", 1000)
    monkeypatch.setattr(shortlist, "SAMPLE", 300)
    monkeypatch.setattr(shortlist, "SHORTLIST", 5)
    found = []
    monkeypatch.setattr(
        builder, "shortlist", lambda *node: found.append(shortlist.shortlist(*node)) or found[-1]
    )
    sampled = learner.fit(data.examples, data.labels).to_text()
    assert any(found) == (concept is not rare_class)
    assert learner.n_nodes_ >= 2

    monkeypatch.setattr(builder, "shortlist", lambda *node: None)
    assert sampled == learner.fit(data.examples, data.labels).to_text()
