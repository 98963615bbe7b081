"""What an output may not replace."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from pyilp.dataset import Dataset
from pyilp.files import StrPath, check_outputs


def guard_outputs(
    outputs: Sequence[StrPath | None], data: Dataset | None, others: Iterable[StrPath | None] = ()
) -> None:
    """Refuse to replace a file of the data, one of the `others` that were read, or a person's decisions."""
    check_outputs(outputs, [*(() if data is None else data.inputs), *filter(None, others)])
    for output in (Path(output) for output in outputs if output is not None):
        if output.is_file() and _may_hold_decisions(output):
            from pyilp.auditing.decision_files import refuse_to_erase

            refuse_to_erase(output)


def _may_hold_decisions(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"").lower()
        return b"example" in start and (b"action" in start or b"flagged" in start)
    return False
