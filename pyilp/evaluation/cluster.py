"""Trials on a Dask cluster, whose workers share no disk with this process."""

import math
import uuid
import warnings
from collections.abc import Generator
from typing import Any

from joblib.parallel import get_active_backend

from pyilp.cluster.connection import connect, watched
from pyilp.evaluation import worker
from pyilp.evaluation.experiment import Experiment, Outcome, Trial

# Enough to keep a large cluster busy, and few enough that the scheduler's cost per task stays small.
_MAX_BATCHES = 2000


def active_client() -> Any:
    """The client of joblib's Dask backend, if the caller has chosen that backend."""
    backend, _ = get_active_backend()
    return getattr(backend, "client", None)


def through_scheduler(
    experiment: Experiment, trials: list[Trial], address: str
) -> Generator[Outcome, None, None]:
    with connect(address) as client:
        yield from on_cluster(experiment, trials, client)


def on_cluster(experiment: Experiment, trials: list[Trial], client: Any) -> Generator[Outcome, None, None]:
    """Yield the trials' outcomes as they finish. Dask reruns what a lost worker held."""
    from distributed import as_completed

    token, size = uuid.uuid4().hex, max(1, math.ceil(len(trials) / _MAX_BATCHES))
    # As a task's result the data reaches each worker once. Unlike scattered data, it outlives them all.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        payload = client.submit(bytes, worker.packed(experiment), key=f"pyilp-data-{token}")
    futures = [
        client.submit(
            worker.run_batch, token, payload, trials[at : at + size], key=f"pyilp-trials-{token}-{at}"
        )
        for at in range(0, len(trials), size)
    ]
    try:
        with watched(client):
            for future in as_completed(futures, loop=client.loop):
                yield from future.result()
    finally:
        if client.status == "running":
            client.cancel([payload, *futures])
