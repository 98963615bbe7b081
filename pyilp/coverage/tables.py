"""Answers tests on tables from their arrays, which gives what a query pack gives in far less time."""

from collections.abc import Sequence

import numpy as np

from pyilp.arrays import FactArrays
from pyilp.coverage.bitsets import Positions, halves, to_positions
from pyilp.coverage.hits import Hits
from pyilp.coverage.packs import Question, mark_known
from pyilp.coverage.proving import Assignment, Prover, SharedProofs, Solutions, TooManySolutions, Unsupported
from pyilp.language.query import Query
from pyilp.language.refinements import Constants
from pyilp.logic.terms import Term, Var

_MOST_SOLUTIONS = 1_000_000
"""At once, which bounds the memory."""

_LARGEST = 1e308
"""Where a query pack clamps a number."""

_EXAMPLE = Var("V0")


def answer_from_arrays(
    arrays: FactArrays, indices: Positions, query: Query, questions: Sequence[Question]
) -> int:
    """Fill in the entries that need no Prolog, and return the bytes added. `indices` are the coverage table's."""
    groups: dict[tuple[str, ...], list[Question]] = {}
    for question in questions:
        if question.refinement.max_answers is None:
            groups.setdefault(question.refinement.inputs, []).append(question)
    added = 0
    for inputs, group in groups.items():
        examples = 0
        for question in group:
            examples |= question.examples
        added += _answer(arrays, indices, query.goals(inputs), group, examples)
    return added


def _answer(
    arrays: FactArrays, indices: Positions, context: list[Term], group: Sequence[Question], examples: int
) -> int:
    positions = to_positions(examples)
    prover = Prover(
        arrays, _MOST_SOLUTIONS if len(positions) > 1 else max(_MOST_SOLUTIONS, arrays.join_limit)
    )
    start = Solutions(positions, {_EXAMPLE: Assignment(indices[positions], arrays.table)})
    added, done = 0, 0
    try:
        wanted = [_EXAMPLE, *map(Var, group[0].refinement.inputs)]
        proofs = SharedProofs(prover, prover.prove(context, start).keeping(wanted))
        for done, question in enumerate(group):  # noqa: B007
            try:
                hits = _hits(question, proofs.of(question.refinement.asked_literals))
            except Unsupported:
                continue
            added += hits.file(len(indices)) + mark_known(question.entry, examples, len(indices))
    except Unsupported:
        pass
    except TooManySolutions:
        for half in halves(examples) if len(positions) > 1 else ():
            added += _answer(arrays, indices, context, group[done:], half)
    return added


def _hits(question: Question, found: Solutions) -> Hits:
    refinement = question.refinement
    constants: list[Constants] = [()]
    numbers = np.zeros(len(found.origins), dtype=np.intp)
    if refinement.slots:
        collected = found.bindings.get(refinement.slots[0].variable)
        if len(refinement.slots) > 1 or collected is None or collected.categories is None:
            raise Unsupported
        occurs = np.bincount(collected.values) > 0
        constants = [(collected.categories[code],) for code in occurs.nonzero()[0].tolist()]
        numbers = occurs.cumsum()[collected.values] - 1
    comparison = refinement.comparison
    values = found.numbers(comparison.measured).clip(-_LARGEST, _LARGEST) if comparison else None
    return Hits([(question.entry, each) for each in constants], numbers, found.origins, values)
