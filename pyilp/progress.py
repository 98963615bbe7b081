"""Progress bars for long work. They appear on a terminal only, and only after a second."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(description: str, total: int | None, unit: str) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances a bar on stderr by so many units."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(desc=description, total=total, unit=f" {unit}", delay=1, leave=False) as bar:
        yield bar.update
