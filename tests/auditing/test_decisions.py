"""Decisions files as people save them, and as they get them wrong."""

import csv
import io
from pathlib import Path

import pytest

import pyilp
from pyilp.auditing.decisions import Decisions, read_decisions
from pyilp.files import csv_text

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures" / "decisions-1.csv"
HEADER = "example,action,label\n"
AUDIT = "example,label,suggested,score,flagged"
IDS = ["a", "Zoë", "'007'", "12345678901234567890", "1234", "twin", "'Twin'", "' c'", "c"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The examples at even positions are `true`, and the others `false`."""
    path = tmp_path_factory.mktemp("task") / "task.pl"
    keys = [f"'{name}'" if name == "Zoë" else name for name in IDS]
    facts = (
        f"size({key}, {n}). kind({key}, {'false' if n % 2 else 'true'}).\n" for n, key in enumerate(keys)
    )
    path.write_text("predict(kind(+key, -class)). rmode(size(+K, -S)).\n" + "".join(facts), encoding="utf-8")
    return pyilp.load(path)


@pytest.fixture
def read(data, write):
    return lambda text, **options: read_decisions(write("d.csv", text), data, **{"strict": True, **options})


def test_the_first_format_still_opens(examples_dir):
    data = pyilp.load(examples_dir / "dishes.pl")
    at = data.ids.tolist().index
    assert read_decisions(FIXTURE, data) == Decisions({at("d58")}, {at("d2"): "pescatarian", at("d33"): None})


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "a,keep,true\nZoë,drop,false\n007,relabel,false\n",
        "\ufeffexample;action;label\r\na;keep;WAHR\r\nZoë;drop;FALSCH\r\n7;relabel;FALSCH",
        "example\taction\tlabel\ra\tkeep\rZoë\tdrop\r'007\trelabel\tfalse\r",
        'sep=,\nMy review\n\n"Label","Note"," Example ","ACTION"\n,"fine, I\nthink",A,Keep\n,,,\n,,Zoe\u0308 , DROP\n'
        'FALSE,,"=""007""",relabel\n',
        HEADER + "a,relabel,true\nZoë,drop,\n" + HEADER + "Zoë,drop,\n7.0,relabel,false,,\ntwin,,\n",
        AUDIT
        + ",action\na,true,false,0.9,TRUE,keep\nZoë,false,true,0.8,TRUE,\n007,true,false,0.7,TRUE,relabel\n"
        "twin,false,false,0.1,FALSE,\n",
    ],
)
def test_a_file_as_people_save_it(read, text):
    assert read(text) == Decisions({0}, {1: None, 2: "false"})


