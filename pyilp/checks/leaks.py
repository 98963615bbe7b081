"""Finds a predicate or a column that gives the label away."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.checks.modes import undefined_warnings
from pyilp.checks.naming import predicate_name, used_predicates
from pyilp.checks.predictability import Guess, bits_saved, guesses
from pyilp.checks.probes import Answers, Probe, probes_of
from pyilp.dataset import Dataset
from pyilp.errors import located, warn
from pyilp.logic.terms import Indicator
from pyilp.phrases import listed
from pyilp.readers.labels import label_name
from pyilp.schema import TableSchema

_GLANCE, _LOOK = 40, 1500
"""Examples on which every predicate is tried, and then those that did well."""

_ERRORS, _ERRORS_OF_COPY, _ERRORS_AT_A_GLANCE = 0.03, 0.3, 0.4
"""The share of the majority guess's errors that a leak may make. Labels may have been changed since a copy
of them was made, so more is allowed where the values are the classes' own names."""

_CHANCE_BITS = 12
_COMMON_WORDS = frozenset("yes no y n true false t f low medium high none".split())


class Leak(NamedTuple):
    predicate: Indicator
    right: int
    tried: int


def warn_of_slips(data: Dataset) -> None:
    """Before any learning: what would make it worthless."""
    for message in () if data.source.generated else undefined_warnings(data):
        warn(message)
    for message in leak_warnings(data):
        warn(located(message, data.place))


def leak_warnings(data: Dataset) -> list[str]:
    leaks = find_leaks(data)
    used = used_predicates(data) if leaks else set()
    messages = [_of_used(leak, data) for leak in leaks if leak.predicate in used]
    if idle := [predicate_name(leak.predicate, data) for leak in leaks if leak.predicate not in used]:
        gives, it = ("gives", "it") if len(idle) == 1 else ("each give", "them")
        messages.append(
            f"{listed(idle, 5, 'and')} {gives} the label away. No mode uses {it}, and none should."
        )
    return messages


def _of_used(leak: Leak, data: Dataset) -> str:
    column = data.schema.column_of(leak.predicate)
    name, remedy = (
        (f"the {column[0]} {column[1]}", f"leave it out with --ignore {column[1]}")
        if column
        else (predicate_name(leak.predicate, data), "remove the modes that use it")
    )
    sampled = "" if leak.tried == len(data) else " sampled"
    return (
        f"{name} gives the label away: by itself it is right on {leak.right:,} of {leak.tried:,}{sampled} "
        f"examples. If it is not known before the label is, {remedy}."
    )


def find_leaks(data: Dataset) -> list[Leak]:
    classes, codes = np.unique(data.kind.strata(data.labels), return_inverse=True)
    if len(classes) < 2:
        return []
    names = [str(name) for name in classes.tolist()]
    # A molecule's structure is known before any label is.
    structural = _of_molecules(data)
    probes = [probe for probe in probes_of(data) if probe.predicate[0] not in structural]
    glance, look = _Sample(data, codes, names, _GLANCE), _Sample(data, codes, names, _LOOK)
    leaks: dict[Indicator, Leak] = {}
    for probe in probes:
        if probe.predicate in leaks or not glance.is_promising(probe):
            continue
        errors = look.errors_of_leak(probe, _CHANCE_BITS + math.log2(len(probes)))
        if errors is not None:
            leaks[probe.predicate] = Leak(probe.predicate, len(look.codes) - errors, len(look.codes))
    return list(leaks.values())


def _of_molecules(data: Dataset) -> set[str]:
    if not isinstance(data.schema, TableSchema) or not data.schema.molecules:
        return set()
    from pyilp.readers.molecules.columns import predicates_of

    return predicates_of(data.schema.molecules)


class _Sample:
    """All examples if there are few, or else as many of each class, evenly spread."""

    def __init__(self, data: Dataset, codes: NDArray[np.intp], names: Sequence[str], size: int):
        each = len(codes) if len(codes) <= size else max(4, size // len(names))
        members = [np.flatnonzero(codes == code) for code in range(len(names))]
        chosen = np.concatenate(
            [m[np.linspace(0, len(m) - 1, min(each, len(m)), dtype=int)] for m in members]
        )
        self.data, self.names = data, names
        self.positions = data.labelled[chosen]
        self.codes: list[int] = codes[chosen].tolist()

    def is_promising(self, probe: Probe) -> bool:
        answers, labels = probe.answers(self.data, self.positions), self._labels_for(probe)
        return any(_is_within(guess, labels, _ERRORS_AT_A_GLANCE) for guess in guesses(answers, labels))

    def errors_of_leak(self, probe: Probe, chance_bits: float) -> int | None:
        answers, labels = probe.answers(self.data, self.positions), self._labels_for(probe)
        is_copy = probe.predicate[0] in self.names or self._names_classes(answers)
        share, bits = (_ERRORS_OF_COPY, 0.0) if is_copy else (_ERRORS, chance_bits)
        fitting = [g for g in guesses(answers, labels) if _is_within(g, labels, share)]
        return min((guess.errors for guess in fitting if bits_saved(guess, labels) > bits), default=None)

    def _labels_for(self, probe: Probe) -> list[int]:
        """A predicate that is named after a class need only tell that class from the rest."""
        if probe.predicate[0] not in self.names:
            return self.codes
        return [int(self.names[code] == probe.predicate[0]) for code in self.codes]

    def _names_classes(self, answers: Answers) -> bool:
        """Are the values the labels themselves? Numbers, yes and no stand in any column, and do not count."""
        if all(name.casefold() in _COMMON_WORDS or not any(map(str.isalpha, name)) for name in self.names):
            return False
        same = sum(
            len(found) == 1 and self.names[code] in map(label_name, found[0])
            for found, code in zip(answers, self.codes, strict=True)
        )
        return 2 * same > len(self.codes)


def _is_within(guess: Guess, labels: Sequence[int], share: float) -> bool:
    return guess.errors <= share * (len(labels) - max(Counter(labels).values()))
