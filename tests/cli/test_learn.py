import json
import shutil
import subprocess

import pytest

from pyilp import TildeClassifier
from pyilp.filters import make_filter


def learned(run_cli, *arguments):
    return json.loads(run_cli("learn", *arguments, "--json").stdout)


def test_prints_and_writes_what_the_estimator_does(run_cli, bongard, examples_dir, tmp_path):
    printed = run_cli(
        "learn", examples_dir / "bongard.pl", "-o", tmp_path / "model.pl", "--name", "kind"
    ).stdout
    tree = TildeClassifier().fit(bongard.examples, bongard.labels)
    assert printed.startswith(tree.to_text())
    assert (tmp_path / "model.pl").read_text() == tree.to_prolog("kind")


def test_filter_and_settings_reach_the_learner(run_cli, bongard, examples_dir):
    result = learned(run_cli, examples_dir / "bongard.pl", "--filter", "IM6", "--seed", 3, "--max-depth", 3)
    tree = TildeClassifier(max_depth=3)
    X, y = make_filter("IM(6)", tree, random_state=3).fit_resample(bongard.examples, bongard.labels)
    tree.fit(X, y)
    assert result == {
        "examples": len(bongard),
        "removed": len(bongard) - len(X),
        "relabelled": 0,
        "nodes": tree.n_nodes_,
        "training_accuracy": tree.score(X, y),
        "error_estimate": tree.error_estimate_,
    }


def test_relabelling_removes_nothing(run_cli, examples_dir):
    result = learned(run_cli, examples_dir / "bongard.pl", "--filter", "robust", "--relabel")
    assert result["removed"] == 0 < result["relabelled"]


def test_a_single_leaf_is_explained(run_cli, examples_dir):
    assert "minimal" in run_cli("learn", examples_dir / "dishes.pl", "--minimal-cases", 50).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--relabel"], "needs a filter"),
        (["--filter", "best"], "best"),
        (["--learner", "oak"], "unknown learner"),
        (["--learner", "svm"], "no Prolog form"),
        (["--jobs", "0"], "number of cores"),
    ],
)
def test_bad_usage(run_cli, examples_dir, options, cause):
    assert cause in run_cli("learn", examples_dir / "dishes.pl", *options, status=2).stderr


def test_graphviz_keeps_text_as_text(run_cli, write, tmp_path):
    odd = r"""'"]; <b>&amp;\\n'"""
    facts = "".join(f"tag({key}, {odd}). label({key}, {odd}). label({key + 5}, plain).\n" for key in range(5))
    source = write("odd.pl", f"predict(label(+key,-class)). rmode(tag(+K,#)).\n{facts}")
    run_cli("learn", source, "--graphviz", tmp_path / "tree.dot")
    escaped = r"""'\"]; <b>&amp;amp;\\\\n'"""
    assert f'n0 [label="tag(A,{escaped}) ?"];' in (tmp_path / "tree.dot").read_text()
    if shutil.which("dot"):
        drawn = subprocess.run(
            ["dot", "-Tjson", tmp_path / "tree.dot"], capture_output=True, check=True
        ).stdout
        texts = [step["text"] for step in json.loads(drawn)["objects"][0]["_ldraw_"] if "text" in step]
        assert texts == [f"tag(A,{odd}) ?"]
