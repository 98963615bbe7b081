"""A forest as a Prolog program. Votes are whole numbers, so Prolog and Python add them up alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyilp.export.program import ClauseWriter, clause_text, write_program
from pyilp.logic.terms import LIST, PARTIAL_LIST, Struct, Term, Var, Verbatim
from pyilp.models.tree import Tree
from pyilp.models.vocabulary import Vocabulary
from pyilp.target import CLASS

VOTES_PER_TREE = 1000


def node_votes(tree: Tree) -> NDArray[np.int64]:
    """How each node shares out the tree's votes among the classes."""
    return np.rint(VOTES_PER_TREE * tree.shares).astype(np.int64)


def forest_program(trees: Sequence[Tree], vocabulary: Vocabulary, classes: Sequence[Any], name: str) -> str:
    labels = [Verbatim(f"({vocabulary.target.class_text(label)})") for label in classes]

    def clauses(writer: ClauseWriter) -> list[str]:
        lines = _counting_clauses(writer, name, labels, len(trees))
        for number, tree in enumerate(trees, 1):
            lines += ["", f"% Tree {number}", *_tree_clauses(writer, name, number, tree)]
        return lines

    description = f"A forest of {len(trees)} first-order trees. The class with the most votes wins."
    start = trees[0].start
    tests = [*start, *(test for tree in trees for test in tree.tests if test is not None)]
    return write_program(vocabulary, name, description, tests, clauses, len(start))


def _counting_clauses(writer: ClauseWriter, name: str, labels: Sequence[Term], n_trees: int) -> list[str]:
    """They call no library predicate, since the data may define one of the same name."""
    number, before, best = Var("Number"), Var("Before"), Var("Best")
    totals, own, rest = (
        [Var(f"{role}{at}") for at in range(len(labels))] for role in ("Total", "Own", "Rest")
    )

    def votes(kind: str, tree: Term, amounts: Sequence[Term]) -> Term:
        return Struct(f"{name}_{kind}", (tree, *writer.keys, Struct("votes", tuple(amounts))))

    pairs = Struct(LIST, tuple(Struct("-", pair) for pair in zip(totals, labels, strict=True)))
    ranking = Struct(
        "sort", (1, "@>=", pairs, Struct(PARTIAL_LIST, (Struct("-", (Var("Most"), best)), Var("Others"))))
    )
    sums = [Struct("is", (a, Struct("+", (b, c)))) for a, b, c in zip(totals, own, rest, strict=True)]
    earlier = [Struct("is", (before, Struct("-", (number, 1)))), votes("votes", before, rest)]
    return [
        clause_text(
            Struct(name, (*writer.keys, CLASS)),
            [votes("votes", n_trees, totals), ranking, Struct("=", (CLASS, best))],
        ),
        "",
        "% Each class's votes from the trees up to a number.",
        clause_text(votes("votes", 0, [0] * len(labels)), ["!"]),
        clause_text(votes("votes", number, totals), [votes("tree", number, own), *earlier, *sums]),
    ]


def _tree_clauses(writer: ClauseWriter, name: str, number: int, tree: Tree) -> list[str]:
    votes = node_votes(tree).tolist()
    return [
        clause_text(
            Struct(f"{name}_tree", (number, *writer.keys, Struct("votes", tuple(votes[node])))),
            [*writer.body(path), "!"],
        )
        for node, path, _ in tree.walk()
        if tree.tests[node] is None
    ]
