import pandas as pd
import pytest

import pyilp
from pyilp.cluster.links import FanOut
from pyilp.cluster.programs import paths_of
from pyilp.cluster.reach import Planner, Step, covers
from pyilp.engine.store import Safety
from pyilp.errors import InputError


@pytest.fixture(scope="module")
def schema(examples_dir):
    return pyilp.load(examples_dir / "shop", target="churned").schema


def ends(program, schema):
    return sorted([step.end for step in path] for path in paths_of(program, "p", schema, Safety(), "model"))


def test_paths_are_traced_through_helpers_lists_and_negation(schema):
    program = """
        p(K,C) :- findall(O,has_order(K,O),Os), pick(X,Os), \\+ order_product(X,P), order_product(X,P), !, C = a.
        pick(X,[X|_]).
        pick(X,[_|Xs]) :- pick(X,Xs).
    """
    assert ends(program, schema) == [["orders"], ["orders", "products"]]


def test_the_way_back_from_a_shared_row_is_a_path_and_that_to_the_example_is_none(schema):
    program = "p(K,a) :- has_order(K,O), has_order(Self,O), order_product(O,P), order_product(Other,P)."
    assert ends(program, schema) == [[], ["orders"], ["orders", "products"], ["orders", "products", "orders"]]


@pytest.mark.parametrize(
    "program",
    [
        "p(K,a) :- aggregate_all(count,has_order(_,_),N), N > 5.",
        "p(K,a) :- age(K,A), \\+ (age(_,B), B > A).",
        "p(K,a) :- has_order(K,O), order_product(O,P), order_product(O2,P), has_order(K2,O2), p(K2,a).",
    ],
)
def test_a_program_that_can_reach_any_row_is_refused(schema, program):
    with pytest.raises(InputError, match="no fixed chain of links"):
        ends(program, schema)


def planner(schema, n_products, partition_rows=100_000):
    sizes, links = {"customers": 10**6, "orders": 10**7, "products": n_products}, schema.relations
    fan_outs = {each.link: FanOut(10**7, 10**14 / sizes[each.link.parent]) for each in links}
    return Planner(schema, 10**6, sizes, fan_outs, partition_rows)


def test_an_audit_leaves_out_the_way_back_from_a_hub(schema):
    to_orders, to_products = Step(schema.relations[0].link, False), Step(schema.relations[1].link, True)
    back = Step(to_products.link, False)
    reach, n, closed = planner(schema, 50).for_audit()
    assert (n, closed) == (111, [back])
    assert covers(reach, (to_orders, to_products))
    assert not covers(reach, (to_orders, to_products, back))

    reach, n, closed = planner(schema, 5 * 10**6).for_audit()
    assert closed == []
    assert covers(reach, (to_orders, to_products, back))

    with pytest.raises(
        InputError, match=r"from products to orders by orders\.product_id leads each example to"
    ):
        planner(schema, 50).for_model([(to_orders, to_products, back)])


def test_an_audit_takes_many_rows_that_no_other_example_shares():
    loans = pd.DataFrame({"loan_id": range(20), "account_id": range(20), "label": ["a", "b"] * 10})
    accounts = pd.DataFrame({"account_id": range(20), "limit": [5, 7] * 10})
    payments = pd.DataFrame({"account_id": [*range(20)] * 2, "amount": range(40)})
    schema = pyilp.from_tables({"loans": loans, "accounts": accounts, "payments": payments}, "label").schema
    sizes = {"loans": 10**5, "accounts": 10**6, "payments": 10**9}
    totals = {each.link: sizes[each.link.table] for each in schema.relations}
    fan_outs = {link: FanOut(total, total * max(1, total / 10**6)) for link, total in totals.items()}
    assert Planner(schema, 10**5, sizes, fan_outs, 300_000).for_audit()[1:] == (335, [])
