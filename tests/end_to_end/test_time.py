"""--as-of: no row that is later than an example has any say about it."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest

import pyilp
from pyilp.evaluation import evaluate
from pyilp.features.views import Views
from pyilp.report.review.page import review_page

START = pd.Timestamp("2023-01-01")
AS_OF = {"target": "loans.bad", "as_of": "loans.granted"}


def days(numbers):
    return START + pd.to_timedelta(numbers, "D")


def payments(rng, accounts, when, first_id=0):
    return pd.DataFrame(
        {
            "payment_id": first_id + np.arange(len(accounts)),
            "account_id": accounts,
            "paid": days(when),
            "kind": rng.choice(["rent", "fee", "wage"], len(accounts)),
            "amount": rng.integers(1, 400, len(accounts)) / 4,
        }
    )


def bank(seed, n=150):
    """Accounts have several loans, so a payment is early for one and late for another."""
    rng = np.random.default_rng(seed)
    accounts = pd.DataFrame({"account_id": range(n // 3), "branch": rng.choice(["north", "south"], n // 3)})
    loans = pd.DataFrame(
        {
            "loan_id": range(n),
            "account_id": rng.integers(0, n // 3, n),
            "granted": days(rng.integers(100, 400, n)),
        }
    )
    paid = payments(rng, rng.integers(0, n // 3, 8 * n), rng.integers(0, 500, 8 * n))
    pairs = loans.merge(paid, on="account_id")
    ages = (pairs.granted - pairs.paid).dt.days
    recent_fee = pairs.loan_id[(ages > 0) & (ages <= 30) & (pairs.kind == "fee")]
    return {"loans": loans.assign(bad=loans.loan_id.isin(recent_fee)), "accounts": accounts, "payments": paid}


def reminded(seed=0, n=240, decisive=True):
    """Reminders follow the bad loans."""
    rng = np.random.default_rng(seed)
    granted, bad = rng.integers(100, 400, n), rng.random(n) < 0.4
    owners = np.concatenate([np.arange(n), np.flatnonzero(bad if decisive else rng.random(n) < 0.4)])
    later = np.arange(len(owners)) >= n
    events = {
        "loan_id": owners,
        "happened": days(granted[owners] + np.where(later, 1, -1) * rng.integers(1, 60, len(owners))),
        "kind": np.where(later, "reminder", rng.choice(["call", "visit"], len(owners))),
    }
    loans = {"loan_id": range(n), "granted": days(granted), "bad": np.where(bad, "yes", "no")}
    return {"loans": pd.DataFrame(loans), "events": pd.DataFrame(events)}


def saved(tables, folder):
    folder.mkdir(exist_ok=True)
    for name, frame in tables.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return folder


@pytest.mark.parametrize("seed", range(3))
def test_later_rows_change_no_feature_and_no_prediction(seed):
    tables, rng = bank(seed), np.random.default_rng(seed)
    data = pyilp.from_tables(tables, **AS_OF)
    noisy = data.labels ^ (rng.random(len(data)) < 0.2)
    features = pyilp.RelationalFeatures().fit(data.examples)
    tree = pyilp.TildeClassifier(prune=False, max_depth=4).fit(data.examples, noisy)

    cut = int(rng.integers(200, 300))
    old, paid = tables["loans"], tables["payments"].copy()
    late = paid.paid >= days(cut)
    paid.loc[late, "amount"], paid.loc[late, "kind"] = 999.0, "fee"
    added = payments(rng, rng.integers(0, 50, 300), rng.integers(cut, 450, 300), 10**5)
    loans = pd.concat([old, old.assign(loan_id=old.loan_id + 1000, granted=days(cut))])
    changed = pyilp.from_tables(tables | {"loans": loans, "payments": pd.concat([paid, added])}, like=data)

    early = np.flatnonzero(old.granted <= days(cut))
    before, after = features.transform(data.examples), features.transform(changed.examples[: len(old)])
    np.testing.assert_allclose(after[early], before[early], rtol=1e-12)
    assert not np.allclose(after, before, equal_nan=True)
    assert (tree.predict_proba(changed.examples[early]) == tree.predict_proba(data.examples[early])).all()


def test_a_recent_window_is_learned_and_the_program_agrees(tmp_path, swipl):
    data = pyilp.from_tables(bank(0, 300), **AS_OF)
    tree = pyilp.TildeClassifier().fit(data.examples, data.labels)
    new = pyilp.from_tables(bank(1), like=data)
    assert tree.score(new.examples, new.labels) > 0.97
    (tmp_path / "all.pl").write_text(new.to_prolog())
    (tmp_path / "model.pl").write_text(tree.to_prolog())
    said = swipl("forall(predicted(_, C), writeln(C))", tmp_path / "model.pl", tmp_path / "all.pl")
    assert said.split() == list(map(str, tree.predict(new.examples)))


def test_arrays_and_prolog_grow_the_same_tree():
    data, plain = (pyilp.from_tables(bank(2, 60), **AS_OF) for _ in range(2))
    plain.arrays, labels = None, np.random.default_rng(0).integers(0, 2, 60)
    trees = [pyilp.TildeClassifier(prune=False, max_depth=3).fit(d.examples, labels) for d in (data, plain)]
    assert trees[0].to_text() == trees[1].to_text()


def test_features_of_time_match_pandas_and_their_goals(tmp_path, swipl):
    tables = bank(0, 60)
    data = pyilp.from_tables(tables, **AS_OF)
    features = pyilp.RelationalFeatures().fit(data.examples)
    names = features.get_feature_names_out().tolist()
    found = pd.DataFrame(features.transform(data.examples), columns=names)
    pairs = tables["loans"].merge(tables["payments"], on="account_id")
    pairs = pairs.assign(age=(pairs.granted - pairs.paid).dt.days).query("age > 0")
    expected = {
        "min of accounts.payments.days_since(paid)": pairs.groupby("loan_id").age.min().reindex(found.index),
        "sum of accounts.payments.amount where days_since(paid) <= 90": (
            pairs.query("age <= 90").groupby("loan_id").amount.sum().reindex(found.index, fill_value=0)
        ),
    }
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values)

    clauses = "".join(f"feature({n}, Key, Value) :- {goal}.\n" for n, goal in enumerate(features.goals_))
    (tmp_path / "all.pl").write_text(data.to_prolog() + ":- style_check(-singleton).\n" + clauses)
    each = f"pyilp_example(K), between(0, {len(names) - 1}, N)"
    ask = f"forall(({each}), (feature(N, K, V) -> writeln(V) ; writeln(nan)))"
    said = np.array(swipl(ask, tmp_path / "all.pl").split(), dtype=float).reshape(found.shape)
    np.testing.assert_allclose(said, found, atol=1e-6)


def test_only_earlier_examples_are_neighbours():
    tables = bank(0)
    data, loans = pyilp.from_tables(tables, **AS_OF), tables["loans"]
    earlier = [
        ((loans.account_id == row.account_id) & (loans.granted < row.granted)).sum()
        for row in loans.itertuples()
    ]
    (linked,) = Views.of(data.examples).neighbourhoods
    assert linked.totals(np.ones((len(loans), 1))).ravel().tolist() == earlier


def test_a_row_of_the_same_day_is_not_earlier_unless_its_hour_says_so():
    loans = pd.DataFrame(
        {"loan_id": [1, 2], "granted": ["2024-03-05 09:30", "2024-03-05"], "bad": ["a", "b"]}
    )
    when = [
        "2024-03-04",
        "2024-03-05",
        "2024-03-05 08:00",
        "2024-03-05 09:30",
        "2024-03-04 23:59",
        "2024-03-05",
    ]
    events = pd.DataFrame({"event_id": range(11, 17), "loan_id": [1, 1, 1, 1, 2, 2], "happened": when})
    facts = pyilp.from_tables({"loans": loans, "events": events}, **AS_OF).to_prolog()
    assert [n for n in range(11, 17) if f"event_happened({n}," in facts] == [11, 13, 15]


def test_learn_and_evaluate_ask_before_learning_from_the_future(tmp_path, run_cli):
    data = [saved(reminded(), tmp_path / "bank"), "--target", "loans.bad"]
    for command in ("learn", "evaluate"):
        stopped = run_cli(command, *data, status=2)
        assert "--as-of loans.granted" in stopped.stderr and "--as-of none" in stopped.stderr

    def accuracy(moment):
        return json.loads(run_cli("evaluate", *data, "--as-of", moment, "--json").stdout)["accuracy"]

    assert accuracy("none") == 1 and accuracy("loans.granted") < 0.65
    assert "reminder" not in run_cli("export", *data, "--as-of", "granted").stdout
    assert "learn from the future" in run_cli("check", *data).stderr


def test_later_rows_that_decide_nothing_stop_nobody():
    assert evaluate(pyilp.from_tables(reminded(decisive=False), "loans.bad"), folds=2).accuracy < 0.7


@pytest.mark.filterwarnings("ignore:.*gives the label away", "error::RuntimeWarning")
def test_an_audit_says_that_it_uses_later_rows():
    tables = reminded()
    tables["loans"].loc[0, "granted"] = None
    notes = pyilp.audit(pyilp.from_tables(tables, "loans.bad")).notes
    assert any("not earlier than loans.granted" in note for note in notes)


def test_the_review_page_shows_no_later_row():
    tables = bank(0)
    loans = tables["loans"]
    loans.loc[loans.account_id == loans.account_id[0], ["granted", "bad"]] = days(100), False
    loans.loc[0, "bad"] = True
    own = tables["payments"].account_id == tables["loans"].account_id[0]
    tables["payments"].loc[own, "kind"] = "rent"
    tables["payments"].loc[own, "amount"] = np.where(tables["payments"].paid[own] < days(100), 12.125, 77.625)
    page = review_page(pyilp.audit(pyilp.from_tables(tables, **AS_OF)))
    assert "12.125" in page and "77.625" not in page


def test_a_model_remembers_its_moment(tmp_path, run_cli):
    folder, model = saved(bank(0), tmp_path / "bank"), tmp_path / "model.pl"
    run_cli("learn", folder, "--target", "loans.bad", "--as-of", "loans.granted", "-o", model)
    assert (
        run_cli("predict", model, folder).stdout
        == run_cli("predict", model, folder, "--as-of", "granted").stdout
        != ""
    )
    assert (
        "learned with --as-of loans.granted"
        in run_cli("predict", model, folder, "--as-of", "none", status=2).stderr
    )


@pytest.mark.filterwarnings("ignore:.*gives the label away")
def test_the_days_between_a_rows_dates_are_a_quantity():
    rng = np.random.default_rng(0)
    ordered, gap = rng.integers(0, 700, 200), rng.integers(1, 60, 200)
    frame = pd.DataFrame({"shipped": days(ordered + gap), "ordered": days(ordered), "late": gap > 30})
    data = pyilp.from_tables(frame, "late")
    assert data.table["days from ordered to shipped"].tolist() == gap.tolist()
    assert evaluate(data).accuracy > 0.97


def test_folds_by_time_learn_from_the_past_alone():
    when = np.repeat(np.arange(12), [30, *[10] * 11])
    x = np.arange(len(when)) % 2
    frame = pd.DataFrame({"day": days(when), "x": x, "y": x ^ (when >= 9)}).sample(frac=1, random_state=0)
    result = evaluate(pyilp.from_tables(frame, "y", as_of="day"), folds=4, by_time=True)
    assert result.folds["n_train"].tolist() == [30, 60, 80, 110]
    assert result.folds["accuracy"].tolist() == [1, 1, 1, 0]
    with pytest.raises(pyilp.InputError, match="--as-of"):
        evaluate(pyilp.from_tables(frame, "y"), by_time=True)


@pytest.mark.parametrize(
    "spell", [lambda d: d.dt.strftime("%Y%m%d"), lambda d: (d - pd.Timestamp(0)).dt.total_seconds()]
)
def test_times_may_be_written_as_numbers(spell):
    tables = reminded()
    tables["events"]["date"] = spell(tables["events"].pop("happened"))
    with pytest.raises(pyilp.InputError, match=r"--time events\.date"):
        pyilp.from_tables(tables, **AS_OF)
    facts = pyilp.from_tables(tables, **AS_OF, times="events.date").to_prolog()
    assert "visit" in facts and "reminder" not in facts


@pytest.mark.parametrize(
    ("name", "first"), [("sent", 20230101), ("ts", 1672531200), ("ts", 1672531200000), ("yearID", 2001)]
)
def test_numbers_that_look_like_times_are_asked_about_under_any_name(name, first):
    tables = reminded(n=30)
    steps = np.arange(len(tables["events"].pop("happened"))) % 20
    tables["events"]["amount"] = 1990 + 50 * steps
    assert pyilp.from_tables(tables, **AS_OF).labels.size == 30
    tables["events"][name] = first + steps
    with pytest.raises(pyilp.InputError, match=rf"--time events\.{name}"):
        pyilp.from_tables(tables, **AS_OF)


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("learner", [pyilp.TildeClassifier, pyilp.BoostedClassifier, pyilp.RuleSetClassifier])
def test_the_day_on_which_a_label_became_known_says_nothing_about_it(learner, linked):
    tables = bank(0, n=60)
    loans = tables["loans"]
    loans["bad"] = loans.loan_id % 2 == 0
    loans["closed"] = loans.granted + pd.to_timedelta(np.where(loans.bad, 1000, 3000), "D")
    with warnings.catch_warnings(action="ignore"):
        data = pyilp.from_tables(tables if linked else {"loans": loans}, **AS_OF, times="loans.closed")
        model = learner().fit(data.examples, data.labels)
        loans["closed"] = loans.closed.max()
        changed = pyilp.from_tables(tables, like=data)
    assert np.array_equal(model.predict_proba(changed.examples), model.predict_proba(data.examples))


def test_folds_by_time_learn_only_from_labels_that_are_known():
    frame = pd.DataFrame({"day": days(np.arange(60)), "x": np.arange(60) % 7, "y": ["a", "b"] * 30})
    data = pyilp.from_tables(frame.assign(closed=days(np.arange(60) + 12)), "y", as_of="day", times="closed")
    assert evaluate(data, folds=2, by_time=True).folds["n_train"].tolist() == [8, 28]
    with pytest.raises(pyilp.InputError, match="no label is known"):
        evaluate(data, folds=5, by_time=True)


def test_undated_rows_of_later_ones_are_out_of_reach():
    tables = reminded(n=30)
    events = tables["events"].assign(event_id=lambda frame: range(len(frame)))
    lines = events[["event_id"]].assign(product_id=events.event_id % 4, price=events.event_id + 0.5)
    products = pd.DataFrame({"product_id": range(4), "colour": list("rrgb")})
    tables |= {"events": events, "lines": lines, "products": products}
    dearer = lines.assign(price=lines.price.where(events.kind != "reminder", 999.5))
    first, second = (pyilp.from_tables(tables | {"lines": each}, **AS_OF) for each in (lines, dearer))
    assert not any(
        "products.lines" in n for n in pyilp.RelationalFeatures().fit(first.examples).get_feature_names_out()
    )
    trees = [pyilp.TildeClassifier(prune=False).fit(d.examples, d.labels).to_text() for d in (first, second)]
    assert trees[0] == trees[1]

    lines["loan_id"] = events.loan_id
    with pytest.raises(pyilp.InputError, match=f"{len(events) - 30} of them belong to rows of events"):
        pyilp.from_tables(tables, **AS_OF)
    assert len(pyilp.from_tables(tables, like=pyilp.from_tables(tables, **AS_OF, times="lines.none"))) == 30


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t["events"].insert(0, "logged", t["events"].happened), {}, "logged or happened"),
        (lambda t: None, {"ignore": "happened"}, r"--time events\.none"),
        (lambda t: None, {"as_of": "events.happened"}, "name a column of loans"),
        (lambda t: None, {"times": "events.kind"}, "holds no dates"),
        (lambda t: None, {"as_of": None, "times": "events.happened"}, "needs --as-of"),
        (lambda t: t["loans"].update({"granted": ["?"]}), {}, "row 1: granted is empty"),
    ],
)
def test_what_could_let_the_future_in_is_refused(change, options, message):
    tables = reminded(n=30)
    tables["loans"]["granted"] = tables["loans"].granted.astype(str)
    change(tables)
    with pytest.raises(pyilp.InputError, match=message):
        pyilp.from_tables(tables, **AS_OF | options)


def test_a_users_rule_must_keep_to_earlier_rows(tmp_path, write):
    folder = saved(bank(0, 30), tmp_path / "bank")
    rule = "fee(L) :- account(L,A), has_payment(A,P), {}payment_kind(P,fee).\ntype(fee(loans_row)).\nrmode(fee(+L)).\n"
    with pytest.raises(pyilp.InputError, match=r"earlier_payment\(Example, Row\)"):
        pyilp.load(folder, **AS_OF, extra_files=[write("open.pl", rule.format(""))])
    data = pyilp.load(folder, **AS_OF, extra_files=[write("safe.pl", rule.format("earlier_payment(L,P), "))])
    assert "fee" in pyilp.RelationalFeatures().fit(data.examples).get_feature_names_out()
