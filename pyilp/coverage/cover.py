"""What the cache knows about one refinement in one context."""

import numpy as np
from numpy.typing import NDArray

from pyilp.language.refinements import Constants


class CachedCover:
    """All of it holds for the examples in `known`, and none of it depends on a label."""

    __slots__ = ("covers", "extremes", "known", "succeeds")

    def __init__(self) -> None:
        self.known = 0
        self.succeeds = 0
        """The examples on which any of the refinement's tests can succeed."""
        self.covers: dict[Constants, int] = {}
        """For each choice of constants, the examples that it covers."""
        self.extremes: dict[Constants, NDArray[np.float64]] = {}
        """For a comparison: row 0 holds each example's lowest value, and row 1 its highest, negated, so that a
        test on either row holds up to a bound. An example without a value has infinity."""


IDLE = CachedCover()
"""Stands for a refinement that is known, without asking, to divide none of a candidate set's examples.

It stays empty, and the refinement is idle in every longer query too.
"""
