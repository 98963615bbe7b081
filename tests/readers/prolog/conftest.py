import csv
import io
import random
from typing import NamedTuple

import pytest

import pyilp
from pyilp.learners.tree.fitting import fit_tree


class Plant(NamedTuple):
    name: str
    colour: str
    height: int


class Garden(NamedTuple):
    """It is lush if it has a red plant that is at least 60 high."""

    name: str
    plants: list[Plant]

    @property
    def is_lush(self):
        return any(plant.colour == "red" and plant.height >= 60 for plant in self.plants)

    @property
    def label(self):
        return "lush" if self.is_lush else "bare"

    @property
    def facts(self):
        return "".join(
            f"grows({self.name},{p.name}). colour({p.name},{p.colour}). height({p.name},{p.height}).\n"
            for p in self.plants
        )


def make_gardens(names, seed):
    rng = random.Random(seed)

    def plant(name):
        return Plant(name, rng.choice(["red", "red", "blue", "white"]), rng.choice([10, 20, 30, 70, 80]))

    return [Garden(f"g{i}", [plant(f"p{i}_{j}") for j in range(rng.randint(1, 3))]) for i in names]


@pytest.fixture(scope="session")
def gardens():
    return make_gardens(range(80), seed=1)


@pytest.fixture(scope="session")
def new_gardens():
    return make_gardens(range(100, 130), seed=2)


@pytest.fixture(scope="session")
def facts(gardens):
    return "".join(garden.facts for garden in gardens)


@pytest.fixture(scope="session")
def labels(gardens):
    return "".join(f"garden({garden.name},{garden.label}).\n" for garden in gardens)


class Learned(NamedTuple):
    data: pyilp.Dataset
    text: str
    nodes: int
    accuracy: float


@pytest.fixture(scope="session")
def learn():
    def learned(path, **reading):
        data = pyilp.load(path, **reading)
        model = fit_tree(data.examples, data.labels, data.settings)
        accuracy = (model.predict(data.examples) == data.labels).mean()
        return Learned(data, model.to_text(), model.tree.n_nodes, accuracy)

    return learned


@pytest.fixture
def predict(run_cli):
    """predict(model, path) gives each example's predicted class."""

    def predicted(model, path, *options):
        rows = csv.DictReader(io.StringIO(run_cli("predict", model, path, *options).stdout))
        return {row["example"]: row["predicted"] for row in rows}

    return predicted


@pytest.fixture
def agrees_in_swipl(run_cli, swipl, predict, tmp_path):
    """Asserts that the written program, beside the export, answers once per example and as `predict` does."""

    def check(path, *options):
        model, exported = tmp_path / "out-model.pl", tmp_path / "out-facts.pl"
        run_cli("learn", path, *options, "-o", model)
        run_cli("export", path, *options, "-o", exported)
        goal = (
            "current_predicate(pyilp_example/N), length(Keys, N), Example =.. [pyilp_example|Keys], "
            "append(Keys, [Class], All), Goal =.. [predicted|All], "
            "forall((Example, Goal), format('~w ~w~n', [Keys, Class]))"
        )
        expected = predict(model, path, *options)
        assert sorted(swipl(goal, model, exported).splitlines()) == sorted(
            f"[{example}] {label}" for example, label in expected.items()
        )
        return expected

    return check
