"""Asks Prolog for the entries that the cache lacks, all in one call, and files the answers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions, halves, joined_positions
from pyilp.coverage.cover import CachedCover
from pyilp.coverage.hits import Hits
from pyilp.dataset import Dataset
from pyilp.engine.store import QueryError
from pyilp.language.query import Context
from pyilp.language.refinements import Constants, Refinement
from pyilp.logic.terms import Immutable, Term, arguments
from pyilp.logic.writing import format_term

_THREADED_FROM = 200_000
"""Examples times tests. Below this, starting threads would cost more than they save."""

_MAX_CELLS = 4_000_000
"""Examples times tests in one call, which bounds the memory of the reply."""

_MAX_TESTS, _FIRST_CODE = 0xD7FF, 0x10000
"""A hit travels as a character, which cannot be a surrogate. Tests' ids lie below those, and codes above."""

_NO_BRACKETS = str.maketrans("[],", "   ")


class Question(Immutable, frozen=True):
    context: Context
    refinement: Refinement
    entry: CachedCover
    examples: int

    def about(self, examples: int) -> "Question":
        return Question(self.context, self.refinement, self.entry, examples)


def answer(
    data: Dataset, keys: NDArray[np.object_], questions: Sequence[Question], threads: int, limit: int
) -> int:
    """Fill in the questions' entries, which all have comparisons or all have none. Returns the bytes added.

    `keys` holds the Prolog text of the example at each position.
    """
    groups = _group(questions)
    cells = sum([examples.bit_count() * sum(map(len, packs)) for examples, packs in groups.items()])
    everyone = 0
    for examples in groups:
        everyone |= examples
    if len(questions) > _MAX_TESTS:
        return sum(answer(data, keys, part, threads, limit) for part in (questions[::2], questions[1::2]))
    if cells > _MAX_CELLS and everyone.bit_count() > 1:
        parts = [[q.about(q.examples & half) for q in questions] for half in halves(everyone)]
        return sum(answer(data, keys, [q for q in part if q.examples], threads, limit) for part in parts)

    asked: list[Question] = []
    order, texts, start = joined_positions(list(groups), len(keys)), [], 0
    names = keys[order].tolist()
    for examples, packs in groups.items():
        own, start = ",".join(names[start : (end := start + examples.bit_count())]), end
        texts.append(f"group([{own}],[{','.join([_pack_text(pack, asked) for pack in packs])}])")
    measuring = questions[0].refinement.comparison is not None
    try:
        reply, bulk = data.store.cover(
            data.target.key_pattern,
            texts,
            measuring=measuring,
            limit=limit,
            threads=threads if cells >= _THREADED_FROM else 1,
        )
    except QueryError as error:
        raise QueryError(int(order[error.position]), error.cause) from None
    added = _hits(reply, bulk, order, asked).file(len(keys))
    for examples, packs in groups.items():
        added += sum([mark_known(question.entry, examples, len(keys)) for pack in packs for question in pack])
    return added


def mark_known(entry: CachedCover, examples: int, width: int) -> int:
    """Returns the bytes added."""
    entry.known = entry.known | examples if entry.known else examples
    return 400 + width // 8


def _group(questions: Sequence[Question]) -> dict[int, list[list[Question]]]:
    """A pack per query, run on all examples that any of its tests lacks."""
    packs: dict[tuple[str, ...], list[Question]] = {}
    for question in questions:
        packs.setdefault(question.context.parts, []).append(question)
    groups: dict[int, list[list[Question]]] = {}
    for pack in packs.values():
        examples = pack[0].examples
        for question in pack:
            if question.examples != examples:
                examples |= question.examples
        groups.setdefault(examples, []).append(pack)
    return groups


def _pack_text(pack: list[Question], asked: list[Question]) -> str:
    query, tests = pack[0].context.goal(), []
    for number, question in enumerate(pack, len(asked) + 1):
        context, refinement = question.context, question.refinement
        kind = "measure" if refinement.comparison else "collect" if refinement.slots else "flag"
        tests.append(f"{kind}({number},{refinement.shape.format(*context.inputs)})")
    asked += pack
    limit = pack[0].refinement.max_answers
    if limit is not None:
        return f"first_answers({limit},({query}),{tests[0]})"
    return f"pack(({query}),[{','.join(tests)}])"


def _hits(reply: Term, bulk: str, order: Positions, asked: list[Question]) -> Hits:
    measuring = asked[0].refinement.comparison is not None
    if measuring:
        numbers = np.fromstring(bulk.translate(_NO_BRACKETS), sep=" ")
        codes = numbers[::2].astype(np.intp)
    else:
        codes = np.frombuffer(bulk.encode("utf-32-le"), "<u4").astype(np.intp)
    tests: list[tuple[CachedCover, Constants]] = [(question.entry, ()) for question in asked]
    start = 0
    for table in arguments(reply):
        length, found = arguments(table)
        assert isinstance(length, int)
        if arguments(found):
            # The table's tests come after those that there are.
            part = codes[start : start + length]
            part[part >= _FIRST_CODE] += len(tests) + 1 - _FIRST_CODE
            for _, number, constants in sorted(map(arguments, arguments(found))):
                texts = tuple([format_term(constant) for constant in arguments(constants)])
                tests.append((asked[int(str(number)) - 1].entry, texts))
        start += length
    hit = codes.nonzero()[0]
    # Before the n-th hit come n hits, and a zero for each example that has started.
    positions = order[hit - np.arange(1, len(hit) + 1)]
    return Hits(tests, codes[hit] - 1, positions, numbers[1::2][hit] if measuring else None)
