"""Generated Bongard problems: drawings of nested shapes, labelled by a known concept."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from pyilp.errors import InputError

# The arguments that make examples/bongard.pl, and the data of `pyilp demo`.
EXAMPLE_ARGUMENTS: dict[str, Any] = {"n": 400, "noise": 0.15, "seed": 0}

MAX_DRAWINGS = 2_000_000
SHAPES = ("triangle", "square", "circle")

DECLARATIONS = """\
predict(bongard(+pic,-class)).
heuristic(gainratio).

typed_language(yes).
type(triangle(pic,obj)).
type(square(pic,obj)).
type(circle(pic,obj)).
type(in(pic,obj,obj)).
type(config(pic,obj,conf)).

rmode(5: triangle(+P,+-S)).
rmode(5: square(+P,+-S)).
rmode(5: circle(+P,+-S)).
rmode(5: in(+P,+S1,+-S2)).
rmode(5: config(+P,+S,#[up,down])).
"""


class Figure(NamedTuple):
    shape: str
    direction: str | None  # triangles only


# A drawing is a list of nests, and in a nest each figure is inside the next.
Drawing = list[list[Figure]]


@dataclass(frozen=True)
class Concept:
    meaning: str
    label: Callable[[Drawing], str]
    classes: tuple[str, ...] = ("pos", "neg")
    # Drawn from uniformly, so repeats set the odds, and with them the balance of the classes.
    nest_sizes: tuple[int, ...] = (2,)
    containers: tuple[str, ...] = SHAPES


@dataclass(frozen=True)
class BongardSet:
    """A knowledge base with its declarations, and the ids of the drawings whose label is wrong."""

    text: str
    flipped: list[str]


def _inside(drawing: Drawing, inner: str, outer: str | None = None) -> bool:
    pairs = (pair for nest in drawing for pair in pairwise(nest))
    return any(first.shape == inner and outer in (None, second.shape) for first, second in pairs)


def _points_down(drawing: Drawing) -> bool:
    return any(figure.direction == "down" for nest in drawing for figure in nest)


def _sign(holds: bool) -> str:
    return "pos" if holds else "neg"


def _paper(drawing: Drawing) -> str:
    """Figure 3 of Verbaeten and Cardoen (2002), whose eight clauses come down to two cases."""
    shapes = {figure.shape for nest in drawing for figure in nest}
    free_circle = {"triangle", "circle"} <= shapes and not _inside(drawing, "circle")
    return _sign(_inside(drawing, "triangle", "triangle") or free_circle)


def _contents(drawing: Drawing) -> str:
    if _inside(drawing, "triangle", "circle"):
        return "holds_triangle"
    return "holds_square" if _inside(drawing, "square", "circle") else "neither"


def _rare(drawing: Drawing) -> str:
    return _sign([Figure("triangle", "up"), Figure("square", None)] in drawing)


CONCEPTS = {
    "paper": Concept(
        "a triangle is in a triangle, or there is a triangle and a circle and no circle is in anything",
        _paper,
    ),
    "chain": Concept(
        "a shape is in a shape that is in a third",
        lambda drawing: _sign(any(len(nest) == 3 for nest in drawing)),
        nest_sizes=(1, 2, 2, 3, 3),
    ),
    "all-up": Concept("every triangle points up", lambda drawing: _sign(not _points_down(drawing))),
    "xor": Concept(
        "a triangle points down or a circle is in something, but not both",
        lambda drawing: _sign(_points_down(drawing) != _inside(drawing, "circle")),
    ),
    "contents": Concept(
        "a circle holds a triangle; else a circle holds a square; else neither",
        _contents,
        classes=("holds_triangle", "holds_square", "neither"),
        containers=(*SHAPES, "circle", "circle", "circle"),
    ),
    "rare": Concept("a triangle that points up is in a square", _rare),
}


def generate_bongard(n: int, *, concept: str = "paper", noise: float = 0.0, seed: int = 0) -> BongardSet:
    """Make `n` drawings, and give the fraction `noise` of them another class.

    The drawings depend on the seed and the concept, and not on the noise.
    """
    if concept not in CONCEPTS:
        raise InputError(f"unknown concept {concept!r}. The concepts are {', '.join(CONCEPTS)}.")
    if not 1 <= n <= MAX_DRAWINGS:
        raise InputError(f"the number of drawings must be from 1 to {MAX_DRAWINGS:,}, not {n}.")
    if not 0 <= noise <= 1:
        raise InputError(f"noise must be a fraction from 0 to 1, not {noise}.")
    chosen, rng = CONCEPTS[concept], random.Random(int(seed))
    drawings = [_draw(rng, chosen) for _ in range(n)]
    labels = [chosen.label(drawing) for drawing in drawings]
    flipped = sorted(rng.sample(range(n), round(noise * n)))
    for index in flipped:
        labels[index] = rng.choice([other for other in chosen.classes if other != labels[index]])
    header = (
        f"% {n} generated Bongard drawings (seed {seed}), {len(flipped)} of them with a wrong label.\n"
        f"% Concept: {chosen.meaning}.\n"
    )
    blocks = ("".join(_facts(index + 1, drawings[index], labels[index])) for index in range(n))
    return BongardSet("\n".join([header, DECLARATIONS, *blocks]), [str(index + 1) for index in flipped])


def _draw(rng: random.Random, concept: Concept) -> Drawing:
    drawing = []
    left = rng.randint(2, 6)
    while left:
        size = min(rng.choice(concept.nest_sizes), left)
        drawing.append([_figure(rng, concept.containers if depth else SHAPES) for depth in range(size)])
        left -= size
    return drawing


def _figure(rng: random.Random, shapes: tuple[str, ...]) -> Figure:
    shape = rng.choice(shapes)
    return Figure(shape, rng.choice(("up", "down")) if shape == "triangle" else None)


def _facts(key: int, drawing: Drawing, label: str) -> Iterator[str]:
    yield f"bongard({key},{label}).\n"
    number = 0
    for nest in drawing:
        for depth, (shape, direction) in enumerate(nest):
            number += 1
            yield f"{shape}({key},o{number}).\n"
            if direction:
                yield f"config({key},o{number},{direction}).\n"
            if depth:
                yield f"in({key},o{number - 1},o{number}).\n"
