import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import sqlalchemy

import pyilp
from benchmarks.local_cluster import local_cluster
from pyilp.cluster.connection import Cluster

SMALL = {"target": "churned", "partition_rows": 1600}


def table(source):
    return pd.read_csv(source, dtype=str, keep_default_na=False).set_index("example")


@pytest.fixture(scope="module")
def audited(shop, scheduler, run_cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("audited")
    options = [
        "--scheduler",
        scheduler,
        "--partition-rows",
        1600,
        "-o",
        folder / "a.csv",
        "--model",
        folder / "m.pl",
    ]
    result = run_cli("audit", shop, "--target", "churned", "--json", *options)
    return folder, json.loads(result.stdout), result.stderr


@pytest.mark.slow
def test_the_partitions_agree_with_one_process(audited, shop):
    folder, summary, said = audited
    spread, alone = table(folder / "a.csv"), table(io.StringIO(pyilp.audit(shop, target="churned").to_csv()))
    assert summary["partitions"] == 2
    assert "note: orders: 2,400 rows" in said
    assert (
        "not followed, as it would bring too many rows into each partition: from products to orders" in said
    )
    assert list(spread) == list(alone)
    assert sorted(spread.index) == sorted(alone.index)
    assert (spread["flagged"] == alone["flagged"][spread.index]).mean() > 0.98
    assert spread["fingerprint"].str[:-5].to_dict() == alone["fingerprint"].str[:-5].to_dict()
    assert ((spread["reason"] != "") == (spread["doubtful"] == "true")).all()


@pytest.mark.slow
def test_the_summary_pools_the_file_which_is_in_order(audited):
    folder, summary, _ = audited
    rows = table(folder / "a.csv")
    assert rows.index[: summary["flagged"]].tolist() == summary["suspects"]
    assert (rows["flagged"] == "true").sum() == summary["flagged"] > 30
    assert rows["score"].astype(float).is_monotonic_decreasing
    assert summary["examples"] == 600 == round(np.sum(summary["confusion"]))
    assert summary["noise_rate"] == pytest.approx(1 / 15, abs=0.02)


@pytest.mark.slow
def test_one_model_predicts_everywhere(audited, shop, run_cli):
    predicted = table(io.StringIO(run_cli("predict", audited[0] / "m.pl", shop).stdout))["predicted"]
    assert predicted.to_dict() == table(audited[0] / "a.csv")["predicted"].to_dict()


@pytest.mark.slow
def test_one_process_applies_the_file_and_may_replace_it(audited, shop, run_cli, tmp_path):
    file = shutil.copy(audited[0] / "a.csv", tmp_path)
    done = run_cli("apply", shop, file, "--target", "churned", "-o", tmp_path / "clean")
    assert f"{audited[1]['flagged']} dropped" in done.output
    run_cli("audit", shop, "--target", "churned", "--filter", "none", "-o", file)


def test_what_one_late_cell_settles_holds_for_all_rows(save, scheduler, tmp_path):
    rows = [(f"{n}.0", f"{n % 12 + 1}/{n % 5 + 1}/2020", f"{n % 3}.0", f"{n % 2}.0") for n in range(200)]
    rows += [("200.5", "1/25/2020", "", "0.5")]
    visits = pd.DataFrame({"t_id": [row[0] for row in rows[::4]], "hours": np.arange(51) % 3})
    data = save({"t": pd.DataFrame(rows, columns=["id", "day", "size", "label"]), "visits": visits})
    options = {"target": "label", "links": ["visits.t_id=t.id"]}
    pyilp.audit_on_cluster(
        data, scheduler, output=tmp_path / "a.csv", filter="none", partition_rows=130, **options
    )
    alone = table(io.StringIO(pyilp.audit(pyilp.load(data, **options), "none").to_csv()))
    for column in ("label", "fingerprint"):
        assert table(tmp_path / "a.csv")[column].to_dict() == alone[column].to_dict()


@pytest.mark.parametrize(
    "option",
    [["--report", "r.html"], ["--sample", 5], ["--by-row-number"], ["--jobs", 2], ["--with", "rules.pl"]],
)
def test_options_that_cannot_work_are_refused_at_once(shop, run_cli, option):
    said = run_cli("audit", shop, "--scheduler", "nonsense://127.0.0.1", *option, status=2).stderr
    assert option[0] in said
    assert "--scheduler" in said


def test_prolog_and_an_input_as_output_are_refused(examples_dir, shop, scheduler):
    with pytest.raises(pyilp.InputError, match="this is Prolog"):
        pyilp.audit_on_cluster(examples_dir / "bongard.pl", scheduler)
    with pytest.raises(pyilp.InputError, match="this is an input"):
        pyilp.audit_on_cluster(shop, scheduler, output=shop / "orders.csv", **SMALL)


@pytest.mark.slow
def test_decisions_reach_their_partitions(audited, shop, scheduler, write, tmp_path):
    rows = table(audited[0] / "a.csv")
    first, second, third = rows.index[:3]
    text = f"example,action,label\n{int(first)},keep,\n{second},relabel,{rows['suggested'][second]}\n{third},drop,\n"
    decisions, output = write("d.csv", text), tmp_path / "a.csv"
    found = pyilp.audit_on_cluster(shop, scheduler, decisions=decisions, output=output, **SMALL)
    assert found.n_decided == 3
    assert table(output)["decision"][[first, second, third]].tolist() == ["keep", "relabel", "drop"]
    with pytest.raises(pyilp.InputError, match=r"d\.csv:5: the action is 'kep'"):
        pyilp.audit_on_cluster(shop, scheduler, decisions=write("d.csv", text + "00009,kep,\n"), **SMALL)
    with pytest.raises(pyilp.InputError, match="holds a person's decision"):
        output.write_text(output.read_text().replace(",true,", ",false,", 1))
        pyilp.audit_on_cluster(shop, scheduler, output=output, **SMALL)


@pytest.mark.slow
def test_a_rare_class_at_the_end_of_a_table_without_a_key(save, scheduler, tmp_path):
    size = np.r_[np.random.default_rng(0).uniform(0, 10, 4000), np.linspace(50, 51, 12)].round(3)
    frame = pd.DataFrame({"size": size, "label": np.select([size > 20, size > 5], ["huge", "big"], "small")})
    frame.loc[[17, 4011], "label"], frame.loc[100:199, "label"] = ["huge", "small"], ""
    data, output = save({"t": frame}), tmp_path / "a.csv"
    found = pyilp.audit_on_cluster(data, scheduler, output=output, partition_rows=700, list_suspects=True)
    assert (found.partitions, found.n_examples) == (6, 3912)
    assert {"18", "4012"} <= set(found.suspects)
    assert not {str(number) for number in range(4001, 4012)} & set(found.suspects)
    assert table(output)["predicted"]["4001"] == "huge"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("loans", {"target": "defaulted", "as_of": "granted", "partition_rows": 400}),
        ("flats.csv", {"target": "rent", "learner": "boosted", "partition_rows": 130}),
        ("flats.csv", {"target": "balcony", "learner": "knn", "partition_rows": 130}),
        ("compounds.csv", {"target": "alert", "partition_rows": 100}),
        ("shop", {"target": "churned", "filter": "IM3", "relabel": True, "partition_rows": 400}),
    ],
)
def test_times_quantities_molecules_and_other_methods(examples_dir, scheduler, tmp_path, name, options):
    found = pyilp.audit_on_cluster(examples_dir / name, scheduler, output=tmp_path / "a.csv", **options)
    reading = {key: options[key] for key in ("target", "as_of") if key in options}
    alone = table(io.StringIO(pyilp.audit(pyilp.load(examples_dir / name, **reading), "none").to_csv()))
    assert found.partitions == 2
    for column in ("label", "fingerprint"):
        assert table(tmp_path / "a.csv")[column].str[:27].to_dict() == alone[column].str[:27].to_dict()


