"""Turns keys and classes, as Prolog terms, into example ids and a label array."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyilp.errors import InputError, located, warn
from pyilp.kinds import CLASSES, LARGEST_QUANTITY, QUANTITIES, TargetKind
from pyilp.logic.parsing import unquote
from pyilp.logic.terms import Term, Verbatim
from pyilp.logic.writing import display, format_term
from pyilp.target import key_text

MANY_CLASSES, MAX_CLASSES = 20, 1000
NUMBERS_AS_CLASSES = "numbers, read as {:,} classes. If they are quantities, add --task regression"

Key = tuple[Term, ...]
Row = tuple[Key, Term | None]
"""An example's key and its class, if it has one."""


@dataclass(frozen=True)
class Labelling:
    keys: NDArray[np.object_]
    ids: NDArray[np.object_]
    labelled: NDArray[np.intp]
    labels: NDArray[Any]
    class_texts: dict[object, str]
    kind: TargetKind


def make_labelling(
    rows: Sequence[Row], declared: Sequence[Term], place: str, kind: TargetKind | None = None
) -> Labelling:
    """`declared` gives the order of the classes, as far as it goes. Without a `kind`, the labels decide it."""
    keys = [key_text(key) for key, _ in rows]
    # A key whose text needs no quotes or brackets is its own name.
    ids = [
        text if text.isalnum() else ",".join(map(label_name, key))
        for text, (key, _) in zip(keys, rows, strict=True)
    ]
    if ids != keys and len(set(ids)) < len(set(keys)):
        # Such as 1 and '1': only their Prolog spelling tells them apart.
        ids = [",".join(map(format_term, key)) for key, _ in rows]
    labelled = [position for position, (_, label) in enumerate(rows) if label is not None]
    terms = [label for _, label in rows if label is not None]
    if kind is None:
        distinct = list(dict.fromkeys(terms))
        numbers = sum(isinstance(term, int | float) for term in terms)
        kind = QUANTITIES if _are_too_many(distinct, len(terms)) and 2 * numbers > len(terms) else CLASSES
    labels, class_texts = (
        (_quantities(terms, [ids[at] for at in labelled], place), {})
        if kind == QUANTITIES
        else _classes(terms, declared, place)
    )
    return Labelling(
        keys=np.array(keys, dtype=object),
        ids=np.array(ids, dtype=object),
        labelled=np.array(labelled, dtype=np.intp),
        labels=labels,
        class_texts=class_texts,
        kind=kind,
    )


def _quantities(terms: Sequence[Term], ids: Sequence[str], place: str) -> NDArray[Any]:
    for term, name in zip(terms, ids, strict=True):
        if not isinstance(term, int | float) or not abs(term) < LARGEST_QUANTITY:
            raise InputError(
                f"the target is a quantity, but the example {name} has the label {format_term(term)}. "
                f"Write a number below {LARGEST_QUANTITY:g} without quotes, or leave the label out.",
                place,
            )
    return np.asarray(np.array(terms, dtype=float) + 0.0)


def _classes(
    terms: Sequence[Term], declared: Sequence[Term], place: str
) -> tuple[NDArray[Any], dict[object, str]]:
    distinct = list(dict.fromkeys(terms))
    _check_classes(distinct, len(terms), place)
    numeric = bool(distinct) and all(isinstance(term, int) and abs(term) < 2**63 for term in distinct)
    values = {
        term: term if numeric else label_name(term)
        for term in [*(t for t in declared if t in distinct), *distinct]
    }
    labels = np.array([values[term] for term in terms], dtype=None if numeric else str)
    return labels, {value: format_term(term) for term, value in values.items()}


def label_name(term: Term) -> str:
    return unquote(term.text) if isinstance(term, Verbatim) and term.text[0] == '"' else display(term)


def _are_too_many(classes: Sequence[Term], n_examples: int) -> bool:
    fractions = sum(isinstance(term, float) for term in classes)
    return len(classes) > MAX_CLASSES or (fractions > 20 and len(classes) > n_examples / 4)


def _check_classes(classes: Sequence[Term], n_examples: int, place: str) -> None:
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"the {n_examples:,} labels have {len(classes):,} different values, and there may be {MAX_CLASSES:,} "
            "classes at most. Check the target, or group its values.",
            place,
        )
    folded = Counter(" ".join(label_name(term).split()).casefold() for term in classes)
    for spelling, count in folded.items():
        if count > 1:
            alike = [term for term in classes if " ".join(label_name(term).split()).casefold() == spelling]
            names = " and ".join(map(format_term, alike))
            if len({label_name(term) for term in alike}) < count:
                raise InputError(f"the labels {names} differ only in their quotes. Spell them alike.", place)
            warn(
                located(
                    f"the labels {names} differ only in case or spaces, and count as different classes.",
                    place,
                )
            )
