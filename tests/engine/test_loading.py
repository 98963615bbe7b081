"""A file is loaded whole and in order, or the load stops and says where."""

import pytest

import pyilp

GOOD = "good(K) :- size(K, N), N < 5."


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a(1).\n\na(x y).\na(4).", 3),
        ("a(1).\nb(X) :-\n    a(X),\n    a(X) a(X).", 4),
        ("% it's a comment\n/* of two\nlines */ a(1)).", 3),
        ("a(1).\r\na(2).\r\na(,).", 3),
        ("a('猫').\na([1,2).", 2),
        ("a(1).\na(2)\na(3).", 2),
        ("a(1).\na(2).a(3).", 2),
        ("a(1).\n42.", 2),
        ("a(1).\nb :- a(1), 42.", 2),
        ("a(1).\nX :- a(X).", 2),
        ("a(1).\nlength(a, 1).", 2),
    ],
)
def test_a_bad_clause_stops_the_load_at_its_line(text, line, eight):
    with pytest.raises(pyilp.InputError, match=rf"task\.pl:{line}: \S"):
        pyilp.load(eight(text))
    assert len(pyilp.load(eight(GOOD))) == 8


@pytest.mark.parametrize("ending", ["a(1)", "a('open", 'a("open', "a(1) :-"])
def test_a_file_that_is_cut_short(ending, eight, write):
    with pytest.raises(pyilp.InputError, match=r"more\.pl:2: Syntax error"):
        pyilp.load(eight(GOOD), extra_files=[write("more.pl", f"a(0).\n{ending}")])


@pytest.mark.parametrize("directive", ["[more]", "include(more)", "catch(consult(more), _, true)"])
def test_an_error_in_a_loaded_file_names_that_file(directive, eight, write):
    write("more.pl", "a(1).\n\na(x y).")
    with pytest.raises(pyilp.InputError, match=r"more\.pl:3: Syntax error"):
        pyilp.load(eight(f"{GOOD}\n:- {directive}."))


def test_a_missing_file_can_be_optional(eight):
    assert len(pyilp.load(eight(f":- catch(consult(local), _, true).\n{GOOD}"))) == 8


def test_interleaved_and_repeated_clauses_keep_their_order(eight):
    data = pyilp.load(eight(f"a(3). b(1). a(1). {GOOD} a(3). a(X) :- b(X). b(2). a(0)."))
    assert data.store.solutions("X", "a(X)") == (3, 1, 3, 1, 2, 0)


def test_a_directive_that_fails_gets_a_warning(eight):
    with pytest.warns(pyilp.PyilpWarning, match=r"task\.pl:2: the directive 1>2 failed"):
        assert len(pyilp.load(eight(f"{GOOD}\n:- 1 > 2."))) == 8


def test_a_file_that_has_changed_is_read_anew(eight):
    first = pyilp.load(eight("good(e1)."))
    second = pyilp.load(eight("good(e2)."))
    assert [data.store.solutions("K", "good(K)") for data in (first, second)] == [("e1",), ("e2",)]
