"""Finds slips in facts that Prolog accepts, after which a test just fails on them."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence

from pyilp.checks.naming import predicate_name, used_predicates
from pyilp.dataset import Dataset
from pyilp.errors import located
from pyilp.logic.terms import Indicator, Term, Verbatim
from pyilp.logic.writing import format_term
from pyilp.readers.labels import label_name

_SAMPLE = 50_000
"""Facts read per predicate."""

_STRAY_SHARE = 0.1
_MOST_TYPOS = 3
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+")
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")


def fact_warnings(data: Dataset) -> list[str]:
    if data.source.generated:
        return []
    used = used_predicates(data)
    counts = {p.indicator: p.n_facts for p in data.store.predicates() if p.n_facts}
    messages = list(_strays(data, counts, used))
    for predicate in (predicate for predicate in counts if predicate in used):
        name = predicate_name(predicate, data)
        for column in zip(*data.store.facts(predicate, _SAMPLE), strict=True):
            values = list(dict.fromkeys(column))
            messages += _quoted_number(name, values) or _twins(name, values)
    return [located(message, data.place) for message in messages]


def _strays(data: Dataset, counts: dict[Indicator, int], used: set[Indicator]) -> Iterator[str]:
    """A few unused facts beside many of nearly their name. A decimal comma, for one, adds an argument."""
    idle = [p for p in counts if p not in used and p not in data.target.label_predicates]
    for stray in idle:
        common = {p[0]: p for p in counts if p in used and counts[stray] <= _STRAY_SHARE * counts[p]}
        for name in difflib.get_close_matches(stray[0], common, n=1, cutoff=0.75):
            if name == stray[0] or (common[name][1] == stray[1] and counts[stray] <= _MOST_TYPOS):
                yield (
                    f"{predicate_name(stray, data)} has few facts ({counts[stray]:,}), and no test uses them. "
                    f"Did you mean {predicate_name(common[name], data)}?"
                )


def _is_text(value: Term) -> bool:
    return isinstance(value, str) or (isinstance(value, Verbatim) and value.text.startswith('"'))


def _quoted_number(name: str, values: Sequence[Term]) -> list[str]:
    """Whole numbers in quotes may be codes, unless real numbers stand beside them."""
    has_numbers = any(isinstance(value, int | float) for value in values)
    for value in filter(_is_text, values):
        if _FRACTION.fullmatch(label_name(value)) or (has_numbers and _INTEGER.fullmatch(label_name(value))):
            return [f"in {name}, {format_term(value)} is text and not a number. Remove its quotes."]
    return []


def _twins(name: str, values: Sequence[Term]) -> list[str]:
    seen: dict[str, Term] = {}
    for value in filter(_is_text, values):
        first = seen.setdefault(unicodedata.normalize("NFC", label_name(value).strip()), value)
        if first != value:
            return [
                f"in {name}, {format_term(first)} and {format_term(value)} count as two values, though they "
                "differ only in their quotes, their spaces or how an accent is stored. Spell them alike."
            ]
    return []
