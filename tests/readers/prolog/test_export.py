import pytest

import pyilp

TASK = """
predict(dish(+d,-c)). rmode(hot(+D)). minimal_cases(1).
:- op(700, xfx, has).
:- use_module(library(lists)).
:- dynamic fix/1.
dish(soup,warm). soup has chili.
dish(ice,cold). ice has 'crème'.
hot(D) :- D has Spice, member(Spice, [chili, "pepper"]).
"""


def test_an_export_reads_well(write, run_cli):
    lines = run_cli("export", write("t.pl", TASK)).stdout.splitlines()
    assert lines[0].startswith("% Facts and rules exported by pyilp")
    assert not [line for line in lines if line.startswith((":- (", "predict", "rmode", "minimal_cases"))]
    first = lines.index("dish(soup,warm).")
    assert lines[first - 1 : first + 2] == [":- dynamic(dish/2).", "dish(soup,warm).", "dish(ice,cold)."]


def test_an_export_keeps_operators_rules_and_text(write, run_cli, swipl, tmp_path):
    run_cli("export", write("t.pl", TASK), "-o", tmp_path / "out.pl")
    assert swipl("hot(D), ice has X, \\+ fix(_), print(D-X)", tmp_path / "out.pl") == "soup-crème"


def test_models_are_keyed_by_their_id(write, run_cli, swipl, tmp_path):
    text = """
    rmode(big). big :- length(N), N > 3.
    begin(model(a)). pos. length(5). end(model(a)).
    begin(model(b)). neg. length(2). end(model(b)).
    """
    run_cli("export", write("t.pl", text), "-o", tmp_path / "out.pl")
    assert swipl("findall(M, big(M), Big), pos(P), print(Big-P)", tmp_path / "out.pl") == "[a]-a"


@pytest.mark.parametrize(
    "text",
    [
        TASK,
        ":- modeh(1,f(+k)). :- modeb(1,p(+k)). p(a).\n:- begin_in_pos.\nf(a).\n:- begin_in_neg.\nf(b).\n",
        "pos(f(a,1)). neg(f(b,2)). p(a).",
        "rmode(p). begin(model(a)). pos. p. end(model(a)). begin(model(b)). neg. end(model(b)).",
    ],
)
def test_a_model_predicts_on_the_export(write, run_cli, predict, tmp_path, text):
    path, model, exported = write("t.pl", text), tmp_path / "model.pl", tmp_path / "out.pl"
    run_cli("learn", path, "--minimal-cases", 1, "--no-prune", "-o", model)
    run_cli("export", path, "-o", exported)
    data = pyilp.load(path)
    assert predict(model, exported) == dict(zip(data.examples.ids, data.labels, strict=True))


def test_an_input_is_never_overwritten(write, run_cli):
    loaded = write("more.pl", "extra(1).\n")
    result = run_cli("export", write("t.pl", TASK + ":- [more].\n"), "-o", loaded, status=2)
    assert "this is an input" in result.stderr and loaded.read_text() == "extra(1).\n"
