"""How fast one repeat of the first paper's study runs: against plain fits, and with two jobs against one.

Run as `python -m benchmarks.study_speed`, on two idle cores. Each study starts from newly loaded data.
"""

import dataclasses
import statistics
import time
import warnings
from typing import NamedTuple

import pyilp
from benchmarks.plain import fit_plain
from benchmarks.reproductions import DATA
from pyilp.evaluation import flip_labels, study
from pyilp.evaluation.design import PRESETS

BONGARD = DATA / "ace" / "bongard-keys"
PRESET = "verbaeten2002"


class Timing(NamedTuple):
    wall: float
    cpu: float
    """Of this process alone."""
    fits: int


def timed_study(n_jobs: int) -> Timing:
    with pyilp.load(BONGARD) as data, warnings.catch_warnings(action="ignore"):
        wall, cpu = time.perf_counter(), time.process_time()
        runs = study(data, preset=PRESET, repeats=1, n_jobs=n_jobs).runs
        return Timing(time.perf_counter() - wall, time.process_time() - cpu, int(runs["fits"].sum()))


def plain_seconds(data: pyilp.Dataset) -> float:
    """The mean CPU time of a plain fit on nine tenths of the examples, over the preset's noise levels."""
    design = PRESETS[PRESET]
    settings = dataclasses.replace(data.settings, **design.tilde_parameters)
    seconds = []
    for fold, level in enumerate(design.noise):
        train = [at for at in range(len(data)) if at % design.folds != fold]
        labels = flip_labels(data.labels[train], level / 100, seed=fold).values
        started = time.process_time()
        fit_plain(data.examples[train], labels, settings)
        seconds.append(time.process_time() - started)
    return statistics.mean(seconds)


def main() -> None:
    one, plain = timed_study(1), plain_seconds(pyilp.load(BONGARD))
    print(
        f"{PRESET} on one core: {one.cpu:.1f} s, {one.fits * plain / one.cpu:.0f} times faster than as many plain fits"
    )
    print(f"two jobs against one, in wall time: {one.wall / timed_study(2).wall:.2f} times faster")


if __name__ == "__main__":
    main()
