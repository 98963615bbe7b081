"""A step leads from things of one type to other things, or to values. On a data set, it is a sparse matrix."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pyilp.dataset import Dataset, per_dataset
from pyilp.errors import InputError, located, warn
from pyilp.features.entities import Indices, Texts
from pyilp.features.listing import Listing
from pyilp.features.relations import EXAMPLE, INPUT, Relation, key_types_of, relations_of
from pyilp.logic.terms import Struct, Term, Var, conjunction
from pyilp.logic.writing import format_indicator, number_text
from pyilp.schema import Clock, Timing
from pyilp.target import key_variables

Matrix = Any
"""A scipy.sparse.csr_array of counts."""

CATEGORY, NUMBER = "$category", "$number"
"""The targets of steps that end in values."""

HOLDS = "true"
"""The one value of a relation without columns."""


@dataclass(frozen=True)
class Step:
    """Where the thing at hand matches `pattern`, each solution of `goal` leads to `result`."""

    name: str
    source: str
    target: str
    pattern: Term = field(hash=False)
    goal: tuple[Term, ...] = field(hash=False)
    result: Term = field(hash=False)
    relation: Relation | None = field(default=None, hash=False)

    @property
    def is_value(self) -> bool:
        return self.target in (CATEGORY, NUMBER)


class Values:
    """What the columns of a step's matrix stand for: texts, or ascending numbers, which are seldom spelled."""

    def __init__(self, distinct: NDArray[Any]):
        self._distinct = distinct
        self.numbers: NDArray[np.float64] = np.zeros(0) if distinct.dtype == object else distinct
        """Empty for categories."""

    def __len__(self) -> int:
        return len(self._distinct)

    def text(self, place: int) -> str:
        return number_text(float(self.numbers[place])) if len(self.numbers) else str(self._distinct[place])

    @cached_property
    def texts(self) -> Texts:
        spelled = list(map(number_text, self.numbers.tolist()))
        return np.array(spelled, dtype=object) if spelled else self._distinct.astype(object, copy=False)

    @cached_property
    def places(self) -> dict[str, int]:
        return {text: place for place, text in enumerate(self.texts.tolist())}


class Timeline(NamedTuple):
    """An example reaches only those things with a time that are earlier than its moment. Both are in seconds."""

    moments: NDArray[np.float64]
    times: dict[str, NDArray[np.float64]]
    """By type."""
    guards: dict[str, str]
    """By type, the predicate that says the same."""


