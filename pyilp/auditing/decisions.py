"""Reads a reviewer's decisions.csv, or an audit's CSV, as changes to a data set."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from pyilp.auditing.spelling import Names, folded
from pyilp.dataset import Dataset
from pyilp.errors import InputError, located, warn
from pyilp.files import StrPath, read_text
from pyilp.phrases import listed, shown
from pyilp.readers.tables.delimited import find_delimiter, records

_COLUMNS = ("example", "action", "label", "suggested", "flagged", "decision")
_ROWS_ABOVE_HEADER = 20
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "x", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "", "0", "0.0"), False),
}
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Decisions:
    """Examples go by their positions in `data.all_examples`. All of them are among `data.labelled`."""

    kept: set[int] = field(default_factory=set)
    """Those whose label was confirmed."""
    changes: dict[int, Any] = field(default_factory=dict)
    """The new label, which is one of `data.classes`, or None for an example to drop."""


def place_of(source: object) -> Path:
    """What messages call a file or a DataFrame of decisions."""
    return Path(source if isinstance(source, str | os.PathLike) else "decisions")


def read_decisions(
    source: StrPath | pd.DataFrame, data: Dataset, *, relabel: bool = False, strict: bool = False
) -> Decisions:
    """Read `example,action,label`, or an audit's CSV, whose flagged examples are dropped.

    With `relabel` they get their suggested labels instead. Unless `strict`, dropping an example that the data
    lacks is only a warning, so that the decisions still fit the cleaned copy.
    """
    path = place_of(source)
    if isinstance(source, pd.DataFrame):
        text = source.to_csv(index="example" in source.index.names)
    else:
        text = read_text(
            source, advice="Save it as CSV UTF-8. Decisions are UTF-8, whatever the data's encoding."
        )
    reader = _Reader(data, path, relabel, strict)
    for line, row in _rows(text, path):
        reader.take(line, row)
    return reader.decisions()


def _rows(text: str, path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by the names of their columns."""
    delimiter, header_line, names = _header(text, path)
    columns = {name: names.index(name) for name in _COLUMNS if name in names}
    for name in (name for name in columns if names.count(name) > 1):
        raise InputError(f"two columns are called {name}. Remove one.", path, header_line)
    for cells, line, _ in records(text, delimiter, path):
        if line <= header_line or list(map(folded, cells)) == names:
            continue
        if any(map(str.strip, cells[len(names) :])):
            raise InputError(
                "this row has more cells than the header. Put quotes around any that holds the delimiter.",
                path,
                line,
            )
        cells += [""] * len(names)
        yield line, {name: cells[position] for name, position in columns.items()}


def _header(text: str, path: Path) -> tuple[str, int, list[str]]:
    delimiter = find_delimiter(text)
    for cells, line, _ in islice(records(text, delimiter, path), _ROWS_ABOVE_HEADER):
        names = list(map(folded, cells))
        if "example" in names and ("action" in names or "flagged" in names):
            return delimiter, line, names
    raise InputError(
        "found no header. It must name the columns example,action,label, or be that of an audit's CSV, "
        "with example and flagged.",
        path,
    )


