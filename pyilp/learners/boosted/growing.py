"""The only code that speaks to LightGBM. It grows the trees, which are then copied out of it."""

import math
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from pyilp.errors import PyilpError
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.learners.boosted.bins import Bins, Codes
from pyilp.models.ensemble import Comparison, Node

_REPEATABLE = {"deterministic": True, "force_col_wise": True, "verbosity": -1}
_CODES_ARE_BINS = {"min_data_in_bin": 1, "max_bin": 257, "feature_pre_filter": False}


def _lightgbm() -> ModuleType:
    try:
        import lightgbm
    except OSError as error:
        raise PyilpError(
            f"the learner boosted needs LightGBM, which could not load ({str(error).splitlines()[0]}). It needs the "
            "OpenMP runtime: apt install libgomp1, dnf install libgomp, or brew install libomp."
        ) from None
    return lightgbm  # type: ignore[no-any-return]


class Grower:
    """Boosts from the scores `start` on the examples at `train`, and watches those at `held`."""

    def __init__(
        self,
        codes: Codes,
        y: Floats,
        weights: Floats,
        start: Floats,
        parameters: Mapping[str, object],
        train: Indices,
        held: Indices | None = None,
    ):
        lightgbm, chosen = _lightgbm(), {**parameters, **_REPEATABLE, **_CODES_ARE_BINS}

        def part(rows: Indices, like: Any = None) -> Any:
            scores = np.repeat(start, len(rows))
            return lightgbm.Dataset(
                codes[rows], y[rows], weight=weights[rows], init_score=scores, reference=like, params=chosen
            )

        self._booster, self._n_scores = lightgbm.Booster(chosen, seen := part(train)), len(start)
        self._sizes = [0]
        """The rounds that LightGBM holds after each that was asked for. It drops one that finds no split."""
        if held is not None:
            self._held = codes[held]
            self._booster.add_valid(part(held, seen), "held out")

    def grow(self) -> None:
        self._booster.update()
        self._sizes.append(self._booster.current_iteration())

    def held_out_loss(self) -> float:
        return float(self._booster.eval_valid()[0][2])

    def held_out_sums(self, n_rounds: int) -> Floats:
        """Of the leaves of the first rounds, with a column for each score."""
        if not self._sizes[n_rounds]:
            return np.zeros((len(self._held), self._n_scores))
        found = self._booster.predict(
            self._held, raw_score=True, num_iteration=self._sizes[n_rounds], num_threads=1
        )
        return np.asarray(found).reshape(len(self._held), self._n_scores)

    def used_columns(self) -> list[int]:
        return np.flatnonzero(self._booster.feature_importance()).tolist()

    def rounds(self, bins: Sequence[Bins], factor: float) -> list[list[Node]]:
        """The trees, with values for thresholds. Their columns are places in `used_columns`."""
        places = {column: place for place, column in enumerate(self.used_columns())}

        def copied(node: dict[str, Any]) -> Node:
            if "leaf_value" in node:
                return float(f"{factor * node['leaf_value']:.7g}")
            column, sides = node["split_feature"], (node["left_child"], node["right_child"])
            left_size, right_size = (side.get("leaf_count", side.get("internal_count")) for side in sides)
            # Where no training value was missing, a missing one goes with the most.
            missing_left = node["default_left"] if node["missing_type"] == "NaN" else left_size >= right_size
            left, right, threshold = *map(copied, sides), bins[column].threshold(node["threshold"])
            if math.isinf(threshold):
                present, other = (left, right) if threshold > 0 else (right, left)
                return Comparison(places[column], "<", math.inf, present, other, node["split_gain"])
            operator, yes, no = (">", right, left) if missing_left else ("=<", left, right)
            return Comparison(places[column], operator, threshold, yes, no, node["split_gain"])

        trees = [copied(tree["tree_structure"]) for tree in self._booster.dump_model()["tree_info"]]
        return [trees[at : at + self._n_scores] for at in range(0, len(trees), self._n_scores)]
