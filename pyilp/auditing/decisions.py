"""Reads a reviewer's decisions.csv, or an audit's CSV, as changes to a data set."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from pyilp.auditing.decision_files import ACTIONS, FLAGS, Row, misplaced_action, rows_of
from pyilp.auditing.fingerprints import Fingerprint, fingerprints
from pyilp.auditing.label_cells import LABEL_CELLS, LabelCells, either
from pyilp.auditing.sample import BEFORE, mark_in, size_in
from pyilp.auditing.spelling import Names, folded
from pyilp.dataset import Dataset
from pyilp.errors import InputError, located, warn
from pyilp.files import StrPath, read_text
from pyilp.phrases import counted, listed, shown

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_GONE, _RELABELLED, _CHANGED = "gone", "relabelled in the data", "reopened, as the facts have changed"


@dataclass(frozen=True)
class Decisions:
    """Examples go by their positions in `data.all_examples`. All of them are among `data.labelled`."""

    kept: set[int] = field(default_factory=set)
    """Those whose label was confirmed."""
    changes: dict[int, Any] = field(default_factory=dict)
    """The new label, which is one of `data.classes` or a quantity, or None for an example to drop."""
    unchecked: set[int] = field(default_factory=set, compare=False)
    """Those that came without a fingerprint."""
    marks: dict[int, str] = field(default_factory=dict)
    """The cells of the column `sample`, of undecided examples too."""
    applied: bool = field(default=False, compare=False)
    """Whether most of the changes are outdated, as after `apply`. What is left makes suspects look innocent."""


class _Outdated(Exception):
    """A decision was made about something that the data no longer holds."""

    def __init__(self, kind: str, problem: str):
        self.kind, self.problem = kind, problem


@dataclass(frozen=True)
class DecisionRows:
    """The rows of a decisions file, or some of them, each with its line."""

    path: Path
    rows: list[tuple[int, Row]]

    @classmethod
    def read(cls, source: StrPath | pd.DataFrame) -> "DecisionRows":
        if isinstance(source, pd.DataFrame):
            text = source.to_csv(index="example" in source.index.names)
        else:
            advice = "Save it as CSV UTF-8. Decisions are UTF-8, whatever the data's encoding."
            text = read_text(source, advice=advice)
        return cls(place_of(source), list(rows_of(text, place_of(source))))

    def __fspath__(self) -> str:
        return str(self.path)


def place_of(source: object) -> Path:
    """What messages call a file or a DataFrame of decisions."""
    return Path(source if isinstance(source, str | os.PathLike) else "decisions")


def read_decisions(
    source: StrPath | pd.DataFrame,
    data: Dataset,
    *,
    relabel: bool = False,
    strict: bool = False,
    by_row_number: bool = False,
) -> Decisions:
    """Read `example,action,label`, or an audit's CSV, whose flagged examples are dropped.

    With `relabel` they get their suggested labels instead. An outdated decision is passed over and counted, or if
    `strict` refused. `by_row_number` is the user's word that the rows of a table without a key have not moved.
    """
    found = source if isinstance(source, DecisionRows) else DecisionRows.read(source)
    path, rows = found.path, found.rows
    cells = LABEL_CELLS[data.kind](data, [row for _, row in rows])
    reader = _Reader(data, path, cells, relabel, strict, by_row_number)
    for line, row in rows:
        reader.take(line, row)
    return reader.decisions()


class _Reader:
    def __init__(
        self, data: Dataset, path: Path, cells: LabelCells, relabel: bool, strict: bool, by_row_number: bool
    ):
        self._data, self._path, self._relabel, self._strict = data, path, relabel, strict
        self._numbered = data.source.numbers_examples and not by_row_number
        self._labels = dict(zip(data.labelled.tolist(), data.labels.tolist(), strict=True))
        ids: list[str] = data.ids.tolist()
        self._positions: dict[str, list[int]] = {name: [] for name in ids}
        for position in self._labels:
            self._positions[ids[position]].append(position)
        self._example_names, self._cells = Names(self._positions), cells
        self._decided: dict[int, tuple[Any, int]] = {}
        self._unchecked: set[int] = set()
        self._outdated: dict[str, list[str]] = {kind: [] for kind in (_GONE, _RELABELLED, _CHANGED)}
        self._marks: dict[int, str] = {}
        self._lost_changes = 0
        self._matched: dict[int, str] = {}
        """For a row that was found by its content, the number that the file gives it."""
        self._confirmed = self._refuted = False
        """What the labels say of rows that go by their numbers alone."""
        self._line = 0

    def take(self, line: int, row: Row) -> None:
        self._line = line
        if not row.get("action", "").strip():
            # An audit that was given decisions repeats them in this column.
            row["action"] = row.get("decision", "")
        # The sample is of no concern to `apply`.
        mark = "" if self._strict else mark_in(row.get("sample", ""))
        action, fingerprint = self._action(row, drawn=size_in(mark) > 0), self._fingerprint(row)
        blind = self._numbered and fingerprint is None
        if not (action or blind or mark) and row.get("label", "") == row.get("seen", ""):
            return
        try:
            self._take(row, action, fingerprint, mark)
        except _Outdated as outdated:
            if blind:
                raise self._error(
                    f"{outdated.problem}. The table has no key, so its rows may have moved. Use the data that was "
                    "audited."
                ) from None
            if self._strict:
                raise self._error(
                    f"{outdated.problem}. Use the data that was audited, or remove the row."
                ) from None
            if action or outdated.kind == _RELABELLED:
                self._outdated[outdated.kind].append(row["example"])
            self._lost_changes += action in ("drop", "relabel")

    def decisions(self) -> Decisions:
        if self._numbered and self._unchecked and (self._refuted or not self._confirmed):
            raise InputError(
                f"{self._data.place} has no key, and these decisions have no fingerprints, nor labels that "
                f"confirm them, so they could land on the wrong rows. If the rows stand as they did when these were "
                "decided, add --by-row-number.",
                self._path,
            )
        if count := sum(map(len, self._outdated.values())):
            names = {_GONE: "gone or changed"} if self._numbered else {}
            kinds = (
                f"{len(ids):,} {names.get(kind, kind)} ({listed(ids, 3)})"
                for kind, ids in self._outdated.items()
                if ids
            )
            warn(
                located(f"passed over {counted(count, 'outdated decision')}: {'; '.join(kinds)}.", self._path)
            )
        outcomes = {position: label for position, (label, _) in sorted(self._decided.items())}
        kept = {position for position, label in outcomes.items() if label == self._labels[position]}
        changes = {position: label for position, label in outcomes.items() if position not in kept}
        return Decisions(kept, changes, self._unchecked, self._marks, self._lost_changes > len(changes))

    def _take(self, row: Row, action: str, fingerprint: Fingerprint | None, mark: str) -> None:
        cell = row["example"]
        if self._numbered and fingerprint:
            positions = self._by_content(cell, fingerprint, row.get("seen", ""))
        else:
            positions = self._examples(cell, fingerprint)
        seen, new = self._seen_and_new(row, action, positions)
        if seen.strip():
            positions = self._still_labelled(positions, seen, new)
        if fingerprint and not fingerprint.fits(fingerprints(self._data, positions[:1])[0]):
            raise _Outdated(
                _CHANGED, f"the facts of the example {cell.strip()} have changed since this decision"
            )
        for position in positions if mark else ():
            self._marks[position] = max(self._marks.get(position, BEFORE), mark, key=size_in)
        for position in positions if action else ():
            label = None if action == "drop" else self._labels[position] if new is None else new
            self._decide(position, label)
            if fingerprint is None:
                self._unchecked.add(position)
                self._refuted |= action == "relabel" and label == self._labels[position] and not seen.strip()
        self._confirmed |= fingerprint is None and bool(seen.strip())

    def _error(self, message: str) -> InputError:
        return InputError(message, self._path, self._line)

    def _action(self, row: Row, drawn: bool) -> str:
        """Empty for an undecided row. An action that a person has added to an audit's row overrides its flag."""
        action = folded(row.get("action", ""))
        if action not in (*ACTIONS, ""):
            raise self._error(f"the action is {shown(row['action'])}. Write keep, drop or relabel.")
        if action:
            return action
        if column := misplaced_action(row):
            raise self._error(
                f"the column {column} says {row[column].strip()}, and is not read. Call it action."
            )
        flagged = FLAGS.get(folded(row.get("flagged", "")))
        if flagged is None:
            raise self._error(f"flagged is {shown(row['flagged'])}. Write true or false.")
        if drawn and row.get("label") != row.get("suggested"):
            # The audit set this flag, and a sample is to hold a person's word alone.
            return ""
        return "" if not flagged else "relabel" if self._relabel else "drop"

    def _fingerprint(self, row: Row) -> Fingerprint | None:
        text = row.get("fingerprint", "").strip()
        if (fingerprint := Fingerprint.read(text)) or not text.startswith(("f", "F")):
            return fingerprint
        raise self._error(f"the fingerprint {shown(text)} is damaged. Restore it, or empty the cell.")

    def _examples(self, cell: str, fingerprint: Fingerprint | None) -> list[int]:
        """A key with several labels is several examples."""
        if not cell.strip() and "" not in self._positions:
            raise self._error("this row names no example. Fill in its id, or remove the row.")
        names = self._example_names.meant_by(cell)
        if len(names) > 1:
            raise self._error(
                f"the example {shown(cell)} could be {either(names)}. Spell it as the data does."
            )
        if names and self._positions[names[0]]:
            return self._meant(names[0], fingerprint)
        if _ROUNDED.fullmatch(cell.strip()):
            raise self._error(f"a spreadsheet has rounded this id to {cell}. Import the column as text.")
        problem = f"the example {shown(cell)} has no label" if names else f"there is no example {shown(cell)}"
        raise _Outdated(_GONE, f"{problem} in {self._data.place}")

    def _meant(self, name: str, fingerprint: Fingerprint | None) -> list[int]:
        """A spreadsheet makes 7 of 007. Where the data has both, only a fingerprint tells which was meant."""
        longer = [other for other in self._example_names.shortened_to(name) if self._positions[other]]
        for other in longer:
            if fingerprint and fingerprint.fits(fingerprints(self._data, self._positions[other][:1])[0]):
                return self._positions[other]
        if longer and not fingerprint:
            message = f"{name} is taken as written. If a spreadsheet made it of {longer[0]}, restore that."
            warn(located(message, self._path, self._line))
        return self._positions[name]

    @cached_property
    def _alike(self) -> dict[str, list[int]]:
        alike = defaultdict(list)
        for position, fingerprint in zip(self._labels, fingerprints(self._data, self._labels), strict=True):
            alike[fingerprint.own].append(position)
        return alike

    def _by_content(self, cell: str, fingerprint: Fingerprint, seen: str) -> list[int]:
        """Of identical rows, each decision gets one: with the label that was seen, and at its number, if it can."""
        number = cell.strip()
        free = [at for at in self._alike.get(fingerprint.own, ()) if self._matched.get(at, number) == number]
        if not free:
            raise _Outdated(
                _GONE, f"what was row {number} is no longer in {self._data.place}, or has changed"
            )
        ids = self._data.ids
        best = max(
            free,
            key=lambda at: (
                at in self._matched,
                self._known(seen, [at]) == self._labels[at],
                ids[at] == number,
            ),
        )
        self._matched[best] = number
        return [best]

    def _label(self, cell: str, positions: list[int]) -> Any:
        try:
            return self._cells.read(cell, [self._labels[at] for at in positions])
        except ValueError as error:
            raise self._error(str(error)) from None

    def _known(self, cell: str, positions: list[int]) -> Any:
        with suppress(InputError):
            return self._label(cell, positions)

    def _seen_and_new(self, row: Row, action: str, positions: list[int]) -> tuple[str, Any]:
        """The cell with the label that the reviewer saw, if there is one, and any new label."""
        label, seen = row.get("label", ""), row.get("seen", "")
        if action != "relabel":
            if (
                seen.strip()
                and label.strip()
                and self._label(label, positions) != self._known(seen, positions)
            ):
                raise self._error(
                    f"the label was {seen}, and is {label} here. To change it, add the action relabel."
                )
            return seen or label, None
        if "suggested" in row:
            # In an audit's row, `label` is the old one, unless a person has typed an action and a new one.
            old = [self._known(seen, positions)] if seen.strip() else [self._labels[at] for at in positions]
            if not (row.get("action", "").strip() and label.strip()) or self._label(label, positions) in old:
                seen, label = seen or label, row["suggested"]
        return seen, self._label(label, positions)

    def _still_labelled(self, positions: list[int], seen: str, new: Any) -> list[int]:
        label = self._label(seen, positions) if self._strict else self._known(seen, positions)
        if matching := [position for position in positions if self._labels[position] == label]:
            return matching
        name, own = self._data.ids[positions[0]], self._labels[positions[0]]
        if self._strict and own == new and not self._numbered:
            return positions
        raise _Outdated(
            _RELABELLED,
            f"the example {name} is labelled {self._data.kind.spell(own)} in {self._data.place}, but {seen} here",
        )

    def _decide(self, position: int, label: Any) -> None:
        earlier, line = self._decided.setdefault(position, (label, self._line))
        if earlier != label:
            name = self._data.ids[position]
            raise self._error(f"line {line} decides otherwise on the example {name}. Remove one of the two.")
