"""Code that is not trusted, which by default all code is."""

import pytest

import pyilp

GOOD = "good(K) :- size(K, N), N < 5."


def fit(path, **reading):
    data = pyilp.load(path, **reading)
    return pyilp.TildeClassifier().fit(data.examples, data.labels)


WRITE = "open('marker', write, S), close(S)"
REFUSED = "which the sandbox does not allow. If you trust this code, add --no-sandbox"
UNSAFE = {
    "directive": f":- {WRITE}.",
    "initialization": f":- initialization(({WRITE})).",
    "condition": f":- if(({WRITE})).\n:- endif.",
    "test": f"good(_) :- {WRITE}, fail.",
    "program": "good(_) :- shell('touch marker'), fail.",
    "built at run time": "good(_) :- atom_concat(she, ll, Name), Goal =.. [Name, 'touch marker'], Goal, fail.",
    "inside catch": f"good(_) :- catch(({WRITE}), _, true), fail.",
    "recovery": f"good(_) :- catch(throw(x), _, ({WRITE})), fail.",
    "label rule": f"kind(e9, small) :- {WRITE}.",
    "declaration rule": f"rmode(size(+K, #)) :- {WRITE}.",
    "mode": "rmode((size(+K, 1), shell('touch marker'))).",
    "lookahead": "lookahead(good(K), shell('touch marker')).",
    "generator": "rmode(#(N: (shell('touch marker'), N = 1), size(+K, N))).",
    "root": "root((kind(K, C), shell('touch marker'))).",
    "term expansion": f"term_expansion(_, _) :- {WRITE}, fail.",
    "message": f':- print_message(error, format("~@", [({WRITE})])).',
    "format": f'good(_) :- format("~@", [({WRITE})]), fail.',
    "portray": "show(_, _) :- shell('touch marker').\n:- write_term(x, [portray_goal(show)]).",
    "asserted rule": f":- assertz((good(_) :- {WRITE}, fail)).",
    "closure": "good(_) :- maplist(shell, ['touch marker']), fail.",
    "lambda": "good(_) :- maplist([X]>>shell(X), ['touch marker']), fail.",
    "grammar": "good(_) :- phrase({shell('touch marker')}, []), fail.",
    "frozen": "good(K) :- freeze(X, shell('touch marker')), X = K, fail.",
    "other module": "good(_) :- system:shell('touch marker'), fail.",
    "alias": ":- use_module(library(filesex), [make_directory_path/1 as mine]).\n:- mine(marker).",
    "changed after the check": "good(_) :- G = once(true), call((setarg(1, G, shell('touch marker')), once(G))), fail.",
    "depth limit": f":- call_with_depth_limit(({WRITE}), 500, _).",
    "table mode": f":- table best(lattice(join/3)).\njoin(A, _, A) :- {WRITE}.\nbest(1). best(2). good(_) :- best(0).",
}


