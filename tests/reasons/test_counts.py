"""A reason's sentence is read as a person would read it, and checked against the source tables with pandas."""

import operator
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pyilp
from pyilp.reasons import search
from pyilp.reasons.collection import Reasons

SIGNS = {
    "≥": operator.ge,
    "≤": operator.le,
    "=": operator.eq,
    "at least": operator.ge,
    "at most": operator.le,
}
ROWS = (
    r"(?:earlier )?(?:order|event)s?(?: in the (?P<days>[\d.]+ )?days? before)?"
    r"(?: with (?P<own>.+?))?(?: whose product (?:has (?P<product>.+?)|is (?P<named>.+?)))?"
)
TALLY = r"(?:(\d+) of the (\d+)|All (\d+)|(Both)) other such \w+ have "


def compared(frame, test):
    column, sign, value = test.removeprefix("product ").replace("days since happened", "days").split(" ", 2)
    is_number = pd.api.types.is_numeric_dtype(frame[column])
    return SIGNS[sign](frame[column], float(value.replace(",", "")) if is_number else value)


class Reader:
    """`examples` is indexed by the key, and `rows` has the linked rows, joined with what they look up."""

    def __init__(self, examples, rows=None):
        self.examples, self.rows = examples, rows

    def chosen(self, said):
        tests = [test for part in ("own", "product") if said[part] for test in said[part].split(" and ")]
        tests += [f"name = {said['named']}"] * bool(said["named"])
        tests += [f"days ≤ {said['days'] or 1}".strip()] * (" before" in said[0])
        return self.rows[
            np.all([np.ones(len(self.rows)), *(compared(self.rows, each) for each in tests)], axis=0)
        ]

    def per_example(self, values, function):
        return values.groupby(level=0).agg(function).reindex(self.examples.index)

    def read(self, clause):
        """Who meets the clause, and each example's value of what the brackets give."""
        text, word = re.fullmatch(r"has (.+?)(?: \((\w+) [^()]*\))?", clause).groups()
        if said := re.fullmatch(rf"(?P<amount>no|an?|at least|at most) (?P<n>\d+ )?{ROWS}", text):
            counts = self.per_example(self.chosen(said).iloc[:, 0], "size").fillna(0)
            if said["n"]:
                return SIGNS[said["amount"]](counts, int(said["n"])), counts
            return (counts > 0) != (said["amount"] == "no"), self.extremes(clause, word)
        if said := re.fullmatch(rf"a (mean|total) (?:product )?(\w+) (.) (\S+) over its {ROWS}", text):
            values = self.per_example(self.chosen(said)[said[2]], said[1].replace("total", "sum"))
            values = (values.fillna(0) if said[1] == "total" else values).round(9)
            return SIGNS[said[3]](values, float(said[4].replace(",", ""))), values
        if said := re.fullmatch(rf"(.+) in (at least|at most) ([\d.]+)% of its {ROWS}", text):
            shares = (100 * self.per_example(compared(self.chosen(said), said[1]), "mean")).round(9)
            return SIGNS[said[2]](shares, float(said[3])), shares
        return compared(self.examples, text), self.examples[text.split()[0]]

    def extremes(self, clause, word):
        columns = re.findall(r"(\w+) [≥≤] ", clause)
        if len(columns) == 1 and " before" not in clause and len(re.findall("[≥≤=]", clause)) == 1 and word:
            return self.per_example(self.rows[columns[0]], "min" if word in ("lowest", "earliest") else "max")
        return None

    def check(self, reason, name, ids, labels):
        """`labels` is a Series by key."""
        others = pd.Series(self.examples.index != name, self.examples.index) & labels.notna()
        rest = others.copy()
        assert 1 <= len(reason.clauses) <= 3
        for clause in reason.clauses:
            assert clause.text.removeprefix("has ") in reason.text
            meets, values = self.read(clause.text)
            assert meets[name], clause.text
            if values is not None and (own := re.search(r" ([-\d.,]+)%?\)$", clause.text)):
                is_date = isinstance(values[name], str)
                assert (
                    own[1] == values[name]
                    if is_date
                    else abs(float(own[1].replace(",", "")) - values[name]) < 0.51
                )
            others &= meets
        found = re.search(
            TALLY + r"\w+ (?:= ([\w.]+?)[,.]\B|from (\S+) to (\S+?)\.?(?: |$))", reason.text + " "
        )
        holds = labels == found[5] if found[5] else labels.between(float(found[6]), float(found[7]))
        hits, size = (int(found[at] or found[3] or 2) for at in (1, 2))
        assert (hits, size) == ((others & holds).sum(), others.sum()), reason.text
        assert 2 * hits > size
        assert not holds[name] or reason.text.startswith("But")
        assert found[5] == reason.label if found[5] else float(found[6]) <= reason.label <= float(found[7])
        assert set(ids[reason.supporting]) == set(others.index[others & holds])
        assert set(ids[reason.contrary]) == set(others.index[others & ~holds])
        if share := re.search(r"against (\d+)% of the rest", reason.text):
            assert int(share[1]) == pytest.approx(100 * holds[rest & ~others].mean(), abs=0.501)
        if median := re.search(r"\(median ([\d.]+)\)", reason.text):
            assert float(median[1]) == pytest.approx(labels[others].median(), rel=1e-3)


