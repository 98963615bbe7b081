"""`apply` on tables, from the decisions file to the copy. test_cleaned_tables.py has the details of writing them."""

import sqlite3
from contextlib import closing

import pyilp

DECISIONS = ("007,relabel,no", "8,drop,", "9,keep,no")
PEOPLE = b'id;name;class\r\n007;"Bond; J";yes\r\n8;Ann;yes\r\n9;=1+1;no\r\n10;Zo\xeb;yes'
CLEANED = b'id;name;class\r\n007;"Bond; J";no\r\n9;=1+1;no\r\n10;Zo\xeb;yes'


def test_a_csv_file(decide, run_cli, tmp_path):
    (tmp_path / "in.csv").write_bytes(PEOPLE)
    run_cli(
        "apply", tmp_path / "in.csv", decide(*DECISIONS), "-o", tmp_path / "out.csv", "--encoding", "cp1252"
    )
    assert (tmp_path / "out.csv").read_bytes() == CLEANED


def test_rows_without_a_key_go_by_their_number_among_all_rows(write, decide, tmp_path):
    path = write("in.csv", "x,class\n5,a\n5,?\n\n6,b\n6,a\n")
    pyilp.apply(path, decide("3,relabel,a", "4,drop,a"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "x,class\n5,a\n5,?\n\n6,a\n"


def test_a_folder(examples_dir, decide, contents, tmp_path):
    expected = contents(examples_dir / "shop")
    header, first, _, *rest = expected["customers.csv"].splitlines(keepends=True)
    expected["customers.csv"] = b"".join([header, first.replace(b",yes", b",no"), *rest])
    pyilp.apply(
        examples_dir / "shop", decide("c001,relabel,no", "c002,drop,"), tmp_path / "copy", target="churned"
    )
    assert contents(tmp_path / "copy") == expected


def test_a_database(decide, tmp_path):
    def dump(name):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            return list(database.iterdump())

    with closing(sqlite3.connect(tmp_path / "in.db")) as database:
        database.executescript("""
            CREATE TABLE people (id TEXT PRIMARY KEY, age REAL, class TEXT);
            CREATE TABLE pets (owner TEXT REFERENCES people ON DELETE CASCADE, kind TEXT);
            CREATE INDEX owners ON pets (owner);
            CREATE VIEW old AS SELECT id FROM people WHERE age > 60;
            INSERT INTO people VALUES ('9', 1.5, 'no'), ('007', NULL, 'yes'), ('8', 3, 'yes');
            INSERT INTO pets VALUES ('8', 'cat'), ('9', 'dog');
        """)
    before = (tmp_path / "in.db").read_bytes()
    said = pyilp.apply(tmp_path / "in.db", decide(*DECISIONS), tmp_path / "out.db", target="people.class")
    assert "pets: unchanged, so 1 link(s) from it now lead to removed rows of people." in said
    remaining = (line for line in dump("in.db") if "('8',3.0" not in line)
    assert dump("out.db") == [line.replace("NULL,'yes'", "NULL,'no'") for line in remaining]
    assert (tmp_path / "in.db").read_bytes() == before
