"""Numbers as they are written in tables: with either decimal mark, grouped digits, or a unit."""

import math
import re

_CURRENCY = re.compile(r"\s?[$€£¥₹]\s?")
_UNIT = re.compile(r"(?<=\d)(?:\s?[%‰°]|\s[^\W\d])[^\s\d\0]{0,8}(?=\0|\Z)")
_NEGATIVE = re.compile(r"\0(?:\(([\d.,]+)\)|([\d.,]+)-)(?=\0|\Z)")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d*[1-9]\d*")
_TO_ASCII = str.maketrans("−－．，％０１２３４５６７８９", "--.,%0123456789")
_GROUPING = "' ’\u00a0\u202f\u2009"


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", "," + _GROUPING), ",": str.maketrans(",", ".", "." + _GROUPING)}


def plain_spelling(texts: list[str]) -> list[str]:
    """Drop the column's one currency or unit, and write (5), 5- and −5 as -5."""
    plain = "\0".join(texts).translate(_TO_ASCII)
    if len({sign.strip() for sign in _CURRENCY.findall(plain)}) == 1:
        plain = _CURRENCY.sub("", plain)
    # Beside 50%, a bare 0.5 may mean the same.
    units = _UNIT.findall(plain)
    if len({unit.strip() for unit in units}) == 1 and len(units) == len(texts) - texts.count("0"):
        plain = _UNIT.sub("", plain)
    parts = _NEGATIVE.sub(r"\0-\1\2", "\0" + plain).split("\0")[1:]
    return parts if len(parts) == len(texts) else texts


def unit_of(texts: list[str]) -> str:
    """The currency or unit of a column of numbers, if it has one."""
    plain = "\0".join(texts).translate(_TO_ASCII)
    return " ".join(sorted({sign.strip() for sign in _CURRENCY.findall(plain) + _UNIT.findall(plain)}))


def has_fractions(texts: list[str]) -> bool:
    return any(map(_FRACTION.fullmatch, texts))


def parse_numbers(texts: list[str], mark: str) -> list[float]:
    """Each text's value under a decimal mark; NaN where it is no number."""
    matches, to_python = _PATTERNS[mark].fullmatch, _TO_PYTHON[mark]
    return [float(text.translate(to_python)) if matches(text) else math.nan for text in texts]