class Graph:
    """The steps of one data set. A matrix counts the ways from each thing (rows) to each thing or value."""

    def __init__(self, data: Dataset, relations: tuple[Relation, ...], key_types: tuple[str, ...]):
        listing = Listing(data, relations, key_types)
        self.relations, self.key_types, self.failed = relations, key_types, listing.failed
        self.n_keys, self.n_examples = data.target.n_keys, len(data.keys)
        self.sizes = {kind: len(entities) for kind, entities in listing.entities.items()}
        self.names = {kind: entities.names for kind, entities in listing.entities.items()}
        """By type, each thing as Prolog text."""
        self.matrices: dict[Step, Matrix] = {}
        self.values: dict[Step, Values] = {}
        self.uncompared: set[Step] = set()
        """Numbers that no mode compares. Without fractions, they may be names."""
        self.degrees: dict[Step, Step] = {}
        """For each step that counts the ways on from a thing, the step that it counts."""

        for number, (key, kind) in enumerate(zip(key_variables(self.n_keys), key_types, strict=True)):
            name = f"key{number + 1}" if self.n_keys > 1 else ""
            step = Step(name, EXAMPLE, kind, INPUT, (), key)
            self.matrices[step] = self._counts(step, np.arange(self.n_examples), listing.keys[number])
        for relation, answers in listing.answers.items():
            things = {column: np.concatenate(parts) for column, parts in answers.things.items()}
            texts = {column: np.concatenate(parts) for column, parts in answers.texts.items()}
            self._add_relation(relation, np.concatenate(answers.sources), things, texts)
        self.timeline: Timeline | None = None
        self.ages: dict[Step, Clock] = {}
        """The steps to the days from a date to the example's moment. Their matrices lead to the date's seconds."""
        if data.schema.timing:
            self._add_timeline(data.schema.timing)
        for step in [step for step in self.matrices if step.goal and not step.is_value]:
            self._add_degree(step)
        self.identities: dict[str, Step] = {}
        """For each type whose things examples can share, the step from a thing to its name."""
        for kind, entities in listing.entities.items():
            if not entities.owned:
                step = self.identities[kind] = Step("", kind, CATEGORY, INPUT, (), INPUT)
                self.values[step] = Values(self.names[kind])
                self.matrices[step] = pointers(np.arange(len(entities)), len(entities))

        self.example_type = key_types[0] if self.n_keys == 1 else None
        """The type whose things can be examples themselves."""
        self.spellings: Indices = pd.factorize(self.names[key_types[0]])[0]
        """A number for the name of each thing of that type."""
        self.own_spellings: Indices = self.spellings[listing.keys[0]]
        self.n_links = sum(matrix.nnz for step, matrix in self.matrices.items() if not step.is_value)

    def steps_from(self, kind: str) -> list[Step]:
        """Those that lead to other things."""
        return [step for step in self.matrices if step.source == kind and not step.is_value]

    def values_of(self, kind: str) -> list[Step]:
        """The steps to the values that describe a thing, which its name does not."""
        found = [step for step in self.values if step.source == kind and step != self.identities.get(kind)]
        # These differ from one example to the next.
        found = [
            s
            for s in found
            if s not in self.ages and not (s in self.degrees and self.is_timed(self.degrees[s]))
        ]
        return [step for step in found if self.matrices[step].nnz and not self._are_names(step)]

    def is_timed(self, step: Step) -> bool:
        """Whether it leads to things that count only if they are earlier than the example."""
        return self.timeline is not None and step.target in self.timeline.times and step.source != EXAMPLE

    def number_of_each(self, step: Step) -> NDArray[np.float64]:
        """For a step to one number at most. NaN where there is none."""
        matrix = self.matrices[step]
        return np.where(np.diff(matrix.indptr), matrix @ self.values[step].numbers, np.nan)

    def of_examples(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """From a value for each thing of the examples' type."""
        return np.asarray(values[self.matrices[self.steps_from(EXAMPLE)[0]].indices])

    def with_numbers(self, step: Step, examples: Indices, numbers: NDArray[np.float64]) -> Self:
        """A copy with one more step, from the things that are these examples to a number for each."""
        twin, width = copy(self), len(self.spellings)
        things, places = (
            pointers(self.spellings, width) @ pointers(self.own_spellings[examples], width).T
        ).nonzero()
        twin.matrices, twin.values = dict(self.matrices), dict(self.values)
        twin._add_parsed(step, things, numbers[places])
        return twin

    def _add_timeline(self, timing: Timing) -> None:
        listed = {step.relation.predicate[0]: step for step in self.values if step.relation}
        if timing.moment.seconds not in listed:
            return
        self.timeline = Timeline(self.of_examples(self.number_of_each(listed[timing.moment.seconds])), {}, {})
        for clock in (clock for clock in timing.clocks if clock.seconds in listed):
            step = listed[clock.seconds]
            if clock.guard:
                self.timeline.times[step.source] = self.number_of_each(step)
                self.timeline.guards[step.source] = clock.guard
            age = replace(step, goal=(Struct(clock.age, (*key_variables(1), INPUT, step.result)),))
            self.ages[age] = clock
            self.matrices[age], self.values[age] = self.matrices.pop(step), self.values.pop(step)

    def _are_names(self, step: Step) -> bool:
        return step in self.uncompared and not (self.values[step].numbers % 1).any()

    def _add_relation(
        self,
        relation: Relation,
        sources: Indices,
        things: dict[int, Indices],
        texts: dict[int, NDArray[Any]],
    ) -> None:
        def whole(target: str, result: Term) -> Step:
            return Step(relation.name, relation.source, target, INPUT, relation.goal, result, relation)

        if not relation.columns:
            self._add_categories(whole(CATEGORY, HOLDS), sources, np.full(len(sources), HOLDS, dtype=object))
        answer, answer_type = Struct("answer", relation.outputs), f"$answer{self.relations.index(relation)}"
        if len(relation.columns) > 1:
            # Each answer is a thing of its own, so that its columns stay together.
            self.sizes[answer_type] = len(sources)
            step = whole(answer_type, answer)
            self.matrices[step] = self._counts(step, sources, np.arange(len(sources)))
            sources = np.arange(len(sources))

        for number, (column, output) in enumerate(zip(relation.columns, relation.outputs, strict=True)):
            start = whole(column.type, output)
            if len(relation.columns) > 1:
                start = Step(column.name, answer_type, column.type, answer, (), output, relation)
            if number in things:
                self.matrices[start] = self._counts(start, sources, things[number])
            if number in texts:
                numbers = replace(start, target=NUMBER, goal=(*start.goal, Struct("number", (output,))))
                self._add_numbers(numbers, sources, texts[number])
                if not column.compared:
                    self.uncompared.add(numbers)
                if column.constant or not (number in things or column.compared):
                    self._add_categories(replace(start, target=CATEGORY), sources, texts[number])

    def _add_categories(self, step: Step, sources: Indices, texts: Texts) -> None:
        codes, distinct = pd.factorize(texts, sort=True)
        self.values[step] = Values(distinct)
        self.matrices[step] = self._counts(step, sources, codes)

    def _add_numbers(self, step: Step, sources: Indices, parsed: NDArray[Any]) -> None:
        if parsed.dtype == object:
            codes, distinct = pd.factorize(parsed)
            parsed = np.array([_number(text) for text in distinct], dtype=np.float64)[codes]
        self._add_parsed(step, sources[~np.isnan(parsed)], parsed[~np.isnan(parsed)])

    def _add_parsed(self, step: Step, sources: Indices, numbers: NDArray[np.float64]) -> None:
        distinct, codes = np.unique(numbers, return_inverse=True)
        self.values[step] = Values(distinct)
        self.matrices[step] = self._counts(step, sources, codes)

    def _add_degree(self, step: Step) -> None:
        degree = Var("Degree")
        goal = Struct("aggregate_all", ("count", conjunction(step.goal), degree))
        counted = replace(step, name=f"count({step.name})", target=NUMBER, goal=(goal,), result=degree)
        degrees = self.matrices[step].sum(axis=1)
        self._add_parsed(counted, np.arange(len(degrees)), degrees)
        self.degrees[counted] = step

    def _counts(self, step: Step, rows: Indices, columns: Indices) -> Matrix:
        width = len(self.values[step]) if step.is_value else self.sizes[step.target]
        return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(self.sizes[step.source], width))


