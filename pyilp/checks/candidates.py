"""The tests that a tree can start with."""

from dataclasses import replace

from pyilp.coverage.bitsets import from_positions
from pyilp.coverage.cache import coverage_of
from pyilp.coverage.candidates import CandidateSet
from pyilp.dataset import Dataset, Examples
from pyilp.language.modes import THRESHOLD
from pyilp.language.refinements import Test
from pyilp.logic.printing import letter_namer
from pyilp.logic.terms import Verbatim, substitute
from pyilp.logic.writing import format_term
from pyilp.models.vocabulary import vocabulary_of


def root_candidate_sets(X: Examples) -> list[CandidateSet]:
    """The second, if there is one, holds the tests whose constants are generated."""
    coverage = coverage_of(X.dataset)
    query, examples = coverage.root_query(), from_positions(X.indices, coverage.width)
    candidates = coverage.candidates(query, examples)
    return (
        [candidates, coverage.generated_candidates(query, candidates.generated, examples)]
        if candidates.generated
        else [candidates]
    )


def root_candidates(data: Dataset, shown: int) -> tuple[int, list[tuple[str, int | None]]]:
    """Their number, and the first ones with how many examples each covers: None if it needs a threshold.

    A constant that no example has makes no candidate.
    """
    if not len(data):
        return 0, []
    examples = from_positions(data.labelled, len(data.keys))
    found: list[tuple[Test, int | None]] = []
    for candidates in root_candidate_sets(data.examples):
        found += [(test, None) for test in candidates.columns]
        for refinement, entry in ((r, entry) for r, entry in candidates.entries.items() if not r.comparison):
            for constants in entry.covers if refinement.slots else [()]:
                if refinement.order_of(constants) is not None:
                    cover = entry.covers.get(constants, 0) & examples
                    found.append((Test(refinement, constants), cover.bit_count()))
    found.sort(key=lambda candidate: candidate[0].order)
    return len(found), [(_text(test, data), covered) for test, covered in found[:shown]]


def _text(test: Test, data: Dataset) -> str:
    if comparison := test.refinement.comparison:
        left_open = substitute(comparison.literal, lambda v: Verbatim("#") if v == THRESHOLD else v)
        test = test._replace(
            refinement=replace(test.refinement, literals=(*test.refinement.literals, left_open))
        )
    named = letter_namer()
    for key in data.target.written_keys:
        named(key)
    literals = vocabulary_of(data).literals([*data.language.start, test], for_display=True)[-1]
    return ", ".join(format_term(named(literal)) for literal in literals)
