"""What runs in a worker process, on this machine or another."""

import pickle
import threading
import warnings
from typing import cast

import cloudpickle
from threadpoolctl import threadpool_limits

import pyilp
from pyilp.cluster.connection import check_version
from pyilp.evaluation.experiment import Experiment, Outcome, Trial

# Holding the experiment between batches keeps its data loaded and its coverage cached.
_current: dict[str, Experiment] = {}
# A Dask worker may have several threads, but there is one Prolog engine and one warnings filter.
_lock = threading.Lock()


def packed(experiment: Experiment) -> bytes:
    return bytes(pyilp.__version__.encode() + b"\n" + cloudpickle.dumps(experiment))


def _unpacked(payload: bytes) -> Experiment:
    version, _, pickled = payload.partition(b"\n")
    check_version(version.decode())
    with warnings.catch_warnings(action="ignore"):  # The parent has warned of the same data.
        return cast(Experiment, pickle.loads(pickled))


def run_batch(token: str, payload: bytes, trials: list[Trial]) -> list[Outcome]:
    """Run trials of the experiment called `token`. `payload` is read on a process's first call only."""
    with _lock, one_thread():
        if token not in _current:
            _current.clear()
            _current[token] = _unpacked(payload)
        return [_current[token].run(trial) for trial in trials]


def one_thread() -> threadpool_limits:
    """Native threads would compete with the other workers, and their number can change how ties fall."""
    return threadpool_limits(limits=1)
