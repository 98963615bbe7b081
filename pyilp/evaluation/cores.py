"""Trials on this machine's cores.

`joblib.Parallel` would leave this process idle, with its data loaded and its cache warm, while workers
spend seconds on imports. So this process works too, and helpers from joblib's executor join when ready.
"""

import functools
import math
import os
import queue
import signal
import threading
import time
from collections import deque
from collections.abc import Generator

from joblib import effective_n_jobs
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from pyilp.errors import warn
from pyilp.evaluation import worker
from pyilp.evaluation.experiment import Experiment, Outcome, Trial

START_SECONDS = 3.0
"""With less work left than this, a helper would come too late."""
# A helper idles between batches, until this busy process's threads have had their turns.
_BATCH_SECONDS = 1.5
_TOKEN = "local"


def on_cores(
    experiment: Experiment, trials: list[Trial], n_jobs: int | None
) -> Generator[Outcome, None, None]:
    """Yield the trials' outcomes as they finish."""
    crew = _Crew(experiment, trials, min(effective_n_jobs(n_jobs), len(trials)) - 1)
    try:
        with worker.one_thread():
            for _ in trials:
                yield crew.next_outcome()
    finally:
        crew.dismiss()


class _Crew:
    """This process takes trials from the front and helpers from the back, so few load the same data set."""

    def __init__(self, experiment: Experiment, trials: list[Trial], n_helpers: int):
        self.experiment, self.total, self.n_helpers = experiment, len(trials), n_helpers
        self.todo = deque(trials)
        self.lent: dict[Trial, float] = {}
        """The trials that helpers hold. For a helper's first, when it was taken; for the rest, minus infinity."""
        self.own_seconds: list[float] = []
        self.reports: queue.SimpleQueue[Outcome | Exception] = queue.SimpleQueue()
        self.executors: list[ProcessPoolExecutor] = []
        self.lock = threading.Lock()
        self.dismissed = threading.Event()
        self.started = time.monotonic()
        self.payload = functools.cache(lambda: worker.packed(experiment))
        for _ in range(n_helpers):
            threading.Thread(target=self._supervise, daemon=True).start()

    def next_outcome(self) -> Outcome:
        while True:
            if self.reports.empty():
                with self.lock:
                    trial = self.todo.popleft() if self.todo else self._take_back()
                if trial is not None:
                    started = time.monotonic()
                    outcome = self.experiment.run(trial)
                    self.own_seconds.append(time.monotonic() - started)
                    return outcome
            report = self.reports.get()
            if isinstance(report, BrokenProcessPool):
                warn("a worker process failed, so others did its work. If memory is short, use fewer jobs.")
            elif isinstance(report, Exception):
                raise report
            else:
                return report

    def dismiss(self) -> None:
        self.dismissed.set()
        with self.lock:
            for executor in self.executors:
                executor.shutdown(kill_workers=True)

    def _take_back(self) -> Trial | None:
        """A helper's first trial fills its cache, as ours did. Redo it here if that would end sooner."""
        for trial, taken in self.lent.items():
            if self.own_seconds and taken + self.own_seconds[0] > time.monotonic() + self.own_seconds[-1]:
                del self.lent[trial]
                return trial
        return None

    def _supervise(self) -> None:
        """Start one helper once the work looks long enough, and keep it busy."""
        while not self.dismissed.wait(0.25):
            pace = (time.monotonic() - self.started) / max(1, self.total - len(self.todo))
            if pace * len(self.todo) >= START_SECONDS:
                break
        batch: list[Trial] = []
        try:
            executor = self._start_helper()
            size = 1
            while executor is not None and (batch := self._lend(size, first=not batch)):
                asked = time.monotonic()
                outcomes = executor.submit(worker.run_batch, _TOKEN, None, batch).result()
                for outcome in outcomes:
                    if self._returned(outcome.trial):
                        self.reports.put(outcome)
                size = int(_BATCH_SECONDS * len(batch) / (time.monotonic() - asked))
        except Exception as error:
            self.todo.extend([trial for trial in batch if self._returned(trial)])
            self.reports.put(error)

    def _start_helper(self) -> ProcessPoolExecutor | None:
        with self.lock:
            if self.dismissed.is_set():
                return None
            executor = ProcessPoolExecutor(1, initializer=_enlist, initargs=(os.getpid(), self.payload()))
            self.executors.append(executor)
            ready = executor.submit(worker.run_batch, _TOKEN, None, [])
        ready.result()
        return executor

    def _lend(self, size: int, first: bool) -> list[Trial]:
        """Batches shrink towards the end, so that everyone finishes together."""
        with self.lock:
            share = len(self.todo) // (2 * (self.n_helpers + 1))
            batch = [self.todo.pop() for _ in range(min(len(self.todo), max(1, min(size, share))))]
            self.lent |= dict.fromkeys(batch, time.monotonic() if first else -math.inf)
            return batch

    def _returned(self, trial: Trial) -> bool:
        """End a loan. False if this process has taken the trial back."""
        with self.lock:
            return self.lent.pop(trial, None) is not None


def _enlist(parent: int, payload: bytes) -> None:
    # Ctrl-C is the parent's to handle: it ends its helpers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    worker.run_batch(_TOKEN, payload, [])


def _end_with(parent: int) -> None:
    """A parent that was killed cannot end its helpers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
