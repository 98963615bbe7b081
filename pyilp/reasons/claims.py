"""What a reason must show: that the label is a certain class, or lies in a range."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import to_positions
from pyilp.export.words import quantity_text
from pyilp.features.entities import Indices
from pyilp.reasons.naming import Names
from pyilp.reasons.search import Claim

_FEWEST_COMPARED = 10
_WINDOW, _WINDOWS = 0.15, 20
"""A range reaches this share of the values to either side of its middle, which is at one of so many places."""
_AS_FAR_OUT = 0.1


class Claims(ABC):
    """`others` is a bitset of examples."""

    def __init__(self, labels: NDArray[Any], believed: NDArray[Any], names: Names):
        self._labels, self._believed, self._names = labels, believed, names
        self._made: dict[object, Claim] = {}

    @abstractmethod
    def rival(self, own: Any, similar: Indices) -> Any:
        """The label that the similar examples suggest in place of `own`."""

    @abstractmethod
    def suggesting(self, label: Any, own: Any) -> Claim: ...

    @abstractmethod
    def objecting(self, own: Any) -> Claim | None: ...

    @abstractmethod
    def ending(self, claim: Claim, others: int) -> str:
        """What follows the count of the others that bear out the claim, if there is room."""

    def fitted(self, claim: Claim, others: int, own: Any) -> Claim:
        """The claim as it is best said of these others."""
        return claim

    def is_borne_out(self, claim: Claim, others: int, own: Any) -> bool:
        return claim.holds_for_most(others)

    def verdict(self, own: Any, cause: str) -> str:
        """A last sentence, on the suspect's own label."""
        return ""


class ClassClaims(Claims):
    def rival(self, own: Any, similar: Indices) -> Any:
        for classes, counts in (np.unique(self._believed[similar], return_counts=True), self._classes):
            if (classes != own).any():
                return classes[(counts * (classes != own)).argmax()]
        return own

    @cached_property
    def _classes(self) -> tuple[NDArray[Any], Indices]:
        return np.unique(self._labels, return_counts=True)

    def suggesting(self, label: Any, own: Any) -> Claim:
        if label not in self._made:
            text = f"{self._names.target} = {self._names.label(label)}"
            self._made[label] = Claim(
                label, text, self._labels == label, self._believed == label, is_shared=True
            )
        return self._made[label]

    def objecting(self, own: Any) -> Claim:
        return self.suggesting(own, own)

    def ending(self, claim: Claim, others: int) -> str:
        inside, n = claim.hits(others), others.bit_count()
        hits, size = claim.holders.bit_count() - inside, len(claim.holds) - 1 - n
        if n < _FEWEST_COMPARED or not size or hits / size > inside / n - 0.01:
            return ""
        share = f"{hits / size:.0%}" if 200 * hits > size else "under 1%"
        return f", against {share if hits else 'none'} of the rest"


class RangeClaims(Claims):
    def __init__(self, labels: NDArray[Any], believed: NDArray[Any], names: Names):
        super().__init__(labels, believed, names)
        self._sorted = np.sort(believed)

    def rival(self, own: Any, similar: Indices) -> Any:
        return float(np.quantile(self._believed[similar], 0.5, method="lower")) if len(similar) else own

    def suggesting(self, label: Any, own: Any) -> Claim:
        values = self._sorted
        middle = round(_WINDOWS * values.searchsorted(label) / len(values)) / _WINDOWS
        places = np.clip(np.array([middle - _WINDOW, middle + _WINDOW]) * len(values), 0, len(values) - 1)
        # The search aims at a narrow range, and settles for values that are nearer to it than to the suspect's.
        narrow = self._range(values[places.astype(int)], label, own)
        return replace(narrow, holds=np.abs(self._labels - label) < np.abs(self._labels - own))

    def fitted(self, claim: Claim, others: int, own: Any) -> Claim:
        """The range in which nearly all of the others lie, if they are nearer to the suggested value."""
        values = np.sort(self._labels[to_positions(others & claim.holders)])
        if not len(values):
            return claim
        spare = int(_AS_FAR_OUT * len(values) / 2)
        return self._range(values[[spare, -1 - spare]], claim.label, own)

    def _range(self, ends: NDArray[Any], label: float, own: float) -> Claim:
        """It holds the suggested value, and ends well short of the suspect's own."""
        low, high, halfway = min(ends[0], label), max(ends[1], label), (label + own) / 2
        low, high = (low, min(high, halfway)) if own > label else (max(low, halfway), high)
        # Outwards to a round number, unless that would reach the suspect's own value.
        step = 10 ** np.floor(np.log10(min(high - low, 2 * abs(own - label)) / 8 or 1e-9))
        low, high = (
            float(f"{end:.12g}") for end in (np.floor(low / step) * step, np.ceil(high / step) * step)
        )
        span = (
            f"from {quantity_text(low)} to {quantity_text(high)}" if low < high else f"= {quantity_text(low)}"
        )
        text = f"{self._names.target} {span}"
        holds, believed = ((low <= each) & (each <= high) for each in (self._labels, self._believed))
        return Claim(label, text, holds, believed)

    def is_borne_out(self, claim: Claim, others: int, own: Any) -> bool:
        """And few of the others are as far out as the suspect."""
        beyond = (self._labels[to_positions(others)] - own) * (own - claim.label) >= 0
        return super().is_borne_out(claim, others, own) and bool(beyond.mean() <= _AS_FAR_OUT)

    def objecting(self, own: Any) -> None:
        return None

    def ending(self, claim: Claim, others: int) -> str:
        median = float(np.median(self._labels[to_positions(others)]))
        return f" (median {quantity_text(round(median) if abs(median) >= 1000 else float(f'{median:.4g}'))})"

    def verdict(self, own: Any, cause: str) -> str:
        likely = f": probably {cause.replace('wrong sign', 'the wrong sign')}" if cause else ""
        return f" Its own is {quantity_text(own)}{likely}."
