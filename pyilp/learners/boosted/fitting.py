"""Boosting for any kind of target: inner folds say how many rounds to grow, and calibrate the scores."""

from dataclasses import dataclass, replace

import numpy as np

from pyilp.dataset import Examples
from pyilp.export.boosted_model import BoostedModel
from pyilp.features.aggregates import Feature, Floats
from pyilp.features.entities import Indices
from pyilp.features.linked_labels import StoredLabels, is_of_labels
from pyilp.features.marks import choose_marks
from pyilp.features.paths import Walk
from pyilp.features.spelling import distinct_names_of
from pyilp.features.steps import Outline, graph_of
from pyilp.learners.boosted.candidates import Candidates, Columns
from pyilp.learners.boosted.growing import Grower
from pyilp.learners.boosted.objective import Objective
from pyilp.models.ensemble import Ensemble
from pyilp.models.vocabulary import vocabulary_of

_PARTS, _ENOUGH_HELD_OUT = 4, 600
"""The examples are dealt into parts. Each is held out in turn, until so many examples have been."""

_PATIENCE, _TOLERANCE = 20, 1e-3
"""Boosting stops when so many rounds have not lowered the held-out loss by this share of what it began with."""

_CELLS_PER_THREAD = 2_000_000
"""With less work, threads mostly wait for each other, and on a busy machine they do so a hundred times over."""


@dataclass(frozen=True)
class Boosting:
    objective: Objective
    most_rounds: int
    learning_rate: float
    linked_labels: bool
    budget: float
    n_threads: int
    seed: int

    def fit(self, X: Examples, y: Floats, weights: Floats) -> BoostedModel:
        """An example without weight is left out altogether."""
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        walk, everyone = Walk(graph_of(X.dataset), X.indices), np.arange(len(X))
        start = self.objective.start(y, weights)
        model = BoostedModel(
            Ensemble(start.tolist(), []), [], [], Outline.of(walk.graph), None, vocabulary_of(X.dataset)
        )
        if y.min() == y.max():
            return model
        candidates = Candidates(walk, self.objective, self.budget, self.linked_labels, self.seed)

        def grower(columns: Columns, train: Indices, held: Indices | None = None) -> Grower:
            parameters = self._parameters(len(X), len(columns.features))
            return Grower(columns.codes, y, weights, start, parameters, train, held)

        columns = candidates.columns(everyone, y, weights)
        if not columns.features:
            return model
        parts = self._held_out_parts(y)
        trains = (np.setdiff1d(everyone, held) for held in parts)
        growers = [
            grower(candidates.columns(train, y, weights), train, held)
            for train, held in zip(trains, parts, strict=True)
        ]
        n_rounds = self._best_round(growers, [weights[held].sum() for held in parts])
        sums, tested = np.vstack([each.held_out_sums(n_rounds) for each in growers]), np.concatenate(parts)
        growers.clear()

        # All the examples bear more rounds than those of an inner fold.
        final = grower(columns, everyone)
        for _ in range(min(self.most_rounds, round(n_rounds * (1 + 1 / _PARTS)))):
            final.grow()
        if not (features := [columns.features[at] for at in final.used_columns()]):
            return model
        start, factor = self.objective.calibrate(start, sums, y[tested], weights[tested])
        ensemble = Ensemble([float(f"{each:.7g}") for each in start], final.rounds(columns.bins, factor))
        model = replace(model, ensemble=ensemble, features=features, names=self._names(features))
        if not any(is_of_labels(feature.selection) for feature in features):
            return model
        return replace(
            model, stored=StoredLabels(X.dataset.keys[X.indices], y, choose_marks(walk, X.dataset))
        )

    def _parameters(self, n_examples: int, n_features: int) -> dict[str, object]:
        """Small trees with random thresholds on few features, since most data sets have more features than signal."""
        return {
            "learning_rate": self.learning_rate,
            "num_leaves": int(np.clip(np.sqrt(n_examples) / 5, 6, 63)),
            "min_data_in_leaf": int(np.clip(n_examples // 20, 1, 3)),
            "lambda_l2": min(1.5, n_examples / 50),
            "min_gain_to_split": 0.3,
            "extra_trees": True,
            "feature_fraction": min(1, 4 / np.sqrt(n_features)),
            "num_threads": min(self.n_threads, 1 + n_examples * n_features // _CELLS_PER_THREAD),
            "seed": self.seed,
            **self.objective.parameters,
        }

    def _held_out_parts(self, y: Floats) -> list[Indices]:
        order = np.lexsort((np.random.default_rng(self.seed).permutation(len(y)), self.objective.strata(y)))
        n_parts = min(_PARTS, len(y), -(-_PARTS * _ENOUGH_HELD_OUT // len(y)))
        return [np.sort(order[part::_PARTS]) for part in range(n_parts)]

    def _best_round(self, growers: list[Grower], sizes: list[float]) -> int:
        """It is 0 if no tree does better than the start."""
        losses: list[float] = []
        gained = 0
        for number in range(self.most_rounds + 1):
            for grower in growers if number else ():
                grower.grow()
            losses.append(
                round(float(np.average([each.held_out_loss() for each in growers], weights=sizes)), 10)
            )
            if losses[-1] < losses[gained] - _TOLERANCE * losses[0]:
                gained = number
            if number - gained >= _PATIENCE:
                break
        return int(np.argmin(losses))

    def _names(self, features: list[Feature]) -> list[str]:
        return distinct_names_of(
            replace(each, constant=self.objective.label_text(each.constant))
            if each.constant is not None and is_of_labels(each.selection)
            else each
            for each in features
        )
