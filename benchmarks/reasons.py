"""The length of the audit's reasons, and the time that they add, with a tenth of the labels flipped.

Run as `python -m benchmarks.reasons [--only TEXT]`.
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import pyilp
from benchmarks.real_tasks import load
from benchmarks.reproductions import DATA
from pyilp.evaluation import flip_labels

FLIPPED = 0.1
KINDS = ("conditions", "links", "identical", "similar", "none")


def measured(path: Path) -> str:
    """The time is that of the reasons of all the doubtful examples. The other figures are of the flagged."""
    with load(path) as data:
        flipped = replace(data, labels=flip_labels(data.labels, FLIPPED, seed=0)[0])
        started = time.process_time()
        found = pyilp.audit(flipped)
        audited = time.process_time()
        reasons = dict(found.reasons)
        auditing, explaining = audited - started, time.process_time() - audited
        flagged = [reasons[at] for at in np.flatnonzero(found.flagged).tolist()]
    lengths, kinds = [len(each.text) for each in flagged] or [0], Counter(each.kind for each in flagged)
    cells = [f"{path.name:12} {len(flagged):7} {len(reasons):8} {np.median(lengths):6.0f} {max(lengths):7}"]
    cells += [f"{auditing:6.1f} {explaining:7.2f} {explaining / auditing:5.0%}"]
    return " ".join([*cells, *(f"{kinds[kind]:{len(kind)}}" for kind in KINDS)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="the sets whose names hold this text")
    only = parser.parse_args().only
    # Imports would count as the first audit's time.
    pyilp.audit(Path(__file__).parents[1] / "examples" / "bongard.pl")
    print("Lengths in characters, and CPU seconds")
    print("set          flagged doubtful median longest  audit reasons added", *KINDS)
    for path in sorted(path for path in DATA.glob("relational/*") if only in path.name):
        print(measured(path), flush=True)


if __name__ == "__main__":
    main()
