import itertools
import json

import pytest

import pyilp
from pyilp.checks.summary import declaration_lines

pytestmark = pytest.mark.filterwarnings("error::pyilp.PyilpWarning")


def modes_of(data):
    return "".join(line for line in declaration_lines(data) if line.startswith("warmode"))


@pytest.mark.parametrize("target", ["garden/2", "garden"])
def test_a_target_is_enough(write, facts, labels, gardens, agrees_in_swipl, target):
    found = agrees_in_swipl(write("task.pl", facts + labels), "--target", target)
    assert found == {garden.name: garden.label for garden in gardens}


def test_names_of_things_are_never_constants(write, facts, labels):
    modes = modes_of(pyilp.load(write("task.pl", facts + labels), target="garden/2"))
    assert "colour(+colour_1,#)" in modes and "grows(+key,#)" not in modes and "(#," not in modes


@pytest.mark.parametrize("form", ["{}(lush({}))", "{}({})"])
def test_pos_and_neg_need_no_target(write, facts, gardens, agrees_in_swipl, form):
    wanted = {garden.name: "pos" if garden.is_lush else "neg" for garden in gardens}
    examples = "".join(form.format(sign, name) + ".\n" for name, sign in wanted.items())
    assert agrees_in_swipl(write("task.pl", facts + examples)) == wanted


def test_whole_numbers_as_keys_and_parts(write, gardens, learn):
    text = "".join(
        f"garden({i},{garden.label}).\n"
        + "".join(
            f"plant({i},{j},{p.colour}). height({i},{j},{p.height}).\n" for j, p in enumerate(garden.plants)
        )
        for i, garden in enumerate(gardens)
    )
    assert learn(write("task.pl", text), target="garden/2").accuracy == 1


def test_a_relation_between_examples(write, learn):
    parents = {(f"n{i // 2}", f"n{i}") for i in range(2, 24)}
    grand = {(a, c) for a, b in parents for b2, c in parents if b == b2}
    people = [f"n{i}" for i in range(1, 24)]
    text = "".join(f"parent({a},{b}).\n" for a, b in sorted(parents))
    for a, b in itertools.product(people[:7], people):
        text += f"{'pos' if (a, b) in grand else 'neg'}(grandparent({a},{b})).\n"
    learned = learn(write("family.pl", text))
    assert (learned.nodes, learned.accuracy) == (1, 1)


def test_what_the_label_rule_uses_is_left_out(write, facts, gardens, learn):
    scores = "".join(f"score({garden.name},{9 if garden.is_lush else 1}).\n" for garden in gardens)
    rules = "garden(G,C) :- score(G,S), ( S > 5 -> C = lush ; C = bare ).\nprize(G) :- score(G,9).\n"
    learned = learn(write("task.pl", facts + scores + rules), target="garden/2")
    assert learned.accuracy == 1
    assert "score" not in modes_of(learned.data) and "prize" not in modes_of(learned.data)
    assert (
        "Left out, because the labels come from them or repeat them: prize/1, score/2." in learned.data.notes
    )


def test_rules_that_can_list_their_answers_get_modes(write, facts, labels, learn):
    rules = "showy(G) :- grows(G,P), colour(P,red), height(P,H), H > 50.\nabove(X,Y) :- X > Y.\nloop(X) :- loop(X).\n"
    learned = learn(write("task.pl", facts + labels + rules), target="garden/2")
    assert (learned.nodes, "showy(A)" in learned.text) == (1, True)
    assert "above/2, loop/1" in " ".join(learned.data.notes)


def test_models_without_modes(write, gardens, agrees_in_swipl):
    text = "".join(
        f"begin(model({g.name})). {'pos' if g.is_lush else 'neg'}.\n"
        + "".join(f"plant({p.name},{p.colour}). height({p.name},{p.height}).\n" for p in g.plants)
        + f"end(model({g.name})).\n"
        for g in gardens
    )
    assert agrees_in_swipl(write("m.pl", text)) == {g.name: "pos" if g.is_lush else "neg" for g in gardens}


def test_further_files(write, facts, labels, learn):
    modes = write("modes.pl", "predict(garden(+g,-c)). rmode((grows(+G,-P), colour(P,#))).\n")
    learned = learn(write("labels.pl", labels), extra_files=[write("facts.pl", facts), modes])
    assert (learned.nodes, len(learned.data.files)) == (1, 3)


