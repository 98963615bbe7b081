"""Tilde's accuracy on other people's unedited tasks, and what each learner costs on the linked tables.

Run as `python -m benchmarks.real_tasks [accuracy] [cost] [--only TEXT]`.
"""

import argparse
import json
import resource
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

import pyilp
from benchmarks.reproductions import DATA
from pyilp.evaluation import evaluate, flip_labels

TASKS = (
    *("aleph/*", "popper/*", "tables/*", "relational/*"),
    *("natural/defects_*", "natural/music_*", "uci/*.csv", "ace/*"),
)
SEEDS = range(5)
FLIPPED = 0.2


def load(path: Path) -> pyilp.Dataset:
    warnings.simplefilter("ignore")
    if not (path / "task.json").exists():
        return pyilp.load(path, target="molecule.mutagenic" if path.parent.name == "tables" else None)
    task = json.loads((path / "task.json").read_text(encoding="utf-8"))
    table, links = task["target_table"], ["{}.{}={}.{}".format(*link) for link in task["links"]]
    return pyilp.load(path, target=f"{table}.{task['label']}", keys=[f"{table}.{task['key']}"], links=links)


def accuracy(paths: list[Path]) -> None:
    """The default over all the seeds, and then beside C4.5's pruning on the first seed's folds."""
    print(f"{'10 folds':28} examples majority    mean  worst   first  nodes    C4.5  nodes")
    for path in paths:
        with load(path) as data:
            majority = np.unique(data.labels, return_counts=True)[1].max() / len(data)
            results = [evaluate(data, seed=seed, n_jobs=1) for seed in SEEDS]
            as_ace = evaluate(data, pyilp.TildeClassifier(prune=True), seed=SEEDS[0], n_jobs=1)
            accuracies = [result.accuracy for result in results]
            cells = [f"{len(data):8} {majority:8.3f} {np.mean(accuracies):7.3f} {min(accuracies):6.3f}"]
            cells += [f"{result.accuracy:7.3f} {result.nodes:6.1f}" for result in (results[0], as_ace)]
            print(f"{path.relative_to(DATA)!s:28}", *cells, flush=True)


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def costs(path: Path, noise: float) -> str:
    """Later learners find the earlier ones' answers in the cache."""
    learners = pyilp.RuleSetClassifier(), pyilp.TildeClassifier(), pyilp.ForestClassifier()
    data, seconds = timed(load, path)
    labels = flip_labels(data.labels, noise, seed=0)[0]
    cells = [f"{seconds:6.1f}"]
    for learner in learners:
        seconds = timed(learner.fit, data.examples, labels)[1]
        cells.append(f"{seconds:6.1f} {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024:4}")
    return f"{path.name:12} {noise:7.0%} {' '.join(cells)}"


def cost(paths: list[Path]) -> None:
    print(
        "CPU seconds, and the peak memory so far\nset          flipped   load  rules   MB  tilde   MB forest   MB"
    )
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for path in (path for path in paths if path.parent.name == "relational"):
            for noise in (0, FLIPPED):
                print(fresh.submit(costs, path, noise).result(), flush=True)


def main() -> None:
    parts = {"accuracy": accuracy, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help="accuracy, cost, or by default both")
    parser.add_argument("--only", default="", metavar="TEXT", help="the tasks whose names hold this text")
    arguments = parser.parse_args()
    paths = [path for pattern in TASKS for path in sorted(DATA.glob(pattern))]
    for name in arguments.parts:
        parts[name]([path for path in paths if arguments.only in str(path.relative_to(DATA))])


if __name__ == "__main__":
    main()
