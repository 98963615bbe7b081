"""Tilde's accuracy on other people's unedited tasks.

Run as `python -m benchmarks.real_tasks [--only TEXT]`.
"""

import argparse
import json
import warnings
from pathlib import Path

import numpy as np

import pyilp
from benchmarks.reproductions import DATA
from pyilp.evaluation import evaluate

TASKS = (
    *("aleph/*", "popper/*", "tables/*", "relational/*"),
    *("natural/defects_*", "natural/music_*", "uci/*.csv", "ace/*"),
)
SEEDS = range(5)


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="the tasks whose names hold this text")
    arguments = parser.parse_args()
    paths = [path for pattern in TASKS for path in sorted(DATA.glob(pattern))]
    accuracy([path for path in paths if arguments.only in str(path.relative_to(DATA))])


if __name__ == "__main__":
    main()
