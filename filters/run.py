"""One run of a filter: its examples, its random numbers and the fits that it asks for."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from .fitting import Ballot, TrainTest, Voter, seeded

Progress = Callable[[int], object]

# About what it takes to start workers that import scikit-learn, and to hand work to running ones.
START_SECONDS = 3.0
HANDOVER_SECONDS = 0.2
BATCHES_PER_WORKER = 2


def make_generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31 - 1)
    return np.random.default_rng(random_state)


class FilterRun:
    """Examples go by their position in `X`, and labels by their code: their position in `classes`."""

    def __init__(
        self,
        X: Any,
        y: np.ndarray,
        trusted: np.ndarray,
        random_state: Any,
        n_jobs: int | None,
        progress: Progress | None,
    ):
        self.X, self.y, self.trusted, self.n_jobs, self.progress = X, y, trusted, n_jobs, progress
        self.classes, self.codes = np.unique(y, return_inverse=True)
        self.rng = make_generator(random_state)
        self.seed = int(self.rng.integers(2**31 - 1))
        self.n_fits = 0
        self._voters: dict[int, tuple[Any, Voter]] = {}
        self._overhead = START_SECONDS

    def folds(self, active: np.ndarray, n_folds: int) -> list[TrainTest]:
        """Divide examples at random into parts, and pair each part with the rest to train on."""
        n_parts = min(n_folds, len(active))
        part_of = self.rng.permutation(len(active)) % n_parts
        return [TrainTest(active[part_of != part], active[part_of == part]) for part in range(n_parts)]

    def ballots(
        self, estimator: Any, splits: Sequence[TrainTest], resampled: bool = False
    ) -> Iterator[Ballot]:
        """Fit a model per split, and yield their votes in order. `resampled` says that positions repeat."""
        for ballot in self._run(self._voter(estimator), splits, resampled):
            self.count_fits(1)
            yield ballot

    def count_fits(self, fits: int) -> None:
        self.n_fits += fits
        if self.progress:
            self.progress(fits)

    def _voter(self, estimator: Any) -> Voter:
        if id(estimator) not in self._voters:
            # Holding the estimator keeps its id from being reused.
            self._voters[id(estimator)] = estimator, Voter(seeded(estimator, self.seed), self.X, self.y)
        return self._voters[id(estimator)][1]

    def _run(self, voter: Voter, splits: Sequence[TrainTest], resampled: bool) -> Iterator[Ballot]:
        """Work in this process, until the time of the fits shows that workers would pay for themselves."""
        workers = 1 if self.n_jobs is None else effective_n_jobs(self.n_jobs)
        seconds: list[float] = []
        for done, split in enumerate(splits):
            left = len(splits) - done
            # The first fit may fill a cache, as each worker would have to: it is overhead, not a guide.
            if workers > 1 and done >= 2:
                saving = min(seconds[-2:]) * (left - -(-left // workers))
                if saving > self._overhead + max(seconds[0] - seconds[-1], 0):
                    yield from self._spread(voter, splits[done:], resampled, workers)
                    return
            start = time.perf_counter()
            ballot = voter.vote(split, resampled)
            seconds.append(time.perf_counter() - start)
            yield ballot

    def _spread(
        self, voter: Voter, splits: Sequence[TrainTest], resampled: bool, workers: int
    ) -> Iterator[Ballot]:
        self._overhead = HANDOVER_SECONDS
        size = max(len(splits) // (workers * BATCHES_PER_WORKER), 1)
        batches = (splits[start : start + size] for start in range(0, len(splits), size))
        jobs = (delayed(_vote_batch)(voter, batch, resampled) for batch in batches)
        for ballots in Parallel(n_jobs=workers, return_as="generator")(jobs):
            yield from ballots


def _vote_batch(voter: Voter, splits: Sequence[TrainTest], resampled: bool) -> list[Ballot]:
    return [voter.vote(split, resampled) for split in splits]
