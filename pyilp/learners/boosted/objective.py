"""All that boosting needs to know of a kind of target."""

from typing import ClassVar, Protocol

from pyilp.features.aggregates import Feature, Floats, Selection
from pyilp.features.entities import Indices


class Objective(Protocol):
    """`y` is a number for each example: a measurement, or the position of a class."""

    fewest_bins: ClassVar[int]
    """However few the examples, a feature may have so many thresholds."""

    @property
    def most_features(self) -> int:
        """Of those beyond an example's own values."""

    @property
    def parameters(self) -> dict[str, object]:
        """LightGBM's `objective` and `metric`, and what they take. The other parameters suit a loss near 1."""

    def strata(self, y: Floats) -> Indices:
        """Examples are dealt to the inner folds in this order, so that each fold gets its share."""

    def columns(self, y: Floats) -> Floats:
        """A row per example, with which a useful feature is correlated."""

    def start(self, y: Floats, weights: Floats) -> Floats:
        """The best constant for each of LightGBM's scores."""

    def calibrate(self, start: Floats, sums: Floats, y: Floats, weights: Floats) -> tuple[Floats, float]:
        """A new start and a factor for the leaves, from their sums on held-out examples."""

    def of_labels(self, selection: Selection) -> list[Feature]:
        """The features to make of linked examples' labels."""

    def label_text(self, constant: str) -> str:
        """For a feature's name: what a constant of those features stands for."""
