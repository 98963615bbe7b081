"""Each kind of cell and column that could be misread: it is read right, or reading stops and names the remedy."""

from contextlib import nullcontext

import pandas as pd
import pytest

import pyilp

AMOUNTS = [950, 1900, 3169, 20, 1320, 75, 4100, 610, 2250, 333, 1001, 87]
LABELS = ["low", "high"] * 6


@pytest.fixture
def load(write):
    def load_columns(columns, name="t.csv", **options):
        frame = pd.DataFrame(columns if "class" in columns else {**columns, "class": LABELS})
        return pyilp.load(
            write(name, frame.to_csv(index=False, sep="\t" if "tsv" in name else ",")), **options
        )

    return load_columns


def kinds(data):
    return {attribute.column: attribute.kind for attribute in data.schema.attributes}


@pytest.mark.parametrize(
    "form", ["EUR {}", "CHF{}", "R$ {}", "₩{}", "{} USD", "{}kg", "{} m2", "${:,}", "£{:,}.00"]
)
def test_a_currency_or_unit_beside_the_number(load, form):
    assert load({"x": map(form.format, AMOUNTS)}).table["x"].tolist() == AMOUNTS


@pytest.mark.parametrize("form", ["Room {}", "v{}", "ABC{}"])
def test_a_word_before_the_number_makes_a_name(load, form):
    assert kinds(load({"x": map(form.format, AMOUNTS[:6] * 2)})) == {"x": "category"}


def grouped(form):
    return [form.format(f"{amount:,}".replace(",", ".")) for amount in AMOUNTS]


STOPS = {
    "money with points": (grouped("{} €"), "may have decimals or grouped thousands", {"decimal": ","}),
    "points beside whole numbers": (grouped("{}"), "--decimal", {"decimal": ","}),
    "two units": (
        [f"{n} {'kg' if n < 1000 else 'g'}" for n in AMOUNTS],
        r"not all in one unit \(g, kg\)",
        None,
    ),
    "two currencies": ([f"{'€$'[n % 2]}{n}" for n in AMOUNTS], "not all in one unit", None),
    "many gaps in words": ([*AMOUNTS[:8], *["ask", "tbc"] * 2], "'ask' is not one.*--missing", None),
    "beyond a float": ([2**60 + n for n in range(12)], "digits that a 64-bit float cannot hold", None),
    "nanoseconds": ([f"2024-01-01 10:00:00.{n:09}" for n in range(12)], "64-bit float", None),
    "two orders of dates": (
        [f"{n}/03/2024" if n % 2 else f"03/{n}/2024" for n in range(13, 25)],
        "one way",
        None,
    ),
    "two centuries": ([f"14/03/{n}" for n in range(60, 72)], "this century or the last.*--first-year", None),
    "long numbers of one length": (
        [n * 7654321 + 10**7 for n in range(12)],
        "--numeric x or --ignore x",
        None,
    ),
}


@pytest.mark.parametrize("name", STOPS)
def test_what_the_data_cannot_settle(load, name):
    cells, message, remedy = STOPS[name]
    with pytest.raises(pyilp.InputError, match=rf"t\.tsv.*{message}"):
        load({"y": [1, 2, 3] * 4, "x": cells}, "t.tsv")
    if remedy:
        assert load({"x": cells}, "t.tsv", **remedy).table["x"].tolist() == AMOUNTS


def test_the_century_of_short_years(load, run_cli, write, tmp_path):
    short = [f"14/03/{year % 100:02}" for year in range(1950, 2010, 5)]
    facts = load({"born": short}, first_year=1930).to_prolog()
    assert "born(1,19500314)" in facts and "born(12,20050314)" in facts

    load({"born": [f"14/03/{year}" for year in range(1925, 1985, 5)], "class": ["old"] * 6 + ["young"] * 6})
    run_cli("learn", tmp_path / "t.csv", "-o", tmp_path / "m.pl")
    predict = "predict", tmp_path / "m.pl", write("new.csv", "born\n14/03/26\n")
    assert "--first-year" in run_cli(*predict, status=2).stderr
    assert "1,old" in run_cli(*predict, "--first-year", 1920).stdout


@pytest.mark.parametrize("form", ["2024-01-01 10:00:00.{:02}0", "10:00:00.{:02}"])
def test_fractions_of_a_second_stay_apart(load, form):
    data = load({"at": map(form.format, range(12)), "class": ["a"] * 5 + ["b"] * 7})
    assert data.table["at"].is_unique
    assert pyilp.TildeClassifier().fit(data.examples, data.labels).score(data.examples, data.labels) == 1


