"""Recognises an example's id or a label after a spreadsheet has had its way with it."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import MAX_PREC, Context, Decimal

from pyilp.files import unguard_cell

_EXACT = Context(prec=MAX_PREC)
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,4})?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' ]\d{3})+")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(.*)'|'(.*)""", re.DOTALL)

# Spreadsheets write truth values in the language of their user.
_TRUTHS = {
    **dict.fromkeys("true wahr vrai verdadero verdadeiro vero waar sant prawda истина".split(), "true"),
    **dict.fromkeys("false falsch faux falso onwaar falskt fałsz ложь".split(), "false"),
}


def folded(text: str) -> str:
    """Without the differences of case, spacing, Unicode form and the language of truth values."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return _TRUTHS.get(plain, plain)


def value_of(text: str) -> str | Decimal:
    plain = folded(text)
    return Decimal(plain.replace(",", ".")).normalize(_EXACT) if _NUMBER.fullmatch(plain) else plain


class Names:
    """The ids or the labels of a data set."""

    def __init__(self, names: Iterable[str]):
        self._exact = dict.fromkeys(names)
        self._by_value: dict[str | Decimal, list[str]] = {}
        for name in self._exact:
            self._by_value.setdefault(value_of(name), []).append(name)

    def meant_by(self, cell: str) -> list[str]:
        """The names that a cell can stand for: only one, if it is spelled exactly."""
        texts = [unguard_cell(cell), cell, unguard_cell(cell.strip())]
        if wrapped := _KEPT_AS_TEXT.fullmatch(cell.strip()):
            texts.append(wrapped[wrapped.lastindex or 0])
        for text in texts:
            if text in self._exact:
                return [text]
        values = [value_of(text) for text in texts]
        if _GROUPED.fullmatch(folded(cell)):
            values.append(Decimal(re.sub(r"[,.' ]", "", folded(cell))))
        return list(dict.fromkeys(name for value in values for name in self._by_value.get(value, ())))

    def shortened_to(self, name: str) -> list[str]:
        """The other names that a spreadsheet turns into this one, as it turns 007 into 7."""
        value = value_of(name)
        if not isinstance(value, Decimal):
            return []
        return [other for other in self._by_value[value] if len(other) > len(name)]
