"""Feeds files and text to the Prolog loader, also the files that these ask for in turn."""

import os
import re
from pathlib import Path

import numpy as np

from pyilp.engine import session
from pyilp.engine.digest import Digest
from pyilp.engine.limits import MAX_NESTING
from pyilp.engine.store import Store
from pyilp.errors import InputError, located, warn
from pyilp.files import StrPath, read_text
from pyilp.logic.writing import quote_atom

_QUOTED_OR_COMMENT = re.compile(
    r"""0'.|'(?>[^'\\\n]|\\.)*+'|"(?>[^"\\\n]|\\.)*+"|%[^\n]*|/\*.*?\*/""", re.DOTALL
)
_STEPS = bytes(1 if byte in b"([{" else 255 for byte in range(256))
_NO_BRACKETS = bytes(byte for byte in range(256) if byte not in b"([{)]}")


class Loader:
    """Loads into one store, each file once."""

    def __init__(self, store: Store, encoding: str = "utf-8"):
        self.store = store
        self.files: list[Path] = []
        self.encoding = encoding
        self.digest = Digest()
        """Of all the text that has been loaded."""
        self._failure: BaseException | None = None

    def load_file(self, path: StrPath, role: str = "mixed") -> None:
        """`role` says what the file's facts are: see prolog/loader.pl."""
        self._load(role, Path(path), None)

    def load_text(self, text: str, name: str, role: str = "mixed") -> None:
        self._load(role, Path(name), text)

    def _load(self, role: str, path: Path, text: str | None) -> None:
        opened: dict[str, Path] = {}
        self.store.file = self.store.file or str(path)

        def find(name: str, parent: str) -> tuple[str, str]:
            # This runs inside Prolog, where an exception would be lost.
            try:
                found = self._sibling(name, opened[parent], path.parent) if parent else path
                content = text if text is not None and not parent else self._read(found)
                if content is None:
                    return "skip", ""
                content = content.replace("\r\n", "\n").replace("\r", "\n")
                _check_nesting(content, found)
                self.digest.add(content)
                shown, absolute = (os.fsencode(p).decode(errors="replace") for p in (found, found.absolute()))
                opened[shown] = found
                return f"file({quote_atom(shown)},{quote_atom(absolute)})", content
            except session.Refusal as refusal:
                return f"refused({quote_atom(refusal.cause)},'',0)", ""
            except BaseException as error:
                self._failure = error
                return "refused(failed,'',0)", ""

        try:
            warnings = self.store.load_source(role, find)
        finally:
            failure, self._failure = self._failure, None
            if failure is not None:
                raise failure from None
        for message, file, line in warnings:
            warn(located(f"{message}.", file, line))

    def _read(self, path: Path) -> str | None:
        if path.exists() and any(path.samefile(loaded) for loaded in self.files):
            return None
        text = read_text(path, self.encoding)
        self.files.append(path)
        return text

    def _sibling(self, name: str, parent: Path, home: Path) -> Path:
        base = parent.parent / name
        found = next((path for path in (Path(f"{base}.pl"), base) if path.is_file()), None)
        if found is None:
            raise session.Refusal(f"it loads {name}, but there is no file {base} or {base}.pl")
        if self.store.safety.sandbox and not found.resolve().is_relative_to(home.resolve()):
            raise session.Refusal(
                f"it loads {found}, but the sandbox allows only files under {home.resolve()}. "
                "If you trust this code, add --no-sandbox"
            )
        return found


def _check_nesting(text: str, path: Path) -> None:
    # Brackets in quotes and comments are rare, so they are only removed when the quick count is too high.
    if _deepest(text) > MAX_NESTING and _deepest(_QUOTED_OR_COMMENT.sub("", text)) > MAX_NESTING:
        raise InputError(
            f"brackets are nested more than {MAX_NESTING} deep. Close them, or write long data as a list.",
            path,
        )


def _deepest(text: str) -> int:
    steps = np.frombuffer(text.encode(errors="replace").translate(_STEPS, _NO_BRACKETS), dtype=np.int8)
    depths = np.cumsum(steps, dtype=np.int32)
    return int((depths - np.minimum.accumulate(np.minimum(depths, 0))).max(initial=0))
