"""Aleph's, Popper's and ACE's files mean what they mean to those systems, and what is said about them is true."""

import re

import pytest

import pyilp

BACKGROUND = ":- modeh(1, small(+box)).\n:- modeb(1, good(+box)).\n" + "".join(
    f"size(b{n}, {n}). " for n in range(8)
)


@pytest.fixture
def aleph(write):
    def write_task(background, positive=None, negative=None, stem="t"):
        write(f"{stem}.f", positive or "".join(f"small(b{n}). " for n in range(4)))
        write(f"{stem}.n", negative or "".join(f"small(b{n}). " for n in range(4, 8)))
        return write(f"{stem}.b", background)

    return write_task


def accuracy(path, **reading):
    data = pyilp.load(path, **reading)
    return pyilp.TildeClassifier().fit(data.examples, data.labels).score(data.examples, data.labels)


GOOD = "good(B) :- size(B, N), N < 4."
VALID = {
    "commands": f":- show(modes), sat(1).\n:- reduce.\n{GOOD}",
    "settings": ":- set(most, 3).\ngood(B) :- size(B, N), setting(most, M), setting(noise, 0), N =< M.",
    "several goals": ":- Most = 4, set(most, Most), use_module(library(lists)), assertz(most(Most)).\n"
    "good(B) :- size(B, N), most(M), N < M.",
    "a failure-driven loop": ":- member(N, [0, 1, 2, 3]), dynamic(low/1), assertz(low(N)), fail ; true.\n"
    "good(B) :- size(B, N), low(N).",
    "own show/1": "show(N) :- assertz(most(N)).\n:- show(4).\ngood(B) :- size(B, N), most(M), N < M.",
    "function": ":- arithmetic_function(twice/1).\ntwice(X, Y) :- Y is 2 * X.\n"
    "good(B) :- size(B, N), \\+ twice(twice(N + 1)) > 16.",
    "target in the background": "small(crate).\ngood(B) :- size(B, N), N < 4, small(crate).",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", VALID)
def test_valid_background(name, aleph):
    assert accuracy(aleph(f"{BACKGROUND}\n{VALID[name]}")) == 1


def test_an_example_in_the_background_is_refused_if_a_rule_asks_for_it(aleph):
    with pytest.raises(pyilp.InputError, match=r"states small\(b1\), which is an example"):
        pyilp.load(aleph(f"{BACKGROUND}\nsmall(b1).\ngood(B) :- small(B)."))


KINDS = {"cat": "sofa", "fish": "tank", "bird": "cage"}
PETS = [(f"p{n}", kind) for n, kind in enumerate([*KINDS] * 4)]
HOMES = ":- modeh(*, suits(+pet, #home)).\n" + "".join(f":- modeb(1, {kind}(+pet)).\n" for kind in KINDS)
HOMES += "".join(f"{kind}({pet}).\n" for pet, kind in PETS)
RIGHT = "".join(f"suits({pet}, {KINDS[kind]}).\n" for pet, kind in PETS)
WRONG = "".join(
    f"suits({pet}, {home}).\n" for pet, kind in PETS for home in KINDS.values() if home != KINDS[kind]
)


def test_a_constant_in_the_head_is_the_class_only_if_no_negative_example_is_lost(aleph, run_cli):
    assert pyilp.load(aleph(HOMES, RIGHT, WRONG)).classes.tolist() == sorted(KINDS.values())
    path = aleph(HOMES, RIGHT, WRONG + "suits(rock, sofa).")
    assert len(pyilp.load(path)) == 37
    assert accuracy(path) == 1
    assert "identical" not in run_cli("check", path).output


def test_a_test_set_is_read_as_its_training_set(aleph, run_cli, write):
    path = aleph(HOMES, RIGHT, WRONG)
    write("h.n", "suits(p0, tank).")
    test = write("h.f", "suits(p0, sofa). suits(p1, tank). suits(p1, cage).")
    assert "3 tested" in run_cli("evaluate", path, "--test", test).stdout
    write("h.n", "\nsuits(p0, tank).\nsuits(p5, tank).")
    assert "h.n:2: argument 2 is the class" in run_cli("evaluate", path, "--test", test, status=2).stderr


def test_recursion_that_a_determination_asks_for_is_named(aleph):
    modes = ":- mode(*, small(+box)), mode(*, good(+box)), determination(small/1, small/1), determination(_, good/1)."
    with pytest.warns(pyilp.PyilpWarning, match="a tree is not recursive"):
        pyilp.load(aleph(f"{modes}\n{GOOD}"))


def test_a_generator_may_list_the_keys_of_the_labels_but_not_their_classes(write):
    def task(generator):
        labels = "".join(f"pay(w{n}, {'cook, yes' if n < 3 else 'guard, no'}).\n" for n in range(6))
        return write(
            "t.pl", f"predict(pay(+w, +r, -class)).\nrmode(#(9*9*R: {generator}, +X = R)).\n{labels}"
        )

    assert accuracy(task("pay(_, R, _)")) == 1
    for generator in "pay(_, R, yes)", "pay(_, _, R)", "(pay(_, R, C), C = yes)":
        with pytest.raises(pyilp.InputError, match="holds the labels"):
            pyilp.load(task(generator))


@pytest.fixture
def popper(write):
    def write_task(bias, background, examples):
        write("task/bk.pl", "".join(map(background, range(12))))
        write("task/exs.pl", "".join(map(examples, range(12))))
        return write("task/bias.pl", bias).parent

    return write_task


def signed(n):
    return f"{'pos' if n % 2 else 'neg'}(f(m{n})).\n"


def test_advice_on_a_single_leaf_works(popper, run_cli, write):
    colours = (
        "head_pred(f,1). body_pred(hue,2).",
        lambda n: f"hue(m{n}, {'red' if n % 2 else 'blue'}).\n",
        signed,
    )
    spots = "head_pred(f,2). body_pred(spots,1).", lambda n: f"spots(m{n}).\n" * (n % 2)
    for task in colours, (*spots, lambda n: f"pos(f(m{n}, {'toxic' if n % 2 else 'fine'})).\n"):
        said = run_cli("learn", path := popper(*task)).stderr
        assert "gives the label away" not in said
        advice = re.search(r"[Pp]ut (\S.*\.) in a file", said)[1]
        assert accuracy(path, extra_files=[write("more.pl", advice)]) == 1


def test_an_undefined_predicate_is_named_before_learning(popper, run_cli):
    path = popper("head_pred(f,1). body_pred(leaf_form,2).", lambda n: f"leaf-form(m{n}, a).\n", signed)
    assert re.search(
        r"leaf_form/2 is undefined.*leaf-form\(\.\.\.\) are read as", run_cli("learn", path).stderr
    )


def test_a_rule_on_the_key_is_no_leak(write, run_cli):
    labels = "".join(f"day({n}, {'rest' if n % 3 else 'work'}).\n" for n in range(300))
    path = write(
        "t.pl", f"predict(day(+d, -class)).\nrmode(third(+D)).\nthird(D) :- D mod 3 =:= 0.\n{labels}"
    )
    run_cli("check", path, "--strict")


def test_a_file_that_the_examples_load_holds_examples(aleph, write):
    write("more.pl", "small(b0). small(b1).")
    write("rules.pl", GOOD)
    path = aleph(f"{BACKGROUND}\n:- [rules].", ":- [more].\nsmall(b2). small(b3).")
    assert len(pyilp.load(path)) == 8 and accuracy(path) == 1
