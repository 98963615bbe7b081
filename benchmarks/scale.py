"""What `pyilp audit -o` costs on generated data, as a whole process.

Run as `python -m benchmarks.scale [million] [tenfold] [drawings]`. The first part needs the rival.
"""

import argparse
import csv
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import PYILP, rivals_usage, usage_of

TASK = {
    "rows": ["customers", "orders"],
    "target_table": "customers",
    "key": "customer_id",
    "label": "churned",
    "links": [["orders", "customer_id", "customers", "customer_id"]],
}
TENFOLD = {
    "examples": ({"n_rows": 100_000}, {"n_rows": 1_000_000}),
    "linked rows": ({"n_rows": 100_000}, {"n_rows": 910_000, "orders_each": 90}),
    "columns": ({"n_rows": 100_000, "columns": 3}, {"n_rows": 100_000, "columns": 48}),
    "categories": ({"n_rows": 100_000, "categories": 1_000}, {"n_rows": 100_000, "categories": 10_000}),
    "classes": ({"n_rows": 100_000, "classes": 3}, {"n_rows": 100_000, "classes": 30}),
}
"""Each table has two columns to learn from to begin with, so it grows from 5 to 50."""

_WRITE_SHOP = """
import json, sys
from benchmarks.linked_tables import write_linked_tables
print(*write_linked_tables(sys.argv[1], **json.loads(sys.argv[2])))
"""
_WRITE_DRAWINGS = """
import pathlib, sys
from pyilp.bongard import generate_bongard
made = generate_bongard(int(sys.argv[2]), noise=0.1)
pathlib.Path(sys.argv[1]).write_text(made.text)
print(*made.flipped)
"""


def written(script, *arguments):
    """The ids of the flipped labels."""
    return set(usage_of([sys.executable, "-c", script, *arguments]).output.split())


def f1(flagged, flipped):
    return 2 * len(flagged & flipped) / (len(flagged) + len(flipped))


def audited(scratch, flipped, *source):
    """CPU seconds, peak megabytes and F1."""
    seconds, megabytes, _ = usage_of([*PYILP, "audit", *source, "-o", scratch / "audit.csv"])
    with (scratch / "audit.csv").open(encoding="utf-8-sig") as file:
        flagged = {row["example"] for row in csv.DictReader(file) if row["flagged"] == "true"}
    return seconds, megabytes, f1(flagged, flipped)


def shop(scratch, sizes):
    flipped = written(_WRITE_SHOP, scratch / "shop", json.dumps(sizes))
    return audited(scratch, flipped, scratch / "shop", "--target", "customers.churned"), flipped


def described(seconds, megabytes, score):
    return f"{seconds:5.1f} s, {megabytes:5.0f} MB, F1 {score:.4f}"


def compare(name, small, large):
    growth = f"time {large[0] / small[0]:.1f}-fold, memory {large[1] / small[1]:.1f}-fold"
    print(f"{name:12}{described(*small)} -> {described(*large)}: {growth}", flush=True)


def million(scratch):
    ours, flipped = shop(scratch, {"n_rows": 1_000_000})
    (scratch / "shop" / "task.json").write_text(json.dumps(TASK))
    seconds, megabytes, flagged = rivals_usage(scratch / "shop")
    print(
        f"pyilp {described(*ours)}\nrival {described(seconds, megabytes, f1(set(flagged.split()), flipped))}"
    )
    print(f"ratio {ours[0] / seconds:.2f}", flush=True)


def tenfold(scratch):
    found = {}
    for name, pair in TENFOLD.items():
        for sizes in (each for each in pair if str(each) not in found):
            found[str(sizes)] = shop(scratch, sizes)[0]
        compare(name, *(found[str(sizes)] for sizes in pair))


def drawings(scratch):
    file = scratch / "drawings.pl"
    compare(
        "drawings", *(audited(scratch, written(_WRITE_DRAWINGS, file, n), file) for n in (10_000, 100_000))
    )


def main():
    parts = {part.__name__: part for part in (million, tenfold, drawings)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    chosen = parser.parse_args().parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    for name in chosen or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
