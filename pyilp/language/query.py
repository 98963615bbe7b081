"""A node's query, kept as its independent parts."""

from collections.abc import Sequence
from typing import NamedTuple

from pyilp.language.modes import Type
from pyilp.language.refinements import Test, as_format_string
from pyilp.language.terms import Term, Var, substitute, variables
from pyilp.language.writing import format_term


class Component:
    """Literals that are connected by variables other than the keys."""

    __slots__ = ("literals", "numbers", "position", "text")

    def __init__(self, literals: Sequence[Term], keys: frozenset[str], position: int):
        self.literals = literals
        self.position = position
        self.numbers: dict[str, int] = {}

        def canonical(variable: Var) -> Var:
            if variable.name in keys:
                return variable
            return Var(f"\0\60\1{self.numbers.setdefault(variable.name, len(self.numbers))}")

        self.text = as_format_string(
            ",".join([format_term(substitute(goal, canonical)) for goal in literals])
        )
        """With canonical variables, each after a format field for a prefix."""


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

    __slots__ = ("_components", "_contexts", "_keys", "depth", "limited", "types")

    def __init__(self, key_types: Sequence[Type]):
        self.types = tuple(key_types)
        """Of the variables on offer: V0, V1 and so on."""
        self.limited: tuple[int, ...] = ()
        """A mode's number for each use of a mode that has a limit."""
        self.depth = 0
        self._keys = frozenset(f"V{number}" for number in range(len(self.types)))
        self._components: dict[str, Component] = {}
        self._contexts: dict[tuple[str, ...], Context] = {}

    def extend(self, test: Test) -> "Query":
        """The query of the test's yes-branch. It is this one if the test changes nothing for later tests."""
        refinement = test.refinement
        offered = tuple(variable.type for variable in refinement.new if variable.offered)
        if not (offered or refinement.inputs or refinement.limited):
            return self
        literals = [goal for part in self._holding(refinement.inputs) for goal in part.literals]
        component = Component(literals + test.literals(len(self.types), self.depth), self._keys, self.depth)
        child = Query(())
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
            context = self._contexts[inputs] = Context(tuple([part.text for part in parts]), tuple(names))
        return context

    def _holding(self, inputs: tuple[str, ...]) -> list[Component]:
        if len(inputs) == 1:
            return [self._components[inputs[0]]]
        return sorted({self._components[name] for name in inputs}, key=lambda part: part.position)


def independent_parts(literals: Sequence[Term], n_keys: int) -> list[list[Term]]:
    """Group literals that are connected by variables other than the keys, keeping their order."""
    keys = {Var(f"V{number}") for number in range(n_keys)}
    parts: list[tuple[set[Var], list[int]]] = []
    for position, literal in enumerate(literals):
        own, members = set(variables(literal)) - keys, [position]
        for part in [part for part in parts if part[0] & own]:
            parts.remove(part)
            own, members = own | part[0], members + part[1]
        parts.append((own, sorted(members)))
    return [[literals[position] for position in members] for members in sorted(part[1] for part in parts)]