@pytest.mark.slow
def test_a_link_is_found_by_values_that_the_first_rows_lack(save, scheduler):
    rng, notes = np.random.default_rng(0), []
    people = pd.DataFrame({"code": [f"k{n}x" for n in range(6000)], "label": rng.choice(["a", "b"], 6000)})
    visits = pd.DataFrame({"who": rng.choice(people["code"][3000:], 3000), "hours": rng.integers(1, 9, 3000)})
    data = save({"people": people, "visits": visits})
    pyilp.audit_on_cluster(
        data, scheduler, target="label", filter="none", partition_rows=1500, on_note=notes.append
    )
    assert any(note.startswith("link: visits.who -> people.code") for note in notes)


@pytest.mark.slow
def test_the_notes_do_not_name_a_key_that_repeats_outside_the_sample(save, scheduler):
    frame = pd.DataFrame({"id": np.arange(3000), "size": np.arange(3000) % 7, "label": ["a", "b"] * 1500})
    frame.loc[2950, "id"], notes = 2000, []
    with pytest.warns(pyilp.PyilpWarning, match="go by their numbers"):
        pyilp.audit_on_cluster(
            save({"t": frame}), scheduler, filter="none", partition_rows=1100, on_note=notes.append
        )
    assert "t: 3,000 rows, numbered from 1" in notes


