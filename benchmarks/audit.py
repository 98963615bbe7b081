"""How well `auto` finds flipped labels in drawings, beside IM(6), no filter and cleanlab, on the same folds and flips.

Run as `python -m benchmarks.audit [bongard] [concepts]`. Only training labels are flipped.
"""

import argparse
import itertools
from collections.abc import Sequence

import pandas as pd
from joblib import Parallel, delayed

from benchmarks.audit_fold import BONGARD, FOLDS, one_fold
from benchmarks.reproductions import show
from pyilp.bongard import CONCEPTS


def measure(names: Sequence[str], levels: Sequence[int], repeats: int, jobs: int) -> pd.DataFrame:
    cells = itertools.product(names, levels, range(repeats), range(FOLDS))
    found = Parallel(n_jobs=jobs)(delayed(one_fold)(*cell) for cell in cells)
    return pd.DataFrame(itertools.chain.from_iterable(found))


def main() -> None:
    parts = {
        "bongard": ([BONGARD], (0, 10, 20, 30, 40)),
        "concepts": ([name for name in CONCEPTS if name != "paper"], (20, 30)),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    for part in arguments.parts or parts:
        runs = measure(*parts[part], arguments.repeats, arguments.jobs)
        cells = runs.groupby(["data", "noise", "method"], sort=False)
        print(
            f"== {part}: means over {FOLDS} folds and {arguments.repeats} repeats. precision is average precision"
        )
        show(cells.mean().assign(**{"accuracy's error": cells["accuracy"].sem()}))


if __name__ == "__main__":
    main()