@pytest.mark.parametrize("odd", ["NA", "-", "n.a.", "unknown", "None"])
def test_a_label_that_may_mean_none(load, odd):
    columns = {"x": AMOUNTS, "class": ["EU", "APAC"] * 5 + [odd] * 2}
    with pytest.raises(pyilp.InputError, match=r"t\.csv:12: .*--categorical class or --missing"):
        load(columns)
    assert odd in load(columns, categorical="class").classes
    assert len(load(columns, missing=odd)) == 10


@pytest.mark.parametrize(
    ("labels", "n"), [(["yes", "no", "NA"], 8), (["+", "-", "0"], 12), (["none", "none", "soft", "hard"], 12)]
)
def test_a_label_that_its_neighbours_explain(load, labels, n):
    assert len(load({"x": AMOUNTS, "class": (labels * 4)[:12]})) == n


def test_spellings_of_a_word_are_one_category_and_those_of_a_symbol_are_not(load):
    data = load(
        {"side": ["North", "north", "NORTH", "North", "south", "south"] * 2, "atom": ["Co", "CO", "N"] * 4}
    )
    assert [attribute.categories for attribute in data.schema.attributes] == [
        ["North", "south"],
        ["CO", "Co", "N"],
    ]


def test_measurements_named_like_identifiers_and_the_reverse(load):
    accounts = [10**7 + n * 7919 for n in AMOUNTS]
    columns = {"octane_number": AMOUNTS, "pipe_id": [n / 8 for n in AMOUNTS], "id_length": AMOUNTS}
    data = load({**columns, "order_number": range(100, 112), "account_to": accounts, "balance": accounts})
    assert [name for name, kind in kinds(data).items() if kind == "number"] == [*columns, "balance"]


def test_data_without_a_usable_column_is_refused_unless_rules_read_it(load, write):
    columns = {"id": range(12), "text": [f"note {n}" for n in AMOUNTS]}
    with pytest.raises(pyilp.InputError, match="no column to learn from"):
        load(columns)
    rules = write("rules.pl", "long(K) :- text(K, T), atom_length(T, 9).\nrmode(long(+K)).")
    assert len(load(columns, extra_files=[rules])) == 12


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ("x,colour,play", "play"),
        ("x,status,remarks", None),
        ("x,status,colour", None),
        ("x,class,survived", None),
        ("class,x,colour", "class"),
    ],
)
def test_the_target_is_guessed_only_where_no_other_could_be_meant(write, header, target):
    cells = {"x": AMOUNTS, "colour": [*"rgb"] * 4, "class": [*"123"] * 4}
    frame = pd.DataFrame({name: cells.get(name, ["yes", "no"] * 6) for name in header.split(",")})
    path = write("t.csv", frame.to_csv(index=False))
    if target:
        assert pyilp.load(path).schema.target.column == target
    else:
        with pytest.raises(pyilp.InputError, match=f"--target COLUMN. It could be {header.split(',')[1]}"):
            pyilp.load(path)


def test_the_class_of_a_lookup_table_is_not_taken_for_the_target():
    fares = pd.DataFrame({"fare_id": range(6), "Class": ["first", "second"] * 3})
    people = pd.DataFrame({"id": range(12), "survived": [0, 1] * 6, "fare_id": [*range(6)] * 2})
    with pytest.raises(pyilp.InputError, match=r"fares\.Class or people\.survived"):
        pyilp.from_tables({"fares": fares, "people": people})


def test_a_renamed_category_stops_a_prediction(run_cli, write, tmp_path):
    frame = pd.DataFrame({"state": ["sent back", "paid", "open"] * 10, "class": ["yes", "no", "no"] * 10})
    run_cli("learn", write("old.csv", frame.to_csv(index=False)), "-o", tmp_path / "m.pl")
    tree = pyilp.TildeClassifier().fit(frame[["state"]], frame["class"])
    new = frame.replace("sent back", "refunded")
    predict = "predict", tmp_path / "m.pl", write("new.csv", new.to_csv(index=False))
    assert "'sent back', which never occurs here, while 'refunded'" in run_cli(*predict, status=2).stderr
    with pytest.raises(pyilp.InputError, match="never occurs here"):
        tree.predict(new[["state"]])
    run_cli(*predict, "--categorical", "state")
    assert tree.predict(frame.replace("open", "pending")[["state"]]).tolist() == frame["class"].tolist()


