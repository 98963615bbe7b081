"""Writes models as Prolog programs that run without pyilp."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from pyilp.dataset import EXAMPLE_PREDICATE, LABEL_PREDICATE
from pyilp.engine.store import protected
from pyilp.errors import InputError
from pyilp.language.query import independent_parts
from pyilp.language.refinements import Test
from pyilp.logic.goals import once, without_key
from pyilp.logic.terms import Indicator, Struct, Term, Var, Verbatim, conjunction, substitute, subterms
from pyilp.logic.writing import format_indicator, format_term, letter_name, quote_atom
from pyilp.models.compatibility import called_by
from pyilp.models.tree import Tree
from pyilp.models.vocabulary import Vocabulary
from pyilp.target import CLASS, key_variables

FORMAT_VERSION = 1
FIRST_LINE = "% pyilp model, format "
DETAILS_LINE = "% For pyilp predict: "


class Rule(NamedTuple):
    """One clause of a decision list: if the tests of `path` all succeed, the answer is `result`."""

    path: Sequence[Test]
    result: str
    """Prolog text."""
    comment: str = ""


def tree_rules(tree: Tree, vocabulary: Vocabulary, classes: Sequence[Any]) -> list[Rule]:
    """A rule per leaf. A no-answer needs no literal, because the rules before have failed."""
    rules = []
    for node, path, _ in tree.walk():
        if tree.tests[node] is None:
            counts = tree.counts[node]
            right, total = (f"{round(count, 2):.10g}" for count in (max(counts), sum(counts)))
            label = vocabulary.target.class_text(classes[tree.majority(node)])
            rules.append(Rule(path, label, f"{right} of {total} training examples"))
    return rules


class ClauseWriter:
    """Writes clauses with the keys, or for one model's bare facts, without."""

    def __init__(self, vocabulary: Vocabulary, *, bare: bool, n_start: int = 0):
        self._vocabulary, self._bare, self._n_start = vocabulary, bare, n_start
        self.keys: tuple[Var, ...] = () if bare else key_variables(vocabulary.target.n_keys)

    def body(self, path: Sequence[Test]) -> list[Term]:
        """Independent parts stand in once/1, so that a failure in one does not retry the others."""
        tests = self._vocabulary.literals(path)
        literals = [literal for test in tests for literal in test]
        asked = [literal for test in tests[self._n_start :] for literal in test]
        parts = independent_parts(literals, self._vocabulary.target.n_keys)
        parts = [self._vocabulary.for_one_proof(part) for part in parts if any(g in asked for g in part)]
        goals = parts[0] if len(parts) == 1 else [once(conjunction(part)) for part in parts]
        return [without_key(goal, self._vocabulary.target.keyed) for goal in goals] if self._bare else goals

    def decision_list(self, name: str, rules: Iterable[Rule]) -> list[str]:
        """Clauses for `name(Keys..., Class)`. The answer is bound after the cut, so that they are steadfast."""
        lines = []
        for path, result, comment in rules:
            body = self.body(path)
            answer = Struct(
                "=", (CLASS, Verbatim(result if result[0].isalnum() or result[0] == "[" else f"({result})"))
            )
            lines += [f"% {comment}"] if comment else []
            lines.append(
                clause_text(Struct(name, (*self.keys, CLASS)), [*body, "!", answer] if body else [answer])
            )
        return lines


def clause_text(head: Term, body: Sequence[Term]) -> str:
    """With short names for the variables, and `_` for one that occurs once."""
    uses = [part for term in (head, *body) for part in subterms(term) if isinstance(part, Var)]
    repeated = [variable for variable in dict.fromkeys(uses) if uses.count(variable) > 1]
    names = {variable: letter_name(n) for n, variable in enumerate(v for v in repeated if v != CLASS)}
    names.update({CLASS: "Class"} if CLASS in repeated else {})

    def write(term: Term) -> str:
        return (
            "!"
            if term == "!"
            else format_term(substitute(term, lambda variable: Var(names.get(variable, "_"))))
        )

    return write(head) + (" :-\n    " + ",\n    ".join(map(write, body)) if body else "") + "."


