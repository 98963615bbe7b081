"""`pyilp learn` gives the trees, counts and error estimates that the original Tilde recorded."""

import json
import re

import pytest

from benchmarks.plain import fit_plain
from pyilp.bongard import generate_bongard
from pyilp.language.settings import Settings
from pyilp.learners.tree.fitting import fit_tree
from pyilp.readers.loading import load_text

RECORDED = [
    "bongard-keys",
    "bongard-models",
    "machines-keys",
    "machines-models",
    "mutagenesis",
    "trains",
    "cyclic",
]

VARIABLE = re.compile(r"-?\b([A-Z]\w*)")
LEAF = re.compile(r"\[(\w+)\] (?:\[([\d.]+)/([\d.]+)\]|([\d.]+) \[\[(.*)\]\])")


def tree_in(text):
    """Each node as its depth, and its test or its class with the right and all examples.

    ACE's versions name variables differently and print leaves in two ways.
    """
    lines = text.splitlines()
    first = next(number for number, line in enumerate(lines) if line.startswith("+--yes")) - 1
    nodes, names = [], {}
    for line in [lines[first], *(line for line in lines[first + 1 :] if re.match(r"[| ]*\+--", line))]:
        depth, body = line.find("+--"), line.split(":", 1)[-1].strip() if "+--" in line else line.strip()
        if leaf := LEAF.fullmatch(body):
            label, right, reached, total, counts = leaf.groups()
            right = right or dict(pair.split(":") for pair in counts.split(","))[label]
            nodes.append((depth, label, float(right), float(reached or total)))
        else:
            nodes.append(
                (depth, VARIABLE.sub(lambda found: f"V{names.setdefault(found[1], len(names))}", body))
            )
    return nodes


@pytest.mark.parametrize("name", RECORDED)
def test_tree_and_estimate(real_data, run_cli, name):
    folder = real_data / "ace" / name
    recorded = (folder / "ace-output.txt").read_text()
    expected = tree_in(recorded[recorded.rindex("Compact notation of") :])
    assert tree_in(run_cli("learn", folder).stdout) == expected

    result = json.loads(run_cli("learn", folder, "--json").stdout)
    estimate = re.findall(r"C4\.5[ _]error[ _]estimat\w+ ?: ([\d.]+)", recorded)[-1]
    leaves = [node for node in expected if len(node) == 4]
    assert result["error_estimate"] == pytest.approx(float(estimate), rel=1e-12)
    assert result["nodes"] == len(leaves) - 1
    assert result["training_accuracy"] == sum(leaf[2] for leaf in leaves) / sum(leaf[3] for leaf in leaves)


@pytest.mark.parametrize("concept", ["paper", "chain", "contents"])
def test_generated_drawings_give_the_tree_of_a_plain_tilde(concept):
    """It needs no recorded output. The plain Tilde shares neither the cache, the builder nor the criterion."""
    data = load_text(generate_bongard(120, concept=concept, noise=0.1).text, concept)
    tree, plain = (fit(data.examples, data.labels, Settings()) for fit in (fit_tree, fit_plain))
    assert tree.tree.n_nodes > 1
    assert tree.tree.tests == [node.test for node in plain.walk()]
    assert tree.tree.error_estimate == pytest.approx(plain.estimate, rel=1e-12)


def test_a_tree_and_its_estimate_as_worked_out_from_aces_rules(eight, run_cli):
    """Four small examples are good, and so is one large one. C4.5's deviate at 0.25 is 0.6925."""
    result = json.loads(
        run_cli("learn", eight("good(e1). good(e2). good(e3). good(e4). good(e5)."), "--json").stdout
    )
    square = 0.6925**2
    mixed = 5 * (1.5 + square / 2 + (square * (1.5 * 0.7 + square / 4)) ** 0.5) / (5 + square)
    assert result["nodes"] == 1
    assert result["error_estimate"] == pytest.approx(mixed + 3 * (1 - 0.25 ** (1 / 3)), rel=1e-12)
