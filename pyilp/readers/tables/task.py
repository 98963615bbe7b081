"""A learning task that a reader has translated to Prolog text, ready to become a Dataset."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyilp.arrays import FactArrays
from pyilp.logic.terms import Term


@dataclass
class Task:
    name: str
    program: str
    """The facts, without the labels."""
    declarations: str
    """`predict/1`, types and modes, in ACE's language. Whatever they compare with a threshold is a number."""
    keys: list[tuple[Term, ...]]
    labels: list[Term | None]
    """One per key; None for an example without a label."""
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was inferred, a line each."""
    schema: dict[str, Any] = field(default_factory=dict)
    """How the input was read, as JSON values. A model keeps it, so that new data is read alike."""
    origin: Any = None
    """Where the labels stand in the input."""
    table: Any = None
    """For a single table, its attributes as a DataFrame with a row per key."""
    arrays: FactArrays | None = None
