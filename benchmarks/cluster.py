"""Audits on a loopback Dask cluster: of more rows than a worker holds, against one process, and with a worker killed.

`python -m benchmarks.cluster` takes ten million rows for the first, and a million for the others.
"""

import argparse
import csv
import filecmp
import json
import os
import resource
import sys
import tempfile
import threading
from pathlib import Path

from benchmarks.linked_tables import TARGET, write_linked_tables
from benchmarks.local_cluster import local_cluster
from benchmarks.processes import PYILP, usage_of
from benchmarks.scale import f1

_WORKERS = 2

# A child's peak memory starts at its parent's, and this process is large. A small one stands between them.
_MEASURE = """
import json, sys
from benchmarks.processes import usage_of
print(json.dumps(usage_of(sys.argv[1:])))
"""
_LOAD = """
import gc, sys, psutil, pyilp
data = pyilp.load(sys.argv[1], target=sys.argv[2])
data.store, gc.collect()
print(psutil.Process().memory_info().rss / 2**20)
"""


def measured(*command):
    """CPU seconds, peak megabytes and the output."""
    return json.loads(usage_of([sys.executable, "-c", _MEASURE, *command]).output)


def audit(shop, output, client=None):
    cluster = ["--scheduler", client.scheduler.address] if client else ["--jobs", "1"]
    seconds, megabytes, summary = measured(
        *PYILP, "audit", shop, "--target", TARGET, "-o", output, "--json", *cluster
    )
    return seconds, megabytes, json.loads(summary)


def flags(file):
    with file.open(encoding="utf-8") as opened:
        return {row["example"] for row in csv.DictReader(opened) if row["flagged"] == "true"}


def large(scratch, n_rows, limit):
    flipped = set(write_linked_tables(scratch / "large", n_rows))
    loaded = float(measured(sys.executable, "-c", _LOAD, scratch / "large", TARGET)[2])
    print(f"{n_rows:,} rows, loaded in one process: {loaded:,.0f} MB", flush=True)
    with local_cluster(_WORKERS, f"{limit}MiB") as (client, _):
        pids = client.run(os.getpid)
        seconds, megabytes, summary = audit(scratch / "large", scratch / "large.csv", client)
        if client.run(os.getpid) != pids:
            sys.exit("A worker reached its memory limit, and was restarted.")
        workers = client.run(resource.getrusage, resource.RUSAGE_SELF).values()
        scheduler = client.run_on_scheduler(resource.getrusage, resource.RUSAGE_SELF)
        n_tasks = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
        spilled = sum(client.run(_spilled).values())
    n, work = summary["partitions"], sum(each.ru_utime + each.ru_stime for each in workers)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peak = max(each.ru_maxrss for each in workers) / unit
    print(f"  {_WORKERS} workers, each with a limit of {limit:,} MB: the higher peak is {peak:,.0f} MB")
    print(f"  {n} partitions, {work:,.0f} s of the workers' CPU, {work / n:.1f} s for each")
    print(f"  written to the workers' disks: {spilled / 2**20:,.0f} MB")
    own = scheduler.ru_utime + scheduler.ru_stime
    print(f"  the scheduler: {own:.0f} s, {n_tasks:,} tasks")
    print(f"  the client: {seconds:.0f} s, {megabytes:,.0f} MB")
    print(f"  F1: {f1(flags(scratch / 'large.csv'), flipped):.4f}", flush=True)
    return peak < limit < loaded


def _spilled(dask_worker):
    return dask_worker.data.cumulative_metrics.get(("disk-write", "bytes"), 0)


def small(scratch, n_rows):
    shop, alone, spread, killed = (
        scratch / name for name in ("small", "alone.csv", "spread.csv", "killed.csv")
    )
    flipped = set(write_linked_tables(shop, n_rows))
    audit(shop, alone)
    with local_cluster(_WORKERS) as (client, workers):
        summary = audit(shop, spread, client)[2]
        ours, theirs = flags(spread), flags(alone)
        agreement = len(ours & theirs) / len(ours | theirs)
        print(f"{n_rows:,} rows in {summary['partitions']} partitions, and in one process")
        print(f"  F1: {f1(ours, flipped):.4f} and {f1(theirs, flipped):.4f}")
        print(f"  of the examples that either flags, both flag {agreement:.2%}", flush=True)
        finished = threading.Event()
        killer = threading.Thread(target=_kill_while_auditing, args=(client, workers, finished), daemon=True)
        killer.start()
        audit(shop, killed, client)
        finished.set()
        killer.join()
        n_killed = sum(worker.poll() is not None for worker in workers)
    is_same = filecmp.cmp(spread, killed, shallow=False)
    print(
        f"  workers killed during the audits: {n_killed}. The file is {'the same' if is_same else 'DIFFERENT'}"
    )
    return agreement >= 0.99 and n_killed == 1 and is_same


def _kill_while_auditing(client, workers, finished):
    addresses = {pid: address for address, pid in client.run(os.getpid).items()}
    while not finished.wait(0.2):
        if any(str(key).startswith("pyilp-audit-") for key in client.processing()[addresses[workers[0].pid]]):
            workers[0].kill()
            return


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="0 leaves the large audit out")
    parser.add_argument("--small-rows", type=int, default=1_000_000, help="0 leaves the comparisons out")
    parser.add_argument("--limit", type=int, default=1500, help="a worker's memory, in MB")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = [large(Path(folder), given.rows, given.limit)] if given.rows else []
        met += [small(Path(folder), given.small_rows)] if given.small_rows else []
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
