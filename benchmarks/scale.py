"""How time and peak memory grow with ten times the data. Each figure is a whole process.

Run as `python -m benchmarks.scale [--examples N] [--rows N]`, where N is the smaller size and 0 skips that kind.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

# A child's peak memory starts at its parent's, so this module imports neither pyilp nor pandas.
PYILP = [sys.executable, "-m", "pyilp"]
LOAD = [
    sys.executable,
    "-c",
    "import sys, pyilp; pyilp.load(sys.argv[1], target=(sys.argv[3:] or [None])[0])",
]
STEPS = {
    "load": LOAD,
    "learn": [*PYILP, "learn"],
    "audit IM(6)": [*PYILP, "audit", "--filter", "IM6"],
    "audit auto": [*PYILP, "audit"],
}


def measure(command: Sequence[object]) -> tuple[float, float]:
    """Wall seconds and peak megabytes."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(output.read().decode()[-2000:] or f"{command} was killed")
    # macOS counts bytes, and Linux kilobytes.
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compare(title: str, small: Sequence[object], large: Sequence[object]) -> None:
    print(title)
    for name, command in STEPS.items():
        (t0, m0), (t1, m1) = measure([*command, *small]), measure([*command, *large])
        times = f"{t0:6.1f} -> {t1:6.1f} s ({t1 / t0:4.1f}-fold)"
        print(f"  {name:12} {times} {m0:6.0f} -> {m1:5.0f} MB ({m1 / m0:.1f}-fold)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=10_000)
    parser.add_argument("--rows", type=int, default=100_000)
    sizes = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if n := sizes.examples:
            files = {size: Path(folder, f"drawings{size}.pl") for size in (n, 10 * n)}
            for size, file in files.items():
                measure([*PYILP, "generate", "bongard", "-n", size, "--noise", 10, "-o", file])
            compare(f"Bongard, {n:,} -> {10 * n:,} examples", *([file] for file in files.values()))
        if n := sizes.rows:
            shops = {size: Path(folder, f"shop{size}") for size in (n, 10 * n)}
            for size, shop in shops.items():
                measure([sys.executable, "-m", "benchmarks.linked_tables", shop, size])
            inputs = ([shop, "--target", "customers.churned"] for shop in shops.values())
            compare(f"Linked tables, {n:,} -> {10 * n:,} rows", *inputs)


if __name__ == "__main__":
    main()
