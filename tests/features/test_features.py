from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import pyilp
from pyilp.bongard import generate_bongard
from pyilp.features.steps import graph_of
from pyilp.features.views import Views
from pyilp.readers.loading import load_text

AWKWARD = ["plain", "it's", "two\nlines", "Ünï", "X", "[]", "a\\b", "-"]


def random_tables(seed, n=14):
    """People who know each other, and whose orders point at products. Values are missing here and there."""
    rng = np.random.default_rng(seed)

    def some(values, size):
        return pd.Series(rng.choice(values, size)).mask(rng.random(size) < 0.1)

    people, m = [f"p{number}" for number in range(n)], 4 * n
    tables = {
        "person": {
            "person_id": people,
            "age": some(rng.normal(size=9), n),
            "kind": rng.choice(["a", "b"], n),
        },
        "product": {
            "product_id": [f"x{number}" for number in range(5)],
            "weight": rng.integers(-2, 3, 5) / 2,
        },
        "sale": {
            "person_id": some(people[2:], m),
            "product_id": some([f"x{number}" for number in range(5)], m),
            "amount": some(rng.integers(-5, 500, 20) / 4, m),
            "remark": some(AWKWARD, m),
        },
        "knows": {"person_id": rng.choice(people, 2 * n), "other_id": rng.choice(people, 2 * n)},
    }
    links = ["knows.other_id=person.person_id", "knows.person_id=person.person_id"]
    links += ["sale.person_id=person.person_id", "sale.product_id=product.product_id"]
    return {name: pd.DataFrame(columns) for name, columns in tables.items()}, links


def linked(seed):
    tables, links = random_tables(seed)
    return pyilp.from_tables(tables, "person.kind", links=links)


RULES = """
predict(rival(+town, +town, -class)).
typed_language(yes).
type(near(town, town)). type(size(town, number)). type(big(town)). type(number > number).
rmode(near(+A, -B)). rmode(big(+A)). rmode(size(+A, -N)). rmode(+N > #[1, 2]).
road(a, b). road(b, c). road(c, a). road(c, d).
size(a, 1). size(b, 5r2). size(c, 7.5). size(d, unknown).
near(A, B) :- road(A, B) ; road(B, A).
big(A) :- size(A, N), number(N), N > 2.
rival(a, b, yes). rival(b, c, no). rival(c, d, yes). rival(d, a, no). rival(a, c, no).
"""

MODELS = """
classes([up, down]).
rmode(part(-P)). rmode(colour(+P, #)). rmode(touches(+P, -Q)).
begin(model(m1)). up. part(o1). part(o2). colour(o1, red). colour(o2, red). touches(o1, o2). end(model(m1)).
begin(model(m2)). down. part(o1). colour(o1, blue). end(model(m2)).
begin(model(m3)). up. part(o1). part(o2). colour(o2, blue). touches(o2, o1). end(model(m3)).
begin(model(m4)). down. part(o2). colour(o2, red). touches(o2, o2). end(model(m4)).
"""

TASKS = {
    **{f"tables {seed}": lambda seed=seed: linked(seed) for seed in range(3)},
    "drawings": lambda: load_text(generate_bongard(12).text, "drawings"),
    "rules and two keys": lambda: load_text(RULES, "towns"),
    "models": lambda: load_text(MODELS, "models"),
}


@pytest.mark.parametrize("task", TASKS)
def test_each_goal_gives_the_matrixs_value_in_plain_prolog(task, write, swipl):
    data = TASKS[task]()
    features = pyilp.RelationalFeatures().fit(data.examples)
    matrix = features.transform(data.all_examples)
    keys = "Key" if data.target.n_keys == 1 else "Key1, Key2"
    clauses = [f"feature({number}, {keys}, Value) :- {goal}." for number, goal in enumerate(features.goals_)]
    program = write(
        "features.pl", "\n".join([":- encoding(utf8).", ":- style_check(-singleton).", *clauses, ""])
    )
    printed = swipl(
        f"forall((pyilp_example({keys}), between(0, {len(clauses) - 1}, N)), "
        f"(feature(N, {keys}, V) -> X is float(V), writeln(X) ; writeln(nan)))",
        write("data.pl", data.to_prolog()),
        program,
    )
    assert matrix.shape[1] >= 5
    np.testing.assert_allclose(
        np.array(printed.split(), dtype=float).reshape(matrix.shape), matrix, atol=1e-9
    )
    assert len(set(features.get_feature_names_out())) == matrix.shape[1]


