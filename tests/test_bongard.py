import re
import subprocess
import sys
from collections import Counter

import pytest

from pyilp.bongard import CONCEPTS, DECLARATIONS, EXAMPLE_ARGUMENTS, generate_bongard
from pyilp.errors import InputError

# Each concept as a decision list over the declared tests. The first is the paper's Figure 3, with a key.
PROGRAMS = {
    "paper": """
        class(K,pos) :- triangle(K,A), in(K,A,B), triangle(K,B), !.
        class(K,neg) :- triangle(K,A), in(K,A,_), circle(K,C), in(K,C,_), !.
        class(K,pos) :- triangle(K,A), in(K,A,_), circle(K,_), !.
        class(K,neg) :- triangle(K,A), in(K,A,_), !.
        class(K,neg) :- triangle(K,_), circle(K,B), in(K,B,_), !.
        class(K,pos) :- triangle(K,_), circle(K,_), !.
        class(K,neg) :- triangle(K,_), !.
        class(_,neg).
    """,
    "chain": """
        class(K,pos) :- triangle(K,A), in(K,A,B), in(K,B,_), !.
        class(K,pos) :- square(K,A), in(K,A,B), in(K,B,_), !.
        class(K,pos) :- circle(K,A), in(K,A,B), in(K,B,_), !.
        class(_,neg).
    """,
    "all-up": """
        class(K,neg) :- triangle(K,A), config(K,A,down), !.
        class(_,pos).
    """,
    "xor": """
        class(K,neg) :- triangle(K,A), config(K,A,down), circle(K,B), in(K,B,_), !.
        class(K,pos) :- triangle(K,A), config(K,A,down), !.
        class(K,pos) :- circle(K,B), in(K,B,_), !.
        class(_,neg).
    """,
    "contents": """
        class(K,holds_triangle) :- triangle(K,A), in(K,A,B), circle(K,B), !.
        class(K,holds_square) :- square(K,A), in(K,A,B), circle(K,B), !.
        class(_,neither).
    """,
    "rare": """
        class(K,pos) :- triangle(K,A), config(K,A,up), in(K,A,B), square(K,B), !.
        class(_,neg).
    """,
}
DISAGREEMENTS = "forall((bongard(K, Label), class(K, Class), Class \\== Label), writeln(K))"


def labels(text):
    return re.findall(r"^bongard\(\d+,(\w+)\)", text, re.MULTILINE)


@pytest.mark.parametrize("concept", CONCEPTS)
def test_prolog_disagrees_with_exactly_the_flipped_labels(concept, swipl, write):
    made = generate_bongard(1000, concept=concept, noise=0.1, seed=1)
    facts = made.text.replace(DECLARATIONS, "")
    program = write("set.pl", f":- style_check(-discontiguous).\n{facts}{PROGRAMS[concept]}")
    assert swipl(DISAGREEMENTS, program).split() == made.flipped
    assert len(made.flipped) == 100


@pytest.mark.parametrize(
    ("concept", "smallest"),
    [("paper", 0.34), ("chain", 0.45), ("all-up", 0.5), ("xor", 0.46), ("contents", 0.27), ("rare", 0.1)],
)
def test_class_balance(concept, smallest):
    counts = Counter(labels(generate_bongard(3000, concept=concept).text))
    assert set(counts) == set(CONCEPTS[concept].classes)
    assert min(counts.values()) / 3000 == pytest.approx(smallest, abs=0.03)


def test_drawings_have_two_to_six_objects_nested_in_pairs():
    blocks = generate_bongard(500).text.split("\nbongard(")[1:]
    sizes = {(len(re.findall("triangle|square|circle", block)), block.count("in(")) for block in blocks}
    assert sizes == {(2, 1), (3, 1), (4, 2), (5, 2), (6, 3)}


def test_noise_changes_labels_alone():
    clean, noisy = (generate_bongard(50, noise=noise).text.splitlines()[1:] for noise in (0, 0.2))
    changed = [after for before, after in zip(clean, noisy, strict=True) if before != after]
    assert len(labels("\n".join(changed))) == len(changed) == 10


def test_seeds_give_different_drawings():
    assert labels(generate_bongard(50, seed=1).text) != labels(generate_bongard(50, seed=2).text)


def test_the_example_is_what_the_generator_makes(examples_dir):
    made = generate_bongard(**EXAMPLE_ARGUMENTS)
    assert (examples_dir / "bongard.pl").read_text() == made.text
    assert (examples_dir / "bongard-flipped.txt").read_text().split() == made.flipped


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 0}, "number of drawings"),
        ({"n": 5, "noise": 10}, "fraction"),
        ({"n": 5, "concept": "x"}, "xor"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(InputError, match=cause):
        generate_bongard(**arguments)


@pytest.mark.parametrize(
    ("noise", "flips", "warns"), [("10", 20, False), ("0.1", 20, True), ("1", 2, False), ("0.5%", 1, False)]
)
def test_command_reads_noise_as_a_percentage(noise, flips, warns, run_cli, tmp_path):
    output, listing = tmp_path / "set.pl", tmp_path / "flipped.txt"
    result = run_cli("generate", "bongard", "-n", 200, "--noise", noise, "-o", output, "--flipped", listing)
    made = generate_bongard(200, noise=flips / 200)
    assert (output.read_text(), listing.read_text().split()) == (made.text, made.flipped)
    assert ("fraction" in result.stderr) == warns


@pytest.mark.parametrize("noise", ["-1", "101", "nan", "lots"])
def test_command_refuses_other_noise(noise, run_cli):
    assert "percentage from 0 to 100" in run_cli("generate", "bongard", "--noise", noise, status=2).stderr


def test_command_prints_without_an_output(run_cli):
    printed = run_cli("generate", "bongard", "-n", 5, "--concept", "xor", "--seed", 3).stdout
    assert printed == generate_bongard(5, concept="xor", seed=3).text


def test_generating_imports_no_heavy_library():
    code = "import sys, pyilp.cli.generate; print({'sklearn', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
