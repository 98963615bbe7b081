"""Rewrites BoostSRL's notation as Prolog, with its modes as Aleph's. Every line keeps its number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pyilp.errors import InputError
from pyilp.logic.writing import format_term
from pyilp.readers.prolog.rewriting import Rewrite

_COMMENT = r"(?://|%)[^\n]*|/\*.*?(?:\*/|\Z)"
_QUOTED = r""""(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'"""
_NUMBER = r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?!\w)"
_PLAIN = rf'(?:[a-zA-Z]\w*+|-?{_NUMBER}|"[\w .-]*+")'
_PLAIN_FACTS = re.compile(rf"(?>\s*+[a-z]\w*+\({_PLAIN}(?>, *{_PLAIN})*+\)\.(?=\s))*+", re.ASCII)
"""Nearly all of a large file. They need only quotes, which is quick."""
_TO_QUOTE = re.compile(r'"([^"]*)"|\b([A-Z]\w*)')
_PIECE = re.compile(
    rf"""\s*+(?:(?P<comment>{_COMMENT})
    |(?P<keyword>\w+)[ \t]*:(?![-:])(?P<value>(?>{_QUOTED}|\{{[^}}]*\}}|\.(?=\w|\.|/)|/(?![/*])|[^.;\n/%])*+)[.;]?
    |(?P<clause>(?>{_COMMENT}|{_QUOTED}|(?<=\d)\.(?=\d)|=\.\.|[^.])++\.?))""",
    re.DOTALL | re.VERBOSE,
)
_TOKEN = re.compile(rf"{_COMMENT}|{_QUOTED}|{_NUMBER}|\??\w+\(?|:-|=>|<=|!=|[\^&~]", re.DOTALL)
_SYMBOLS = {"^": ",", "&": ",", "~": "\\+", "<=": "=<", "!=": "\\="}
_RESERVED = ("is", "mod", "not", "true", "false", "fail")

_SIGNS = {"#": "#", "@": "", **dict.fromkeys("+$*=:", "+"), **dict.fromkeys("-`^&", "-")}
"""The nearest of Aleph's to each of BoostSRL's."""
_ARGUMENT = rf"\s*([{re.escape(''.join(_SIGNS))}])\s*((?<=@)[\w.]+|[^\W\d]\w*)(?:!\d*)?\s*"
_MODE = re.compile(rf"\s*(\w+)\s*\(((?:{_ARGUMENT},)*{_ARGUMENT})\)[\w\s=]*\.?")
_NOTATION = re.compile(r"(?im)^\s*use(StdLogic|Prolog)(?:Variables|Notation)\s*:\s*(true|false)")


def uses_standard_logic(text: str) -> bool | None:
    """Whether variables start in lower case and constants with a capital, if the text says."""
    found = _NOTATION.search(text)
    return found and (found[1].lower() == "stdlogic") == (found[2].lower() == "true")


@dataclass(frozen=True)
class BoostSRLSyntax:
    data_files: tuple[str, ...]
    """The names of the files of facts and examples. Their facts hold constants alone, in either notation."""
    standard_logic: bool

    def __call__(self, file: Path, text: str) -> Iterator[Rewrite]:
        standard, is_data, position = self.standard_logic, file.name in self.data_files, 0
        while file.suffix.lower() == ".txt":
            if is_data and (plain := _PLAIN_FACTS.match(text, position)):
                for name in _TO_QUOTE.finditer(text, position, plain.end()):
                    yield name.start(), name.end(), f"'{name[2] or name[1]}'"
                position = plain.end()
            piece = _PIECE.match(text, position)
            if piece is None:
                return
            start, position = piece.end() - len(piece[0].lstrip()), piece.end()
            try:
                if (piece["keyword"] or "").lower().startswith("precompute"):
                    # The rule that follows is proved when it is asked.
                    position = piece.start("value")
                    yield start, position, " "
                elif piece["clause"] and (is_data or not _MODE.fullmatch(piece["clause"])):
                    yield from _clause(text, start, position, standard, is_data)
                else:
                    stated = uses_standard_logic(piece[0]) if piece["keyword"] else None
                    standard = standard if stated is None else stated
                    yield (
                        start,
                        position,
                        _declaration(piece) + " " + "\n" * text.count("\n", start, position),
                    )
            except ValueError as error:
                raise InputError(str(error), file, text.count("\n", 0, start) + 1) from None


def _declaration(piece: re.Match[str]) -> str:
    if piece["comment"]:
        return _blank(piece["comment"])
    keyword, value = (
        (piece["keyword"], piece["value"].strip()) if piece["keyword"] else ("mode", piece["clause"])
    )
    if keyword.lower() == "import":
        name = value.strip("\"'")
        return f":- consult({format_term(name if Path(name).suffix else f'{name}.txt')})."
    if keyword.lower() != "mode":
        return "" if _NOTATION.match(piece[0]) else f":- set({format_term(keyword)}, unused)."
    mode = _MODE.fullmatch(value)
    if mode is None:
        raise ValueError(
            f"cannot read the mode `{value[:60]}`. Write it as in mode: p(+person, -item, #colour)."
        )
    places = [
        f"{_SIGNS[sign]}({format_term(name.lower())})" if _SIGNS[sign] else _constant(name)
        for sign, name in re.findall(_ARGUMENT, mode[2])
    ]
    return f":- mode(*, {format_term(mode[1])}({','.join(places)}))."


def _clause(text: str, start: int, end: int, standard: bool, is_data: bool) -> Iterator[Rewrite]:
    tokens = list(_TOKEN.finditer(text, start, end))
    words = [token[0] for token in tokens]
    if words[:1] == [":-"]:
        return
    if "=>" in words:
        raise ValueError("write this rule with its head first, as in p(X) :- q(X).")
    has_variables = ":-" in words or not is_data
    for token, word in zip(tokens, words, strict=True):
        if word.startswith(("//", "%", "/*")):
            new = _blank(word) + "\n" * word.count("\n")
        elif word[0] in "\"'":
            new = format_term(re.sub(r"""\\(["'\\])""", r"\1", word[1:-1]))
        elif word.endswith("("):
            new = f"{format_term(word[:-1])}("
        elif not (word[-1].isalnum() or word[-1] == "_"):
            new = _SYMBOLS.get(word, word) if ":-" in words else word
        elif has_variables and (word[0] in "?_" or _is_variable(word, standard)):
            new = word if word[0].isupper() or word[0] == "_" else f"V_{word.lstrip('?')}"
        else:
            new = _constant(word)
        if new != word:
            yield *token.span(), new
    if text[end - 1] == "." and text[end : end + 1].strip():
        yield end - 1, end, ". "


def _blank(comment: str) -> str:
    if comment.startswith("/*") and not comment.endswith("*/", 2):
        raise ValueError("a comment is never closed. End it with */.")
    return " "


def _is_variable(word: str, standard: bool) -> bool:
    return word[0].islower() and word not in _RESERVED if standard else word[0].isupper()


def _constant(word: str) -> str:
    return word if re.fullmatch(_NUMBER, word) else format_term(word)
