"""Numbers as they are written in tables: with either decimal mark, grouped digits, or a unit sign."""

import math
import re

_UNIT = re.compile(r"\s?[$€£¥₹%]\s?")
_NEGATIVE = re.compile(r"\0(?:\(([\d.,]+)\)|([\d.,]+)-)(?=\0|\Z)")
_TO_ASCII = str.maketrans("−－．，％０１２３４５６７８９", "--.,%0123456789")
_GROUPING = "' ’\u00a0\u202f\u2009"


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", "," + _GROUPING), ",": str.maketrans(",", ".", "." + _GROUPING)}


def plain_spelling(texts: list[str]) -> list[str]:
    """Drop a currency or percent sign, if the column has only one, and write (5), 5- and −5 as -5."""
    joined = "\0".join(texts).translate(_TO_ASCII)
    units = {unit.strip() for unit in _UNIT.findall(joined)}
    plain = _UNIT.sub("", joined) if len(units) == 1 else joined
    parts = _NEGATIVE.sub(r"\0-\1\2", "\0" + plain).split("\0")[1:]
    return parts if len(parts) == len(texts) else texts


def parse_numbers(texts: list[str], mark: str) -> list[float]:
    """Each text's value under a decimal mark; NaN where it is no number."""
    matches, to_python = _PATTERNS[mark].fullmatch, _TO_PYTHON[mark]
    return [float(text.translate(to_python)) if matches(text) else math.nan for text in texts]
