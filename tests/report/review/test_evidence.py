"""What the page says about each suspect is true of the data."""

import csv
import re

import pytest

import pyilp


def rule_goal(steps):
    """The steps as a Prolog goal on the example A: a no denies its test together with the tests above it."""
    passed, goals = [], []
    for step in steps:
        if step["answer"] == "yes":
            passed += step["test"]
        else:
            goals.append(f"\\+ ({','.join(passed + step['test'])})")
    return ",".join([*goals, f"once(({','.join([*passed, 'true'])}))"])


def test_the_list_is_the_audits(bongard, open_review):
    page, rows = bongard
    review = open_review(page)
    assert [(s["id"], s["label"], s["suggested"]) for s in review.every_suspect()] == [
        (row["example"], row["label"], row["suggested"]) for row in rows
    ]
    findings = " ".join(review.page.text_content("#findings").split())
    assert findings.startswith(
        f"{len(rows)} of 400 labels flagged by IM(6). Estimated noise: {len(rows) / 400:.1%}."
    )
    assert f"{sum(row['label'] == 'pos' for row in rows)} of class neg labelled pos" in findings


@pytest.mark.parametrize(
    ("name", "head", "options"),
    [
        ("bongard.pl", "bongard", []),
        ("bongard.pl", "bongard", ["--filter", "S2", "--relabel"]),
        ("dishes.pl", "diet", ["--learner", "rules", "--filter", "S4"]),
        ("dishes.pl", "diet", ["--learner", "forest", "--filter", "S4"]),
    ],
)
def test_plain_prolog_confirms_rules_bindings_and_support(
    audited, examples_dir, open_review, swipl, run_cli, write, tmp_path, name, head, options
):
    page, rows = audited(examples_dir / name, *options)
    suspects = open_review(page).every_suspect()
    run_cli("export", examples_dir / name, "-o", tmp_path / "facts.pl")
    checks = [":- style_check(-singleton).", *(f"suspect({row['example']})." for row in rows)]
    for suspect in suspects:
        goal, steps = rule_goal(suspect["steps"]), suspect["steps"]
        proof = [part for step in steps if step["answer"] == "yes" for part in step["values"] + step["test"]]
        assert set(re.findall(r"\b[B-Z]\d*\b", ",".join(proof))) == set(
            re.findall(r"(\w+) =", ",".join(proof))
        )
        checks.append(
            f"check(Count) :- \\+ \\+ (A = {suspect['id']}, {goal}),"
            f" \\+ \\+ (A = {suspect['id']}, {','.join([*proof, *suspect['facts'], 'true'])}),"
            f" aggregate_all(count, ({head}(A, {suspect['says']}), \\+ suspect(A), {goal}), Count)."
        )
    printed = swipl(
        "forall(check(N), writeln(N))", tmp_path / "facts.pl", write("checks.pl", "\n".join(checks))
    )
    assert printed.split() == [str(suspect["support"]) for suspect in suspects]
    for suspect in suspects:
        assert suspect["heading"].startswith("The rule against") == (suspect["says"] != suspect["label"])


def test_facts_are_the_examples_own_and_those_of_the_proof_are_marked(bongard, examples_dir, open_review):
    stated = re.findall(r"\b\w+\(\d+,o[^)]*\)", (examples_dir / "bongard.pl").read_text().replace(" ", ""))
    for suspect in open_review(bongard[0]).every_suspect():
        assert sorted(suspect["facts"]) == sorted(fact for fact in stated if f"({suspect['id']}," in fact)
        passed = [step for step in suspect["steps"] if step["answer"] == "yes"]
        values = str.maketrans(
            {"A": suspect["id"], **dict(v.split(" = ") for s in passed for v in s["values"])}
        )
        assert set(suspect["used"]) == {line.translate(values) for step in passed for line in step["test"]}
        assert suspect["path"][:-1] == [step["test"] for step in suspect["steps"]]
        assert suspect["path"][-1][0] == suspect["says"]


def test_a_model_shows_its_facts_without_a_key(audited, open_review, write):
    blocks = (
        f"begin(model(m{n})). {'fix' if n % 2 else 'ok'}. "
        f"part(p{n}). {f'worn(p{n}).' if n % 2 or n == 4 else ''} end(model(m{n})).\n"
        for n in range(30)
    )
    page, _ = audited(write("machines.pl", "classes([fix,ok]).\nrmode(worn(-P)).\n" + "".join(blocks)))
    (suspect,) = open_review(page).every_suspect()
    assert (suspect["id"], suspect["says"], suspect["support"]) == ("m4", "fix", 15)
    assert suspect["steps"] == [{"answer": "yes", "test": ["worn(A)"], "values": ["A = p4"]}]
    assert (suspect["facts"], suspect["used"]) == (["worn(p4)", "part(p4)"], ["worn(p4)"])


def test_a_threshold_shows_the_value_on_either_side(audited, open_review, write):
    rows = (f"{n + 0.5},{'high' if (n >= 20) != (n in (5, 33)) else 'low'}\n" for n in range(40))
    page, _ = audited(write("sizes.csv", "size in cm,class\n" + "".join(rows)), "--filter", "R")
    found = {
        s["id"]: (s["says"], s["support"], s["steps"][0]["values"]) for s in open_review(page).every_suspect()
    }
    assert found == {"6": ("low", 19, ["size in cm = 5.5"]), "34": ("high", 19, ["size in cm = 33.5"])}


def test_linked_tables_show_the_suspects_own_rows(audited, examples_dir, open_review):
    with (examples_dir / "shop" / "orders.csv").open() as file:
        orders = list(csv.DictReader(file))
    page, rows = audited(examples_dir / "shop", "--target", "churned")
    review = open_review(page)
    assert rows
    for row in rows:
        own = [order for order in orders if order["customer_id"] == row["example"]]
        shown = review.page.locator(".grid td:first-child").all_text_contents()
        assert set(shown) == {order[column] for order in own for column in ("order_id", "product_id")}
        review.press("ArrowDown")


def test_a_rule_list_is_shown_as_learned(audited, examples_dir, open_review):
    page, _ = audited(examples_dir / "dishes.pl", "--learner", "rules", "--filter", "none")
    data = pyilp.load(examples_dir / "dishes.pl")
    rules = pyilp.RuleSetClassifier().fit(data.examples, data.labels)
    review = open_review(page)
    assert review.page.text_content("#rule-list") == rules.to_text()
    assert "standing in" in review.page.text_content("main")
    assert review.page.inner_text("#nothing") == "No label was flagged, so there is nothing to decide."
    review.press("k", "r", "1", "ArrowDown", "z")
    assert review.page.is_disabled("#download")


def test_a_narrow_window_needs_no_scrolling_sideways(audited, examples_dir, open_review):
    review = open_review(audited(examples_dir / "shop", "--target", "churned")[0])
    review.page.set_viewport_size({"width": 360, "height": 700})
    assert review.page.evaluate("document.documentElement.scrollWidth") == 360
