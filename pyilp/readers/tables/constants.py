"""Cells as Prolog constants. A cell's constant does not depend on the rest of its column."""

import re
import unicodedata
from collections.abc import Iterable

from pyilp.logic.writing import quote_atom

# Anything longer, or with a leading zero, is a code: it stays text, digit for digit.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_WHOLE_DECIMAL = re.compile(r"(-?[0-9]+)[.,]0{1,2}")


def constant(text: str) -> str | int:
    return int(text) if _INTEGER.fullmatch(text) else text


def constant_text(text: str) -> str:
    return text if _INTEGER.fullmatch(text) else quote_atom(text)


def are_truth_values(texts: Iterable[str]) -> bool:
    return all(text.lower() in ("true", "false") for text in texts)


def folded(text: str) -> str:
    """The same for spellings that differ only in case, width, spaces or a final stop, or as 1 and 1.0 do."""
    text = unicodedata.normalize("NFKC", text)
    whole = _WHOLE_DECIMAL.fullmatch(text)
    return whole[1] if whole else "".join(text.casefold().split()).removesuffix(".") or text