def test_ids_that_nearly_coincide_stay_apart(read):
    rows = [(" c", "drop", ""), ("Twin", "relabel", "false"), ("12345678901234567890", "keep", "false")]
    assert read(csv_text(["example", "action", "label"], [*rows, ("1,234", "drop", "")])) == Decisions(
        {3}, {4: None, 6: "false", 7: None}
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "d.csv: found no header"),
        ("a,drop,\n", "d.csv: found no header"),
        ("example,action,label,label\n", "d.csv:1: two columns are called label"),
        (HEADER + "a,delete,\n", "d.csv:2: the action is 'delete'"),
        (HEADER + "\nb,drop,\n", "d.csv:3: there is no example 'b'"),
        pytest.param(HEADER + "9" * 100_000 + "x,drop,\n", f"no example '{'9' * 59}…' in", id="long id"),
        (HEADER + ",drop,\n", "d.csv:2: this row names no example"),
        (HEADER + "TWIN,drop,\n", "d.csv:2: the example 'TWIN' could be 'twin' or 'Twin'"),
        (HEADER + "1.23457E+19,drop,\n", "d.csv:2: a spreadsheet has rounded this id"),
        (HEADER + "a,relabel,\n", "d.csv:2: relabel needs a label"),
        (HEADER + "a,relabel,ture\n", "d.csv:2: the label 'ture' is not one of the data's"),
        (HEADER + "a,keep,false\n", "d.csv:2: the example a is labelled true"),
        (HEADER + "a,,false\n", "d.csv:2: the example a is labelled true"),
        (HEADER + "a,keep,\na,drop,\n", "d.csv:3: line 2 decides otherwise"),
        (HEADER + "a,drop,true,why\n", "d.csv:2: this row has more cells"),
        (HEADER + '"a,drop,\nZoë,drop,\n', "d.csv:2: cannot read this row"),
        (HEADER + "a,drop,\0", "d.csv:2: this is not utf-8 text"),
        (AUDIT + "\na,true,false,0.9,maybe\n", "d.csv:2: flagged is 'maybe'"),
        (AUDIT + "\na,false,true,0.9,true\n", "d.csv:2: the example a is labelled true"),
    ],
)
def test_a_bad_file_names_its_line_and_cause(data, write, run_cli, tmp_path, text, message):
    copy = tmp_path / "copy.pl"
    assert message in run_cli("apply", data.files[0], write("d.csv", text), "-o", copy, status=2).stderr
    assert not copy.exists()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_gets_advice_that_leaves_the_data_alone(data, tmp_path, encoding):
    (tmp_path / "d.csv").write_text(HEADER + "Zoë,drop,\n", encoding=encoding)
    with pytest.raises(pyilp.InputError, match="Save it as CSV UTF-8"):
        read_decisions(tmp_path / "d.csv", data)


def test_not_every_example_can_be_dropped(write, decide, tmp_path):
    with pytest.raises(pyilp.InputError, match="drop every example"):
        pyilp.apply(
            write("t.csv", "x,class\n5,a\n5,b\n"), decide("1,drop,a", "2,drop,b"), tmp_path / "copy.csv"
        )


@pytest.mark.parametrize("relabel", [False, True])
def test_an_audits_csv_drops_or_corrects_its_suspects(examples_dir, write, tmp_path, relabel):
    found = pyilp.audit(examples_dir / "bongard.pl", "IM6")
    pyilp.apply(
        examples_dir / "bongard.pl", write("a.csv", found.to_csv()), tmp_path / "copy.pl", relabel=relabel
    )
    copy, staying = pyilp.load(tmp_path / "copy.pl"), relabel | ~found.flagged
    assert found.flagged.sum() > 40
    assert copy.examples.ids.tolist() == found.data.examples.ids[staying].tolist()
    assert copy.labels.tolist() == found.suggested[staying].tolist()


def test_an_audit_honours_decisions_and_its_csv_repeats_them(examples_dir, write, decide):
    data = pyilp.load(examples_dir / "bongard.pl")
    suspects = pyilp.audit(data, "IM6").table
    a, b, c = (suspects["example"][n] for n in range(3))
    decisions = decide(f"{a},keep,", f"{b},drop,", f"{c},relabel,{suspects['suggested'][2]}")
    found = pyilp.audit(data, "IM6", decisions=decisions)
    rows = {row["example"]: row for row in csv.DictReader(io.StringIO(found.to_csv()))}
    assert [(rows[name]["decision"], rows[name]["flagged"], rows[name]["label"]) for name in (a, b, c)] == [
        ("keep", "false", suspects["label"][0]),
        ("drop", "false", suspects["label"][1]),
        ("relabel", "false", suspects["suggested"][2]),
    ]
    given, repeated = read_decisions(decisions, data), read_decisions(write("a.csv", found.to_csv()), data)
    flagged = dict.fromkeys(data.labelled[found.flagged].tolist())
    assert repeated == Decisions(given.kept, given.changes | flagged)


def test_decisions_still_fit_the_cleaned_copy(examples_dir, run_cli, tmp_path):
    run_cli("apply", examples_dir / "dishes.pl", FIXTURE, "-o", tmp_path / "copy.pl")
    result = run_cli("audit", tmp_path / "copy.pl", "--filter", "IM6", "--decisions", FIXTURE)
    assert "Already decided: 2" in result.stdout
    assert "1 gone (d33)" in result.stderr
