"""Tilde's speed, as ratios of CPU time within this run. `benchmarks.scale` has the figures for large data.

Run as `python -m benchmarks.speed [PART...]`, on two idle cores. It needs the real data sets in ../shared/data.
"""

import argparse
import compileall
import os
import resource
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import pyilp
from benchmarks import study_speed
from benchmarks.plain import PlainTilde
from benchmarks.reproductions import DATA
from benchmarks.study_speed import BONGARD
from pyilp.evaluation import flip_labels
from pyilp.filters import make_filter

NOISE = 0.2


def seconds(work: Callable[[], object]) -> float:
    """Of CPU, with the processes that it has run."""

    def so_far() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    started = so_far()
    work()
    return so_far() - started


def report(what: str, ours: float, theirs: float, baseline: str = "plain") -> None:
    print(
        f"{what}: {1000 * ours:.4g} ms, {baseline} {1000 * theirs:.4g} ms, {theirs / ours:.1f} times faster"
    )


def noisy(data: pyilp.Dataset, seed: int, rate: float = NOISE) -> Any:
    return flip_labels(data.labels, rate, seed=seed).values


def from_cold(path: Path, work: Callable[[pyilp.Dataset, int], object], runs: int) -> float:
    """The median time, on a newly loaded data set each run, so that not even Prolog's indexes exist."""
    times = []
    for seed in range(runs):
        with pyilp.load(path) as data:
            times.append(seconds(lambda: work(data, seed)))  # noqa: B023
    return statistics.median(times)


def cold() -> None:
    """A first fit against the plain baseline."""
    for name, rate, depth, runs in (
        ("bongard-keys", NOISE, None, 9),
        ("mutagenesis", 0, None, 3),
        ("carcinogenesis", 0, None, 1),
        ("yeast", 0, 6, 1),
    ):

        def fitting(learner: Any, rate: float = rate, depth: int | None = depth) -> Any:
            def fit(data: pyilp.Dataset, seed: int) -> None:
                data.settings = replace(data.settings, max_depth=depth)
                learner.fit(data.examples, noisy(data, seed, rate))

            return fit

        ours, plain = (
            from_cold(DATA / "ace" / name, fitting(learner), runs)
            for learner in (pyilp.TildeClassifier(), PlainTilde())
        )
        report(f"cold fit, {name}, {rate:.0%} noise{f', depth {depth}' if depth else ''}", ours, plain)


def repeated() -> None:
    """A fit from the cache, against the plain baseline and against scikit-learn's tree on coin flips."""
    data = pyilp.load(BONGARD)
    coins = np.random.default_rng(0).integers(0, 2, (len(data), 100))
    labellings = [noisy(data, seed) for seed in range(9)]

    def median_fit(learner: Any, X: Any, runs: int) -> float:
        times = [seconds(lambda y=y: learner.fit(X, y)) for y in labellings for _ in range(runs)]
        return statistics.median(times)

    ours = median_fit(pyilp.TildeClassifier(), data.examples, 25)
    report("repeated fit", ours, median_fit(PlainTilde(), data.examples, 1))
    report(
        "repeated fit", ours, median_fit(DecisionTreeClassifier(random_state=0), coins, 25), "scikit-learn"
    )


def filtering() -> None:
    """IM(10) and the default audit, both from cold."""

    def majority(learner: Any) -> Any:
        return lambda data, seed: make_filter("IM(10)", learner, random_state=seed).fit_resample(
            data.examples, noisy(data, seed)
        )

    def audit(data: pyilp.Dataset, seed: int) -> None:
        data.labels = noisy(data, seed)
        pyilp.audit(data)

    ours, plain = (from_cold(BONGARD, majority(each), 1) for each in (pyilp.TildeClassifier(), PlainTilde()))
    report("IM(10) from cold", ours, plain)
    one_fit = from_cold(BONGARD, lambda data, seed: PlainTilde().fit(data.examples, noisy(data, seed)), 9)
    clean_fit = from_cold(BONGARD, lambda data, seed: PlainTilde().fit(data.examples, data.labels), 9)
    command = [sys.executable, "-m", "pyilp", "audit", BONGARD]
    whole = statistics.median(
        seconds(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(3)
    )
    for what, took in (("pyilp.audit from cold", from_cold(BONGARD, audit, 3)), ("pyilp audit", whole)):
        print(
            f"{what}: {took:.2f} s, as long as {took / one_fit:.1f} plain fits at {NOISE:.0%} noise, "
            f"or {took / clean_fit:.0f} on clean labels"
        )


def studies() -> None:
    study_speed.main()


def start() -> None:
    """Whole processes, taking turns."""
    # An installed package is compiled, and a checkout may not be yet.
    for package in (pyilp, pyilp.filters):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    commands = (
        [Path(sys.executable).with_name("pyilp"), "learn", BONGARD],
        [sys.executable, "-c", "import numpy, pyswip"],
    )
    times = [
        [seconds(lambda c=c: subprocess.run(c, check=True, capture_output=True)) for c in commands]
        for _ in range(11)
    ]
    ours, floor = np.median(times, axis=0)
    print(
        f"pyilp learn: {ours:.3f} s, importing numpy and pyswip {floor:.3f} s, {ours / floor:.2f} times as long"
    )


def main() -> None:
    parts = {part.__name__: part for part in (cold, repeated, filtering, start, studies)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    sys.stdout.reconfigure(line_buffering=True)
    warnings.simplefilter("ignore", pyilp.PyilpWarning)
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    for name in chosen:
        parts[name]()


if __name__ == "__main__":
    main()
