"""Files the answers to tests in the cache's entries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions, from_mask
from pyilp.coverage.cover import CachedCover
from pyilp.language.refinements import Constants

_DENSE = 2**21
"""Bytes of bitsets. Up to here they are set a byte for each bit, which is quicker."""


class Hits(NamedTuple):
    """Each time that a test succeeded: its place in `tests`, the example, and the value if one was measured."""

    tests: Sequence[tuple[CachedCover, Constants]]
    numbers: Positions
    positions: Positions
    values: NDArray[np.float64] | None

    def file(self, width: int) -> int:
        """Returns the bytes added."""
        return self._file_covers(width) if self.values is None else self._file_extremes(self.values, width)

    def _file_covers(self, width: int) -> int:
        size = (width + 7) // 8
        if len(self.tests) * size <= _DENSE:
            mask = np.zeros((len(self.tests), width), dtype=np.bool_)
            mask[self.numbers, self.positions] = True
            packed = np.packbits(mask, 1, "little")
        else:
            packed = np.zeros((len(self.tests), size), dtype=np.uint8)
            np.bitwise_or.at(
                packed, (self.numbers, self.positions >> 3), (1 << (self.positions & 7)).astype(np.uint8)
            )
        data, added = packed.tobytes(), 0
        for number, (entry, constants) in enumerate(self.tests):
            bits = int.from_bytes(data[number * size : (number + 1) * size], "little")
            if bits:
                before = entry.covers.get(constants)
                entry.covers[constants] = bits if before is None else before | bits
                entry.succeeds = entry.succeeds | bits if entry.succeeds else bits
                added += (100 + size) * (before is None)
        return added

    def _file_extremes(self, measured: NDArray[np.float64], width: int) -> int:
        parts: Sequence[Positions | slice] = [slice(None)]
        if len(self.tests) != 1:
            by_test = np.argsort(self.numbers, kind="stable")
            parts = np.split(by_test, np.searchsorted(self.numbers[by_test], np.arange(1, len(self.tests))))
        added = 0
        for (entry, constants), own in zip(self.tests, parts, strict=False):
            positions, values = self.positions[own], measured[own]
            if len(positions):
                if constants not in entry.extremes:
                    entry.extremes[constants] = np.full((2, width), np.inf)
                    added += 16 * width
                lowest, highest = entry.extremes[constants]
                np.minimum.at(lowest, positions, values)
                np.minimum.at(highest, positions, -values)
                entry.succeeds |= from_mask(lowest < np.inf)
        return added
