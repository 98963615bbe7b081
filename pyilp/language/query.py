"""A node's query, kept as its independent parts."""

from collections.abc import Sequence
from operator import attrgetter

from pyilp.language.joins import AT_EXAMPLE, followed
from pyilp.language.modes import Type
from pyilp.language.refinements import Refinement, Test, as_format_string
from pyilp.logic.branches import connected_parts, with_semi_joins
from pyilp.logic.terms import Immutable, Indicator, Struct, Term, Var, renamed, variables
from pyilp.logic.writing import format_term

_POSITION = attrgetter("position")


class Component:
    """Literals that are connected by variables other than the keys."""

    __slots__ = ("_keys", "_text", "_texts", "literals", "numbers", "position")

    def __init__(self, parts: Sequence["Component"], added: list[Term], keys: frozenset[Var], position: int):
        """The literals of `parts`, which `added` connects."""
        self.literals: list[Term] = [goal for part in parts for goal in part.literals] + added
        self.position = position
        names = [name for part in parts for name in part.numbers]
        names += [variable.name for variable in variables(*added) if variable not in keys]
        self.numbers: dict[str, int] = {name: number for number, name in enumerate(dict.fromkeys(names))}
        self._keys = keys
        # The first part's variables keep their numbers.
        self._texts: list[str] = parts[0]._texts if parts else []
        self._text = ""

    def goals(self, inputs: Sequence[str], links: frozenset[Indicator]) -> list[Term]:
        """They give `inputs` the same values as the literals do."""
        wanted = {Var(name) for name in inputs if name in self.numbers}
        return with_semi_joins(self.literals, self._keys, wanted, links, _first_proof)

    def text(self, inputs: Sequence[str], links: frozenset[Indicator]) -> str:
        """The goals with canonical variables, each after a format field for a prefix."""
        if links:
            return ",".join(self._written(self.goals(inputs, links)))
        if not self._text:
            self._texts = self._texts + self._written(self.literals[len(self._texts) :])
            self._text = ",".join(self._texts)
        return self._text

    def _written(self, goals: Sequence[Term]) -> list[str]:
        canonical = {Var(name): Var(f"\0\60\1{number}") for name, number in self.numbers.items()}
        return [as_format_string(format_term(renamed(goal, canonical))) for goal in goals]


def _first_proof(goal: Term) -> Term:
    """Unlike once/1, this is compiled with the pack, and not again at each call."""
    return Struct("->", (goal, "true"))


class Context(Immutable, frozen=True):
    """The part of a query that matters to a test. The rest is known to succeed on the node's examples."""

    parts: tuple[str, ...]
    """The texts of the components that hold the test's inputs."""
    inputs: tuple[str, ...]
    """The inputs' canonical names."""

    def goal(self) -> str:
        return ",".join([part.format(f"Q{number}_") for number, part in enumerate(self.parts)]) or "true"


class Query:
    """The conjunction of the tests that were answered yes, as far as later tests can depend on it."""

    __slots__ = (
        "_components",
        "_contexts",
        "_implied",
        "_keys",
        "_links",
        "chains",
        "depth",
        "limited",
        "types",
    )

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
        self._implied: frozenset[tuple[Term, ...]] = frozenset()

    def extend(self, test: Test) -> "Query":
        """The query of the test's yes-branch. It is this one if the test changes nothing for later tests."""
        refinement = test.refinement
        offered = tuple([variable.type for variable in refinement.new if variable.offered])
        if not (offered or refinement.inputs or refinement.limited):
            return self
        added = test.literals(len(self.types), self.depth)
        component = Component(self._holding(refinement.inputs), added, self._keys, self.depth)
        child = Query.__new__(Query)
        child.chains = followed(self.chains, added, self._links) if self._links else self.chains
        child.types = self.types + offered
        child.limited = self.limited + refinement.limited
        child.depth = self.depth + 1
        child._links, child._keys, child._contexts = self._links, self._keys, {}
        child._components = self._components | dict.fromkeys(component.numbers, component)
        child._implied = self._implied | {refinement.literals, tuple(added)}
        return child

    def implies(self, refinement: Refinement) -> bool:
        """True of a test without constants that only repeats one of the query's."""
        return refinement.literals in self._implied and not refinement.slots and not refinement.comparison

    def context(self, inputs: tuple[str, ...]) -> Context:
        context = self._contexts.get(inputs)
        if context is None:
            parts, names = self._holding(inputs), []
            for name in inputs:
                home = self._components[name]
                names.append(f"Q{parts.index(home)}_{home.numbers[name]}")
            texts = [part.text(inputs, self._links) for part in parts]
            context = self._contexts[inputs] = Context(tuple(texts), tuple(names))
        return context

    def goals(self, inputs: tuple[str, ...]) -> list[Term]:
        """The context of a test with these inputs, in the query's own variables."""
        return [goal for part in self._holding(inputs) for goal in part.goals(inputs, self._links)]

    def _holding(self, inputs: tuple[str, ...]) -> list[Component]:
        parts = []
        for name in inputs:
            if (part := self._components[name]) not in parts:
                parts.append(part)
        return sorted(parts, key=_POSITION) if len(parts) > 1 else parts


def independent_parts(literals: Sequence[Term], n_keys: int) -> list[list[Term]]:
    """Group literals that are connected by variables other than the keys, keeping their order."""
    return connected_parts(literals, _keys(n_keys))


def _keys(count: int) -> frozenset[Var]:
    return frozenset(Var(f"V{number}") for number in range(count))
