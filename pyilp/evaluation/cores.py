"""Trials on this machine's cores."""

import math
import uuid
from collections.abc import Generator
from concurrent.futures.process import BrokenProcessPool
from typing import TYPE_CHECKING

from joblib import Parallel, delayed, effective_n_jobs

from pyilp.errors import warn
from pyilp.evaluation import worker
from pyilp.evaluation.experiment import Experiment, Outcome, Trial

if TYPE_CHECKING:
    from filters.run import SMALLEST_WORK
else:
    from pyilp.filters.run import SMALLEST_WORK

_BATCHES_PER_WORKER = 25


def on_cores(
    experiment: Experiment, trials: list[Trial], n_jobs: int | None
) -> Generator[Outcome, None, None]:
    """Yield the trials' outcomes as they finish."""
    left, workers = dict.fromkeys(trials), min(effective_n_jobs(n_jobs), len(trials))
    subjects = [experiment.subjects[trial.subject] for trial in trials]
    work = sum(len(each.data) * len(each.learners) * len(each.filters) for each in subjects)
    if workers > 1 and work >= SMALLEST_WORK:
        token, payload = uuid.uuid4().hex, worker.packed(experiment)
        size = math.ceil(len(trials) / (workers * _BATCHES_PER_WORKER))
        batches = (trials[at : at + size] for at in range(0, len(trials), size))
        pool = Parallel(workers, return_as="generator_unordered", batch_size=1)
        try:
            for outcomes in pool(delayed(worker.run_batch)(token, payload, batch) for batch in batches):
                for outcome in outcomes:
                    del left[outcome.trial]
                    yield outcome
        except BrokenProcessPool:
            warn("a worker process failed, so this one did its work. If memory is short, use fewer jobs.")
    with worker.one_thread():
        yield from map(experiment.run, left)
