import re

import pytest

import pyilp

PREDICT = "predict(kit(+kit,-class)).\n"
MODES = "warmode(has(+kit,-part)). warmode(made_of(+part,#)). auto_lookahead(has(K,P),[P]).\n"
MATERIALS = ["oak", "tin", "oak", "wax", "tin", "oak"]


def kits(n=36):
    """A kit is good if its first part is of oak. Its number of parts says nothing."""
    return "".join(
        f"kit(k{i},{'good' if MATERIALS[i % 6] == 'oak' else 'poor'}). made_of(k{i}_0,{MATERIALS[i % 6]}).\n"
        + "".join(f"has(k{i},k{i}_{j}).\n" for j in range(1 + i // 6))
        for i in range(n)
    )


TASK = PREDICT + MODES + kits()


@pytest.fixture
def warnings_of(write, run_cli):
    def checked(text):
        result = run_cli("check", write("t.pl", text))
        found = [line for line in result.stderr.splitlines() if line.startswith("warning: ")]
        assert result.stdout.endswith(f"Warnings: {len(found)}\n")
        return found

    return checked


def test_the_report(write, run_cli):
    result = run_cli("check", write("t.pl", TASK), "--strict")
    for expected in (
        "Examples: 36 in 2 classes\n  good  18\n  poor  18\n",
        "Predicates: 2\n  has/2      126 facts\n  made_of/2  36 facts\n",
        "  warmode(made_of(+part,#)).\n",
        "Candidates at the root: 4,",
        "  18  has(A,B), made_of(B,oak)\n",
    ):
        assert expected in result.stdout
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (
            "warmode(made_of(+tool,#)).",
            r"t.pl:1: warmode\(made_of\(\+tool,#\)\) can never apply: .*type tool",
        ),
        ("warmode(made_of(+part,gold)).", "can never apply: no fact of made_of/2 has its constants"),
        ("warmode(made_of(+part,#[gold,lead])).", "no fact of made_of/2 has its constants"),
        ("warmode(0: has(+kit,+part)).", "can never apply: its limit is 0"),
        ("lookahead(holds(K,P), made_of(P,#)).", "can never apply: no mode adds holds/2"),
        (
            "warmode(made_off(+part,#)).",
            r"t.pl:1: made_off/2 is undefined: a mode .* Did you mean made_of/2\?",
        ),
        ("warmode(has(+kit)).", r"has/1 is undefined.* Did you mean has/2\?"),
        ("minimal_case(4).", "minimal_case/1 is read as a fact. Did you mean the declaration minimal_cases"),
        ("made_off(k1_1,oak).", r"made_off/2 has few facts \(1\).* Did you mean made_of/2"),
        ("made_of(k1_1,0,5).", r"made_of/3 has few facts \(1\).* Did you mean made_of/2"),
        ("made_of(k7_1,'0.5').", "in made_of/2, '0.5' is text and not a number"),
        ('made_of(k7_1,"12"). made_of(k8_1,13).', 'in made_of/2, "12" is text and not a number'),
        ('made_of(k7_1,"oak").', 'in made_of/2, "oak" and oak count as two values'),
        ("made_of(k7_1,'oak ').", "in made_of/2, 'oak ' and oak count as two values"),
        ("made_of(k7_1,'\u00e9'). made_of(k8_1,'e\u0301').", "count as two values.* accent"),
        ("kit(k99,good).", "example k99 has no facts"),
        ("kit(k9,odd).", "the key k9 has the labels odd and poor"),
        ("kit(twin,poor). has(twin,t0). made_of(t0,oak).", r"identical .*: k0 \(good\) and twin \(poor\)"),
    ],
)
def test_each_warning(warnings_of, more, message):
    (warning,) = warnings_of(f"{more}\n{TASK}")
    assert re.search(message, warning)


def test_a_rule_that_calls_an_undefined_predicate_is_explained_before_it_breaks(write, run_cli):
    result = run_cli("check", write("t.pl", f"warmode(big(+kit)). big(K) :- hass(K,_).\n{TASK}"), status=2)
    assert "hass/2 is undefined: a rule calls it" in result.stderr and "Did you mean has/2?" in result.stderr


def test_strict_turns_a_warning_into_a_status(write, run_cli):
    assert (
        "Warnings: 1" in run_cli("check", write("t.pl", f"{TASK}kit(k99,good)."), "--strict", status=1).stdout
    )


def is_good(i):
    return MATERIALS[i % 6] == "oak"


