"""Cleaned copies differ from their input in the changed labels and dropped rows alone."""

import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import pyilp

HEAD = "\ufeffTitle\r\n\r\nnote; class;kg\r\n"
MESSY = HEAD + '"a;\r\n""b""";"ja";1,50\r\né; nein;2\r\n;;\r\n"x\ny";ja;3\r\né;ja;04,0'


def write_cleaned(data, changes, output):
    return data.source.write_cleaned(data, changes, output, pyilp.load)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le"])
def test_a_text_file_keeps_every_other_byte(tmp_path, encoding):
    source = tmp_path / "in.csv"
    source.write_bytes(MESSY.encode(encoding))
    data = pyilp.load(source, encoding=encoding[:6])
    write_cleaned(data, {0: "nein", 1: "ja", 2: None}, tmp_path / "out.csv")
    expected = MESSY.replace('"ja"', '"nein"').replace(" nein", " ja").replace('"x\ny";ja;3\r\n', "")
    assert (tmp_path / "out.csv").read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize("label", ["=1+1", "'); halt. %", 'a,"b"\nc', "<script>"])
def test_any_label_reads_back(write, tmp_path, label):
    write_cleaned(pyilp.load(write("in.csv", "x,class\n1,a\n2,b\n")), {0: label}, tmp_path / "out.csv")
    assert pyilp.load(tmp_path / "out.csv").labels.tolist() == [label, "b"]


def test_a_folder_keeps_its_other_tables(examples_dir, tmp_path):
    shop, copy = examples_dir / "shop", tmp_path / "copy"
    data = pyilp.load(shop, target="churned")
    orphans = (shop / "orders.csv").read_text().count("c001")
    assert write_cleaned(data, {0: None}, copy) == [
        "customers: changed 0 label(s) and removed 1 row(s).",
        f"orders: unchanged, so {orphans} link(s) from it now lead to removed rows of customers.",
        f"Wrote {copy}.",
    ]
    header, _, *rest = (shop / "customers.csv").read_text().splitlines()
    assert (copy / "customers.csv").read_text().splitlines() == [header, *rest]
    assert (copy / "orders.csv").read_bytes() == (shop / "orders.csv").read_bytes()
    for output, message in [
        (copy, "exists already"),
        (shop, "inside the input"),
        (shop / "x", "inside the input"),
    ]:
        with pytest.raises(pyilp.InputError, match=message):
            write_cleaned(data, {0: None}, output)


@pytest.mark.parametrize("storage", ["", "WITHOUT ROWID"])
def test_a_database_keeps_its_types_and_triggers_without_firing_them(tmp_path, storage):
    with closing(sqlite3.connect(tmp_path / "in.db")) as database:
        database.executescript(f"""
            CREATE TABLE t (id INTEGER PRIMARY KEY, x, class) {storage};
            INSERT INTO t VALUES (9, 1, 0), (4, 2, 1), (6, 3, 1);
            CREATE TRIGGER zero AFTER UPDATE ON t BEGIN UPDATE t SET x = 0; END;
        """)
    write_cleaned(pyilp.load(tmp_path / "in.db"), {0: "0", 1: None}, tmp_path / "out.db")
    with closing(sqlite3.connect(tmp_path / "out.db")) as database:
        assert database.execute("SELECT * FROM t").fetchall() == [(4, 2, 0), (9, 1, 0)]
        assert database.execute("SELECT name FROM sqlite_master").fetchall() == [("t",), ("zero",)]


def test_dataframes_have_no_file_to_copy(tmp_path):
    data = pyilp.from_tables(pd.DataFrame({"x": [1, 2], "class": ["a", "b"]}))
    with pytest.raises(pyilp.InputError, match="came from DataFrames"):
        write_cleaned(data, {0: None}, tmp_path / "out.csv")