def test_a_conjunction_within_a_row_is_one_feature(examples_dir):
    data = pyilp.load(examples_dir / "shop", target="customers.churned")
    model = make_pipeline(pyilp.RelationalFeatures(), DecisionTreeClassifier(max_depth=1))
    assert cross_val_score(model, data.examples, data.labels, cv=3).mean() > 0.9
    name = model.fit(data.examples, data.labels)[0].get_feature_names_out()[model[1].tree_.feature[0]]
    assert "returned" in name and "electronics" in name


def test_every_value_of_a_wide_column_is_used():
    words = pd.DataFrame({"paper_id": np.arange(1200) % 60, "word": [f"w{n // 3}" for n in range(1200)]})
    papers = pd.DataFrame({"paper_id": range(60), "topic": ["a", "b"] * 30})
    data = pyilp.from_tables({"paper": papers, "content": words}, "paper.topic")
    names = pyilp.RelationalFeatures().fit(data.examples).get_feature_names_out()
    assert {f"w{n}" for n in range(400)} <= {name.split()[-1] for name in names}


def test_other_data_gets_the_same_columns():
    tables, links = random_tables(0)
    data = pyilp.from_tables(tables, "person.kind", links=links)
    shuffled = {name: table.sample(frac=1, random_state=0) for name, table in tables.items()}
    other = pyilp.from_tables(shuffled, "person.kind", like=data)
    features = pyilp.RelationalFeatures().fit(data.examples)
    order = shuffled["person"].index
    np.testing.assert_allclose(features.transform(other.examples), features.transform(data.examples)[order])


def test_a_relation_that_never_ends_is_named_and_left_out():
    data = load_text(RULES + "near(A, B) :- near(B, A).", "towns")
    with pytest.warns(pyilp.PyilpWarning, match="near/2 gives no features"):
        assert pyilp.RelationalFeatures().fit_transform(data.examples).shape[1] > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_tables_arrays_give_the_graph_that_prolog_lists(seed):
    tables, links = random_tables(seed)
    names = {f"x{number}": name for number, name in enumerate(AWKWARD[1:6])}
    tables = {name: table.replace({"product_id": names}) for name, table in tables.items()}
    data = pyilp.from_tables(tables, "person.kind", links=links)
    fast, plain = graph_of(data), graph_of(replace(data, arrays=None))
    assert list(fast.matrices) == list(plain.matrices) and len(fast.matrices) > 15
    assert all((fast.matrices[step] != plain.matrices[step]).nnz == 0 for step in plain.matrices)
    assert all(fast.values[step].texts.tolist() == plain.values[step].texts.tolist() for step in plain.values)


def test_a_fold_takes_its_rows_of_the_features_that_were_computed_once():
    data = linked(0)
    whole, rows = Views.of(data.examples), np.array([9, 1, 2, 4, 5, 7, 8, 12])
    fold, alone = Views.of(data.examples[rows]), Views._computed(data.examples[rows])
    columns = [whole.features.index(feature) for feature in fold.features]
    np.testing.assert_array_equal(fold.values, whole.values[rows][:, columns])
    assert np.ptp(fold.ranks, axis=0).all()
    votes = np.arange(len(rows), dtype=float)[:, None]
    own = {each.path: each.totals(votes).tolist() for each in alone.neighbourhoods}
    shared = {each.path: each.totals(votes).tolist() for each in fold.neighbourhoods if each.path in own}
    assert shared and shared.items() <= own.items()
