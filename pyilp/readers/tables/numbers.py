"""Numbers as they are written in tables: with either decimal mark, grouped digits, or a unit."""

import math
import re

from pyilp.readers.tables.constants import all_match

_SIGNS = "$¢£¤¥฿₡₦₩₪₫€₱₲₴₵₸₹₺₼₽₾￥￦"
_CODES = (
    "AED|ARS|AUD|BDT|BGN|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|GHS|HKD|HUF|IDR|ILS|INR|ISK|JPY|KES|KRW|MAD|MXN|"
    "MYR|NGN|NOK|NZD|PEN|PHP|PKR|PLN|QAR|RMB|RON|RSD|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR"
)
# Any other word before a number, as in `Room 12`, makes a name of it.
_CURRENCY = re.compile(
    rf"\s?(?:[A-Z]{{1,2}}\$|[{_SIGNS}])\s?|(?<![^\0(+-])(?:(?:{_CODES}|Rs\.?|Rp)\s?|(?:kr\.?|S?Fr\.|zł|Kč)\s)(?=[\d(-])"
)
_CURRENCY_START = re.compile(rf"[{_SIGNS}\0(+-](?:(?<=[{_SIGNS}])|{_CODES}|R[sp]|kr|S?Fr|zł|Kč)")
_SIGN_OF = {"EUR": "€", "USD": "$", "US$": "$", "GBP": "£", "JPY": "¥", "INR": "₹"}
_SCALES = frozenset(["%", "‰", "k", "bn", "mn", "million"])
_UNIT = re.compile(r"(?<=\d)\s?(?:[%‰°]|[^\W\d_])(?:[^\s\d\0]{0,8}|[^\s\d\0]{0,3}(?<=m)[23])(?=\0|\Z)")
_UNIT_START = re.compile(r"\d\s?(?:[%‰°]|[^\W\d_])")
_NEGATIVE = re.compile(r"\0(?:\(([\d.,]+)\)|([\d.,]+)-)(?=\0|\Z)")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d*[1-9]\d*")
_POINT_CURRENCY = re.compile(r"[(+-]?(?:(?:US|[ACS]|NZ|HK)?\$|[£¥₹₩]|USD|GBP)")
_TO_ASCII = str.maketrans("−－．，％０１２３４５６７８９", "--.,%0123456789")
_DECIMALS = re.compile(r"(?>-?[0-9]++(?>\.[0-9]++)?+(?>e[+-]?[0-9]++)?+\0)*+")
_GROUPING = "' ’\u00a0\u202f\u2009"


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", "," + _GROUPING), ",": str.maketrans(",", ".", "." + _GROUPING)}


def are_decimals(texts: list[str]) -> bool:
    """Whether all are like 12, -0.5 and 1e-05, as in most columns of numbers."""
    return all_match(_DECIMALS, texts)


def plain_spelling(texts: list[str], *, any_unit: bool = False) -> list[str]:
    """Drop the column's one currency or unit, or with `any_unit` all of them, and write (5), 5- and −5 as -5."""
    if are_decimals(texts):
        return texts
    plain = "\0".join(texts).translate(_TO_ASCII)
    if any_unit or len(set(map(_unit_name, _currencies(plain)))) == 1:
        # An accountant's zero is a currency and a dash.
        plain = _CURRENCY.sub("", re.sub(rf"([{_SIGNS}])\s*-(?=\0|\Z)", r"\g<1>0", plain))
    # Beside 50%, a bare 0.5 may mean the same.
    units = _units(plain)
    if any_unit or (len(set(map(_unit_name, units))) == 1 and len(units) == len(texts) - texts.count("0")):
        plain = _UNIT.sub("", plain)
    parts = _NEGATIVE.sub(r"\0-\1\2", "\0" + plain).split("\0")[1:]
    return parts if len(parts) == len(texts) else texts


def _currencies(plain: str) -> list[str]:
    # A pattern that starts with a set of characters is searched for several times faster.
    return _CURRENCY.findall(plain) if _CURRENCY_START.search("\0" + plain) else []


def _units(plain: str) -> list[str]:
    return _UNIT.findall(plain) if _UNIT_START.search(plain) else []


def units_of(texts: list[str]) -> list[str]:
    """The currencies and units in a column of numbers."""
    if are_decimals(texts):
        return []
    plain = "\0".join(texts).translate(_TO_ASCII)
    return sorted({_unit_name(sign): sign.strip() for sign in _currencies(plain) + _units(plain)}.values())


def is_same_unit(earlier: str, now: str) -> bool:
    """Bare numbers pass for those in a unit, unless that is a scale. A currency says nothing about bare ones."""
    if earlier and now:
        return list(map(_unit_name, earlier.split())) == list(map(_unit_name, now.split()))
    return _SCALES.isdisjoint(earlier.lower().split()) and (
        not now or is_money(f"{now}1") or is_money(f"1{now}")
    )


def _unit_name(text: str) -> str:
    """The same for kg and Kg, year and years, € and EUR. Of one or two letters, case can matter: mm and Mm."""
    name = _SIGN_OF.get(text.strip(), text.strip())
    return name.lower().removesuffix("s") if len(name) > 2 else name.replace("K", "k").replace("G", "g")


def is_money(text: str) -> bool:
    return bool(_CURRENCY.search(text) or re.search(rf"\d\s?(?:{_CODES}|kr|zł|Kč)$", text))


def has_decimal_point(text: str) -> bool:
    """Whether it starts with a currency whose users group thousands with commas."""
    return bool(_POINT_CURRENCY.match(text))


def has_fractions(texts: list[str]) -> bool:
    joined = "".join(texts)
    return ("." in joined or "," in joined) and any(map(_FRACTION.fullmatch, texts))


def parse_numbers(texts: list[str], mark: str) -> list[float]:
    """Each text's value under a decimal mark; NaN where it is no number."""
    if mark == "." and are_decimals(texts):
        return list(map(float, texts))
    matches, to_python = _PATTERNS[mark].fullmatch, _TO_PYTHON[mark]
    return [float(text.translate(to_python)) if matches(text) else math.nan for text in texts]


def are_numbers(texts: list[str]) -> bool:
    plain = plain_spelling(texts)
    return any(all(map(pattern.fullmatch, plain)) for pattern in _PATTERNS.values())
