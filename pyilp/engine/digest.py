"""A hash of the texts that a data set was read from."""

import hashlib
from collections.abc import Callable, Iterable


class Digest:
    """Few runs ask for it, so text that would have to be written first waits until one does."""

    def __init__(self, value: str = "") -> None:
        self._value = value
        self._hash = hashlib.sha256()
        self._waiting: list[Callable[[], Iterable[str]]] = []

    def add(self, text: str) -> None:
        if self._waiting:
            self._waiting.append(lambda: [text])
        else:
            self._hash.update(text.encode(errors="replace"))

    def add_later(self, write: Callable[[], Iterable[str]]) -> None:
        self._waiting.append(write)

    def value(self) -> str:
        """Nothing may be added after this."""
        if not self._value:
            whole = self._hash.copy()
            for write in self._waiting:
                for piece in write():
                    whole.update(piece.encode(errors="replace"))
            self._value = whole.hexdigest()
        return self._value

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Digest, (self.value(),)