def write_program(
    vocabulary: Vocabulary,
    name: str,
    description: str,
    tests: Iterable[Test],
    clauses: Callable[[ClauseWriter], list[str]],
    n_start: int = 0,
) -> str:
    """A whole model file. `clauses` writes the definition of `name`, and `tests` are all that it asks."""
    target, n_keys = vocabulary.target, vocabulary.target.n_keys
    called = called_by(tests)
    used = vocabulary.reached_from(called)
    _check_name(name, vocabulary, called)
    facts = [predicate for predicate in used if predicate in vocabulary.facts]
    calls = [predicate for predicate in used if predicate in called]
    details = {
        "name": name,
        "keys": n_keys,
        "calls": calls,
        "facts": facts,
        "schema": vocabulary.schema.to_json(),
    }
    keys = ", ".join(["Key"] if n_keys == 1 else [f"Key{n + 1}" for n in range(n_keys)])
    lines = [
        f"{FIRST_LINE}{FORMAT_VERSION}",
        f"% {description}",
        f"% Load it beside the facts and rules of the examples, and ask {quote_atom(name)}({keys}, Class).",
        ":- encoding(utf8).",
        ":- style_check([-singleton, -no_effect]).",
        *_dynamic(facts, vocabulary),
        "",
        _enumerating_clause(name, n_keys),
        *clauses(ClauseWriter(vocabulary, bare=False, n_start=n_start)),
    ]
    if not target.written_keys:
        lines += ["", "% The same, for the facts of one example without its id."]
        lines += clauses(ClauseWriter(vocabulary, bare=True, n_start=n_start))
    return "\n".join([*lines, "", f"{DETAILS_LINE}{json.dumps(details)}"]) + "\n"


def _check_name(name: str, vocabulary: Vocabulary, called: Iterable[Indicator]) -> None:
    n_keys = vocabulary.target.n_keys
    own = {(name, n_keys + 1), (name, len(vocabulary.target.written_keys) + 1)}
    taken = {*vocabulary.facts, *vocabulary.rules, *called}.union(*vocabulary.rules.values())
    if own & taken:
        raise InputError(f"the data uses a predicate {name} already. Give the learned one another name.")
    if name in ("", EXAMPLE_PREDICATE, LABEL_PREDICATE) or protected(own):
        raise InputError(f"the name {quote_atom(name)} is reserved. Give the learned predicate another name.")


def _dynamic(facts: list[Indicator], vocabulary: Vocabulary) -> list[str]:
    """An example may lack a kind of fact, which must then fail and not raise an error."""
    bare = [old for old, new in vocabulary.target.keyed.items() if (new, old[1] + 1) in facts]
    declared = dict.fromkeys(
        [*facts, *(predicate for predicate in bare if predicate not in vocabulary.built_in)]
    )
    return [
        f":- dynamic({format_indicator(predicate)})."
        for predicate in declared
        if predicate not in vocabulary.exported
    ]


def _enumerating_clause(name: str, n_keys: int) -> str:
    keys = ",".join(map(letter_name, range(n_keys)))
    call = f"{quote_atom(name)}({keys},Class)"
    return (
        f"{call} :-\n"
        f"    \\+ ground([{keys}]),\n"
        "    !,\n"
        f"    (   current_predicate({EXAMPLE_PREDICATE}/{n_keys})\n"
        f"    ->  {EXAMPLE_PREDICATE}({keys})\n"
        "    ;   throw(error(instantiation_error, _))\n"
        "    ),\n"
        f"    {call}."
    )


def tree_program(tree: Tree, vocabulary: Vocabulary, classes: Sequence[Any], name: str, style: str) -> str:
    rules = tree_rules(tree, vocabulary, classes)
    if style == "ace":
        return _paper_form(rules, vocabulary)
    if style != "steadfast":
        raise InputError(f"style must be 'steadfast' or 'ace', not {style!r}.")
    description = f"A first-order decision tree with {tree.n_nodes} tests. Each clause is one of its leaves."
    tests = [*tree.start, *(test for test in tree.tests if test is not None)]
    return write_program(
        vocabulary, name, description, tests, lambda d: d.decision_list(name, rules), len(tree.start)
    )


def _paper_form(rules: Sequence[Rule], vocabulary: Vocabulary) -> str:
    """As ACE prints a program. It is right only when it is called with the class unbound."""
    target = vocabulary.target
    head = target.head
    if CLASS not in subterms(head) and isinstance(head, Struct):
        head = Struct(head.name, (*head.args, CLASS))
    lines = []
    for path, result, comment in rules:
        body = [without_key(goal, target.keyed) for test in vocabulary.literals(path) for goal in test]
        answered = substitute(head, lambda variable: Verbatim(result) if variable == CLASS else variable)  # noqa: B023
        text = clause_text(answered, [*body, "!"] if body else [])
        lines += [text.replace("\n    ", " "), f"% {comment}"]
    return "\n".join(lines) + "\n"
