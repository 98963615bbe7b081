"""Whatever handles a whole column at once gives what the plain way gives, cell by cell."""

import csv
import io
import pickle
import random
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyilp
from pyilp.checks import probes
from pyilp.engine import columns
from pyilp.engine.loading import Loader
from pyilp.engine.store import Safety, Store
from pyilp.logic.writing import number_text, quote_atom
from pyilp.readers.tables import dates, delimited, digests, numbers
from pyilp.readers.tables.constants import constant_text, constant_texts, number_texts
from pyilp.readers.tables.layout import lay_out
from pyilp.readers.tables.links import are_unique
from pyilp.readers.tables.table import Table, cell_text, gather_columns, make_column

CELLS = [
    "a",
    "B",
    " a",
    "a ",
    "",
    " ",
    "1",
    "1.0",
    "-2.5",
    "x,y",
    "p;q",
    'say "hi"',
    "e\u0301",
    "é",
    "NA",
    "#",
    "\\",
]
SLIPS = [
    "",
    ",,",
    "id,b,c",
    "1,2",
    "1,2,3,",
    "1,2,3,4",
    '"a\nb",1,2',
    '"a"b,c"d, "e"',
    '"open,1,2',
    "Total,,3",
]
SLIPS += ["\ufeffid,b,c", "1,2,3\r4,5,6", "1,2\n1,2,3,4", '"1,2",3']


def random_file(rng):
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, lineterminator="\n", quoting=quoting)
    writer.writerows([f"r{row}", *rng.choices(CELLS, k=2)] for row in range(rng.randrange(8)))
    lines = text.getvalue().splitlines()
    for slip in rng.choices(SLIPS, k=rng.choice([0, 0, 1, 2])):
        lines.insert(rng.randint(0, len(lines)), slip)
    end = rng.choice(["\n", "\r\n"])
    return end.join([*rng.choice([[], ["A title"]]), "id,b,c", *lines]) + end * rng.randrange(3)


def outcome(read):
    with warnings.catch_warnings(record=True, action="always") as said:
        try:
            table = read()
        except pyilp.InputError as error:
            return str(error)
    cells = [(c.name, c.texts, c.codes.tolist()) for c in table.columns.values()]
    return cells, list(table.lines), table.notes, [str(each.message) for each in said]


def test_a_file_reads_the_same_at_once_and_row_by_row():
    rng, path, n_at_once = random.Random(0), Path("t.csv"), 0
    for _ in range(400):
        text = random_file(rng)
        rows, at_once = (
            partial(delimited.records, text, ",", path),
            partial(delimited._read_at_once, text, ","),
        )
        found = outcome(partial(lay_out, "t", rows, path, at_once))
        assert found == outcome(partial(lay_out, "t", rows, path)), text
        with warnings.catch_warnings(action="ignore"):
            n_at_once += not isinstance(found, str) and isinstance(
                lay_out("t", rows, path, at_once).lines, range
            )
    assert n_at_once > 100


@pytest.mark.parametrize(
    "values", [[" a", "a", "b\t"], ["e\u0301", "é"], [3, -1], [1.0, None, 2.5], ["x", "x"]]
)
def test_a_column_holds_each_text_once(values):
    column = make_column("c", values, np.arange(len(values)))
    assert column.per_row(column.texts).tolist() == list(map(cell_text, values))
    assert len(set(column.texts)) == len(column.texts)


@pytest.mark.parametrize(
    "odd",
    ["7", "007", "-0", "1.50", "1.234", "1,5", "2e-05", "2024-01-31", "aB_1", "Ab", "it's", "1\0002", ""],
)
def test_columns_of_texts_agree_with_their_cells(odd, monkeypatch):
    texts = ["12", "-3", odd]
    assert constant_texts(texts).tolist() == list(map(constant_text, texts))
    assert digests._codes(texts) == list(map(digests._code, texts))

    def read():
        return str(
            (numbers.plain_spelling(texts), numbers.units_of(texts), numbers.parse_numbers(texts, "."))
        )

    at_once = read()
    monkeypatch.setattr(numbers, "are_decimals", lambda texts: False)
    assert read() == at_once


@pytest.mark.parametrize(
    "odd", ["1999-12-31", "2024-02-30", "2024-01-31T09:05:00", "2024-01-31 09:05:00.5", "1/2/24"]
)
def test_columns_of_dates_agree_with_their_cells(odd, monkeypatch):
    texts = ["2000-01-02", "2024-11-30 23:00:59", odd]
    assert digests._codes(texts) == list(map(digests._code, texts))

    def read():
        return dates.parse_any_dates(texts), sorted(dates.day_orders(texts)), dates.second_fractions(texts)

    at_once = read()
    monkeypatch.setattr(dates, "are_iso", lambda texts: False)
    np.testing.assert_equal(read(), at_once)


