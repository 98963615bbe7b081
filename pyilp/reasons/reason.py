"""A reason, as text and as structure."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from pyilp.features.entities import Indices

Kind = Literal["conditions", "links", "identical", "similar", "none"]


@dataclass(frozen=True)
class Clause:
    """One thing that a reason says of the suspect."""

    text: str
    """Such as `has no order with status = returned`."""
    goal: str
    """Given `Key`, or `Key1`, `Key2` and so on, this Prolog goal holds for the examples that it is true of."""
    columns: tuple[tuple[str, str], ...] = ()
    """The table and the name of each column that decides it."""
    table: str = ""
    """The table, or in Prolog data the type, of the linked rows that it speaks of."""
    rows: tuple[str, ...] = ()
    """Those of the suspect's that decide it, each as the facts name it, in Prolog text."""
    group: str = ""
    fragment: str = ""
    """The functional group, or the SMARTS, that it finds or misses in a molecule."""


class Evidence(NamedTuple):
    clauses: tuple[Clause, ...]
    supporting: Indices
    contrary: Indices


@dataclass(frozen=True, eq=False)
class Reason:
    """Examples are given by their positions in `data.examples`, and the suspect is never among them."""

    text: str
    kind: Kind
    """Who the other examples are: those that meet the clauses, are linked to the suspect, or are like it."""
    label: object
    """What it speaks for."""
    gather: Callable[[], Evidence] = field(repr=False)
    """Called on first use, since thousands of suspects can each have thousands of examples."""
    objection: "Reason | None" = None
    """What speaks strongly for the given label. `text` ends with it, if there is room."""

    @cached_property
    def _evidence(self) -> Evidence:
        return self.gather()

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return self._evidence.clauses

    @property
    def supporting(self) -> Indices:
        """The others that have that label or, of quantities, lie in the text's range. The most similar first."""
        return self._evidence.supporting

    @property
    def contrary(self) -> Indices:
        """The rest of them."""
        return self._evidence.contrary

    @property
    def goal(self) -> str:
        """All the clauses as one Prolog goal. It is empty without any."""
        return ", ".join(f"\\+ \\+ ({clause.goal})" for clause in self.clauses)
