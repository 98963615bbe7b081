"""A Dask cluster of real processes on loopback, for the benchmark and the tests."""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def local_cluster(n_workers, memory_limit=None):
    """Yields a client and the workers' processes. They work in a folder of their own.

    With a `memory_limit`, these are Dask's nannies, which restart a worker that reaches it.
    """
    import distributed

    worker = ["worker", "--nthreads", "1", "--local-directory", "."]
    worker += ["--memory-limit", memory_limit] if memory_limit else ["--no-nanny"]
    with tempfile.TemporaryDirectory() as folder:
        processes = [
            subprocess.Popen(
                [sys.executable, "-m", "dask", *command, *_LOOPBACK, "--scheduler-file", "scheduler.json"],
                cwd=folder,
                stderr=subprocess.DEVNULL,
            )
            for command in [["scheduler", "--port", "0"], *[worker] * n_workers]
        ]
        try:
            file = Path(folder, "scheduler.json")
            with distributed.Client(scheduler_file=file, timeout=120, set_as_default=False) as client:
                client.wait_for_workers(n_workers, timeout=120)
                yield client, processes[1:]
        finally:
            for process in processes:
                process.kill()
                process.wait()
