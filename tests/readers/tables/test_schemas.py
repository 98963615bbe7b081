"""Common shapes of database, with nothing declared: the links are found, and the rule behind the labels."""

import numpy as np
import pandas as pd
import pytest

import pyilp
from pyilp.errors import InputError, PyilpWarning
from pyilp.readers.tables.frames import read_frames

pytestmark = pytest.mark.filterwarnings("error::pyilp.errors.PyilpWarning")

N = 80
IDS = np.arange(1, N + 1)


def frame(**columns):
    return pd.DataFrame(columns)


def links(notes):
    return {note.removeprefix("link: ").split(",")[0] for note in notes if note.startswith("link: ")}


def many_to_many(rng):
    students = frame(id=IDS, year=rng.integers(1, 5, N))
    courses = frame(code=["CS1", "CS2", "MA1", "MA2"], field=["cs", "cs", "maths", "maths"])
    taken = frame(student_id=rng.choice(IDS, N), course=rng.choice(courses.code, N))
    students["y"] = students.id.isin(taken[taken.course >= "MA"].student_id)
    expected = {"enrolments.student_id -> students.id", "enrolments.course -> courses.code"}
    tables = {"students": students, "courses": courses, "enrolments": taken}
    return tables, expected, "has_enrolment(A,B) enrolment_course(B,C) course_field(C,maths)"


def one_table_that_refers_to_itself(rng):
    staff = frame(emp_no=IDS + 1000, site=rng.choice(["north", "south"], N))
    staff["manager_id"] = rng.choice(staff.emp_no[:20], N)
    staff["y"] = staff.manager_id.isin(staff[staff.site == "north"].emp_no)
    return {"staff": staff}, {"staff.manager_id -> staff.emp_no"}, "manager(A,B) site(B,north)"


def graph(rng, tables=("nodes", "edges"), columns=("source", "target")):
    nodes = frame(id=rng.permutation(IDS), colour=rng.choice(["red", "green", "blue"], N))
    starts, ends = rng.choice(IDS, (2, 3 * N))
    nodes["y"] = nodes.id.isin(starts[np.isin(ends, nodes[nodes.colour == "red"].id)])
    edges = pd.DataFrame({columns[0]: starts, columns[1]: ends, "age": rng.integers(18, 60, 3 * N)})
    expected = {f"{tables[1]}.{column} -> {tables[0]}.id" for column in columns}
    return dict(zip(tables, (nodes, edges), strict=True)), expected, "colour(C,red)"


def friends(rng):
    return graph(rng, ("users", "friends"), ("user_id", "friend_id"))


def composite_key(rng):
    days = pd.date_range("2024-01-01", periods=10).strftime("%Y-%m-%d")
    weather = frame(town=["Oslo", "Rome"]).merge(frame(day=days), how="cross")
    weather["rain"] = rng.permutation(20) % 2 * 5
    trips = weather.iloc[rng.integers(20, size=N)]
    trips = frame(town=trips.town, day=trips.day, y=trips.rain > 0)
    expected = {"trips.town+day -> weather.town+day"}
    return {"trips": trips, "weather": weather}, expected, "weather(A,B) weather_rain(B,C)"


def keys_beside_row_ids(rng):
    stays = frame(ROW_ID=IDS, HADM_ID=IDS + 5000)
    found = frame(ROW_ID=np.arange(1, 2 * N), HADM_ID=rng.choice(stays.HADM_ID, 2 * N - 1))
    found["ICD_CODE"] = rng.choice(["4280", "0389", "5849", "311", "486", "2724", "V158"], len(found))
    stays["y"] = stays.HADM_ID.isin(found[found.ICD_CODE == "0389"].HADM_ID)
    expected = {"DIAGNOSES.HADM_ID -> STAYS.HADM_ID"}
    return {"STAYS": stays, "DIAGNOSES": found}, expected, "has_diagnosis(A,B) diagnosis_icd_code(B,'0389')"


def prefixed_names(rng):
    customers = frame(c_custkey=IDS, c_balance=rng.integers(900, size=N))
    orders = frame(o_orderkey=IDS, o_custkey=rng.choice(IDS, N))
    lines = frame(SK_ID_ORDER=rng.choice(IDS, N), late=rng.choice([True, False], N))
    customers["y"] = customers.c_custkey.isin(orders.o_custkey[lines[lines.late].SK_ID_ORDER - 1])
    expected = {
        "tbl_orders.o_custkey -> dim_customer.c_custkey",
        "lines_data.SK_ID_ORDER -> tbl_orders.o_orderkey",
    }
    tables = {"dim_customer": customers, "tbl_orders": orders, "lines_data": lines}
    return tables, expected, "has_order(A,B) has_line(B,C) line_late(C,true)"


