"""What happens when a test loops or throws on an example."""

import re

from pyilp.coverage.packs import Question
from pyilp.dataset import Dataset
from pyilp.engine.store import QueryError
from pyilp.errors import InputError, warn
from pyilp.logic.goals import plain_goals
from pyilp.logic.terms import Indicator, conjunction, indicator
from pyilp.logic.writing import format_term, letter_name

_AFTER_A_LOOP = 50_000
_VARIABLE = re.compile(r"'(?:[^'\\]|\\.)*'|\b([VNQC]\d+(?:_\d+)?)\b")


class ErrorPolicy:
    """Stops the work, or where the user has asked for it, counts the test as failed and says so."""

    def __init__(self, data: Dataset):
        self._data = data
        self._reported: set[str] = set()
        self._looping: set[frozenset[Indicator]] = set()

    @property
    def has_met_loops(self) -> bool:
        return bool(self._looping)

    def limit_for(self, question: Question) -> int:
        """Tests with the predicates of one that has looped get less. To wait for each of them would take hours."""
        limit = self._data.store.safety.inference_limit
        return (
            min(limit, _AFTER_A_LOOP) if any(loop <= _called(question) for loop in self._looping) else limit
        )

    def report(self, question: Question, example: int, error: QueryError) -> None:
        what = f"the test {_describe(question)} broke on example {self._data.ids[example]}: {error.cause}."
        if self._data.store.safety.on_error == "stop":
            raise InputError(f"{what} To count such tests as failed, use --on-error fail.", self._data.place)
        if error.looped:
            self._looping.add(_called(question))
        test = format_term(conjunction(question.refinement.literals))
        kind = _VARIABLE.sub("", test)
        if kind not in self._reported:
            self._reported.add(kind)
            warn(f"{what} It counts as failed, there and wherever else it breaks.")


def _called(question: Question) -> frozenset[Indicator]:
    return frozenset(
        indicator(goal) for literal in question.refinement.literals for goal in plain_goals(literal)
    )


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
