"""What `pyilp.load` costs on generated linked tables, against plain SWI-Prolog reading and asserting their rows.

`python -m benchmarks.loading [N_ROWS]` prints the ratio. `--growth` prints what ten times the examples, the linked
rows, the columns and the categories cost. Each figure is of a process of its own, with its imports.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.linked_tables import TARGET, write_linked_tables

READ_AND_ASSERT = (
    "open('rows.pl', read, In), "
    "repeat, read_term(In, Fact, []), (Fact == end_of_file -> true ; assertz(Fact), fail)"
)
LOAD = """
import resource, sys, pyilp
pyilp.load(sys.argv[1], target=sys.argv[2])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10))
"""
SHAPE = {"examples": 5000, "linked": 10, "columns": 10, "categories": 100}


def run(command, **options):
    """The CPU seconds of a process, and what it printed."""
    before = os.times()
    printed = subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system,
        printed,
    )


def load(folder):
    """CPU seconds, and the peak of memory in MB."""
    seconds, printed = run([sys.executable, "-c", LOAD, str(folder), TARGET])
    return seconds, int(printed)


def read_and_assert(folder):
    """One fact of four arguments for each row."""
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "rows.pl").open("w") as facts:
            for table in sorted(Path(folder).glob("*.csv")):
                facts.writelines(f"{table.stem}({row}).\n" for row in table.read_text().splitlines()[1:])
        return run(["swipl", "-f", "none", "-g", READ_AND_ASSERT, "-t", "halt"], cwd=scratch)[0]


def write_shape(folder, examples, linked, columns, categories):
    """`linked` orders for each customer, with `columns` columns: amounts and categories in turn."""
    rng, n_orders = np.random.default_rng(0), examples * linked
    customers = {"customer_id": np.arange(examples), "churned": rng.choice(["yes", "no"], examples)}
    orders = {"order_id": np.arange(n_orders), "customer_id": rng.integers(0, examples, n_orders)}
    kinds = np.array([f"kind{number}" for number in range(categories)])
    for number in range(columns // 2):
        orders[f"amount{number}"] = rng.integers(500, 20_000, n_orders) / 100
        orders[f"kind{number}"] = rng.choice(kinds, n_orders)
    pd.DataFrame(customers).to_csv(Path(folder, "customers.csv"), index=False)
    pd.DataFrame(orders).to_csv(Path(folder, "orders.csv"), index=False)


def print_growth(folder):
    write_shape(folder, **SHAPE)
    seconds, megabytes = load(folder)
    print(f"{SHAPE}: {seconds:.1f} s, {megabytes} MB")
    for name, size in SHAPE.items():
        write_shape(folder, **{**SHAPE, name: 10 * size})
        more_seconds, more_megabytes = load(folder)
        print(
            f"10 x {name}: {more_seconds / seconds:.1f} x the time, {more_megabytes / megabytes:.1f} x the memory"
        )


def print_ratio(folder, n_rows):
    write_linked_tables(folder, n_rows)
    plain, (seconds, megabytes) = read_and_assert(folder), load(folder)
    print(f"{n_rows:,} rows: swipl {plain:.1f} s, pyilp.load {seconds:.1f} s and {megabytes} MB")
    print(f"ratio: {seconds / plain:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("n_rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--growth", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.growth:
            print_growth(scratch)
        else:
            print_ratio(scratch, arguments.n_rows)
