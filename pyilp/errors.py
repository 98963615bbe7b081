"""The errors and the warning that pyilp raises."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_keepers: ContextVar[tuple[list[str], ...]] = ContextVar("keepers", default=())


class PyilpError(Exception):
    """A failure with a message meant for the user. Commands print it and exit with status 1."""


class InputError(PyilpError, ValueError):
    """Bad input or usage. Commands print it and exit with status 2."""

    def __init__(self, message: str, file: str | os.PathLike[str] | None = None, line: int | None = None):
        super().__init__(located(message, file, line))


class PyilpWarning(UserWarning):
    """Something the user should know, which does not stop the work."""


def located(message: str, file: str | os.PathLike[str] | None, line: int | None = None) -> str:
    """Prefix a message with `file:line:`, as far as they are known."""
    if not file:
        return message
    return f"{file}:{line}: {message}" if line else f"{file}: {message}"


def warn(message: str) -> None:
    for kept in _keepers.get():
        kept.append(message)
    warnings.warn(message, PyilpWarning, stacklevel=3)


@contextmanager
def kept_warnings(*, apart: bool = False) -> Iterator[list[str]]:
    """Collects what `warn` says meanwhile, whether or not Python shows it. With `apart`, no outer list gets it."""
    kept: list[str] = []
    token = _keepers.set((kept,) if apart else (*_keepers.get(), kept))
    try:
        yield kept
    finally:
        _keepers.reset(token)
