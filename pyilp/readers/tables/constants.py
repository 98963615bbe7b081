"""Cells as Prolog constants. A cell's constant does not depend on the rest of its column."""

import re
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from pyilp.logic.writing import format_number, quote_atom

# Anything longer, or with a leading zero, is a code: it stays text, digit for digit.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_BARE = re.compile(rf"(?>(?:{_INTEGER.pattern}|[a-z]\w*+)\0)*+", re.ASCII)
_WHOLE_DECIMAL = re.compile(r"(-?[0-9]+)[.,]0{1,2}")


def constant(text: str) -> str | int:
    return int(text) if _INTEGER.fullmatch(text) else text


def constant_text(text: str) -> str:
    return text if _INTEGER.fullmatch(text) else quote_atom(text)


def all_match(pattern: re.Pattern[str], texts: Collection[str]) -> bool:
    """In one match. The pattern repeats a text with a NUL after it."""
    joined = "\0".join(texts) + "\0"
    return bool(pattern.fullmatch(joined)) and joined.count("\0") == len(texts)


def constant_texts(texts: Collection[str]) -> NDArray[np.object_]:
    """`constant_text` of each. Most columns need no quotes, or at least no escapes."""
    if all_match(_BARE, texts):
        return np.array(texts, dtype=object)
    if quote_atom(joined := f" {''.join(texts)}") == f"'{joined}'":
        return np.array(
            [text if _BARE.fullmatch(f"{text}\0") else f"'{text}'" for text in texts], dtype=object
        )
    return np.array(list(map(constant_text, texts)), dtype=object)


def number_texts(numbers: NDArray[np.float64]) -> NDArray[np.object_]:
    """`number_text` of each."""
    texts = np.empty(len(numbers), dtype=object)
    whole = (numbers == np.trunc(numbers)) & (np.abs(numbers) < 2**53)
    texts[whole] = list(map(str, numbers[whole].astype(np.int64).tolist()))
    # Python writes these without an exponent, and so as Prolog does.
    plain = ~whole & (np.abs(numbers) >= 1e-4) & (np.abs(numbers) < 2**53)
    texts[plain] = list(map(repr, numbers[plain].tolist()))
    texts[~whole & ~plain] = list(map(format_number, numbers[~whole & ~plain].tolist()))
    return texts


def are_truth_values(texts: Iterable[str]) -> bool:
    return all(text.lower() in ("true", "false") for text in texts)


def folded(text: str) -> str:
    """The same for spellings that differ only in case, width, spaces or a final stop, or as 1 and 1.0 do."""
    text = unicodedata.normalize("NFKC", text)
    whole = _WHOLE_DECIMAL.fullmatch(text)
    return whole[1] if whole else "".join(text.casefold().split()).removesuffix(".") or text