@pytest.mark.slow
def test_faults_in_late_rows_name_their_lines(shop_tables, save, scheduler):
    tables = shop_tables(3000)
    tables["customers"].loc[2900, "customer_id"] = "02500"
    with pytest.raises(
        pyilp.InputError, match=r"customers\.csv:2902: .* duplicate '02500', also on line 2501"
    ):
        pyilp.audit_on_cluster(save(tables), scheduler, **SMALL)
    tables = shop_tables(600)
    tables["orders"]["amount"] = [*np.arange(2399) / 8, "lots"]
    with pytest.raises(pyilp.InputError, match=r"orders\.csv:2401: column amount holds numbers, but 'lots'"):
        pyilp.audit_on_cluster(save(tables), scheduler, **SMALL)


@pytest.mark.slow
def test_an_example_with_most_of_the_rows_is_refused(shop_tables, save, scheduler):
    tables = shop_tables(600)
    tables["orders"].loc[:1999, "customer_id"] = 1
    with pytest.raises(pyilp.InputError, match="a few rows have most of the links"):
        pyilp.audit_on_cluster(save(tables), scheduler, target="churned", partition_rows=500)


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["Going from orders to products", "Auditing", "Sorting"])
def test_more_workers_and_a_killed_one_change_nothing(audited, shop, tmp_path, monkeypatch, moment):
    gather = Cluster.gather
    with local_cluster(2) as (client, workers):

        def gather_and_kill(self, futures, doing, *unit):
            results = gather(self, futures, doing, *unit)
            if doing == moment:
                workers[0].kill()
            return results

        monkeypatch.setattr(Cluster, "gather", gather_and_kill)
        pyilp.audit_on_cluster(shop, client.scheduler.address, output=tmp_path / "a.csv", **SMALL)
        assert workers[0].poll() is not None
    assert (tmp_path / "a.csv").read_text() == (audited[0] / "a.csv").read_text()


@pytest.mark.slow
def test_links_within_an_example_are_always_followed(save, scheduler):
    rng, notes, owners = np.random.default_rng(0), [], np.arange(2000) // 10
    atoms = pd.DataFrame({"atom_id": range(2000), "molecule_id": owners, "charge": rng.integers(0, 9, 2000)})
    bonds = pd.DataFrame({"molecule_id": owners, "atom_id": owners * 10 + rng.integers(0, 10, 2000)})
    molecules = pd.DataFrame({"molecule_id": range(200), "label": rng.choice(["a", "b"], 200)})
    data = save({"molecules": molecules, "atoms": atoms, "bonds": bonds})
    found = pyilp.audit_on_cluster(
        data, scheduler, target="label", filter="none", partition_rows=2300, on_note=notes.append
    )
    assert found.partitions == 2
    assert [note for note in notes if "bonds.atom_id" in note] == [
        "link: bonds.atom_id -> atoms.atom_id, as bond_atom/2"
    ]


@pytest.mark.slow
def test_workers_that_dask_has_paused_are_not_waited_for(shop, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__WORKER__MEMORY__TERMINATE", "False")
    monkeypatch.setattr("pyilp.cluster.connection._PATIENCE_SECONDS", 1)
    with (
        local_cluster(1, "50MB") as (client, _),
        pytest.raises(pyilp.PyilpError, match="paused every worker"),
    ):
        pyilp.audit_on_cluster(shop, client.scheduler.address, **SMALL)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["parquet", "sqlite", "postgres"])
def test_other_sources_give_the_same_file(audited, shop_tables, scheduler, tmp_path, request, kind):
    (source := tmp_path / "shop").mkdir()
    if kind != "parquet":
        source = request.getfixturevalue("postgres") if kind == "postgres" else f"sqlite:///{source}.db"
    for name, frame in shop_tables(600).items():
        if kind == "parquet":
            frame.to_parquet(source / f"{name}.parquet", row_group_size=500)
        else:
            url = source.replace("postgresql://", "postgresql+psycopg://")
            frame.to_sql(name, sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool), index=False)
    pyilp.audit_on_cluster(source, scheduler, output=tmp_path / "a.csv", **SMALL)
    assert (tmp_path / "a.csv").read_text() == (audited[0] / "a.csv").read_text()
