"""Accuracy and CPU time of `pyilp evaluate` with default settings, on unedited tasks from other systems.

Run as `python -m benchmarks.real_tasks`. Each time is a whole process, loading included.
"""

import json
import resource
import subprocess
import sys

from benchmarks.reproductions import DATA

RUNS = (
    "popper/trains",
    "popper/zendo",
    "popper/alzheimer-amine",
    "popper/alzheimer-amine --groups keys",
    "aleph/carcinogenesis",
    "aleph/carcinogenesis --test aleph/carcinogenesis/pte1.f",
    "tables/mutagenesis --target molecule.mutagenic",
)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    print(f"{'pyilp evaluate':56} tested  majority  accuracy  nodes   CPU")
    for arguments in RUNS:
        command = [sys.executable, "-m", "pyilp", "evaluate", *arguments.split(), "--json"]
        before = children_seconds()
        result = json.loads(subprocess.run(command, cwd=DATA, stdout=subprocess.PIPE, check=True).stdout)
        seconds = children_seconds() - before
        per_class = list(map(sum, result["confusion"]))
        print(
            f"{arguments:56} {sum(per_class):6} {max(per_class) / sum(per_class):9.3f} "
            f"{result['accuracy']:9.3f} {result['nodes']:6.1f} {seconds:5.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