def table(path, key):
    return pd.read_csv(path, dtype={key: str}).set_index(key)


def shop(folder):
    orders = table(folder / "shop/orders.csv", "customer_id").reset_index()
    rows = orders.merge(pd.read_csv(folder / "shop/products.csv")).set_index("customer_id")
    reader = Reader(table(folder / "shop/customers.csv", "customer_id"), rows)
    return pyilp.load(folder / "shop", target="customers.churned"), reader


def loans(folder):
    examples, events = (table(folder / f"loans/{name}.csv", "loan_id") for name in ("loans", "events"))
    granted = pd.to_datetime(examples["granted"]).reindex(events.index)
    events["days"] = (granted.to_numpy() - pd.to_datetime(events["happened"])).dt.days
    data = pyilp.load(folder / "loans", target="loans.defaulted", as_of="loans.granted")
    return data, Reader(examples, events[events["days"] > 0])


def flats(folder):
    return pyilp.load(folder / "flats.csv", target="rent"), Reader(table(folder / "flats.csv", "flat_id"))


def checked(reasons, reader, data, labels):
    """The texts of the clauses that were checked."""
    ids = data.examples.ids
    labels, clauses = pd.Series(labels, ids).reindex(reader.examples.index), []
    for at, reason in reasons.items():
        assert len(reason.text) <= 300
        for each in (each for each in (reason, reason.objection) if each and each.kind == "conditions"):
            reader.check(each, ids[at], ids, labels)
            clauses += [clause.text for clause in each.clauses]
    return clauses


@pytest.mark.parametrize("task", [shop, loans, flats])
def test_an_audits_reasons_are_true_of_the_tables(task, examples_dir):
    data, reader = task(examples_dir)
    found = pyilp.audit(data)
    assert len(checked(found.reasons, reader, data, found.labels)) >= found.flagged.sum() >= 3
    for at in np.flatnonzero(found.flagged):
        assert found.reasons[at].label == found.suggested[at]
        assert len(found.reasons[at].supporting)


@pytest.mark.parametrize(
    ("task", "forms"),
    [
        (shop, ["joined", "has no order", "has an order", "has at most", "a mean", "%", "whose", "est "]),
        (loans, ["days before", "earlier event", "amount", "granted"]),
    ],
)
def test_every_form_of_clause_is_true_of_the_tables(task, forms, examples_dir):
    """Random labels have no plain reason, so the search goes through the odd ones."""
    data, reader = task(examples_dir)
    rng, clauses, everyone = np.random.default_rng(0), [], np.arange(len(data))
    for _ in range(6):
        labels, suspected = rng.permutation(data.labels), rng.random(len(data)) < 20 / len(data)
        suggested = np.where(suspected, np.where(labels == "yes", "no", "yes"), labels)
        reasons = Reasons(data, everyone, labels, suggested, suspected, np.full(len(data), ""))
        clauses += checked(reasons, reader, replace(data, labels=labels), labels)
    assert [form for form in forms if not any(form in clause for clause in clauses)] == []


def test_reasons_that_suspects_share_are_true_in_any_order_of_asking(examples_dir, monkeypatch):
    data, reader = shop(examples_dir)
    monkeypatch.setattr(search, "_SAMPLE", len(data) // 2 + 1)
    monkeypatch.setattr(search, "_SUSPECTS_PER_PILOT", 2)
    found = pyilp.audit(data)
    assert len(checked(found.reasons, reader, data, found.labels)) >= found.flagged.sum()
    assert any(pool.found for pool in found.reasons._explainer._search._pools.values())
    again = replace(found).reasons
    assert all(again[at].text == found.reasons[at].text for at in reversed(list(again)))
