import random

import pytest

import pyilp

BACKGROUND = """
:- dynamic shape/3, link/3, weight/3, flag/1.
:- table reaches/3.
reaches(K, A, B) :- link(K, A, B).
reaches(K, A, C) :- reaches(K, A, B), link(K, B, C).
lonely(K, A) :- \\+ link(K, A, _), \\+ link(K, _, A).
heavy(K, A, Limit) :- weight(K, A, W), W > Limit.
same(X, Y) :- X == Y.
typed_language(yes).
predict(label(+key, -class)).
type(shape(key, part, kind)).
type(link(key, part, part)).
type(reaches(key, part, part)).
type(weight(key, part, amount)).
type(lonely(key, part)).
type(heavy(key, part, limit)).
type(same(T, T)).
type(flag(key)).
"""

DECLARATIONS = [
    "rmode(flag(+K)).",
    "rmode(shape(+K, +-A, #)).",
    "rmode(shape(+K, +A, #['Big one', box])).",
    "rmode(2: shape(+K, +-A, -S)).",
    "rmode(same(+S, #[box, ring, 3])).",
    "rmode(3: link(+K, +A, +-B)).",
    "rmode(1: reaches(+K, +A, +B)).",
    "rmode(lonely(+K, +A)).",
    "rmode(heavy(+K, +A, #[1, 3])).",
    "rmode(\\+ link(+K, +A, -B)).",
    "rmode((link(+K, -A, -B), shape(K, B, #))).",
    "rmode((weight(+K, +-A, -W), W > #)).",
    "rmode((weight(+K, +A, -W), W =< #)).",
    "rmode((shape(+K, -A, #), weight(K, A, -W), W < #)).",
    "rmode((aggregate_all(count, link(+K, +A, -B), -N), N >= #)).",
    "rmode(#(S: shape(K, _, S), shape(+K, +A, S))).",
    "rmode(#(3*1*S: shape(K, _, S), shape(+K, -A, S))).",
    "lookahead(link(K, A, B), shape(K, B, #[box, ring])).",
    "lookahead(shape(K, A, S), weight(K, A, -W)).",
    "auto_lookahead(link(K, A, B), [B]).",
]


def knowledge_base(seed):
    """Small graphs with random labels, under a random choice of every kind of mode."""
    rng = random.Random(seed)
    classes = "abc"[: rng.choice([2, 2, 3])]
    lines = [BACKGROUND, f"heuristic({rng.choice(['gain', 'gainratio'])})."]
    lines += ["rmode(2: shape(+K, -A, #[box, ring])).", *rng.sample(DECLARATIONS, rng.randint(2, 6))]
    for key in range(rng.randint(20, 45)):
        lines.append(f"label(k{key}, {rng.choice(classes)}).")
        lines += [f"flag(k{key})."] * rng.randint(0, 1)
        parts = range(rng.randint(0, 4))
        for part in parts:
            kind = rng.choice(["box", "ring", "'Big one'", "3"])
            lines.append(f"shape(k{key}, p{part}, {kind}).")
            lines += [f"weight(k{key}, p{part}, {rng.choice([-1, 0, 1, 2.5, 4, 7])})."] * rng.randint(0, 1)
            lines += [f"link(k{key}, p{part}, p{other})." for other in parts if rng.random() < 0.25]
    return "\n".join(lines) + "\n"


@pytest.fixture
def random_data(write):
    """random_data(seed) loads a new copy of that seed's knowledge base."""
    return lambda seed: pyilp.load(write(f"random{seed}.pl", knowledge_base(seed)))
