"""Checks that a model can run on data other than its own."""

from collections.abc import Iterable, Sequence

from pyilp.dataset import Dataset
from pyilp.errors import InputError, located, warn
from pyilp.language.refinements import Test
from pyilp.logic.goals import plain_goals
from pyilp.logic.terms import Indicator, indicator
from pyilp.logic.writing import format_indicator, format_term
from pyilp.models.vocabulary import Vocabulary, vocabulary_of


def called_by(tests: Iterable[Test]) -> list[Indicator]:
    return [
        indicator(goal) for test in tests for literal in test.literals(0, 0) for goal in plain_goals(literal)
    ]


def check_compatible(vocabulary: Vocabulary, tests: Iterable[Test], data: Dataset) -> None:
    if vocabulary is vocabulary_of(data):
        return
    tests = list(tests)
    data.source.check_constants(" ".join(format_term(goal) for test in tests for goal in test.literals(0, 0)))
    called = called_by(tests)
    used = vocabulary.reached_from(called)
    facts = [predicate for predicate in used if predicate in vocabulary.facts]
    check_predicates(vocabulary.target.n_keys, [p for p in used if p in called], facts, data)


def check_predicates(
    n_keys: int, called: Sequence[Indicator], facts: Sequence[Indicator], data: Dataset
) -> None:
    """Facts that the data lacks just fail, with a warning. Missing rules, or none of it all, are an error."""
    if n_keys != data.target.n_keys:
        raise InputError(
            f"the model takes {n_keys} keys, but these examples have {data.target.n_keys}.", data.place
        )
    present = {p.indicator for p in data.store.predicates() if p.n_facts or p.n_rules}
    lacking = [predicate for predicate in called if predicate not in present]
    names = ", ".join(map(format_indicator, lacking))
    rules = [predicate for predicate in lacking if predicate not in facts]
    if rules:
        raise InputError(
            f"the model calls {', '.join(map(format_indicator, rules))}, which this data does not define. "
            "Add the background rules with --with FILE.",
            data.place,
        )
    if lacking and len(lacking) == len(called) and data.store.undefined(lacking) == lacking and present:
        raise InputError(
            f"the model asks about {names}, and this data has none of these. Is it the right data?",
            data.place,
        )
    if lacking:
        warn(
            located(
                f"there are no facts for {names}, which the model asks about, so those tests fail.",
                data.place,
            )
        )
    data.store.declare(data.store.undefined(facts))
