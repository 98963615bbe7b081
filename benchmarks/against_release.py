"""Tilde's speed against the release 2e3fa59: a cold fit, and one repeat of the first paper's study, in CPU time.

Run as `python -m benchmarks.against_release` in a git checkout. It needs ACE's Bongard set in ../shared/data.
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.speed import BONGARD, NOISE, seconds

RELEASE = "2e3fa59"
CHECKOUT = Path(__file__).resolve().parent.parent
TURNS = 5

# As `speed.cold`, in words that both versions know.
COLD_FITS = f"""
import statistics, time, pyilp
from pyilp.evaluation import flip_labels

learner, times = pyilp.TildeClassifier(), []
for seed in range(9):
    with pyilp.load({str(BONGARD)!r}) as data:
        labels = flip_labels(data.labels, {NOISE}, seed=seed).values
        started = time.process_time()
        learner.fit(data.examples, labels)
        times.append(time.process_time() - started)
print(statistics.median(times))
"""


def unpack_release(folder: Path) -> None:
    """With `filters` and `prolog` inside the package, where an installation has them."""
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=CHECKOUT, check=True, capture_output=True
    ).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    for name in ("filters", "prolog"):
        shutil.copytree(folder / name, folder / "pyilp" / name)


def python(version: Path, *arguments: object) -> str:
    command, environment = [sys.executable, *map(str, arguments)], os.environ | {"PYTHONPATH": str(version)}
    return subprocess.run(
        command, cwd=version, env=environment, check=True, capture_output=True, text=True
    ).stdout


def study_seconds(version: Path, output: Path) -> float:
    options = "--preset", "verbaeten2002", "--repeats", 1, "--jobs", 1, "--output", output
    return seconds(lambda: python(version, "-m", "pyilp", "study", BONGARD, *options))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        release, outputs = Path(name), [Path(name, "now"), Path(name, "then")]
        unpack_release(release)
        versions = CHECKOUT, release
        for package in (CHECKOUT / "pyilp", CHECKOUT / "filters", release / "pyilp"):
            compileall.compile_dir(package, quiet=1)

        turns = [[float(python(version, "-c", COLD_FITS)) for version in versions] for _ in range(TURNS)]
        now, then = map(statistics.median, zip(*turns, strict=True))
        print(
            f"cold fit: {1000 * now:.1f} ms, {RELEASE} {1000 * then:.1f} ms, {then / now:.2f} times faster",
            flush=True,
        )

        now, then = map(study_seconds, versions, outputs)
        print(
            f"verbaeten2002, whole process: {now:.1f} s, {RELEASE} {then:.1f} s, {now / then:.2f} of the time"
        )
        ours, theirs = (pd.read_csv(output / "runs.csv").drop(columns="seconds") for output in outputs)
        if not ours[theirs.columns].equals(theirs):
            sys.exit("The two studies' results differ.")
        print(f"All {len(ours):,} runs have the same results.")


if __name__ == "__main__":
    main()