def test_what_pandas_reads_is_read(write):
    rows = "".join(f'{n}\t"Big" one\t{"w" * 200_000 if n == 3 else n}\t{"ab"[n % 2]}\n' for n in range(8))
    assert len(pyilp.load(write("t.tsv", f"x\tname\ttext\tclass\n{rows}"), categorical="text")) == 8


def test_a_stray_quote_cannot_swallow_rows(write):
    with pytest.raises(pyilp.InputError, match=r"t\.csv:3: cannot read this row"):
        pyilp.load(write("t.csv", 'x,name,class\n1,a,p\n2,"b,q\n3,c,p\n4,"d" e,q\n'))


def test_results_beside_the_tables_are_not_read_as_tables(write, run_cli, tmp_path):
    write("d/people.csv", "id,x,class\n" + "".join(f"p{n},{n},{'ab'[n // 6]}\n" for n in range(12)))
    before = pyilp.load(tmp_path / "d").fingerprint
    for _ in range(2):
        run_cli("audit", tmp_path / "d", "--filter", "none", "-o", tmp_path / "d" / "audit.csv")
    assert pyilp.load(tmp_path / "d").fingerprint == before


def test_a_column_that_could_link_to_two_tables():
    ids = [f"k{n}" for n in range(12)]
    lookup = pd.DataFrame({"id": ids, "size": AMOUNTS})
    tables = {
        "sales": pd.DataFrame({"place": ids * 2, "class": LABELS * 2}),
        "shops": lookup,
        "depots": lookup[["id"]],
    }
    with pytest.raises(pyilp.InputError, match=r"place could refer to depots or shops.*--link"):
        pyilp.from_tables(tables)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("lines_of_code", AMOUNTS, "number"),
        ("time_on_phone", AMOUNTS, "number"),
        ("dep_time", [f"{n:04}" for n in AMOUNTS], "number"),
        ("age", [f"{n} year{'s' * (n > 1)}" for n in range(1, 13)], "number"),
        ("mass", [f"{n} {['kg', 'Kg'][n % 2]}" for n in AMOUNTS], "number"),
        ("paid", ["$ -", "$ (90.50)", *(f"$ {n}.00" for n in AMOUNTS[2:])], "number"),
        ("version", ["1.1", "1.10", "1.2"] * 4, "category"),
        ("chromosome", [*range(1, 11), "X", "Y"], "text"),
        ("contact", [f"+4915100{n:05}" for n in AMOUNTS], "text"),
    ],
)
def test_the_kind_of_a_column(load, name, cells, kind):
    assert kinds(load({"y": [1, 2, 3] * 4, name: cells}))[name] == kind


@pytest.mark.parametrize(
    ("then", "now", "fits"),
    [
        ("{}k", "{}", False),
        ("{}%", "{}", False),
        ("{}", "{} lb", False),
        ("€{}", "EUR {}", True),
        ("{} kg", "{}", True),
    ],
)
def test_new_data_must_be_in_the_models_unit(then, now, fits):
    data = pyilp.from_tables(pd.DataFrame({"x": map(then.format, AMOUNTS), "class": LABELS}))
    with nullcontext() if fits else pytest.raises(pyilp.InputError, match="but the model was learned from"):
        new = pyilp.from_tables(pd.DataFrame({"x": map(now.format, AMOUNTS)}), like=data)
        assert new.table["x"].tolist() == AMOUNTS


def test_a_missing_column_is_named_whatever_the_file_is_called(load):
    with pytest.raises(pyilp.InputError, match="had a column 'y', which is missing"):
        pyilp.from_tables(pd.DataFrame({"x": AMOUNTS}), like=load({"x": AMOUNTS, "y": AMOUNTS}))


def test_a_column_of_mostly_new_values_is_reported_though_the_old_ones_remain(load):
    data = load({"side": ["left", "right", "left"] * 4})
    with pytest.warns(pyilp.PyilpWarning, match="most values of column side, such as 'L'"):
        pyilp.from_tables(pd.DataFrame({"side": ["left", "right", *"LLLRR"]}), like=data)


def test_columns_that_only_spaces_separate(write):
    with pytest.raises(pyilp.InputError, match="no column to learn from"):
        pyilp.load(write("t.csv", "x y class\n1 2 a\n"))
