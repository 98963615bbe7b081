"""Proves the goals that tests on tables are made of, for many examples at once.

The solutions are Prolog's, in Prolog's order, so even a sum of floats comes out the same. Any other goal is refused.
"""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.arrays import DAY, ColumnArray, FactArrays, is_earlier
from pyilp.language.joins import Hop, Rows
from pyilp.logic.terms import Indicator, Struct, Term, Var, arguments, conjuncts, indicator, variables
from pyilp.logic.writing import format_term

_COMPARISONS = {("<", 2): operator.lt, ("=<", 2): operator.le, (">", 2): operator.gt, (">=", 2): operator.ge}
_EXACT = 2**53
"""From here on, floats skip whole numbers and Prolog's integers do not."""


class Unsupported(Exception):
    """Only Prolog can prove this goal."""


class TooManySolutions(Exception):
    pass


class Assignment:
    """A variable's value in each solution: a row of `table`, one of `categories`, or else a number."""

    __slots__ = ("_chosen", "_values", "categories", "table")

    def __init__(
        self, values: NDArray[Any], table: str | None = None, categories: tuple[str, ...] | None = None
    ):
        self._values, self.table, self.categories = values, table, categories
        self._chosen: tuple[Rows, ...] = ()

    @property
    def values(self) -> NDArray[Any]:
        for chosen in self._chosen:
            self._values = self._values[chosen]
        self._chosen = ()
        return self._values

    def take(self, chosen: Rows) -> "Assignment":
        """Nothing is copied until the values are read, as those of most variables never are."""
        taken = Assignment(self._values, self.table, self.categories)
        taken._chosen = (*self._chosen, chosen)
        return taken


class Solutions(NamedTuple):
    origins: Rows
    """For each solution, the one that it extends among those that the proof began with. In rising order."""
    bindings: dict[Term, Assignment | None]
    """None where the value was not kept."""

    def take(self, chosen: Rows) -> "Solutions":
        return Solutions(self.origins[chosen], {v: b and b.take(chosen) for v, b in self.bindings.items()})

    def where(self, holds: NDArray[np.bool_]) -> "Solutions":
        return self if holds.all() else self.take(holds.nonzero()[0])

    def binding(self, term: Term, value: Assignment) -> "Solutions":
        if not isinstance(term, Var) or term in self.bindings:
            raise Unsupported
        return Solutions(self.origins, {**self.bindings, term: value})

    def keeping(self, wanted: Iterable[Term]) -> "Solutions":
        kept = {variable: self.bindings[variable] for variable in wanted if variable in self.bindings}
        return Solutions(self.origins, dict.fromkeys(self.bindings) | kept)

    def rows(self, term: Term, table: str) -> Rows:
        found = self.bindings.get(term)
        if found is None or found.table != table:
            raise Unsupported
        return found.values

    def numbers(self, term: Term) -> NDArray[np.float64]:
        if isinstance(term, float) or (isinstance(term, int) and abs(term) < _EXACT):
            return np.full(len(self.origins), float(term))
        found = self.bindings.get(term)
        if found is None or found.table is not None or found.categories is not None:
            raise Unsupported
        return found.values


