import json

import pytest

import pyilp

pytestmark = pytest.mark.filterwarnings("error::pyilp.PyilpWarning")

BODY = """
:- set(i,3). :- set(clauselength,5).
:- modeb(*,grows(+garden,-plant)).
:- modeb(1,colour(+plant,#colour)).
:- modeb(1,height(+plant,-cm)).
:- modeb(1,gteq(+cm,#cm)).
"""
HEAD = ":- modeh(1,lush(+garden)).\n"
GTEQ = "gteq(X,Y) :- number(X), number(Y), X >= Y, !.\ngteq(X,X) :- number(X).\n"


def instances(gardens, lush):
    return "".join(f"lush({garden.name}).\n" for garden in gardens if garden.is_lush == lush)


def signs(gardens):
    return {garden.name: "pos" if garden.is_lush else "neg" for garden in gardens}


@pytest.fixture
def aleph_set(write, facts, gardens):
    def written(background=HEAD + BODY + GTEQ):
        write("set/g.f", instances(gardens, True))
        write("set/g.n", instances(gardens, False))
        write("set/plants.pl", facts)
        return write("set/g.b", background + ":- [plants].\n")

    return written


@pytest.mark.parametrize("given", ["set/g.b", "set/g.f", "set/g.n", "set/g", "set"])
def test_a_set_learns_with_default_settings(aleph_set, tmp_path, learn, given):
    aleph_set()
    learned = learn(tmp_path / given)
    assert (len(learned.data), learned.accuracy) == (80, 1)
    assert "gteq(" in learned.text


def test_a_single_file_with_sections(write, facts, gardens, agrees_in_swipl):
    text = f"""
    :- use_module(library(aleph)).
    :- if(current_predicate(use_rendering/1)).
    :- use_rendering(prolog).
    :- endif.
    :- aleph.
    :- aleph_set(verbosity,0).
    {HEAD}{BODY}
    :- begin_bg.
    {GTEQ}{facts}
    :- end_bg.
    :- begin_in_pos.
    {instances(gardens, True)}
    :- end_in_pos.
    :- begin_in_neg.
    {instances(gardens, False)}
    :- end_in_neg.
    :- aleph_read_all.
    """
    assert agrees_in_swipl(write("task.pl", text)) == signs(gardens)


@pytest.mark.parametrize(
    "comparison",
    [
        "gteq(X,Y) :- X >= Y.",
        "gteq(X,Y) :- var(Y), !, Y = X.\ngteq(X,Y) :- Y =< X.",
        "gteq(X,Y) :- not(var(X)), not(var(Y)), float(X), float(Y), X >= Y, !.\ngteq(X,X) :- float(X).",
        ":- lazy_evaluate(gteq/2).\ngteq(X,Y) :- number(X), !, X >= Y.\ngteq([P,_],Y) :- min_list(P,Y).",
        "gteq(X,Y) :- ( var(Y) -> Y = X ; D is X-Y, D >= 0 ).",
    ],
)
def test_comparisons_as_people_define_them(aleph_set, agrees_in_swipl, gardens, comparison):
    assert agrees_in_swipl(aleph_set(f"{HEAD}{BODY}{comparison}\n")) == signs(gardens)


@pytest.mark.parametrize(
    "modes",
    [
        HEAD + BODY.replace("gteq(+cm,#cm)", "(+cm) >= (#cm)"),
        HEAD + BODY.replace("gteq(+cm,#cm)", "((+cm) = (#cm))"),
        HEAD + BODY.replace("colour(+plant,#colour)", "colour(+plant,red)") + GTEQ,
        HEAD
        + BODY.replace("colour(+plant,#colour)", "not(dull(+plant))")
        + GTEQ
        + "dull(P) :- \\+ colour(P,red).\n",
        (HEAD + BODY).replace("modeh", "mode").replace("modeb", "mode") + GTEQ,
        (HEAD + BODY).replace(":- mode", "mode") + GTEQ,
        ":- modeh(1,other(+plant)).\n" + HEAD + BODY + GTEQ,
        ":- source. :- yap_flag(tabling_mode,local). :- no_style_check(all).\n" + HEAD + BODY + GTEQ,
        HEAD + BODY + GTEQ + "prune((_ :- Body)) :- Body == true.\n:- determination(lush/1,_).\n",
    ],
)
def test_modes_as_people_write_them(aleph_set, agrees_in_swipl, gardens, modes):
    assert agrees_in_swipl(aleph_set(modes)) == signs(gardens)


