"""A cleaned copy holds what was decided and nothing else, and is no more readable than its source."""

import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

import pyilp

ROWS = [(n, n % 6, "ab"[n > 6]) for n in range(1, 13)]


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


@pytest.fixture
def clean(tmp_path, decide):
    def apply(columns, decision, more="", rows=ROWS):
        with closing(sqlite3.connect(tmp_path / "in.db")) as database, database:
            database.execute(f"CREATE TABLE t({columns})")
            database.executemany("INSERT INTO t VALUES (?, ?, ?)", rows)
            database.executescript(more)
        pyilp.apply(tmp_path / "in.db", decide(decision), tmp_path / "out.db", target="t.class")
        return tmp_path / "out.db"

    return apply


@pytest.mark.parametrize("policy", ["REPLACE", "IGNORE"])
def test_a_conflict_clause_loses_neither_a_row_nor_a_change(clean, policy, tmp_path):
    with pytest.raises(pyilp.InputError, match="the database refuses a new label"):
        clean(f"id INTEGER PRIMARY KEY, x, class, UNIQUE(x, class) ON CONFLICT {policy}", "1,relabel,b")
    assert not (tmp_path / "out.db").exists()


@pytest.mark.parametrize("name", ["_rowid_", "ROWID", "oid"])
def test_a_column_named_like_the_rowid(clean, name):
    copy = clean(f"id PRIMARY KEY, {name}, class", "1,relabel,b", "ALTER TABLE t ADD x DEFAULT 1")
    assert query(copy, "SELECT id FROM t WHERE class = 'a'") == [(n,) for n in range(2, 7)]


def test_a_full_text_index_follows(clean):
    index = "CREATE VIRTUAL TABLE f USING fts5(class, content=t, content_rowid=id); INSERT INTO f(f) VALUES('rebuild')"
    copy = clean("id INTEGER PRIMARY KEY, x, class", "2,drop,", index)
    assert query(copy, "SELECT class FROM f WHERE f MATCH 'a'") == [("a",)] * 5


def test_a_binary_key(clean):
    copy = clean(
        "id BLOB PRIMARY KEY, x, class", "x0101,drop,", rows=[(bytes([1, n]), *rest) for n, *rest in ROWS]
    )
    assert query(copy, "SELECT min(id), count(*) FROM t") == [(b"\1\2", 11)]


def test_a_copy_that_differs_from_the_decisions_is_not_written(clean, tmp_path):
    with pytest.raises(pyilp.InputError, match="would not hold exactly what was decided"):
        clean("id INTEGER PRIMARY KEY, x, class, twin AS (class || x)", "1,relabel,b")
    assert not (tmp_path / "out.db").exists()


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("name", ["shop/customers.csv", "dishes.pl"])
def test_a_private_file_stays_private(name, examples_dir, decide, tmp_path):
    source = shutil.copy(examples_dir / name, tmp_path)
    (source := tmp_path / source).chmod(0o400)
    (copy := tmp_path / f"copy{source.suffix}").touch(0o666)
    pyilp.apply(source, decide(), copy, target="churned" if "shop" in name else None)
    assert mode(copy) == 0o600


def test_a_private_folder_stays_private(examples_dir, decide, tmp_path):
    shop = shutil.copytree(examples_dir / "shop", tmp_path / "shop")
    shop.chmod(0o700)
    (shop / "orders.csv").chmod(0o600)
    pyilp.apply(shop, decide(), tmp_path / "copy", target="churned")
    assert (mode(tmp_path / "copy"), mode(tmp_path / "copy" / "orders.csv")) == (0o700, 0o600)


@pytest.mark.parametrize("command", ["audit", "learn", "export"])
def test_no_output_replaces_a_table_that_was_ignored(command, examples_dir, run_cli, tmp_path):
    shop = shutil.copytree(examples_dir / "shop", tmp_path / "shop")
    arguments = shop, "--target", "churned", "--ignore", "products", "-o", shop / "products.csv"
    assert "this is an input" in run_cli(command, *arguments, status=2).stderr


@pytest.mark.parametrize("command", [("export", "-o"), ("audit", "--report")])
def test_an_output_that_holds_the_data_is_as_private(command, examples_dir, run_cli, tmp_path):
    (source := tmp_path / shutil.copy(examples_dir / "dishes.pl", tmp_path)).chmod(0o600)
    run_cli(command[0], source, command[1], tmp_path / "out")
    assert mode(tmp_path / "out") == 0o600
