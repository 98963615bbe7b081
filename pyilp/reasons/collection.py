"""An audit's reasons, each found when it is first asked for."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyilp.dataset import Dataset
from pyilp.features.entities import Indices
from pyilp.reasons.explaining import Explainer
from pyilp.reasons.reason import Reason


class Reasons(Mapping[int, Reason]):
    """By position in `data.examples`, as each array is. `present` are the positions that were audited."""

    def __init__(
        self,
        data: Dataset,
        present: Indices,
        labels: NDArray[Any],
        suggested: NDArray[Any],
        doubtful: NDArray[np.bool_],
        causes: NDArray[Any],
    ):
        self._audited, self._causes = (data, present, labels[present], suggested[present]), causes
        places = np.flatnonzero(doubtful[present])
        self._places = dict(sorted(zip(present[places].tolist(), places.tolist(), strict=True)))
        self._found: dict[int, Reason] = {}

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(*self._audited)

    def __getitem__(self, position: int) -> Reason:
        if position not in self._found:
            place = self._places[position]
            self._found[position] = self._explainer.reason(place, self._causes[position])
        return self._found[position]

    def __contains__(self, position: object) -> bool:
        return position in self._places

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