def test_determinations_choose_the_modes(aleph_set, learn):
    allowed = ":- determination(lush/1,grows/2). :- determination(lush/1,colour/2).\n"
    learned = learn(aleph_set(HEAD + BODY + GTEQ + allowed + ":- determination(other/1,height/2).\n"))
    assert "colour" in learned.text and "height" not in learned.text
    assert "Not used, for lack of a determination: height/2, gteq/2." in learned.data.notes


def test_a_recursive_mode_and_a_constraint_are_left_out(aleph_set):
    with pytest.warns(pyilp.PyilpWarning) as caught:
        pyilp.load(aleph_set(HEAD + BODY + ":- modeb(1,lush(+garden)).\nfalse :- hypothesis(_,true,_).\n"))
    assert ["constraint" in str(caught[0].message), "not recursive" in str(caught[1].message)] == [True, True]


@pytest.mark.parametrize(
    ("head", "with_negatives"),
    [
        (":- modeh(1,garden(+garden,#class)).", False),
        (":- modeh(1,garden(+garden,#class)).", True),
        (":- modeh(1,garden(+garden,lush)). :- modeh(1,garden(+garden,bare)).", True),
        (":- modeh(1,garden(+garden,-class)).", False),
        (":- modeh(1,garden(+garden,-class)). :- set(dependent,2).", True),
    ],
)
def test_the_class_may_be_an_argument(write, facts, labels, gardens, agrees_in_swipl, head, with_negatives):
    write("g.f", labels)
    wrong = "".join(f"garden({g.name},{'bare' if g.is_lush else 'lush'}).\n" for g in gardens)
    write("g.n", wrong * with_negatives)
    assert agrees_in_swipl(write("g.b", head + BODY + GTEQ + facts)) == {g.name: g.label for g in gardens}


def test_a_constant_that_is_no_class_is_part_of_the_key(write, learn):
    pairs = [(f"p{i}", food) for i in range(8) for food in ("figs", "nuts", "kale")]
    write("l.f", "".join(f"likes({who},{food}).\n" for who, food in pairs if food != "kale"))
    write("l.n", "".join(f"likes({who},{food}).\n" for who, food in pairs if food == "kale"))
    learned = learn(
        write("l.b", ":- modeh(*,likes(+person,#food)).\n:- modeb(1,tall(+person)).\ntall(p1).\n")
    )
    assert (len(learned.data), learned.nodes, learned.accuracy) == (24, 1, 1)


@pytest.mark.parametrize("other_task", [False, True])
def test_test_examples_use_the_training_background(aleph_set, write, new_gardens, run_cli, other_task):
    path = aleph_set(HEAD + BODY + GTEQ + "".join(garden.facts for garden in new_gardens))
    if other_task:
        write("set/another.b", "")
    write("set/new.n", instances(new_gardens, False))
    test = write("set/new.f", instances(new_gardens, True))
    result = json.loads(run_cli("evaluate", path, "--test", test, "--json").stdout)
    assert (result["accuracy"], sum(map(sum, result["confusion"]))) == (1, 30)


def test_examples_may_come_with_further_files(write, facts, gardens, new_gardens, run_cli):
    background = write("g.b", HEAD + BODY + GTEQ + facts + "".join(garden.facts for garden in new_gardens))
    folds = [write(f"folds/1.{end}", instances(gardens, end == "f")) for end in "fn"]
    test, _ = [write(f"folds/2.{end}", instances(new_gardens, end == "f")) for end in "fn"]
    assert len(pyilp.load(folds[0], extra_files=[background])) == 80
    options = ["--with", folds[0], "--with", folds[1], "--test", test, "--json"]
    result = json.loads(run_cli("evaluate", background, *options).stdout)
    assert (result["accuracy"], sum(map(sum, result["confusion"]))) == (1, 30)


def test_negative_examples_written_as_denials(aleph_set, write, gardens, learn):
    path = aleph_set()
    write("set/g.n", instances(gardens, False).replace("lush", ":- lush"))
    learned = learn(path)
    assert (len(learned.data), learned.accuracy) == (80, 1)
