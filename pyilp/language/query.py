"""A node's query, kept as its independent parts."""

from collections.abc import Sequence
from typing import NamedTuple

from pyilp.language.joins import AT_EXAMPLE, followed
from pyilp.language.modes import Type
from pyilp.language.refinements import Test, as_format_string
from pyilp.logic.branches import connected_parts, with_semi_joins
from pyilp.logic.terms import Indicator, Struct, Term, Var, substitute, variables
from pyilp.logic.writing import format_term


class Component:
    """Literals that are connected by variables other than the keys."""

    __slots__ = ("_keys", "_text", "literals", "numbers", "position")

    def __init__(self, literals: Sequence[Term], keys: frozenset[Var], position: int):
        self.literals = literals
        self.position = position
        self.numbers = {v.name: n for n, v in enumerate(v for v in variables(*literals) if v not in keys)}
        self._keys = keys
        self._text = ""

    def goals(self, inputs: Sequence[str], links: frozenset[Indicator]) -> list[Term]:
        """They give `inputs` the same values as the literals do."""
        wanted = {Var(name) for name in inputs if name in self.numbers}
        return with_semi_joins(self.literals, self._keys, wanted, links, _first_proof)

    def text(self, inputs: Sequence[str], links: frozenset[Indicator]) -> str:
        """The goals with canonical variables, each after a format field for a prefix."""
        if links:
            return self._written(self.goals(inputs, links))
        self._text = self._text or self._written(self.literals)
        return self._text

    def _written(self, goals: Sequence[Term]) -> str:
        def canonical(variable: Var) -> Var:
            return variable if variable in self._keys else Var(f"\0\60\1{self.numbers[variable.name]}")

        return as_format_string(",".join([format_term(substitute(goal, canonical)) for goal in goals]))


def _first_proof(goal: Term) -> Term:
    """Unlike once/1, this is compiled with the pack, and not again at each call."""
    return Struct("->", (goal, "true"))


class Context(NamedTuple):
    """The part of a query that matters to a test. The rest is known to succeed on the node's examples."""

    parts: tuple[str, ...]
    """The texts of the components that hold the test's inputs."""
    inputs: tuple[str, ...]
    """The inputs' canonical names."""

    def goal(self) -> str:
        return ",".join([part.format(f"Q{number}_") for number, part in enumerate(self.parts)]) or "true"


class Query:
    """The conjunction of the tests that were answered yes, as far as later tests can depend on it."""

    __slots__ = ("_components", "_contexts", "_keys", "_links", "chains", "depth", "limited", "types")

    def __init__(self, key_types: Sequence[Type], links: frozenset[Indicator] = frozenset()):
        """`links` are the predicates that link the rows of tables."""
        self.types = tuple(key_types)
        """Of the variables on offer: V0, V1 and so on."""
        self.limited: tuple[int, ...] = ()
        """A mode's number for each use of a mode that has a limit."""
        self.depth = 0
        self.chains = AT_EXAMPLE
        self._links = links
        self._keys = _keys(len(self.types))
        self._components: dict[str, Component] = {}
        self._contexts: dict[tuple[str, ...], Context] = {}

    def extend(self, test: Test) -> "Query":
        """The query of the test's yes-branch. It is this one if the test changes nothing for later tests."""
        refinement = test.refinement
        offered = tuple(variable.type for variable in refinement.new if variable.offered)
        if not (offered or refinement.inputs or refinement.limited):
            return self
        literals = [goal for part in self._holding(refinement.inputs) for goal in part.literals]
        added = test.literals(len(self.types), self.depth)
        component = Component(literals + added, self._keys, self.depth)
        child = Query((), self._links)
        child.chains = followed(self.chains, added, self._links) if self._links else self.chains
        child.types = self.types + offered
        child.limited = self.limited + refinement.limited
        child.depth = self.depth + 1
        child._keys = self._keys
        child._components = {**self._components, **dict.fromkeys(component.numbers, component)}
        return child

    def context(self, inputs: tuple[str, ...]) -> Context:
        context = self._contexts.get(inputs)
        if context is None:
            parts = self._holding(inputs)
            homes = [self._components[name] for name in inputs]
            names = [
                f"Q{parts.index(home)}_{home.numbers[name]}" for home, name in zip(homes, inputs, strict=True)
            ]
            texts = [part.text(inputs, self._links) for part in parts]
            context = self._contexts[inputs] = Context(tuple(texts), tuple(names))
        return context

    def goals(self, inputs: tuple[str, ...]) -> list[Term]:
        """The context of a test with these inputs, in the query's own variables."""
        return [goal for part in self._holding(inputs) for goal in part.goals(inputs, self._links)]

    def _holding(self, inputs: tuple[str, ...]) -> list[Component]:
        if len(inputs) == 1:
            return [self._components[inputs[0]]]
        return sorted({self._components[name] for name in inputs}, key=lambda part: part.position)


def independent_parts(literals: Sequence[Term], n_keys: int) -> list[list[Term]]:
    """Group literals that are connected by variables other than the keys, keeping their order."""
    return connected_parts(literals, _keys(n_keys))


def _keys(count: int) -> frozenset[Var]:
    return frozenset(Var(f"V{number}") for number in range(count))
