"""What was decided about a data set as it was read. A model keeps it, so that new data is read alike."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import ClassVar

from pyilp.errors import InputError
from pyilp.kinds import CLASSES, KINDS, QUANTITIES, TargetKind
from pyilp.logic.terms import Indicator

TABLES_VERSION = 3
MAX_ARITY = 100_000

NUMBER, DATE, TIME, CATEGORY, TEXT = "number", "date", "time", "category", "text"
ORDERED = (NUMBER, DATE, TIME)
DAY_FIRST, MONTH_FIRST, DIGITS = "day first", "month first", "as digits"

KeyPlace = tuple[str, int, int]
"""A predicate's name and arity, and the position at which it holds an example's key."""


class Schema(ABC):
    whole: ClassVar[str]
    parts: ClassVar[str]
    """What messages call all that describes the examples, and the things that a user adds to it."""
    names_keys: ClassVar[bool]
    """A test, as it is worded for a reader, calls the example by a variable."""
    timing: "Timing | None" = None

    @property
    @abstractmethod
    def kind(self) -> TargetKind: ...

    @abstractmethod
    def to_json(self) -> dict[str, object]: ...

    @abstractmethod
    def is_sound(self) -> bool:
        """Whether its fields agree, which those of an edited model file need not."""

    def column_of(self, predicate: Indicator) -> tuple[str, str] | None:
        """What a predicate stands for, if anything: its kind, such as `column`, and its name as --ignore takes it."""
        return None


@dataclass
class PrologSchema(Schema):
    whole, parts, names_keys = "language", "facts and modes", True

    keys: int = 1
    key_places: list[KeyPlace] = field(default_factory=list)
    predict: tuple[str, list[str | int]] | None = None
    """The label predicate's name, and its arguments' signs."""
    classes: list[str] | None = None
    class_position: int | None = None
    """The argument of positive examples that holds their class."""
    task: str | None = None
    """Where it is not classification."""

    @property
    def kind(self) -> TargetKind:
        return KINDS[self.task] if self.task else CLASSES

    def to_json(self) -> dict[str, object]:
        return {"format": "prolog"} | {
            name: value for name, value in asdict(self).items() if value is not None
        }

    def is_sound(self) -> bool:
        places = all(0 <= position < arity <= MAX_ARITY for _, arity, position in self.key_places)
        return (
            places
            and self.task in (None, *KINDS)
            and 0 <= (self.class_position or 0) <= self.keys <= MAX_ARITY
        )


@dataclass(frozen=True)
class Link:
    """Columns of one table whose values name a row of another."""

    table: str
    columns: tuple[str, ...]
    parent: str
    parent_columns: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.table}.{'+'.join(self.columns)} -> {self.parent}.{'+'.join(self.parent_columns)}"


@dataclass
class Attribute:
    """A column that becomes facts. One of kind `text` is there to be shown, and is not tested."""

    table: str
    column: str
    kind: str
    notation: str | None = None
    """A number's decimal mark, or the order of a date's day and month, where the data showed it."""
    categories: list[str] = field(default_factory=list)
    predicate: str = ""
    unit: str = ""
    """The currency or unit that was dropped from a number's cells."""
    before_2000: bool = False
    """Some date was, so two digits do not settle a year."""
    since: str = ""
    """If this names a column, the value is the number of days from its date to that in `column`."""
    descriptor: str = ""
    """If this names one, such as logp, the value is computed from the molecule in `column`."""

    @property
    def is_derived(self) -> bool:
        return bool(self.since or self.descriptor)

    @property
    def title(self) -> str:
        if self.descriptor:
            return self.predicate
        return f"days from {self.since} to {self.column}" if self.since else self.column


@dataclass
class MoleculeColumn:
    """A column of SMILES. Its attribute is of kind `text`, and holds them in canonical form."""

    table: str
    column: str
    prefix: str = ""
    """Of the predicates that lead from a row to its molecule's parts and descriptors."""


@dataclass
class Clock:
    """A column of dates, as predicates that relate them to an example's moment."""

    table: str
    column: str
    seconds: str
    """Facts: a row, and its date in seconds since 1970."""
    age: str
    """A rule: an example, a row, and the days from the row's date to the example's moment."""
    guard: str = ""
    """A rule that holds for an example and the rows that are earlier, if this is when they became known."""
    windows: list[int] = field(default_factory=list)
    """The numbers of days over which recent rows are aggregated."""


