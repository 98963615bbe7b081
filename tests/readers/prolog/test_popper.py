import itertools
import json

import pytest

import pyilp
from pyilp.checks.summary import declaration_lines

pytestmark = pytest.mark.filterwarnings("error::pyilp.PyilpWarning")

RULES = "red(P) :- colour(P,red).\ntall(H) :- H >= 60.\n"
PREDICATES = (
    "head_pred(lush,1).\nbody_pred(grows,2).\nbody_pred(height,2).\nbody_pred(red,1).\nbody_pred(tall,1).\n"
)
TYPES = "type(lush,(garden,)).\ntype(grows,(garden,plant)).\ntype(height,(plant,cm)).\ntype(red,(plant,)).\n"
TYPES += "type(tall,(cm,)).\n"
DIRECTIONS = (
    "direction(grows,(in,out)). direction(height,(in,out)). direction(red,(in,)). direction(tall,(in,))."
)


def examples(gardens):
    return "".join(f"{'pos' if garden.is_lush else 'neg'}(lush({garden.name})).\n" for garden in gardens)


@pytest.fixture
def folder(write, facts, gardens):
    def written(bias, background=RULES):
        write("task/bk.pl", ":- style_check(-discontiguous).\n" + background + facts)
        if bias is not None:
            write("task/bias.pl", bias)
        return write("task/exs.pl", examples(gardens)).parent

    return written


@pytest.mark.parametrize(
    "bias",
    [
        PREDICATES + TYPES,
        PREDICATES + TYPES + DIRECTIONS,
        PREDICATES + TYPES.replace(",))", "))").replace("(plant))", "plant)"),
        (PREDICATES + TYPES).replace(",", " ,\n ").replace("(", "( "),
        PREDICATES + TYPES.replace("type(red,(plant,)).", ""),
        "%* body_pred(\n *% max_vars(6).\n#const n = 3.\n#show type/2.\nindex(1..3).\n" + PREDICATES + TYPES,
        PREDICATES + TYPES + ":- clause(C), #count{V : var_type(C,V,garden)} != 1.\n:- not body_pred(red,1).",
        PREDICATES + "type(lush,0,g). type(grows,0,g). type(grows,1,p). type(height,0,p). type(height,1,h)."
        "type(red,0,p). type(tall,0,h).",
        """head_pred(lush,1). body_pred(grows,2). body_pred(height,2).
        type(lush,(garden,)). type(grows,(garden,plant)). type(height,(plant,cm)).
        constant(red,plant). constant(tall,cm).
        body_pred(P,1) :- constant(P,_).
        type(P,(T,)) :-
            constant(P,T).""",
    ],
)
def test_bias_files_as_people_write_them(folder, agrees_in_swipl, gardens, bias):
    assert agrees_in_swipl(folder(bias)) == {g.name: "pos" if g.is_lush else "neg" for g in gardens}


@pytest.mark.parametrize("bias", [PREDICATES, PREDICATES + TYPES.replace("type(lush,(garden,)).", ""), None])
def test_without_types_or_without_a_bias(folder, learn, bias):
    assert learn(folder(bias, "red(P) :- colour(P,red).\ntall(70). tall(80).\n")).accuracy == 1


@pytest.mark.parametrize("name", ["bk.pl", "exs.pl", "bias.pl"])
def test_any_file_stands_for_the_folder(folder, name):
    assert len(pyilp.load(folder(PREDICATES + TYPES) / name)) == 80


def test_directions_become_signs_and_constraints_a_note(folder):
    data = pyilp.load(folder(f"{PREDICATES}{TYPES}{DIRECTIONS}\n:-\n  clause(C),\n  not ok(C).\n"))
    assert declaration_lines(data)[-4:] == [
        "warmode(grows(+garden,+-plant)).",
        "warmode(height(+plant,+-cm)).",
        "warmode(red(+plant)).",
        "warmode(tall(+cm)).",
    ]
    assert data.notes == ["Skipped in bias.pl: constraints and settings for Popper's own search (line 12)."]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("enable_recursion.", "a tree is not recursive"),
        ("enable_pi.", "invents no predicates"),
        ("body_pred(P,1) :- constant(P), not hidden(P).", "needs an ASP solver"),
        ("body_pred(P,1) :- body_pred(P,2).", "needs an ASP solver"),
    ],
)
def test_what_a_tree_cannot_follow_is_named(folder, statement, message):
    with pytest.warns(pyilp.PyilpWarning, match=f"bias.pl:1: .*{message}"):
        pyilp.load(folder(f"{statement}\n{PREDICATES}{TYPES}"))


def test_lists_as_examples(write, agrees_in_swipl):
    lists = ["[" + ",".join(items) + "]" for items in itertools.product("123", repeat=3)]
    wanted = {items: "pos" if items[3] == "2" else "neg" for items in lists}
    write("l/exs.pl", "".join(f"{sign}(f({items})).\n" for items, sign in wanted.items()))
    write("l/bk.pl", "head([H|_],H).\ntail([_|T],T).\neven(N) :- 0 is N mod 2.\nsucc(a,b).\nlast([X],X).\n")
    bias = """head_pred(f,1). body_pred(head,2). body_pred(tail,2). body_pred(even,1).
    type(f,(list,)). type(head,(list,item)). type(tail,(list,list)). type(even,(item,)).
    direction(f,(in,)). direction(head,(in,out)). direction(tail,(in,out)). direction(even,(in,))."""
    assert agrees_in_swipl(write("l/bias.pl", bias)) == wanted


def test_a_test_file_of_examples_alone(folder, write, new_gardens, run_cli):
    path = folder(PREDICATES + TYPES, RULES + "".join(garden.facts for garden in new_gardens))
    test = write("task/test.pl", examples(new_gardens))
    result = json.loads(run_cli("evaluate", path, "--test", test, "--json").stdout)
    assert (result["accuracy"], sum(map(sum, result["confusion"]))) == (1, 30)


def test_a_bias_with_many_predicates_keeps_its_lookahead(folder, learn):
    idle = "".join(f"body_pred(p{i},1). type(p{i},(plant,)).\n" for i in range(250))
    idle += "body_pred(borders,2). type(borders,(garden,plant)).\n"
    assert learn(folder(PREDICATES + TYPES + idle)).accuracy == 1


def test_the_root_has_a_step_of_lookahead_whatever_the_budget(folder, write, learn):
    small = write("small.pl", "lookahead_budget(1).\n")
    assert "grows(A,-B),red(B) ?" in learn(folder(PREDICATES + TYPES), extra_files=[small]).text
