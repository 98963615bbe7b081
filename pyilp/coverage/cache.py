"""Which examples does a test cover? Each such question is answered once, whatever the labels and folds."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from pyilp.coverage.bitsets import Positions, from_mask, to_positions
from pyilp.coverage.candidates import CandidateSet, make_candidates
from pyilp.coverage.cover import IDLE, CachedCover
from pyilp.coverage.errors import ErrorPolicy
from pyilp.coverage.packs import Question, answer
from pyilp.coverage.purity import keeps_state
from pyilp.coverage.tables import answer_from_arrays
from pyilp.dataset import Dataset, per_dataset
from pyilp.engine.store import QueryError
from pyilp.errors import InputError
from pyilp.language.language import MAX_REFINEMENTS
from pyilp.language.query import Context, Query
from pyilp.language.refinements import Refinement, Test

MEMORY_LIMIT = 400 * 2**20
"""Bytes per data set. A cache that outgrows this starts afresh, which costs time and changes no result."""

WIDE = 8192
"""In a coverage table wider than this, a small node moves to one of its own, where its bitsets are short."""

NARROWING = 16
"""A node is small if it has no more than this fraction's inverse of the coverage table's examples."""


@per_dataset
def coverage_of(data: Dataset) -> "CoverageTable":
    """The coverage table of all the data set's examples. Positions in it are those of `Examples.indices`."""
    return CoverageTable(Cache(data.proxy()), np.arange(len(data.keys)))


class Cache:
    """What the coverage tables of one data set share."""

    def __init__(self, data: Dataset):
        self.data = data
        self.lock = threading.RLock()
        self.error_policy = ErrorPolicy(data)
        self.memory_limit = MEMORY_LIMIT
        self.size = 0
        self.tables: set[CoverageTable] = set()
        self.queries: dict[object, Query] = {}

    @cached_property
    def allows_threads(self) -> bool:
        return not keeps_state(self.data)

    def root_query(self, key_types: Sequence[object], start: tuple[Test, ...]) -> Query:
        """The query that a tree starts from, which may have been learned on another data set."""
        query = self.queries.get(key := (*key_types,))
        if query is None:
            query = self.queries[key] = Query(key_types, self.data.language.links)  # type: ignore[arg-type]
        for test in start:
            query = self.extend(query, test)
        return query

    def extend(self, query: Query, test: Test) -> Query:
        """As `Query.extend`, but the same object each time, so that its candidate set is found again."""
        child = self.queries.get((query, test))
        if child is None:
            child = self.queries[query, test] = query.extend(test)
            self.size += 300 if child is query else 3000
        return child

    def make_room(self, coverage: "CoverageTable") -> None:
        if self.size > self.memory_limit:
            for each in self.tables:
                each.forget()
            self.tables, self.queries, self.size = set(), {}, 0
            self.data.language.forget()
        self.tables.add(coverage)


