"""One trial: corrupt a training fold once, then run every learner and filter on it."""

import itertools
import re
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from pyilp.dataset import Dataset
from pyilp.errors import InputError
from pyilp.evaluation.design import ATTRIBUTES, Design
from pyilp.evaluation.folds import assign_folds, check_folds
from pyilp.evaluation.measures import filter_measures
from pyilp.evaluation.noise import (
    Corrupted,
    corrupt_attributes,
)
from pyilp.evaluation.scoring import SCORINGS, Fold, Scoring
from pyilp.evaluation.subjects import Subject
from pyilp.filters import NoFilter
from pyilp.methods import NO_FILTER, resolve_filter
from pyilp.readers.tables.frames import from_tables

_FOLDS, _NOISE, _FILTER, _REDUCTION = range(4)
_SEEN = " (First seen with "


class Trial(NamedTuple):
    subject: int
    repeat: int
    fold: int
    noise: float


class Outcome(NamedTuple):
    trial: Trial
    runs: list[dict[str, Any]]
    """JSON values, a dict per learner and filter."""
    warnings: list[str]


@dataclass
class Experiment:
    subjects: list[Subject]
    design: Design
    _folds: dict[tuple[int, int], np.ndarray] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        """Refuse now what would otherwise fail midway."""
        for subject in self.subjects:
            if subject.test is None:
                check_folds(subject.name, subject.groups, self.design.folds)
            if self.design.noise_kind == ATTRIBUTES:
                if subject.data.table is None:
                    raise InputError(f"attribute noise needs a single table, which {subject.name} is not.")
                continue
            try:
                self._noisy_labels(subject, subject.data.labels, max(self.design.noise), seed=0)
            except InputError as error:
                raise InputError(str(error), subject.name) from None

    @property
    def scoring(self) -> Scoring:
        return SCORINGS[self.subjects[0].data.kind]

    def trials(self) -> list[Trial]:
        return [
            Trial(at, *rest)
            for at, subject in enumerate(self.subjects)
            for rest in itertools.product(
                range(self.design.repeats),
                range(self.design.folds if subject.test is None else 1),
                self.design.noise,
            )
        ]

    def run(self, trial: Trial) -> Outcome:
        subject, runs, messages = self.subjects[trial.subject], [], []
        # Copying a table for attribute noise would repeat what loading it warned of.
        with warnings.catch_warnings(action="ignore"), self._split(trial) as split:
            for name, filter_name in itertools.product(subject.learners, subject.filters):
                with warnings.catch_warnings(record=True, action="always", category=UserWarning) as raised:
                    run = self._run(trial, split, subject.learners[name], filter_name)
                runs.append({"learner": name, "filter": filter_name} | run)
                method = name if filter_name == NO_FILTER else f"{name} + {filter_name}"
                level = f" at {trial.noise:g} % noise" if trial.noise else ""
                messages += [f"{each.message}{_SEEN}{method} on {subject.name}{level}.)" for each in raised]
        return Outcome(trial, runs, distinct_warnings(messages))

    def _seed(self, purpose: int, repeat: int, fold: int = 0, noise: float = 0) -> int:
        """A run's random choices do not depend on what else the study holds, or on who runs it."""
        return _spawned(self.design.seed, (purpose, repeat, fold, round(noise * 10**6)))

    def _parts(self, trial: Trial) -> tuple[np.ndarray, np.ndarray]:
        """Which examples to learn from, and which to test on."""
        subject, key = self.subjects[trial.subject], (trial.subject, trial.repeat)
        if subject.periods is not None and subject.known_from is not None:
            return subject.known_from <= trial.fold, subject.periods == trial.fold
        if key not in self._folds:
            seed = self._seed(_FOLDS, trial.repeat)
            self._folds[key] = assign_folds(
                subject.data.kind.strata(subject.data.labels), subject.groups, self.design.folds, seed
            )
        return self._folds[key] != trial.fold, self._folds[key] == trial.fold

    @contextmanager
    def _split(self, trial: Trial) -> Iterator[Fold]:
        subject = self.subjects[trial.subject]
        X, y = subject.data.examples, subject.data.labels
        if subject.test is not None:
            test = subject.test
            clean = np.zeros(len(y), dtype=bool)
            yield Fold(X, y, y, clean, test.examples, test.labels, subject.classes, test.labels)
            return
        (train, held), seed = self._parts(trial), self._seed(_NOISE, *trial[1:])
        if self.design.noise_kind != ATTRIBUTES:
            labels, noisy = self._noisy_labels(subject, y[train], trial.noise, seed)
            yield Fold(X[train], labels, y[train], noisy, X[held], y[held], subject.classes, y)
            return
        table, noisy = corrupt_attributes(X[train].to_frame(), trial.noise / 100, seed=seed)
        table = pd.concat([table, X[held].to_frame()], ignore_index=True)
        with _as_dataset(table, [*y[train], *y[held]], subject.data.task) as copy:
            train_X, test_X = (copy.examples[part] for part in np.split(np.arange(len(y)), [len(noisy)]))
            yield Fold(train_X, y[train], y[train], noisy, test_X, y[held], subject.classes, y)

    def _noisy_labels(self, subject: Subject, y: np.ndarray, level: float, seed: int) -> Corrupted:
        return self.scoring.corrupt(self.design, y, subject.classes, level / 100, seed)

    def _run(self, trial: Trial, split: Fold, learner: Any, filter_name: str) -> dict[str, Any]:
        started = time.perf_counter()
        subject, seed = self.subjects[trial.subject], self._seed(_FILTER, *trial[1:])
        cleaner = resolve_filter(
            subject.filters[filter_name],
            learner,
            seed=seed,
            relabel=self.design.relabel,
            n_jobs=self.design.jobs_per_fit,
            task=subject.data.task,
        )
        X, y = (split.X, split.y) if isinstance(cleaner, NoFilter) else cleaner.fit_resample(split.X, split.y)
        run = self._tested(learner, X, y, split, self.design.keeps_answers)
        run |= {"seconds": time.perf_counter() - started, "fits": 1}
        run |= {"n_train": len(split.y), "n_test": len(split.test_y), "n_noisy": int(split.noisy.sum())}
        if isinstance(cleaner, NoFilter):
            return run
        drops = cleaner.action == "drop"
        run |= filter_measures(split.noisy, cleaner.flagged_, None if drops else self._still_wrong(split, y))
        run["rounds"] = int(cleaner.n_rounds_) if cleaner.iterate else None
        run["fits"] += int(cleaner.n_fits_)
        if drops and (self.design.control is None or filter_name in self.design.control):
            rng = np.random.default_rng(self._seed(_REDUCTION, *trial[1:]))
            kept = np.sort(rng.permutation(len(split.y))[: len(y)])
            control = self._tested(learner, split.X[kept], split.y[kept], split)
            score = self.scoring.measures[0]
            run |= {
                "rdr_nodes": control["nodes"],
                f"rdr_{score}": control[score],
                "fits": run["fits"] + 1,
            }
        return run

    def _tested(
        self, learner: Any, X: Any, y: np.ndarray, split: Fold, with_answers: bool = False
    ) -> dict[str, Any]:
        model = clone(learner).fit(X, y)
        predicted, nodes = np.asarray(model.predict(split.test_X)), getattr(model, "n_nodes_", None)
        run = self.scoring.figures(predicted, split) | {"nodes": None if nodes is None else int(nodes)}
        return run | ({"answers": self.scoring.answers(model, predicted, split)} if with_answers else {})

    def _still_wrong(self, split: Fold, y: np.ndarray) -> np.ndarray:
        return np.asarray((y != split.clean_y) | (split.noisy & (self.design.noise_kind == ATTRIBUTES)))


@lru_cache(maxsize=8)
def _spawned(seed: int, key: tuple[int, ...]) -> int:
    return int(np.random.SeedSequence(seed, spawn_key=key).generate_state(1)[0])


def distinct_warnings(messages: Iterable[str]) -> list[str]:
    """Keep the first of the warnings that differ only in numbers, quoted names and place, as those of folds do."""
    first: dict[str, str] = {}
    for message in messages:
        first.setdefault(re.sub(r"'.*'|\d+", "", message.partition(_SEEN)[0]), message)
    return list(first.values())


def _as_dataset(table: pd.DataFrame, labels: list[Any], task: str) -> Dataset:
    """Each column keeps its kind, which would otherwise be inferred anew from the corrupted values."""
    numeric = list(table.select_dtypes("number"))
    categorical = [name for name in table if name not in numeric]
    target = "class of " + max(table, key=len, default="row")
    return from_tables(
        table.assign(**{target: labels}), target, numeric=numeric, categorical=categorical, task=task
    )
