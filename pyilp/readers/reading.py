"""What a reader of Prolog files has found so far, on its way to a Dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pyilp.engine.loading import Loader
from pyilp.engine.store import Store
from pyilp.kinds import TargetKind
from pyilp.language.modes import Mode, Type
from pyilp.logic.terms import Indicator, Term, Var
from pyilp.readers.labels import Row
from pyilp.readers.prolog.files import TaskFiles
from pyilp.schema import PrologSchema
from pyilp.target import Target


@dataclass
class Reading:
    files: TaskFiles
    loader: Loader
    store: Store
    """The loader's own, until models are given their keys."""
    notes: list[str] = field(default_factory=list)
    like: PrologSchema | None = None
    """The schema of the data that a model was learned from, when this is new data for that model."""
    target: str | None = None
    """What the user chose, where examples may be of several predicates."""
    kind: TargetKind | None = None
    """As the user, the model or the format has said. Otherwise the declarations or the labels decide."""
    relations: frozenset[Indicator] = frozenset()
    """The predicates that are known to hold nothing but ground facts."""

    @property
    def place(self) -> str:
        """The path that messages about the whole task start with."""
        return str(self.files.path)


@dataclass
class Found:
    """The examples, and how they are named."""

    target: Target
    key_types: tuple[Type, ...]
    rows: list[Row]
    classes: tuple[Term, ...] = ()
    label_sources: tuple[Indicator, ...] = ()
    root: tuple[Mode, Sequence[Var]] | None = None
    """The starting query as a mode, and its key variables."""
