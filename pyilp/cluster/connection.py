"""Reaching a Dask cluster, and running work on it. Dask schedules, spills, and reruns what a lost worker held."""

import logging
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import pyilp
from pyilp.errors import InputError, PyilpError, warn
from pyilp.extras import import_extra
from pyilp.progress import progress

Future: TypeAlias = Any
"""A result that stays on the cluster. As an argument of a task, it arrives as its value."""

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.02
_MERGED_AT_ONCE = 8
_PATIENCE_SECONDS = 20
"""Between two looks at whether the workers are stuck."""


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client of the scheduler at this address."""
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}). Give the address that the scheduler prints."
        ) from None
    # The client logs tracebacks when it loses the scheduler, which `watched` says in a line.
    log = logging.getLogger("distributed.client")
    disabled, log.disabled = log.disabled, True
    try:
        with client:
            yield client
    finally:
        log.disabled = disabled


@contextmanager
def watched(client: Any) -> Iterator[None]:
    """Says in plain words what befalls the cluster meanwhile."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError, FutureCancelledError

    if not client.nthreads():
        warn("the scheduler has no workers yet, so the work waits. Start some with `dask worker ADDRESS`.")
    try:
        yield
    except KilledWorker:
        raise PyilpError("the same work ended several workers in a row. Give them more memory.") from None
    except (FutureCancelledError, ClosedClientError):
        raise PyilpError(
            "the scheduler was lost. Run the same command again. A study resumes where it stopped."
        ) from None


def check_version(version: str) -> None:
    """On a worker, with the client's version."""
    if version != pyilp.__version__:
        raise PyilpError(
            f"a worker has pyilp {pyilp.__version__}, not {version}, so its results could differ. "
            "Install the same version on every machine."
        )


def _run(version: str, function: Callable[..., Any], *arguments: Any) -> Any:
    check_version(version)
    return function(*arguments)


class Cluster:
    def __init__(self, client: Any):
        self.client = client

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        key = f"pyilp-{function.__name__.strip('_')}-{uuid.uuid4().hex}"
        return self.client.submit(_run, pyilp.__version__, function, *arguments, key=key)

    def map(self, function: Callable[..., Any], firsts: Iterable[Any], *shared: Any) -> list[Future]:
        return [self.submit(function, first, *shared) for first in firsts]

    def reduce(self, merge: Callable[..., Any], futures: list[Future], *shared: Any) -> Future:
        """`merge` makes one result of a list of some, and may be given its own results."""
        while len(futures) > 1:
            groups = [futures[at : at + _MERGED_AT_ONCE] for at in range(0, len(futures), _MERGED_AT_ONCE)]
            futures = self.map(merge, groups, *shared)
        return futures[0]

    def gather(self, futures: Sequence[Future], doing: str, unit: str = "tasks") -> list[Any]:
        """The results, after a progress bar. A failure is raised as soon as it is known."""
        pending, looked, was_stuck = set(futures), time.monotonic(), False
        with progress(doing, len(pending), unit) as advance:
            while pending:
                time.sleep(_POLL_SECONDS)
                done = [future for future in futures if future in pending and future.done()]
                for future in (future for future in done if future.status != "finished"):
                    future.result()
                pending.difference_update(done)
                advance(len(done))
                if time.monotonic() > looked + _PATIENCE_SECONDS:
                    states = self.client.run(_is_stuck, on_error="ignore").values()
                    looked, is_stuck = time.monotonic(), bool(states) and all(states)
                    if is_stuck and was_stuck:
                        raise PyilpError(
                            "Dask has paused every worker, as it is near its memory limit. Restart them with "
                            "more memory, or lower --partition-rows."
                        )
                    was_stuck = is_stuck
        return list(self.client.gather(list(futures)))


def _is_stuck(dask_worker: Any) -> bool:
    return dask_worker.status.name == "paused" and not dask_worker.state.executing_count


@contextmanager
def cluster_at(address: str) -> Iterator[Cluster]:
    """For work on tables, which Dask's DataFrames shuffle."""
    for module in ("pyarrow", "dask.dataframe"):
        import_extra(module, "dask", "--scheduler")
    with connect(address) as client, client.as_current(), watched(client):
        yield Cluster(client)
