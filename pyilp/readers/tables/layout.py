"""Everything that was decided about a set of tables. A model keeps it, so that new data is read alike."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

from pyilp.errors import InputError
from pyilp.readers.tables.table import Link

VERSION = 1
NUMBER, DATE, TIME, CATEGORY, TEXT = "number", "date", "time", "category", "text"
ORDERED = (NUMBER, DATE, TIME)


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


@dataclass
class LinkPredicate:
    """A link that becomes facts."""

    link: Link
    predicate: str
    parent_first: bool


@dataclass
class TableSchema:
    target: Attribute
    keys: dict[str, str | None]
    """For each table, the column that names its rows; None where they go by number."""
    attributes: list[Attribute]
    relations: list[LinkPredicate]
    missing: list[str]
    date_format: str | None

    def to_json(self) -> dict[str, Any]:
        stored = {"tables_version": VERSION, **asdict(self)}
        for link in (relation["link"] for relation in stored["relations"]):
            link.update(columns=list(link["columns"]), parent_columns=list(link["parent_columns"]))
        return stored

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TableSchema":
        if stored["tables_version"] != VERSION:
            raise InputError("the model describes its tables in a newer format. Upgrade pyilp.")
        return cls(
            _attribute(stored["target"]),
            dict(stored["keys"]),
            list(map(_attribute, stored["attributes"])),
            list(map(_relation, stored["relations"])),
            list(stored["missing"]),
            stored["date_format"],
        )


def _attribute(stored: dict[str, Any]) -> Attribute:
    return Attribute(**{each.name: stored[each.name] for each in fields(Attribute) if each.name in stored})


def _relation(stored: dict[str, Any]) -> LinkPredicate:
    link = stored["link"]
    restored = Link(link["table"], tuple(link["columns"]), link["parent"], tuple(link["parent_columns"]))
    return LinkPredicate(restored, stored["predicate"], stored["parent_first"])