class Prover:
    def __init__(self, arrays: FactArrays, most_solutions: int):
        self._arrays, self._most_solutions = arrays, most_solutions
        self._inner: tuple[Solutions, SharedProofs] | None = None

    def prove(self, goals: Iterable[Term], given: Solutions) -> Solutions:
        for goal in goals:
            given = self._prove(goal, given)
        return given

    def _prove(self, goal: Term, given: Solutions) -> Solutions:
        predicate, args = indicator(goal), arguments(goal)
        if predicate in self._arrays.columns:
            return _look_up(self._arrays.columns[predicate], args[0], args[1], given)
        if Hop(predicate, True) in self._arrays.hops:
            forward = args[0] in given.bindings
            return self._follow(Hop(predicate, forward), args[not forward], args[forward], given)
        if predicate in self._arrays.clocks:
            moments = self._cells(self._arrays.moments, args[0], given)
            times = self._cells(self._arrays.clocks[predicate], args[1], given)
            if len(args) == 2:
                return given.where(is_earlier(times, moments))
            return given.binding(args[2], Assignment((moments - times) / DAY)).where(~np.isnan(times))
        if predicate in _COMPARISONS:
            return given.where(_COMPARISONS[predicate](*map(given.numbers, args)))
        if predicate == ("->", 2) and args[1] == "true":
            holds = np.zeros(len(given.origins), dtype=np.bool_)
            holds[self._within(args[0], given).origins] = True
            return Solutions(given.origins, dict.fromkeys(variables(goal)) | given.bindings).where(holds)
        if predicate == ("aggregate_all", 3):
            return _aggregate(args[0], args[2], self._within(args[1], given), given)
        if predicate == ("is", 2) and indicator(args[1]) == ("/", 2):
            dividends, divisors = map(given.numbers, arguments(args[1]))
            if (divisors >= 1).all():
                return given.binding(args[0], Assignment(dividends / divisors))
        raise Unsupported

    def _cells(self, predicate: Indicator | None, row: Term, given: Solutions) -> NDArray[Any]:
        if predicate is None or predicate not in self._arrays.columns:
            raise Unsupported
        column = self._arrays.columns[predicate]
        return column.values[given.rows(row, column.table)]

    def _within(self, goal: Term, given: Solutions) -> Solutions:
        """The solutions of an inner goal, whose origins are places in `given`."""
        if self._inner is None or self._inner[0] is not given:
            self._inner = given, SharedProofs(self, given._replace(origins=np.arange(len(given.origins))))
        return self._inner[1].of(conjuncts(goal))

    def _follow(self, hop: Hop, start: Term, end: Term, given: Solutions) -> Solutions:
        adjacency = self._arrays.hops[hop]
        rows = given.rows(start, adjacency.start)
        if adjacency.fan_out[rows].sum() > self._most_solutions:
            raise TooManySolutions
        sources, reached = adjacency.follow(rows)
        return given.take(sources).binding(end, Assignment(reached, adjacency.end))


class SharedProofs:
    """Neighbouring tests mostly start with the same links, which are followed once."""

    def __init__(self, prover: Prover, start: Solutions):
        self._prover = prover
        self._goals: list[Term] = []
        self._solutions = [start]

    def of(self, goals: Sequence[Term]) -> Solutions:
        for at, goal in enumerate(goals):
            if self._goals[at : at + 1] != [goal]:
                del self._goals[at:], self._solutions[at + 1 :]
                self._solutions.append(self._prover.prove([goal], self._solutions[at]))
                self._goals.append(goal)
        return self._solutions[len(goals)]


def _look_up(cells: ColumnArray, row: Term, value: Term, given: Solutions) -> Solutions:
    found = cells.values[given.rows(row, cells.table)]
    if isinstance(value, Var):
        return given.binding(value, Assignment(found, None, cells.categories)).where(cells.filled(found))
    if cells.categories is None or isinstance(value, Struct):
        raise Unsupported
    text = format_term(value)
    return given.where(found == (cells.categories.index(text) if text in cells.categories else -2))


def _aggregate(function: Term, result: Term, inner: Solutions, given: Solutions) -> Solutions:
    size = len(given.origins)
    if function == "count":
        return given.binding(
            result, Assignment(np.bincount(inner.origins, minlength=size).astype(np.float64))
        )
    if indicator(function) == ("sum", 1):
        values = inner.numbers(arguments(function)[0])
        if np.bincount(inner.origins, np.abs(values), 1).max() < _EXACT:
            return given.binding(
                result, Assignment(np.bincount(inner.origins, values, size).astype(np.float64))
            )
    elif indicator(function) == indicator(result) == ("r", 2):
        for each, own in zip(arguments(function), arguments(result), strict=True):
            given = _aggregate(each, own, inner, given)
        return given
    raise Unsupported
