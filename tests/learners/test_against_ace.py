"""`pyilp learn` gives the trees, counts and error estimates that the original Tilde recorded."""

import json
import re

import pytest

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
