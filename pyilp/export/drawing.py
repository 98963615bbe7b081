"""A tree for people to read: in ACE's notation, and for Graphviz."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pyilp.logic.goals import bound_variables
from pyilp.logic.terms import Term, Var, substitute, variables
from pyilp.logic.writing import format_term, letter_name
from pyilp.models.tree import Tree
from pyilp.models.vocabulary import Vocabulary
from pyilp.target import CLASS, key_variables


class DrawnNode(NamedTuple):
    node: int
    answers: tuple[bool, ...]
    test: str | None
    """With a minus before each new variable. None at a leaf."""
    names: dict[Var, str]
    """The letters of the variables in the node's query and its test."""


def drawn_nodes(tree: Tree, vocabulary: Vocabulary) -> tuple[str, list[DrawnNode]]:
    """The root's query, and the nodes depth first. No two variables in the tree share a name."""
    target = vocabulary.target
    letters = map(letter_name, range(10**9))
    names: dict[Var, str] = {}

    def write(literals: Sequence[Term], known: set[Var]) -> str:
        fresh = [variable for variable in variables(*literals) if variable not in known]
        names.update(zip(fresh, letters, strict=False))
        unmarked = set(fresh) & {variable for literal in literals for variable in bound_variables(literal)}

        def name(variable: Var) -> Var:
            sign = "-" if variable in unmarked else ""
            unmarked.discard(variable)
            return Var(sign + names[variable])

        return ",".join(format_term(substitute(literal, name)) for literal in literals)

    start = [
        literal for literals in vocabulary.literals(tree.start, for_display=True) for literal in literals
    ]
    root = write([*target.written_head, *start], set())
    nodes = []
    for node, path, answers in tree.walk():
        text = None
        if (test := tree.tests[node]) is not None:
            *above, own = vocabulary.literals([*path, test], for_display=True)
            known = {CLASS, *key_variables(target.n_keys), *variables(*(g for goals in above for g in goals))}
            text = write(own, known)
        nodes.append(DrawnNode(node, answers, text, dict(names)))
    return root, nodes


def tree_text(tree: Tree, vocabulary: Vocabulary, classes: Sequence[Any]) -> str:
    root, nodes = drawn_nodes(tree, vocabulary)
    lines = [root] if root else []
    for node, answers, test, _ in nodes:
        indent = "".join("|       " if answer else "        " for answer in answers[:-1])
        branch = "" if not answers else "+--yes: " if answers[-1] else "+--no:  "
        if test is None:
            counts = ",".join(
                f"{name}:{count}" for name, count in _class_counts(tree, node, vocabulary, classes)
            )
            label = vocabulary.target.class_text(classes[tree.majority(node)])
            lines.append(f"{indent}{branch}[{label}] {_weight(sum(tree.counts[node]))} [[{counts}]]")
        else:
            lines.append(f"{indent}{branch}{test} ?")
    return "\n".join(lines)


def tree_graphviz(tree: Tree, vocabulary: Vocabulary, classes: Sequence[Any]) -> str:
    lines = ["digraph tree {", '  node [shape=box, fontname="Helvetica"];', '  edge [fontname="Helvetica"];']
    for node, _, test, _ in drawn_nodes(tree, vocabulary)[1]:
        if test is None:
            counts = ", ".join(
                f"{name}: {count}" for name, count in _class_counts(tree, node, vocabulary, classes)
            )
            label = _dot_text(vocabulary.target.class_text(classes[tree.majority(node)]))
            lines.append(
                f'  n{node} [label="{label}\\n{_dot_text(counts)}", style="rounded,filled", fillcolor="#eef2f7"];'
            )
        else:
            lines.append(f'  n{node} [label="{_dot_text(test)} ?"];')
            lines.append(f'  n{node} -> n{node + 1} [label="yes"];')
            lines.append(f'  n{node} -> n{tree.no_branch[node]} [label="no"];')
    return "\n".join([*lines, "}"]) + "\n"


def _class_counts(
    tree: Tree, node: int, vocabulary: Vocabulary, classes: Sequence[Any]
) -> Iterator[tuple[str, str]]:
    """In the data's order of classes. Among many classes, those that the leaf lacks are left out."""
    counts = dict(zip(classes, tree.counts[node], strict=True))
    for label in dict.fromkeys(
        [*(label for label in vocabulary.target.class_texts if label in counts), *counts]
    ):
        if counts[label] or len(counts) <= 5:
            yield vocabulary.target.class_text(label), _weight(counts[label])


def _weight(count: float) -> str:
    return str(round(float(count), 2))


def _dot_text(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
