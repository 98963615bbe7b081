"""How fast studies run: the first paper's design against plain fits, and two jobs against one.

Run as `python -m benchmarks.study_speed`, on two idle cores. Times are wall times, from cold caches.
"""

import dataclasses
import itertools
import statistics
import time
import warnings

import pyilp
from benchmarks.plain import fit_plain
from benchmarks.reproductions import DATA
from pyilp.bongard import generate_bongard
from pyilp.evaluation import flip_labels, study
from pyilp.evaluation.design import PRESETS
from pyilp.readers.loading import load_text

PRESET = "verbaeten2002"
PLAIN_FITS_PER_LEVEL = 3
STUDY_SECONDS = 60


def paper_ratio(data: pyilp.Dataset) -> float:
    """The preset's number of fits times a plain fit, over the time of one repeat on two cores."""
    data.cache.clear()
    seconds, fits = timed_study(data, repeats=1, n_jobs=2)
    return fits * plain_seconds(data) / seconds


def two_job_speedup() -> float:
    """The time of one job over that of two, on as many repeats as take one job about a minute."""
    text = generate_bongard(392).text
    with load_text(text, "drawings") as data:
        cold, _ = timed_study(data, repeats=1, n_jobs=1)
        warm, _ = timed_study(data, repeats=1, n_jobs=1, seed=1)
    repeats = 1 + max(0, round((STUDY_SECONDS - cold) / warm))
    seconds = []
    for n_jobs in (1, 2):
        with load_text(text, "drawings") as data:
            seconds.append(timed_study(data, repeats=repeats, n_jobs=n_jobs)[0])
    return seconds[0] / seconds[1]


def timed_study(data: pyilp.Dataset, **settings: int) -> tuple[float, int]:
    """The preset's seconds and its number of fits."""
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        runs = study(data, preset=PRESET, **settings).runs
    return time.perf_counter() - started, int(runs["fits"].sum())


def plain_seconds(data: pyilp.Dataset) -> float:
    """The mean time of a plain fit on nine tenths of the examples, over the preset's noise levels."""
    design = PRESETS[PRESET]
    settings = dataclasses.replace(data.settings, **design.tilde_parameters)
    seconds = []
    for level, fold in itertools.product(design.noise, range(PLAIN_FITS_PER_LEVEL)):
        train = [at for at in range(len(data)) if at % design.folds != fold]
        labels = flip_labels(data.labels[train], level / 100, seed=fold).values
        started = time.perf_counter()
        fit_plain(data.examples[train], labels, settings)
        seconds.append(time.perf_counter() - started)
    return statistics.mean(seconds)


def main() -> None:
    ratio = paper_ratio(pyilp.load(DATA / "ace" / "bongard-keys"))
    print(f"{PRESET} on two cores against as many plain fits: {ratio:.0f} times faster", flush=True)
    print(f"two jobs against one, on a study of about a minute: {two_job_speedup():.2f} times faster")


if __name__ == "__main__":
    main()