@pytest.mark.parametrize(
    ("fact", "name"),
    [
        (lambda i: f"good(k{i})." * is_good(i), "good/1"),
        (lambda i: f"verdict(k{i},{'good' if is_good(i) else 'poor'}).", "verdict/2"),
        (lambda i: f"score(k{i},{i / 100 + is_good(i)}).", "score/2"),
        (lambda i: f"shelf({'top' if is_good(i) else 'floor'},k{i}).", "shelf/2"),
    ],
)
def test_a_predicate_that_gives_the_label_away(warnings_of, fact, name):
    (warning,) = warnings_of(TASK + "\n".join(map(fact, range(36))))
    assert f"{name} gives the label away. No mode uses it" in warning


def test_unique_values_do_not_give_the_label_away(warnings_of):
    assert warnings_of(TASK + "".join(f"serial(k{i},s{i}). weight(k{i},{i}).\n" for i in range(36))) == []


@pytest.mark.parametrize("command", [["learn"], ["audit", "--filter", "R"], ["evaluate", "--folds", 2]])
def test_other_commands_warn_of_a_leak(write, run_cli, command):
    scores = "".join(f"score(k{i},{i / 100 + is_good(i)}).\n" for i in range(36))
    path = write("t.pl", f"{TASK}warmode((score(+kit,S), S > #)).\n{scores}")
    stderr = run_cli(command[0], path, *command[1:]).stderr
    assert "score/2 gives the label away: by itself it is right on 36 of 36" in stderr


def test_a_column_that_gives_the_label_away(write, run_cli):
    rows = "".join(
        f"k{i},{i % 5},{i / 100 + is_good(i)},{'good' if is_good(i) else 'poor'}\n" for i in range(36)
    )
    assert "--ignore score" in run_cli("check", write("t.csv", f"id,size,score,class\n{rows}")).stderr


def test_the_leaks_of_mutagenesis(real_data, run_cli):
    stderr = run_cli("check", real_data / "ace/mutagenesis").stderr
    assert re.search("logmutag/2.* pos/1 each give the label away", stderr)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (kits(), ["--target", "kit/2"]),
        (
            re.sub(
                r"kit\((\w+),(\w+)\)", lambda m: f"{'pos' if m[2] == 'good' else 'neg'}(f({m[1]}))", kits()
            ),
            [],
        ),
        (
            "".join(
                f"begin(model({i})). {'pos' if is_good(i) else 'neg'}. part({i % 4},{MATERIALS[i % 6]}). "
                f"end(model({i})).\n"
                for i in range(36)
            ),
            [],
        ),
    ],
    ids=["target", "signed", "models"],
)
def test_printed_modes_can_be_pasted(write, run_cli, text, options):
    path = write("t.pl", text)
    modes = run_cli("check", path, "--modes", *options).stdout
    pasted = run_cli("learn", write("pasted.pl", modes + text))
    assert pasted.stdout == run_cli("learn", path, *options).stdout
    assert "oak" in pasted.stdout and "inferred" not in pasted.stderr


@pytest.mark.parametrize("task", ["aleph/trains", "popper/zendo"])
def test_edited_modes_replace_a_tasks_own(real_data, write, run_cli, task):
    modes = run_cli("check", real_data / task, "--modes").stdout
    original = run_cli("learn", real_data / task).stdout
    assert run_cli("learn", real_data / task, "--with", write("m.pl", modes)).stdout == original
    fewer = write("fewer.pl", re.sub(r".*(closed|red)\(.*\n", "", modes))
    assert len(pyilp.load(real_data / task, extra_files=[fewer]).language.modes) == modes.count("warmode") - 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TASK.replace("poor", "good"), "all examples have the class good"),
        (TASK + "tilde_maxdepth(0).", "the depth limit is 0"),
        (TASK + "accuracy(0.5).", r"accuracy\(0.5\)"),
        (TASK + "minimal_cases(30).", "--minimal-cases 1"),
        (TASK + "max_lookahead(0).", "needs lookahead"),
        (PREDICT + "warmode(made_of(+part,#)).\n" + kits(), "no mode applies at the root"),
        (PREDICT + "rmode(x(+K)). x(k0). x(k1).\n" + kits(), "no single test says anything"),
        (
            PREDICT + "rmode(x(+K)). x(k0). x(k1). x(k2). confidence_level(0.01).\n" + kits(),
            "every test was pruned",
        ),
    ],
    ids=range(8),
)
def test_learn_says_why_a_tree_is_a_single_leaf(write, run_cli, text, cause):
    assert re.search(f"single leaf, because .*{cause}", run_cli("learn", write("t.pl", text)).stderr)


def test_examples_in_a_larger_shared_graph_have_facts(warnings_of):
    edges = "".join(f"edge(n{i},n{(i * 7 + 1) % 50}).\n" for i in range(50))
    labels = "".join(f"c(n{i},{'ab'[i % 2]}).\n" for i in range(8))
    assert warnings_of(f"predict(c(+K,-C)). warmode(edge(+node,-node)).\n{edges}{labels}") == []
