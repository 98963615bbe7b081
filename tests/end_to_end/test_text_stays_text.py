"""Names that look like Prolog, HTML, DOT or a spreadsheet's formula."""

import csv
import re

import pytest

import pyilp
from pyilp.logic.writing import quote_atom

TEXTS = [
    "'); halt. %",
    "x\n:- halt.",
    "<script>",
    "=1+1",
    "@SUM(A1)",
    "-1+A1",
    "'=1",
    '"]; n9 [label="',
    "a\\",
]
ROWS = [(f"{text}{number}", text, text) for text in TEXTS for number in range(4)]


@pytest.fixture(params=["prolog", "table"])
def path(request, write, tmp_path):
    if request.param == "prolog":
        facts = "".join("c({0},{2}). p({0},{1}).\n".format(*map(quote_atom, row)) for row in ROWS)
        return write("data.pl", f"predict(c(+k,-c)).\nrmode(p(+K,#)).\n{facts}")
    with (tmp_path / "data.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", TEXTS[0], "class"), *ROWS])
    return tmp_path / "data.csv"


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.reader(file))[1:]


def test_in_the_program(path, run_cli, swipl, tmp_path):
    run_cli("learn", path, "-o", tmp_path / "model.pl")
    run_cli("export", path, "-o", tmp_path / "facts.pl")
    printed = swipl("forall(predicted(K, C), format('~w~n~w~n', [K, C]))", *tmp_path.glob("[mf]*.pl"))
    assert printed == "".join(f"{key}\n{label}\n" for key, _, label in ROWS)


def test_in_graphviz(path, run_cli, tmp_path):
    run_cli("learn", path, "--graphviz", tmp_path / "tree.dot")
    bare = re.sub(r'"(?:[^"\\]|\\.)*"', "S", (tmp_path / "tree.dot").read_text())
    statements = bare.splitlines()[3:-1]
    assert len(statements) == 4 * len(TEXTS) - 3
    for statement in statements:
        assert re.fullmatch(r"  n\d+( -> n\d+)? \[\w+=S(, \w+=S)*\];", statement)


def test_in_csv_results(path, run_cli, tmp_path):
    model, audit, predictions = (tmp_path / name for name in ("model.pl", "audit.csv", "predictions.csv"))
    run_cli("audit", path, "--filter", "IM6", "-o", audit, "--model", model)
    run_cli("predict", model, path, "-o", predictions)
    for rows in read_rows(audit), read_rows(predictions):
        assert not [cell for row in rows for cell in row[:3] if cell[0] in "=+-@"]
        assert {row[1] for row in rows} == {*TEXTS[:3], *(f"'{text}" for text in TEXTS[3:7]), *TEXTS[7:]}


def test_through_apply(path, run_cli, tmp_path):
    """Each example gets the next one's label, in the spelling of the audit's own table."""
    run_cli("audit", path, "--filter", "IM6", "-o", tmp_path / "audit.csv")
    rows = sorted(read_rows(tmp_path / "audit.csv"))
    with (tmp_path / "decisions.csv").open("w", newline="") as file:
        decisions = [
            (row[0], "relabel", other[1]) for row, other in zip(rows, rows[4:] + rows[:4], strict=True)
        ]
        csv.writer(file).writerows([("example", "action", "label"), *decisions])
    copy = path.with_stem("copy")
    run_cli("apply", path, tmp_path / "decisions.csv", "-o", copy)
    before, after = pyilp.load(path), pyilp.load(copy)
    assert after.ids.tolist() == before.ids.tolist() and (after.labels != before.labels).all()
    assert sorted(after.labels) == sorted(before.labels)