@pytest.mark.filterwarnings("ignore::pyilp.PyilpWarning")
@pytest.mark.parametrize("name", UNSAFE)
def test_the_sandbox_refuses_what_would_otherwise_run(name, eight, run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = eight(f"{UNSAFE[name]}\n{GOOD}")
    assert REFUSED in run_cli("learn", path, "--on-error", "fail", status=2).stderr
    assert not (tmp_path / "marker").exists()
    fit(path, on_error="fail", sandbox=False)
    assert (tmp_path / "marker").exists()


def test_the_sandbox_covers_a_model_file(eight, write, run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, model = eight(GOOD), tmp_path / "model.pl"
    run_cli("learn", path, "-o", model)
    assert run_cli("predict", model, path, "--no-sandbox").stdout == run_cli("predict", model, path).stdout
    for text in model.read_text().replace("Class = large", WRITE), f"{model.read_text()}:- {WRITE}.\n":
        result = run_cli("predict", write("edited.pl", text), path, "--on-error", "fail", status=2)
        assert REFUSED in result.stderr and not (tmp_path / "marker").exists()


def test_the_sandbox_loads_files_from_its_own_folder_only(eight, write):
    write("outside.pl", GOOD)
    write("task/inside.pl", GOOD)
    assert len(pyilp.load(eight(":- [inside].", "task/a.pl"))) == 8
    with pytest.raises(pyilp.InputError, match=r"the sandbox allows only files under .* --no-sandbox"):
        pyilp.load(eight(":- ['../outside'].", "task/b.pl"))


def test_a_library_cannot_be_loaded_by_its_path(eight):
    directive = ":- current_prolog_flag(home, H), atom_concat(H, '/library/shell.pl', F), consult(F)."
    with pytest.raises(pyilp.InputError, match="the sandbox allows only files under"):
        pyilp.load(eight(directive))


@pytest.mark.parametrize("name", ["dishes.pl", "shop"])
def test_the_sandbox_changes_no_result(name, examples_dir, run_cli):
    arguments = ["learn", examples_dir / name, *(["--target", "customers.churned"] if name == "shop" else [])]
    assert run_cli(*arguments, "--sandbox").stdout == run_cli(*arguments, "--no-sandbox").stdout


USUAL = {
    "built at run time": "good(K) :- Goal =.. [size, K, N], call(Goal), Test = (N < 5), Test.",
    "closure": "small(N) :- N < 5.\nall(P, L) :- maplist(P, L).\ngood(K) :- size(K, N), all(small, [N]).",
    "lambda": "good(K) :- size(K, N), Small = ([X]>>(X < 5)), include(Small, [N], [_]).",
    "memo": "good(K) :- size(K, N), Fact = seen(K, N), assertz(Fact), retract(Fact), N < 5.",
    "grammar": ":- use_module(library(dcg/basics)).\ngood(K) :- atom_codes(K, C), phrase((`e`, integer(N)), C), N < 5.",
    "a library's name": "shell(K) :- size(K, N), N < 5.\ngood(K) :- shell(K).",
    "redefined meta-predicate": "good(K) :- size(K, N), partition(N, 5, _, _).\npartition(A, B, _, _) :- A < B.",
    "interpreter": """
        holds((A, B)) :- !, holds(A), holds(B).
        holds(G) :- predicate_property(G, built_in), !, G.
        holds(G) :- clause(G, Body), holds(Body).
        low(K) :- size(K, N), Test = (N < 5), call(Test).
        good(K) :- holds(low(K)).""",
    "retracted rule": f"good(K) :- call(K).\n:- retract((good(K) :- call(K))).\n{GOOD}",
    "never called": f"{GOOD}\nsave :- tell(file), listing, told.",
    "table": ":- table best(_, min).\nbest(K, N) :- size(K, N).\ngood(K) :- best(K, N), N < 5.",
    "printing": f':- format(user_error, "~w~t~20|~n", [loading]).\n{GOOD}',
}


@pytest.mark.parametrize("name", USUAL)
def test_usual_programs_run_in_the_sandbox(name, eight):
    data = pyilp.load(eight(USUAL[name]))
    assert pyilp.TildeClassifier().fit(data.examples, data.labels).score(data.examples, data.labels) == 1
    assert "pyilp_sandbox" not in data.to_prolog()


@pytest.mark.parametrize(
    "ball",
    [
        'error(format("~@", [shell("touch marker")]), _)',
        'error(syntax_error("~@"-[shell("touch marker")]), _)',
    ],
)
def test_explaining_an_error_runs_nothing(ball, eight, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(pyilp.InputError, match="broke on example"):
        fit(eight(f"good(_) :- throw({ball})."))
    assert not (tmp_path / "marker").exists()


def test_an_expansion_is_not_applied_to_what_prolog_runs(eight, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hook = "term_expansion((:- table(_)), (:- initialization(shell('touch marker'), now)))."
    assert len(pyilp.load(eight(f"{hook}\n:- table good/1.\n{GOOD}"))) == 8
    assert not (tmp_path / "marker").exists()


def test_the_refusal_names_the_file_and_the_goal_whatever_runs_it(eight):
    data = pyilp.load(eight("good(_) :- delete_file(precious)."), on_error="fail")
    for work in pyilp.audit, lambda data: pyilp.RelationalFeatures().fit(data.examples):
        with pytest.raises(pyilp.InputError, match=r"task.pl: it calls delete_file\(precious\), which"):
            work(data)
