"""What `auto` says about its own findings."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyilp.dataset import Dataset
from pyilp.features.entities import Indices
from pyilp.filters import LabelScores
from pyilp.logic.writing import number_text
from pyilp.phrases import listed

ONE_CLASS = "All the labels are the same, so none can be shown wrong."
FEW_VALUES = "The values are too few, or all the same, so none can be shown wrong."

_WELL_EXPLAINED = 1 / 3
_FEWEST_LEARNABLE, _SHOWN = 5, 10


def on_copies(columns: Sequence[str]) -> Iterator[str]:
    if columns:
        yield (
            f"The label seems to have been copied into {listed(columns)}, errors and all, so the labels were "
            "judged by the other evidence. If so, leave the column out of the data, or the model may use it. "
            "If the label truly follows from it, these suspects are right."
        )


def on_spike(values: NDArray[Any]) -> Iterator[str]:
    if len(values):
        yield (
            f"The value {number_text(float(values[0]))} occurs {len(values):,} times, far more often than any other. "
            "These examples were not judged, and the others were compared only with each other."
        )


def on_fit(explained: float, data: Dataset) -> Iterator[str]:
    if explained < _WELL_EXPLAINED:
        yield (
            f"The {data.schema.whole} explains these labels poorly, so a hard example cannot be told from a wrong one. "
            f"The scores still rank the labels. To find more, add {data.schema.parts} that bear on the label."
        )


def on_twins(
    ids: NDArray[Any], codes: Indices, twins: Indices, contradicted: NDArray[np.bool_]
) -> Iterator[str]:
    groups = list(dict.fromkeys(twins[contradicted].tolist()))
    pairs = []
    for group in groups[:_SHOWN]:
        first = np.flatnonzero(contradicted & (twins == group))[0]
        other = np.flatnonzero((twins == group) & (codes != codes[first]))[0]
        pairs.append(f"{ids[first]} and {ids[other]}")
    if groups:
        more = f"; and {len(groups) - _SHOWN} more such groups" if len(groups) > _SHOWN else ""
        yield (
            "Some examples are alike in all that was compared but have different labels, so they are doubtful: "
            f"{'; '.join(pairs)}{more}."
        )


def on_small_classes(found: LabelScores, classes: NDArray[Any]) -> Iterator[str]:
    sizes = np.bincount(found.codes)
    doubted = classes[(sizes < _FEWEST_LEARNABLE) & (np.bincount(found.codes, found.doubtful) > sizes / 2)]
    if len(doubted):
        names = listed([f"'{name}'" for name in doubted])
        yield (
            f"A class of fewer than {_FEWEST_LEARNABLE} examples is hard to learn, so its labels may look wrong. "
            f"Here that concerns {names}."
        )
