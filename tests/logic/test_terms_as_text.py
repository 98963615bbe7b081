"""Terms go to the engine as text and come back as text. Neither way may change them."""

import random

import pytest

from pyilp.engine.store import Safety, Store
from pyilp.logic.printing import format_declaration
from pyilp.logic.terms import LIST, Struct, Verbatim
from pyilp.logic.writing import format_term

ATOMS = ["a", "B", "", " ", "é", "東京", "it's", 'say "x"', "a\\b", "\n", "\0", "%", "'); halt. %", "_x", "1"]
ATOMS += [
    "+",
    "-",
    "+-",
    "#",
    ",",
    "|",
    ".",
    ":-",
    "\\+",
    "is",
    "mod",
    "dynamic",
    "table",
    "{}",
    "😀",
    "\u2028",
]
NUMBERS = [0, -1, 7, 10**30, -(10**30), 0.5, -2.5e-9, 1e22, 1e100]
FUNCTORS = ["f", "Two words", ",", "-", "*", "=", ">=", ";", "->", ":", "\\+", "is", "é", LIST]


def random_term(rng, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice(ATOMS + NUMBERS)
    return Struct(rng.choice(FUNCTORS), tuple(random_term(rng, depth - 1) for _ in range(rng.randint(1, 3))))


@pytest.fixture(scope="module")
def store():
    return Store(Safety(sandbox=False))


@pytest.mark.parametrize("seed", range(5))
def test_a_term_survives_the_round_trip(store, seed):
    rng = random.Random(seed)
    for term in [*ATOMS, *NUMBERS, *(random_term(rng, 3) for _ in range(300))]:
        assert store.solutions("X", f"t(X) = t({format_term(term)})") == (term,)


@pytest.mark.parametrize(
    "text",
    [
        "rmode((5 : p(+A,-B,+-C,#))).",
        "rmode((p(+A,#[a,'B c',1]),\\+ q(A))).",
        "warmode(p(+'A type',-,+)).",
        "warmode(+cm >= #).",
        "lookahead(p(A,B),q(B,-C)).",
    ],
)
def test_a_declaration_prints_as_it_is_written(store, text):
    goal = f"term_string(X, {format_term(text)}, [module({store.module})])"
    assert format_declaration(store.solutions("X", goal)[0]) == text


@pytest.mark.parametrize("text", ['"a {string}"', "1r3", "point{x:1}", "t{}", "'A tag'{inner:t{k:f('}')}}"])
def test_what_python_does_not_look_into_stays_whole(store, text):
    assert store.solutions("f(X,end)", f"X = {text}") == (Struct("f", (Verbatim(text), "end")),)