def pointers(columns: Indices, width: int) -> Matrix:
    """A row for each of `columns`, with a 1 there."""
    return sparse.csr_array(
        (np.ones(len(columns)), columns, np.arange(len(columns) + 1)), (len(columns), width)
    )


def rows_of(matrix: Matrix) -> Indices:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_sums(matrix: Matrix) -> NDArray[np.float64]:
    """As `matrix.sum(axis=1)`, whose checks take longer than a small matrix's sums."""
    return np.asarray(matrix @ np.ones(matrix.shape[1]))


def _number(text: str) -> float:
    """The value of a Prolog number that a float can hold, and NaN for any other term."""
    if text[0] not in "-0123456789":
        return np.nan
    try:
        return float(Fraction(text.replace("r", "/"))) if "r" in text else float(text)
    except (ValueError, OverflowError):
        return np.nan


@dataclass(frozen=True)
class Outline:
    """What a graph is made of, and what its goals must say. It holds no data, so a model can keep it."""

    relations: tuple[Relation, ...]
    key_types: tuple[str, ...]
    guards: dict[str, str]
    """As in a Timeline."""

    @classmethod
    def of(cls, graph: Graph) -> Self:
        return cls(graph.relations, graph.key_types, graph.timeline.guards if graph.timeline else {})

    def graph_for(self, data: Dataset, needed: Iterable[Step]) -> Graph:
        """The same steps on any data set with the same predicates."""
        if data.target.n_keys != len(self.key_types):
            raise InputError(
                f"the features take {len(self.key_types)} keys, but these examples have {data.target.n_keys}.",
                data.place,
            )
        graph = graph_of(data, self.relations, self.key_types)
        for relation in (step.relation for step in needed) if graph.failed else ():
            if relation is not None and relation in graph.failed:
                raise InputError(
                    f"the features call {called(relation, data)}, which broke: {graph.failed[relation]}.",
                    data.place,
                )
        return graph


@per_dataset
def _graphs(data: Dataset) -> dict[object, Graph]:
    return {}


def graph_of(
    data: Dataset, relations: Sequence[Relation] | None = None, key_types: Sequence[str] = ()
) -> Graph:
    """Of the data set's own relations, or of another's. No answer depends on a label, so each is listed once."""
    known = _graphs(data)
    if relations is None:
        if None not in known:
            known[None] = graph_of(data, relations_of(data), key_types_of(data))
            for relation, cause in known[None].failed.items():
                warn(located(f"{called(relation, data)} gives no features: {cause}.", data.place))
        return known[None]
    asked = tuple(relations), tuple(key_types)
    if asked not in known:
        known[asked] = Graph(data, *asked)
    return known[asked]


def called(relation: Relation, data: Dataset) -> str:
    return format_indicator(data.target.as_written(relation.predicate))
