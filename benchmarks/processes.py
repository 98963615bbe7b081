"""The cost of a whole process. A child's peak memory starts at its parent's, so this imports no library."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PYILP = [sys.executable, "-m", "pyilp"]
YARDSTICKS = Path(__file__).resolve().parents[2] / "shared" / "yardsticks"

_RIVALS_AUDIT = """
import sys, rival
task, tables = rival.read(sys.argv[1])
flagged = rival.audit(rival.flatten(task, tables), rival.labels(task, tables), 0)[1]
print(*tables[task["target_table"]][task["key"]][flagged])
"""


class Usage(NamedTuple):
    seconds: float
    """Of CPU, in all its threads."""
    megabytes: float
    output: str


def usage_of(command, cwd=None):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, cwd=cwd)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0), errors.seek(0)
        if process.returncode:
            sys.exit(errors.read()[-2000:] or f"{command} was killed")
        # macOS counts bytes, and Linux kilobytes.
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Usage(usage.ru_utime + usage.ru_stime, megabytes, output.read())


def rivals_usage(folder):
    """Of its audit of a folder with a task.json. It prints the keys that it flags."""
    return usage_of([sys.executable, "-B", "-c", _RIVALS_AUDIT, folder], YARDSTICKS)