@pytest.mark.parametrize("unknown", ["", "garden({},?).\n", "garden({},_).\n"])
def test_new_examples_need_no_label(write, facts, labels, new_gardens, run_cli, predict, tmp_path, unknown):
    run_cli("learn", write("task.pl", facts + labels), "--target", "garden/2", "-o", tmp_path / "model.pl")
    new = write("new.pl", "".join(garden.facts + unknown.format(garden.name) for garden in new_gardens))
    assert predict(tmp_path / "model.pl", new) == {garden.name: garden.label for garden in new_gardens}


def test_examples_without_a_label_are_not_learned_from(write, facts, labels, new_gardens):
    data = pyilp.load(write("task.pl", facts + labels + new_gardens[0].facts), target="garden/2")
    assert (len(data), data.all_examples.ids[-1]) == (80, "g100")


def test_a_test_set_does_not_get_the_facts_of_training_examples(write, facts, labels, gardens, run_cli):
    renamed = [garden._replace(name=other.name) for garden, other in zip(gardens, gardens[::-1], strict=True)]
    test = write("test.pl", "".join(f"{g.facts}garden({g.name},{g.label}).\n" for g in renamed))
    path = write("task.pl", facts + labels)
    result = run_cli("evaluate", path, "--target", "garden/2", "--test", test, "--json")
    assert json.loads(result.stdout)["accuracy"] == 1


def test_a_term_with_a_variable_is_no_example(write, facts, labels):
    assert (
        len(pyilp.load(write("task.pl", f"{facts}{labels}grows(plot(_),p)."), target="garden/2").keys) == 80
    )


def test_the_arguments_of_the_target_may_be_the_data(write, agrees_in_swipl):
    days = list(enumerate(itertools.product(["sun", "rain", "snow"], range(50, 90, 5))))
    wanted = {f"d{i},{sky},{heat}": "go" if sky == "sun" and heat < 70 else "stay" for i, (sky, heat) in days}
    path = write("task.pl", "".join(f"walk({day},{label}).\n" for day, label in wanted.items()))
    assert agrees_in_swipl(path, "--target", "walk/4") == wanted
    assert modes_of(pyilp.load(path, target="walk/4")) == "warmode(+key2 = #).warmode(+key3 >= #)."


LEGS = "".join(f"legs(a{i},{2 + 2 * (i % 2)}). wings(a{i},{2 - 2 * (i % 2)}).\n" for i in range(8))


@pytest.mark.parametrize(
    "rules",
    [
        "kind(X,bird) :- legs(X,2), !. kind(_,cat).",
        "kind(X,bird) :- legs(X,2). kind(X,cat) :- \\+ legs(X,2).",
    ],
    ids=["cut", "negation"],
)
def test_a_label_rule_that_does_not_list_its_examples(write, rules):
    with pytest.warns(pyilp.PyilpWarning, match="kind/2 gives a1 a label, but leaves it out"):
        pyilp.load(write("t.pl", LEGS + rules), target="kind/2")


@pytest.mark.filterwarnings("error")
def test_a_label_rule_may_leave_examples_unlabelled(write):
    rule = "kind(X,C) :- legs(X,N), X \\== a7, ( N = 2 -> C = bird ; C = cat )."
    assert len(pyilp.load(write("t.pl", LEGS + rule), target="kind/2")) == 7


def test_facts_with_the_name_of_a_setting_are_learned_from(write, run_cli):
    text = "".join(f"huge(w{i}). kind(w{i},whale). kind(m{i},mouse).\n" for i in range(4))
    assert "huge(A) ?" in run_cli("learn", write("t.pl", text), "--target", "kind/2").stdout


def test_labels_in_another_form_get_advice(write, run_cli):
    unary = write("unary.pl", LEGS + "bird(a0). bird(a2).")
    assert "write pos(bird(a))." in run_cli("learn", unary, "--target", "bird/1", status=2).stderr
    turned = write("turned.pl", LEGS + "kind(bird,a0). kind(cat,a1).")
    assert "predict(name(-class, +key))" in run_cli("learn", turned, "--target", "kind/2").stderr


def test_labels_that_are_variables_get_one_warning(write):
    with pytest.warns(pyilp.PyilpWarning, match="So do 2 more") as caught:
        pyilp.load(
            write("t.pl", LEGS + "kind(a0,Bird). kind(a1,Cat). kind(a2,Bird). kind(a3,cat)."), target="kind"
        )
    assert len(caught) == 1
