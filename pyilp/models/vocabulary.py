"""What a model must know of its data set to be printed and written, without holding the data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyilp.dataset import Dataset, per_dataset
from pyilp.engine.store import protected
from pyilp.language.refinements import Test
from pyilp.logic.branches import with_semi_joins
from pyilp.logic.goals import once, reachable, without_key
from pyilp.logic.terms import Indicator, Term
from pyilp.schema import Schema
from pyilp.target import Target, key_variables


@dataclass(frozen=True)
class Vocabulary:
    name: str
    target: Target
    schema: Schema
    facts: frozenset[Indicator]
    """The predicates that have no rules. Other data may lack them, and then they just fail."""
    rules: dict[Indicator, list[Indicator]]
    """The predicates that have rules, and what these call."""
    built_in: frozenset[Indicator]
    """The models format's facts whose names, without the model's id, are Prolog's own."""
    exported: frozenset[Indicator] = frozenset()
    """What module files define. A declaration in the written program would hide these."""
    links: frozenset[Indicator] = frozenset()
    """The predicates that link the rows of tables."""

    def literals(self, path: Sequence[Test], *, for_display: bool = False) -> list[list[Term]]:
        """The literals of each test on a path. For display, a model's id is left out, as the user wrote it."""
        n_variables, found = self.target.n_keys, []
        for depth, test in enumerate(path):
            literals = test.literals(n_variables, depth, for_display=for_display)
            found.append(
                [without_key(goal, self.target.keyed) for goal in literals] if for_display else literals
            )
            n_variables += sum(variable.offered for variable in test.refinement.new)
        return found

    def for_one_proof(self, part: Sequence[Term]) -> list[Term]:
        """Connected literals, with each branch of links in once/1, so that a failure in one retries no other."""
        return with_semi_joins(part, set(key_variables(self.target.n_keys)), set(), self.links, once)

    def reached_from(self, predicates: Iterable[Indicator]) -> list[Indicator]:
        """The data's own predicates among these, and among all that they call."""
        return [p for p in reachable(self.rules, predicates) if p in self.facts or p in self.rules]


@per_dataset
def vocabulary_of(data: Dataset) -> Vocabulary:
    predicates = data.store.predicates()
    graph = data.store.call_graph() if any(predicate.n_rules for predicate in predicates) else {}
    facts = frozenset(predicate.indicator for predicate in predicates if not predicate.n_rules)
    rules = {p.indicator: graph.get(p.indicator, []) for p in predicates if p.n_rules}
    built_in = frozenset(protected(data.target.keyed) if data.target.keyed else ())
    exported = frozenset(data.store.exported())
    return Vocabulary(
        data.name, data.target, data.schema, facts, rules, built_in, exported, data.language.links
    )
