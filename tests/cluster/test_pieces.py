"""A table's pieces, end to end, are what one process reads."""

import pickle
import sqlite3
import warnings

import pandas as pd
import pytest

from pyilp.cluster.origin import Origin
from pyilp.cluster.pieces import catalogue
from pyilp.errors import InputError, kept_warnings
from pyilp.readers.tables.options import TableOptions
from pyilp.readers.tables.reading import read_tables

FRAME = pd.DataFrame({"id": range(1, 501), "size": [n / 4 for n in range(500)], "label": ["a", "b"] * 250})


def pieces_of(path, encoding="utf-8"):
    found = catalogue(Origin(str(path), encoding, None), TableOptions("label"), None, 70)
    return pickle.loads(pickle.dumps(next(iter(found.pieces.values()))))


def rows_of(table):
    cells = [column.per_row(column.texts).tolist() for column in table.columns.values()]
    return list(zip(*cells, *([] if table.lines is None else [table.lines]), strict=True))


def assert_read_alike(path, encoding="utf-8", is_cut=True):
    pieces = pieces_of(path, encoding)
    whole = read_tables(pieces_place(path), target="label", encoding=encoding).source.table
    assert (len(pieces) > 3) == is_cut
    assert [row for piece in pieces for row in rows_of(piece.read())] == rows_of(whole)


def pieces_place(path):
    return Origin(str(path), "", None).place


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("remark", ["plain", '"two\nlines; ""quoted""\n1;2"', 'a 5" disk', "Müller"])
def test_text_is_cut_between_rows(tmp_path, remark, end):
    rows = [f"{n};{remark if n % 3 else ''};{n % 7},5;{'ab'[n % 2]}" for n in range(500)]
    lines = ["\ufeffA title", "", "id;remark;size;label", *rows[:200], "", *rows[200:]]
    (tmp_path / "t.csv").write_bytes(end.join(lines).encode())
    assert_read_alike(tmp_path / "t.csv")


def test_no_row_of_a_later_piece_is_taken_for_the_header(write):
    rows = [f"n{n},,c{chr(97 + n % 26) * (n // 26 + 1)},{'ab'[n % 2]}" for n in range(400)]
    rows[333] = "Smith,check this,Rome,other"
    pieces = pieces_of(write("t.csv", "\n".join(["name,,city,label", *rows])))
    labels = [piece.read().columns["label"] for piece in pieces]
    assert [text for each in labels for text in each.per_row(each.texts)] == [r.split(",")[3] for r in rows]


@pytest.mark.parametrize("n_empty", [0, 900])
def test_only_the_files_last_row_can_hold_totals(write, n_empty):
    path = write("t.csv", "kind,size,label\n" + "total,,a\ntotal,,b\n" * 250 + ",,\n" * n_empty)
    with warnings.catch_warnings(action="ignore"), kept_warnings() as said:
        assert sum(piece.read().n_rows for piece in pieces_of(path)) == 499
    assert said == [f"{path}:501: this last row holds totals, and is skipped."]


def test_a_bad_row_is_named_by_its_line_in_the_file(write):
    path = write("t.csv", FRAME.to_csv(index=False).replace("\n400,", "\n400,1,2,"))
    with pytest.raises(InputError, match=r"t\.csv:401: this row has 5 cell"):
        [piece.read() for piece in pieces_of(path)]


@pytest.mark.parametrize(("name", "encoding"), [("t.csv.gz", "utf-8"), ("t.csv", "utf-16")])
def test_what_cannot_be_cut_is_one_piece(tmp_path, name, encoding):
    FRAME.to_csv(tmp_path / name, index=False, encoding=encoding)
    assert_read_alike(tmp_path / name, encoding, is_cut=False)


@pytest.mark.parametrize(
    "how", [{"row_group_size": 30}, {"row_group_size": 200}, {"partition_cols": ["label"]}]
)
def test_parquet_is_cut_within_and_across_row_groups(tmp_path, how):
    FRAME.to_parquet(tmp_path / "t.parquet", **how)
    assert_read_alike(tmp_path / "t.parquet")


def test_an_index_that_parquet_holds_as_a_range_is_kept(tmp_path):
    FRAME.drop(columns="id").set_axis(pd.RangeIndex(10, 1010, 2, name="id")).to_parquet(
        tmp_path / "t.parquet"
    )
    assert_read_alike(tmp_path / "t.parquet")


@pytest.mark.parametrize("key", ["", ", PRIMARY KEY (id)", ", PRIMARY KEY (label, id)"])
@pytest.mark.parametrize(
    "dialect", ["sqlite", *(pytest.param(name, marks=pytest.mark.slow) for name in ("duckdb", "postgres"))]
)
def test_a_database_is_cut_into_ranges(tmp_path, request, dialect, key):
    values = ", ".join(
        f"({n * 37 % 500}, {size}, '{label}')" for n, size, label in FRAME.itertuples(index=False)
    )
    script = f"CREATE TABLE t (id INT, size FLOAT, label TEXT{key}); INSERT INTO t VALUES {values};"
    place = tmp_path / f"t.{dialect}"
    if dialect == "postgres":
        request.getfixturevalue("psql")(place := request.getfixturevalue("postgres"), script)
        assert place.split(":")[2].partition("@")[0] not in repr(pieces_of(place))
    elif dialect == "duckdb":
        with pytest.importorskip("duckdb").connect(str(place)) as connection:
            connection.execute(script)
    else:
        sqlite3.connect(place).executescript(script).connection.close()
    assert_read_alike(place)