class CoverageTable:
    """The cache for some of a data set's examples. Bit i of a bitset is the example `indices[i]`."""

    def __init__(self, cache: Cache, indices: Positions):
        self.cache = cache
        self.indices = indices
        self.width = len(indices)
        self._keys = cache.data.keys[indices]
        self.forget()

    def forget(self) -> None:
        self._entries: dict[Context, dict[str, CachedCover]] = {}
        self._candidate_sets: dict[Query, CandidateSet] = {}
        self._narrower: dict[int, CoverageTable] = {}
        self._asked: dict[tuple[Query, Refinement], CachedCover] = {}

    def root_query(self) -> Query:
        language = self.cache.data.language
        return self.cache.root_query(language.key_types, language.start)

    def narrowed(self, examples: int) -> "CoverageTable":
        with self.cache.lock:
            self.cache.make_room(self)
            if examples not in self._narrower:
                self._narrower[examples] = CoverageTable(self.cache, self.indices[to_positions(examples)])
                self.cache.size += 1000 + self.width // 8 + 16 * examples.bit_count()
            return self._narrower[examples]

    def sample(self, one_in: int) -> tuple[Positions, "CoverageTable"]:
        """The positions of some examples, always the same, and their coverage table."""
        drawn = np.random.default_rng(0).random(self.width) < 1 / one_in
        return drawn.nonzero()[0], self.narrowed(from_mask(drawn))

    def known_candidates(self, query: Query, examples: int) -> CandidateSet | None:
        """The query's candidates, if the cache has them for all of `examples`."""
        candidates = self._candidate_sets.get(query)
        return candidates if candidates and examples & candidates.known == examples else None

    def candidates(
        self, query: Query, examples: int, parent: CandidateSet | None = None, threads: int = 1
    ) -> CandidateSet:
        """The query's candidates, on at least `examples`, which must all satisfy it.

        `parent` is the candidate set of a shorter query. A test that failed there need not be tried here.
        """
        return (
            self.known_candidates(query, examples)
            or self.candidate_sets([(query, examples, parent)], threads)[query]
        )

    def candidate_sets(
        self, nodes: Iterable[tuple[Query, int, CandidateSet | None]], threads: int = 1
    ) -> dict[Query, CandidateSet]:
        """As `candidates` for each, in one call of Prolog."""
        with self.cache.lock:
            self.cache.make_room(self)
            parts: dict[Query, tuple[int, dict[Refinement, CachedCover], list[Refinement]]] = {}
            questions: dict[CachedCover, Question] = {}
            for query, examples, parent in nodes:
                known, entries, generated = parts.get(query) or self._parts_of(query)
                self._inherit(query, entries, examples & ~known, parent)
                self._add_questions(questions, query, entries, examples | known)
                parts[query] = examples | known, entries, generated
            self._answer(questions, threads)
            found = {query: make_candidates(*each) for query, each in parts.items()}
            for query, candidates in found.items():
                before = self._candidate_sets.get(query)
                self.cache.size += candidates.size - (before.size if before else 0)
            self._candidate_sets |= found
            return found

    def _parts_of(self, query: Query) -> tuple[int, dict[Refinement, CachedCover], list[Refinement]]:
        """What the query's candidate set is made from."""
        if candidates := self._candidate_sets.get(query):
            return candidates.known, candidates.entries, candidates.generated
        refinements = self.cache.data.language.refinements(query)
        generated = [refinement for refinement in refinements if refinement.generator]
        return 0, {refinement: IDLE for refinement in refinements if not refinement.generator}, generated

    def _inherit(
        self, query: Query, entries: dict[Refinement, CachedCover], examples: int, parent: CandidateSet | None
    ) -> None:
        """Look up the entries that are not idle on `examples`. Most are, below the root."""
        earlier = parent.entries if parent and examples & parent.known == examples else {}
        needed = []
        for refinement, entry in entries.items():
            before = earlier.get(refinement)
            if before is IDLE or (before and not before.succeeds & examples):
                if entry is not IDLE and not query.implies(refinement):
                    entry.known |= examples
            elif entry is IDLE and not (parent and query.implies(refinement)):
                needed.append(refinement)
        entries |= self._entries_of(query, needed)

    def generated_candidates(
        self, query: Query, refinements: list[Refinement], examples: int, threads: int = 1
    ) -> CandidateSet:
        """The candidates of just these refinements. Their generators, if any, are run on `examples`."""
        with self.cache.lock:
            self.cache.make_room(self)
            ready = [refinement for refinement in refinements if not refinement.generator]
            refinements = [refinement for refinement in refinements if refinement.generator]
            while refinements:
                instances = self._generate(query, refinements, examples, threads)
                ready += [refinement for refinement in instances if not refinement.generator]
                refinements = [refinement for refinement in instances if refinement.generator]
                if len(ready) + len(refinements) > MAX_REFINEMENTS:
                    raise InputError(
                        f"rules generate more than {MAX_REFINEMENTS:,} constants for one node, the limit. "
                        "List some, as in #[a,b], or sample them with #(M*S*V: Generator, Test)."
                    )
            entries = self._entries_of(query, ready)
            self._fill(query, entries, examples, threads)
            return make_candidates(examples, entries, [])

    def covered(self, query: Query, test: Test, examples: int) -> int:
        """Those of `examples`, which must all satisfy the query, on which the test succeeds."""
        refinement, constants, threshold = test
        entry = self._asked.get((query, refinement))
        if entry is None or examples & entry.known != examples:
            with self.cache.lock:
                entry = self._entry_on(query, refinement, 0)
                if examples & entry.known != examples:
                    # Ask for this one test, as the written program will.
                    single = refinement.instantiate(refinement.slots, constants) if constants else refinement
                    entry, constants = self._entry_on(query, single or refinement, examples), ()
        comparison = refinement.comparison
        if comparison is None or threshold is None:
            return entry.covers.get(constants, 0) & examples
        if constants not in entry.extremes:
            return 0
        values = entry.extremes[constants][int(comparison.upward)]
        bound = -threshold if comparison.upward else threshold
        return from_mask(values < bound if comparison.strict else values <= bound) & examples

    def _entry_on(self, query: Query, refinement: Refinement, examples: int) -> CachedCover:
        self.cache.make_room(self)
        entry = self._asked.get((query, refinement))
        if entry is None:
            entry = self._asked[query, refinement] = self._entries_of(query, [refinement])[refinement]
            self.cache.size += 200
        self._fill(query, {refinement: entry}, examples, 1)
        return entry

    def _generate(
        self, query: Query, sources: list[Refinement], examples: int, threads: int
    ) -> list[Refinement]:
        plain = [r.generating[1] for r in sources if r.generator and not r.generator.is_limited]
        entries = self._entries_of(query, plain)
        self._fill(query, entries, examples, threads)
        instances = []
        for source in sources:
            slots, collecting = source.generating
            assert source.generator is not None
            asked = _first(examples, source.generator.max_examples)
            entry = entries.get(collecting) or self._entry_on(query, collecting, asked)
            constants = {found[: len(slots)] for found, cover in entry.covers.items() if cover & asked}
            instances += [found for texts in sorted(constants) if (found := source.instantiate(slots, texts))]
        return instances

    def _entries_of(self, query: Query, refinements: Iterable[Refinement]) -> dict[Refinement, CachedCover]:
        entries = {}
        by_inputs: dict[tuple[str, ...], dict[str, CachedCover]] = {}
        for refinement in refinements:
            shapes = by_inputs.get(refinement.inputs)
            if shapes is None:
                shapes = by_inputs[refinement.inputs] = self._entries.setdefault(
                    query.context(refinement.inputs), {}
                )
            name = refinement.shape
            if refinement.max_answers is not None:
                name = f"{refinement.max_answers}{name}"
            entry = shapes.get(name)
            if entry is None:
                entry = shapes[name] = CachedCover()
            entries[refinement] = entry
        return entries

    def _fill(
        self, query: Query, entries: dict[Refinement, CachedCover], examples: int, threads: int
    ) -> None:
        questions: dict[CachedCover, Question] = {}
        self._add_questions(questions, query, entries, examples)
        self._answer(questions, threads)

    def _add_questions(
        self,
        questions: dict[CachedCover, Question],
        query: Query,
        entries: dict[Refinement, CachedCover],
        examples: int,
    ) -> None:
        """Fill in the entries that need no Prolog, and add the others to `questions`."""
        asked = {}
        for refinement, entry in entries.items():
            if entry is not IDLE and (missing := examples & ~entry.known if entry.known else examples):
                asked[entry] = Question(query.context(refinement.inputs), refinement, entry, missing)
        if asked and (arrays := self.cache.data.arrays):
            self.cache.size += answer_from_arrays(arrays, self.indices, query, list(asked.values()))
            asked = {e: q.about(left) for e, q in asked.items() if (left := q.examples & ~e.known)}
        for entry in asked.keys() & questions.keys():
            asked[entry] = asked[entry].about(asked[entry].examples | questions[entry].examples)
        questions |= asked

    def _answer(self, questions: dict[CachedCover, Question], threads: int) -> None:
        self._ask([q for q in questions.values() if q.refinement.comparison is None], threads)
        self._ask([q for q in questions.values() if q.refinement.comparison is not None], threads)

    def _ask(self, questions: list[Question], threads: int) -> None:
        """A pack that loops or throws is taken apart, because a limit or an error belongs to one test."""
        policy, limit = self.cache.error_policy, self.cache.data.store.safety.inference_limit
        if questions and threads > 1 and not policy.has_met_loops and self.cache.allows_threads:
            # Which thread meets trouble first is chance, so trouble is sought again on one.
            with suppress(QueryError):
                self.cache.size += answer(self.cache.data, self._keys, questions, threads, limit)
                return
        while questions:
            limit = policy.limit_for(questions[0])
            if policy.has_met_loops and (others := [q for q in questions if policy.limit_for(q) != limit]):
                questions = [q for q in questions if policy.limit_for(q) == limit]
                self._ask(others, 1)
                continue
            try:
                self.cache.size += answer(self.cache.data, self._keys, questions, 1, limit)
                return
            except QueryError as error:
                example = 1 << error.position
                involved = [q.about(example) for q in questions if q.examples & example]
                if len(questions) == 1:
                    policy.report(questions[0], int(self.indices[error.position]), error)
                    questions[0].entry.known |= example
                for half in (involved[: len(involved) // 2], involved[len(involved) // 2 :]):
                    self._ask(half if len(questions) > 1 else [], 1)
            questions = [q.about(left) for q in questions if (left := q.examples & ~q.entry.known)]


def _first(examples: int, count: int | None) -> int:
    if count is None or examples.bit_count() <= count:
        return examples
    return examples & ((1 << int(to_positions(examples)[count])) - 1)
