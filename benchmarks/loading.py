"""What `pyilp.load` costs on generated linked tables, against plain SWI-Prolog reading and asserting their rows.

Run as `python -m benchmarks.loading [N_ROWS]`. Each figure is of a process of its own, with its imports.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.linked_tables import TARGET, write_linked_tables
from benchmarks.processes import usage_of

READ_AND_ASSERT = (
    "open('rows.pl', read, In), "
    "repeat, read_term(In, Fact, []), (Fact == end_of_file -> true ; assertz(Fact), fail)"
)
LOAD = "import sys, pyilp; pyilp.load(sys.argv[1], target=sys.argv[2])"


def read_and_assert(folder):
    """One fact of four arguments for each row."""
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "rows.pl").open("w") as facts:
            for table in sorted(Path(folder).glob("*.csv")):
                facts.writelines(f"{table.stem}({row}).\n" for row in table.read_text().splitlines()[1:])
        return usage_of(["swipl", "-f", "none", "-g", READ_AND_ASSERT, "-t", "halt"], scratch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("n_rows", type=int, nargs="?", default=1_000_000)
    n_rows = parser.parse_args().n_rows
    with tempfile.TemporaryDirectory() as folder:
        write_linked_tables(folder, n_rows)
        plain, ours = read_and_assert(folder), usage_of([sys.executable, "-c", LOAD, folder, TARGET])
    print(
        f"{n_rows:,} rows: swipl {plain.seconds:.1f} s, pyilp {ours.seconds:.1f} s, {ours.megabytes:.0f} MB"
    )
    print(f"ratio: {ours.seconds / plain.seconds:.1f}")


if __name__ == "__main__":
    main()