def labels_in_their_own_table(rng):
    machines = frame(machine=IDS + 100, built=rng.integers(1990, 2020, N))
    alarms = frame(machine=rng.choice(machines.machine, N), at=rng.choice(["9:15", "11:40", "23:05"], N))
    labels = frame(machine=machines.machine, y=machines.machine.isin(alarms[alarms["at"] == "23:05"].machine))
    expected = {"labels.machine -> machines.machine", "alarms.machine -> machines.machine"}
    return {"labels": labels, "machines": machines, "alarms": alarms}, expected, "alarm_at(C,D) 2305"


SHAPES = [
    many_to_many,
    one_table_that_refers_to_itself,
    graph,
    friends,
    composite_key,
    keys_beside_row_ids,
    prefixed_names,
    labels_in_their_own_table,
]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_rule_is_found_and_runs_on_new_rows_in_plain_prolog(shape, swipl, write):
    tables, expected, rule = shape(np.random.default_rng(0))
    data = pyilp.from_tables(tables, "y")
    assert links(data.notes) == expected
    tree = pyilp.TildeClassifier().fit(data.examples, data.labels)
    assert tree.n_nodes_ == 1
    assert all(part in tree.to_prolog() for part in rule.split())

    new = pyilp.from_tables(shape(np.random.default_rng(1))[0], like=data)
    assert tree.predict(new.examples).tolist() == new.labels.tolist()
    files = write("model.pl", tree.to_prolog()), write("facts.pl", new.to_prolog())
    assert swipl("forall(predicted(_,C), writeln(C))", *files).split() == list(map(str, new.labels))


def test_examples_go_by_the_key_that_they_extend():
    tables = labels_in_their_own_table(np.random.default_rng(0))[0]
    assert read_frames(tables, "y").keys[0] == (101,)


def test_a_small_number_that_happens_to_fit_a_key_is_no_link():
    deals = frame(id=IDS, status_id=IDS % 4 + 1, store_id=IDS % 3 + 1, size=IDS % 4 + 1, y=IDS % 2)
    task = read_frames({"deals": deals, "statuses": frame(id=[1, 2, 3, 4], rank=[4, 3, 2, 1])}, "y")
    assert links(task.notes) == {"deals.status_id -> statuses.id"}


def test_a_link_to_a_second_key_is_found_by_its_name():
    customers = frame(id=[1, 2, 3], customer_no=[3, 1, 2], y=list("aba"))
    task = read_frames({"customers": customers, "orders": frame(customer_no=[3, 3], kg=[1, 2])}, "y")
    assert "has_order(1,1).\nhas_order(1,2).\n" in task.program


def test_a_link_over_several_columns_can_be_given():
    tables = {
        "talks": frame(d=[1, 2, 2, None], r=list("aaba"), y=list("abab")),
        "slots": frame(day=[2, 1], room=list("aa"), seats=[30, 10]),
    }
    with pytest.warns(PyilpWarning, match=r"row 3: d\+r '2'\+'b' is not in slots. 1 of 4 rows"):
        task = read_frames(tables, "y", links="talks.d+r=slots.day+room")
    assert task.program.endswith("slot(1,2).\nslot(2,1).\n")
    with pytest.raises(InputError, match="as many columns"):
        read_frames(tables, "y", links="talks.d+r=slots.day")
    tables["slots"]["day"] = 2
    with pytest.raises(InputError, match=r"row 2: an earlier row has the same day\+room"):
        read_frames(tables, "y", links="talks.d+r=slots.day+room")


def test_a_test_set_is_not_joined_and_can_take_the_place_of_the_training_set():
    rows = frame(store_id=[1, 1, 2], kg=[1, 2, 3], cm=[4, 5, 6], y=list("aab"))
    tables = {"train": rows, "test": rows[1:], "stores": frame(id=[1, 2], staff=[3, 9])}
    task = read_frames(tables, "train.y")
    assert "test_" not in task.program
    assert "test: not used, as it has the columns of train" in task.notes
    assert read_frames(tables, schema=task.schema, ignore="train").labels == ["a", "b"]


def test_a_copy_of_the_target_in_a_table_that_is_referred_to_is_left_out():
    tables = {
        "loans": frame(account_id=[2, 1, 2], bad=list("bab")),
        "accounts": frame(id=[1, 2], was_bad=list("ab"), kg=[1, 2]),
    }
    with pytest.warns(PyilpWarning, match="column was_bad repeats the labels"):
        assert "bad" not in read_frames(tables, "loans.bad").program
