"""On a cluster, `predict` gives what one process gives, or refuses."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pyilp


@pytest.fixture
def assert_same(run_cli, scheduler, tmp_path):
    """assert_same(data, rows, *options) learns a model, and compares its predictions in partitions of so many rows."""

    def compare(data, rows, *options, new=None):
        model, cluster = tmp_path / "model.pl", ["--scheduler", scheduler, "--partition-rows", rows]
        run_cli("learn", data, *options, "-o", model)
        alone, spread = (run_cli("predict", model, new or data, *more) for more in ([], cluster))
        assert len({line.split(",")[1] for line in alone.stdout.splitlines()[1:]}) > 1
        assert spread.stdout == alone.stdout
        return alone.stderr, spread.stderr

    return compare


@pytest.mark.slow
def test_keys_match_as_in_one_process(assert_same, shop, shop_tables, save):
    tables = shop_tables(300)
    # Orders that name 7 now fit two customers, and so neither. Those that name 8 fit one exactly.
    tables["customers"].loc[[298, 299], "customer_id"] = ["007", "8"]
    tables["customers"] = tables["customers"].drop(columns="churned").rename(columns={"age": "Age"})
    alone, spread = assert_same(shop, 1000, "--target", "churned", new=save(tables))
    assert "is not in customers" in alone
    assert spread == alone


@pytest.mark.slow
def test_boosted_trees(assert_same, shop):
    assert_same(shop, 3000, "--target", "churned", "--learner", "boosted", "--no-linked-labels")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("loans", ["--target", "defaulted", "--as-of", "granted"]),
        ("loans", ["--target", "defaulted", "--as-of", "granted", "--learner", "boosted"]),
        ("flats.csv", ["--target", "rent"]),
        ("compounds.csv", ["--target", "alert"]),
        ("shop", ["--target", "churned", "--learner", "rules"]),
        ("shop", ["--target", "churned", "--learner", "forest"]),
    ],
)
def test_times_quantities_molecules_and_other_learners(assert_same, examples_dir, name, options):
    assert_same(examples_dir / name, 700 if "forest" in options else 120, *options)


@pytest.mark.slow
def test_links_between_examples_of_different_partitions(assert_same, save):
    rng = np.random.default_rng(0)
    boss, age = rng.integers(0, 900, 900), rng.integers(20, 60, 900)
    staff = {
        "id": range(900),
        "manager_id": boss,
        "age": age,
        "left": np.where(age[boss[boss]] > 40, "yes", "no"),
    }
    assert_same(save({"staff": pd.DataFrame(staff)}), 400, "--target", "left")


@pytest.mark.slow
def test_a_key_that_repeats_far_apart_gives_way_to_numbers(assert_same, save):
    frame = pd.DataFrame(
        {"id": range(100, 700), "size": np.arange(600) % 50, "big": np.arange(600) % 50 > 20}
    )
    new = save({"t": frame.assign(id=[*frame["id"][:-1], 100])})
    alone, spread = assert_same(save({"t": frame}), 150, "--target", "big", new=new)
    assert "duplicate '100', also on line 2" in alone
    assert spread == alone


@pytest.mark.slow
def test_a_model_with_linked_labels_is_refused(save, tmp_path, scheduler):
    boss = np.arange(300) // 10 * 10
    data = save({"staff": pd.DataFrame({"id": range(300), "manager_id": boss, "left": boss % 20 == 0})})
    with warnings.catch_warnings(action="ignore"), pyilp.load(data, target="left") as loaded:
        (tmp_path / "m.pl").write_text(
            pyilp.BoostedClassifier().fit(loaded.examples, loaded.labels).to_prolog()
        )
    with pytest.raises(pyilp.InputError, match="--no-linked-labels"):
        pyilp.predict_on_cluster(tmp_path / "m.pl", data, scheduler, output=tmp_path / "p.csv")
