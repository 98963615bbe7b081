"""Rules that loop, throw, halt or print."""

import json
import subprocess
import sys

import pytest

import pyilp

GOOD = "good(K) :- size(K, N), N < 5."

# Each is the body of a rule that breaks on e6 alone.
BROKEN = {
    "loop": ("repeat, fail", "more than 100,000 inferences.*--inference-limit"),
    "left recursion": ("deeper", "--inference-limit"),
    "endless table": ("natural(-1)", "--inference-limit"),
    "loop in a catch-all": ("catch((repeat, fail), _, true)", "--inference-limit"),
    "stack overflow": ("functor(Term, f, 1000000000), arg(1, Term, a)", "overflowed the stack"),
    "throw": ("throw(oops)", "it threw oops"),
    "arithmetic": ("_ is 1 / 0", "zero_divisor"),
    "undefined": ("missing", "missing/0, which is not defined"),
    "halt": ("halt", "it calls halt"),
    "halt in a catch-all": ("catch(halt(3), _, true)", "it calls halt"),
    "abort": ("abort", "it calls abort"),
}
HELPERS = ":- table natural/1.\nnatural(0). natural(N) :- natural(M), N is M + 1.\ndeeper :- deeper, fail.\n"


def fit(path, **reading):
    data = pyilp.load(path, **reading)
    return pyilp.TildeClassifier().fit(data.examples, data.labels).predict(data.examples).tolist()


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_rule_is_named_or_counted_as_failed(name, eight):
    body, cause = BROKEN[name]
    path = eight(f"{HELPERS}{GOOD}\ngood(e6) :- {body}.")
    message = rf"the test good\(A\) broke on example e6: .*{cause}"
    with pytest.raises(pyilp.InputError, match=f"{message}.*--on-error fail"):
        fit(path, inference_limit=100_000)
    with pytest.warns(pyilp.PyilpWarning, match=f"{message}.*counts as failed"):
        assert fit(path, inference_limit=100_000, on_error="fail") == ["small"] * 4 + ["large"] * 4


def test_the_limit_is_per_example_and_can_be_raised(eight, run_cli):
    path = eight("good(K) :- size(K, N), \\+ (between(1, 1000, _), fail), N < 5.")
    run_cli("learn", path, "--inference-limit", 500, status=2)
    assert json.loads(run_cli("learn", path, "--inference-limit", 3000, "--json").stdout)["nodes"] == 1


@pytest.mark.parametrize(
    ("directive", "cause"),
    [("repeat, fail", "50,000,000 inferences"), ("throw(oops)", "it threw oops"), ("missing", "missing/0")],
)
def test_a_broken_directive_stops_the_load(directive, cause, eight):
    with pytest.raises(pyilp.InputError, match=rf"task\.pl:2: .*{cause}"):
        pyilp.load(eight(f"{GOOD}\n:- {directive}."))


@pytest.mark.parametrize(
    "directive", ["halt", "halt(1)", "initialization(halt)", "true, halt", "abort", "prolog"]
)
def test_a_directive_cannot_end_python(directive, eight):
    with pytest.warns(pyilp.PyilpWarning, match=r"task\.pl:1: \w+ is ignored"):
        assert len(pyilp.load(eight(f":- {directive}.\n{GOOD}"), sandbox=False)) == 8


def command(*arguments):
    line = [sys.executable, "-m", "pyilp", *map(str, arguments)]
    return subprocess.run(line, input="typed.\n", capture_output=True, encoding="utf-8", timeout=120)


@pytest.mark.parametrize(
    "arguments", [["learn"], ["evaluate", "--folds", 2, "--jobs", 2]], ids=lambda a: a[0]
)
def test_what_a_file_prints_stays_out_of_the_result(arguments, eight):
    path = eight(
        """
        :- writeln(one), format(user_output, "two~n", []), shell('echo three'), read(Term), writeln(Term).
        :- told, writeln(four).
        :- halt.
        good(K) :- writeln(five), size(K, N), N < 5.
        """
    )
    done = command(*arguments, path, "--json", "--no-sandbox")
    assert json.loads(done.stdout)["nodes"] == 1
    assert {"one", "two", "three", "four", "five", "end_of_file"} <= set(done.stderr.split())


def test_stdout_can_be_named_as_the_output(eight):
    path = eight(f":- writeln(noise).\n{GOOD}")
    assert command("export", path, "-o", "/dev/stdout").stdout.startswith("% Facts and rules")


def test_a_test_that_has_looped_is_not_waited_for_again(eight):
    data = pyilp.load(
        eight("good(_) :- between(1, inf, N), N =:= 60000, assertz(long), fail."), on_error="fail"
    )
    with pytest.warns(pyilp.PyilpWarning, match="may loop"):
        pyilp.TildeClassifier().fit(data.examples, data.labels)
    assert 0 < len(data.store.solutions("yes", "long")) <= 2


def test_endless_recursion_is_stopped_by_its_stack(eight):
    with pytest.raises(pyilp.InputError, match="overflowed the stack"):
        fit(eight("good(K) :- good(K), size(K, _)."))