@dataclass
class Timing:
    """Each example has a moment, and the rows of a table with a time count for it only if they are earlier."""

    moment: Clock
    clocks: list[Clock]
    """Every column of dates, that of the moments too."""
    timeless: list[str] = field(default_factory=list)
    """The tables whose rows, as the user has said, always count."""
    one_way: list["Link"] = field(default_factory=list)
    """The links that are not followed back to the referring rows, some of which belong to later ones."""

    @property
    def times(self) -> dict[str, Clock]:
        """By table."""
        return {clock.table: clock for clock in self.clocks if clock.guard}


@dataclass
class LinkPredicate:
    """A link that becomes facts."""

    link: Link
    predicate: str
    parent_first: bool


@dataclass
class TableSchema(Schema):
    whole, parts, names_keys = "data", "columns", False

    target: Attribute
    keys: dict[str, str | None]
    """For each table, the column that names its rows; None where they go by number."""
    attributes: list[Attribute]
    relations: list[LinkPredicate]
    missing: list[str]
    date_format: str | None
    first_year: int | None = None
    """The earliest that two digits can stand for, where the user has said."""
    timing: Timing | None = None
    hindsight: bool = False
    """The user has said that rows count whatever their dates."""
    molecules: list[MoleculeColumn] = field(default_factory=list)
    closed: list[tuple[Link, bool]] = field(default_factory=list)
    """The links that a partition does not follow, each with whether that is upward. No model keeps these."""

    @property
    def kind(self) -> TargetKind:
        return QUANTITIES if self.target.kind == NUMBER else CLASSES

    def to_json(self) -> dict[str, object]:
        kept = {name: value for name, value in asdict(self).items() if name != "closed"}
        return {"tables_version": TABLES_VERSION, **kept}

    def is_sound(self) -> bool:
        links, columns = [each.link for each in self.relations], [self.target, *self.attributes]
        tables = {each.table for each in columns} | {name for k in links for name in (k.table, k.parent)}
        dates = {(each.table, each.column) for each in self.attributes if each.kind == DATE}
        clocks = self.timing.clocks if self.timing else []
        described = {(each.table, each.column) for each in self.attributes if each.descriptor}
        notations = {NUMBER: (".", ","), DATE: (DAY_FIRST, MONTH_FIRST, DIGITS)}
        return (
            self.target.kind in (CATEGORY, NUMBER)
            and tables <= set(self.keys)
            and all(
                len(k.columns) == len(k.parent_columns) > 0 and all(k.columns + k.parent_columns)
                for k in links
            )
            and all(each.predicate and each.kind in (*ORDERED, CATEGORY, TEXT) for each in columns)
            and all(each.notation in (None, *notations.get(each.kind, ())) for each in columns)
            and described == {(each.table, each.column) for each in self.molecules}
            and all(each.kind == NUMBER for each in columns if each.descriptor)
            and all((each.table, each.since) in dates for each in columns if each.since)
            and all((c.table, c.column) in dates and c.seconds and c.age for c in clocks)
            and (
                not self.timing
                or (self.timing.moment in clocks and self.timing.moment.table == self.target.table)
            )
        )

    def column_of(self, predicate: Indicator) -> tuple[str, str] | None:
        for each in self.attributes:
            if (each.predicate, 2) == predicate:
                kind = f"time between {each.since} and" if each.since else "column"
                return kind, f"{each.table}.{each.column}" if self.relations else each.column
        for relation in self.relations:
            if (relation.predicate, 2) == predicate:
                table, column = relation.link.table, relation.link.columns[0]
                return ("table", table) if relation.parent_first else ("column", f"{table}.{column}")
        return None


def schema_from_json(stored: Mapping[str, object]) -> Schema:
    """Undo `to_json`. A damaged schema is a ValueError."""
    import msgspec

    version = stored.get("tables_version")
    if isinstance(version, int) and version > TABLES_VERSION:
        raise InputError("the model describes its tables in a newer format. Upgrade pyilp.")
    # Each version has only added fields, whose defaults say what the earlier ones meant.
    if version not in range(1, TABLES_VERSION + 1) and stored.get("format") != "prolog":
        raise ValueError("unknown schema")
    schema: Schema = msgspec.convert(stored, TableSchema if version else PrologSchema)
    if not schema.is_sound():
        raise ValueError("the schema's fields disagree")
    return schema


def distances(target: str, links: list[Link]) -> dict[str, int]:
    """How many links away from the target's table each table is, nearest first."""
    found = {target: 0}
    queue = [target]
    for table in queue:
        for link in links:
            for here, there in ((link.table, link.parent), (link.parent, link.table)):
                if here == table and there not in found:
                    found[there] = found[table] + 1
                    queue.append(there)
    return found
