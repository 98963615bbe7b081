"""What happens when a test loops or throws on an example."""

import re

from pyilp.coverage.packs import Question
from pyilp.dataset import Dataset
from pyilp.errors import InputError, warn
from pyilp.logic.terms import conjunction
from pyilp.logic.writing import format_term, letter_name

_VARIABLE = re.compile(r"'(?:[^'\\]|\\.)*'|\b([VNQC]\d+(?:_\d+)?)\b")


class ErrorPolicy:
    """Stops the work, or where the user has asked for it, counts the test as failed and says so."""

    def __init__(self, data: Dataset):
        self._data = data
        self._reported: set[str] = set()

    def report(self, question: Question, example: int, cause: str) -> None:
        what = f"the test {_describe(question)} broke on example {self._data.ids[example]}: {cause}."
        if self._data.store.safety.on_error == "stop":
            raise InputError(f"{what} To count such tests as failed, use --on-error fail.", self._data.place)
        test = format_term(conjunction(question.refinement.literals))
        kind = _VARIABLE.sub("", test)
        if kind not in self._reported:
            self._reported.add(kind)
            warn(f"{what} It counts as failed, there and wherever else it breaks.")


def _describe(question: Question) -> str:
    context, refinement = question.context, question.refinement
    inputs = dict(zip(refinement.inputs, context.inputs, strict=True))
    text = ", ".join(map(format_term, refinement.literals))
    if context.parts:
        text += f" (after {context.goal()})"
    names: dict[str, str] = {}

    def rename(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        return (
            "#"
            if found[1][0] == "C"
            else names.setdefault(inputs.get(found[1], found[1]), letter_name(len(names)))
        )

    return _VARIABLE.sub(rename, text)
