"""The rival, pandas aggregates with a forest and cleanlab, and the real tables that both sides are given.

Both are in ../shared, and neither is part of the project.
"""

import functools
import importlib.util
import json
import sys

import numpy as np
import pandas as pd

import pyilp
from benchmarks.processes import YARDSTICKS


@functools.cache
def rival():
    sys.dont_write_bytecode = True
    spec = importlib.util.spec_from_file_location("rival", YARDSTICKS / "rival.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def source_and_options(folder):
    """What pyilp is told of a folder with a task.json: its target, key and links."""
    task = json.loads((folder / "task.json").read_text())
    table = task["target_table"]
    return folder if task["links"] else folder / f"{table}.csv", {
        "target": f"{table}.{task['label']}",
        "keys": [f"{table}.{task['key']}"],
        "links": ["{}.{}={}.{}".format(*link) for link in task["links"]],
    }


@functools.lru_cache(maxsize=1)
def both_sides(path):
    """pyilp's Dataset, the rival's matrix with the same rows, and the labels as numbers."""
    if path.is_dir():
        source, options = source_and_options(path)
        data, matrix = pyilp.load(source, **options), rival().flatten(*rival().read(path))
    else:
        data = pyilp.load(path)
        columns = pd.read_csv(path, na_values="?").iloc[:, :-1]
        matrix = rival().as_numbers(columns).fillna(rival().MISSING).to_numpy()
    assert len(matrix) == len(data)
    return data, matrix, np.unique(data.labels, return_inverse=True)[1]