class _Reader:
    def __init__(self, data: Dataset, path: Path, relabel: bool, strict: bool):
        self._data, self._path, self._relabel, self._strict = data, path, relabel, strict
        self._labels = dict(zip(data.labelled.tolist(), data.labels.tolist(), strict=True))
        self._classes = {str(label): label for label in data.classes.tolist()}
        ids: list[str] = data.ids.tolist()
        self._positions: dict[str, list[int]] = {name: [] for name in ids}
        for position in self._labels:
            self._positions[ids[position]].append(position)
        self._example_names, self._class_names = Names(self._positions), Names(self._classes)
        self._decided: dict[int, tuple[Any, int]] = {}
        self._absent: list[str] = []
        self._line = 0

    def take(self, line: int, row: dict[str, str]) -> None:
        self._line = line
        if not row.get("action", "").strip():
            # An audit that was given decisions repeats them in this column.
            row["action"] = row.get("decision", "")
        action = self._action(row)
        positions = self._examples(row["example"], missing_ok=action == "drop" and not self._strict)
        label = row.get("label", "")
        if action == "relabel":
            new = self._new_label(row, positions)
            for position in positions:
                self._decide(position, new)
            return
        for position in self._labelled(positions, label) if label.strip() and positions else positions:
            if action:
                self._decide(position, None if action == "drop" else self._labels[position])

    def decisions(self) -> Decisions:
        if self._absent:
            count, first = len(self._absent), self._absent[0]
            warn(located(f"{count} example(s) to drop are gone already, such as {first}.", self._path))
        outcomes = {position: label for position, (label, _) in sorted(self._decided.items())}
        kept = {position for position, label in outcomes.items() if label == self._labels[position]}
        return Decisions(
            kept, {position: label for position, label in outcomes.items() if position not in kept}
        )

    def _error(self, message: str) -> InputError:
        return InputError(message, self._path, self._line)

    def _action(self, row: dict[str, str]) -> str:
        """Empty for an undecided row. An action that a person has added to an audit's row overrides its flag."""
        action = folded(row.get("action", ""))
        if action not in ("keep", "drop", "relabel", ""):
            raise self._error(f"the action is {shown(row['action'])}. Write keep, drop or relabel.")
        if action:
            return action
        flagged = _FLAGS.get(folded(row.get("flagged", "")))
        if flagged is None:
            raise self._error(f"flagged is {shown(row['flagged'])}. Write true or false.")
        return "" if not flagged else "relabel" if self._relabel else "drop"

    def _examples(self, cell: str, missing_ok: bool) -> list[int]:
        """A key with several labels is several examples."""
        if not cell.strip() and "" not in self._positions:
            raise self._error("this row names no example. Fill in its id, or remove the row.")
        names = self._example_names.meant_by(cell)
        if len(names) > 1:
            raise self._error(
                f"the example {shown(cell)} could be {_either(names)}. Spell it as the data does."
            )
        if names and self._positions[names[0]]:
            for other in self._example_names.shortened_to(names[0])[:1]:
                message = (
                    f"{names[0]} is taken as written. If a spreadsheet made it of {other}, restore that."
                )
                warn(located(message, self._path, self._line))
            return self._positions[names[0]]
        if _ROUNDED.fullmatch(cell.strip()):
            raise self._error(f"a spreadsheet has rounded this id to {cell}. Import the column as text.")
        if missing_ok:
            self._absent.append(cell)
            return []
        problem = f"the example {shown(cell)} has no label" if names else f"there is no example {shown(cell)}"
        raise self._error(
            f"{problem} in {self._data.place}. Use the data that was audited, or remove the row."
        )

    def _class(self, cell: str) -> Any:
        names = self._class_names.meant_by(cell)
        if len(names) != 1:
            choices = _either(names or list(self._classes))
            raise self._error(f"the label {shown(cell)} is not one of the data's. Write {choices}.")
        return self._classes[names[0]]

    def _labelled(self, positions: list[int], cell: str) -> list[int]:
        """A label that is not the example's own shows that the file was made for other data."""
        label = self._class(cell)
        matching = [position for position in positions if self._labels[position] == label]
        if not matching:
            name, own = self._data.ids[positions[0]], self._labels[positions[0]]
            raise self._error(
                f"the example {name} is labelled {own} in {self._data.place}, but {label} here. Use the data "
                "that was audited, or the action relabel to change a label."
            )
        return matching

    def _new_label(self, row: dict[str, str], positions: list[int]) -> Any:
        cell = row.get("label", "")
        if "suggested" in row:
            # In an audit's row, `label` is the old one, unless a person has typed an action and a new one.
            typed = row.get("action", "").strip() and cell.strip()
            if not typed or self._class(cell) in [self._labels[position] for position in positions]:
                if cell.strip():
                    self._labelled(positions, cell)
                cell = row["suggested"]
        if not cell.strip() and cell not in self._classes:
            raise self._error(f"relabel needs a label. Write {_either(list(self._classes))}.")
        return self._class(cell)

    def _decide(self, position: int, label: Any) -> None:
        earlier, line = self._decided.setdefault(position, (label, self._line))
        if earlier != label:
            name = self._data.ids[position]
            raise self._error(f"line {line} decides otherwise on the example {name}. Remove one of the two.")


def _either(names: list[str]) -> str:
    return listed(map(repr, names), 8, "or")