def test_a_glance_misses_no_currency_and_no_unit():
    rng = random.Random(0)
    parts = [*"5 \0(-+$€%", "0.5", "US$", "EUR", "Rs.", "Rp", "kr ", "SFr. ", "zł ", "Kč ", "kg"]
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=3))
        assert numbers._currencies(text) == numbers._CURRENCY.findall(text)
        assert numbers._units(text) == numbers._UNIT.findall(text)


def test_a_column_of_numbers_is_spelled_as_each_is():
    values = [0.0, -0.0, -3.0, 0.1, 1e-4, 9e-5, 1e-7, 2.0**53, 2.0**53 - 1, -1e300, np.inf]
    assert number_texts(np.array(values)).tolist() == list(map(number_text, values))


def test_combinations_are_unique_when_their_rows_are():
    rng = random.Random(0)
    for _ in range(50):
        rows = [tuple(rng.choices("abc", k=3)) for _ in range(rng.randrange(1, 9))]
        table = Table("t", {c.name: c for c in gather_columns("xyz", iter(rows))}, len(rows))
        assert are_unique(table, "xyz") == (len(set(rows)) == len(rows))


@pytest.mark.parametrize("batch_rows", [7, 50_000])
def test_columns_give_the_facts_that_their_text_gives(batch_rows, monkeypatch):
    monkeypatch.setattr(columns, "_BATCH_ROWS", batch_rows)
    monkeypatch.setattr(columns, "_BATCH_CELLS", 2 * batch_rows)
    rng, rows = np.random.default_rng(0), np.array([f"r{row}" for row in range(300)], dtype=object)
    odd = ["dynamic", "-", "[]", "it's", '"', "a\r\nb", "\\", "). :- halt. %", "\0", "日本", "🙂"]
    values = np.array([*map(quote_atom, odd), "-1", "-0.5", "1.0e-07"], dtype=object)
    facts = [
        columns.ColumnFacts("odd", rows, rng.integers(-1, len(values), 300), values),
        columns.ColumnFacts("all different", rows, rng.permutation(300), rows, value_first=True),
        columns.ColumnFacts("empty", rows, np.full(300, -1), values[:0]),
        columns.ColumnFacts("without_rows", rows[:0], np.arange(0), values),
    ]
    in_bulk, as_text = Store(Safety()), Store(Safety())
    in_bulk.add_columns(facts)
    Loader(as_text).load_text("".join(piece for each in facts for piece in each.clauses()), "facts", "data")
    assert in_bulk.export(labels=False) == as_text.export(labels=False)
    assert len(in_bulk.predicates()) == 4


def test_every_character_of_a_batch_stands_for_its_value():
    rows, store = np.array(list(map(str, range(50_001))), dtype=object), Store(Safety())
    store.add_columns([columns.ColumnFacts("same", rows, np.arange(len(rows)), rows)])
    assert store.solutions("N", "aggregate_all(count, same(X, X), N)") == (len(rows),)


def test_the_sandbox_checks_the_name_of_a_column():
    one = np.array(["a"], dtype=object)
    with pytest.raises(pyilp.InputError, match="sandbox"):
        Store(Safety()).add_columns([columns.ColumnFacts(":-", one, np.arange(1), one)])


def test_the_fingerprint_is_the_same_whenever_it_is_asked_for(examples_dir):
    data = pyilp.load(examples_dir / "shop", target="churned")
    assert pickle.loads(pickle.dumps(data.digest)).value() == data.fingerprint
    assert data.fingerprint.startswith("eb3fbd59")  # as in study folders that users have stored


def test_probes_find_in_the_arrays_what_prolog_proves():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(
        {"person_id": range(12), "ill": ["yes", "no"] * 6, "boss_id": rng.integers(0, 12, 12)}
    )
    visits = pd.DataFrame(
        {
            "person_id": rng.integers(0, 10, 400),
            "fee": rng.choice([*np.arange(60) / 4, np.nan], 400),
            "ward": rng.choice(["A 1", "it's", "7", None], 400),
        }
    )
    data, everyone = pyilp.from_tables({"people": people, "visits": visits}, "people.ill"), np.arange(12)
    found = probes.probes_of(data)
    assert {"visit_fee", "visit_ward", "boss"} <= {probe.predicate[0] for probe in found}
    for probe in found:
        assert probes._looked_up(probe.literals, data.arrays, everyone) == probe.proved(data, everyone)
