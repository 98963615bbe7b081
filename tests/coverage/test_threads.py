import pytest

import pyilp
from pyilp.coverage import packs
from pyilp.coverage.purity import keeps_state

TASK = "predict(label(+key,-class)). rmode(big(+K)).\n" + "".join(
    f"label({key}, {'a' if key >= 600 else 'b'}).\n" for key in range(1200)
)


@pytest.fixture(autouse=True)
def threads_for_any_node(monkeypatch):
    monkeypatch.setattr(packs, "_THREADED_FROM", 1)


def fit(data):
    return pyilp.TildeClassifier(n_jobs=2).fit(data.examples, data.labels)


def test_rules_with_state_stay_on_one_thread(write):
    # Another thread would not see the variable, and the test would quietly fail there.
    data = pyilp.load(
        write("t.pl", TASK + ":- nb_setval(edge, 600).\nbig(K) :- nb_current(edge, E), K >= E.")
    )
    assert fit(data).score(data.examples, data.labels) == 1


def test_a_predicate_of_the_datas_own_is_no_state(write):
    assert not keeps_state(pyilp.load(write("t.pl", TASK + "random_part(1).\nbig(K) :- random_part(K).")))


def test_the_first_broken_example_is_named(write):
    data = pyilp.load(write("t.pl", TASK + "big(K) :- 0 < 1 / ((K - 499) * (K - 501)).\n"))
    with pytest.raises(pyilp.InputError, match="example 499"):
        fit(data)
