"""A knowledge base in the engine: one Prolog module, and the questions that can be put to it."""

import itertools
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyilp.engine import session
from pyilp.engine.columns import ColumnFacts, batches
from pyilp.engine.foreign import SourceFinder, return_free_memory
from pyilp.engine.limits import INFERENCE_LIMIT, LOADING_FACTOR
from pyilp.errors import InputError, PyilpError
from pyilp.logic.terms import LIST, Indicator, Struct, Term, arguments, indicator
from pyilp.logic.writing import format_indicator, format_term, quote_atom

_MANY_CELLS = 500_000

_numbers = itertools.count()


@dataclass(frozen=True)
class Safety:
    """How far the user's Prolog code is trusted."""

    sandbox: bool = True
    inference_limit: int = INFERENCE_LIMIT
    on_error: str = "stop"

    def __post_init__(self) -> None:
        if self.on_error not in ("stop", "fail"):
            raise InputError(f"on_error must be 'stop' or 'fail', not {self.on_error!r}.")
        if not isinstance(self.inference_limit, int) or not 0 < self.inference_limit <= 10**15:
            raise InputError("the inference limit must be a whole number from 1 to 10**15.")


@dataclass(frozen=True)
class Predicate:
    name: str
    arity: int
    n_facts: int
    n_rules: int

    @property
    def indicator(self) -> Indicator:
        return self.name, self.arity


Fact = tuple[Term, ...]
"""A fact's arguments."""


class Noted(NamedTuple):
    """What the loader has set aside, and where it stood."""

    term: Term
    kind: str
    """For an example its sign, and for a declaration the role of its file."""
    file: str
    line: int
    number: int = 0


class QueryError(Exception):
    """A pack looped or threw on the example at `position`."""

    def __init__(self, position: int, cause: str):
        self.position, self.cause = position, cause

    @property
    def looped(self) -> bool:
        return "may loop" in self.cause


def _listed(texts: Iterable[str]) -> str:
    return f"[{','.join(texts)}]"


def _list_of(terms: Iterable[Term]) -> str:
    return format_term(Struct(LIST, tuple(terms)))


def _rows(term: Term) -> list[Fact]:
    return list(map(arguments, arguments(term)))


def _int(term: Term) -> int:
    assert isinstance(term, int)
    return term


def _format_indicators(indicators: Iterable[Indicator]) -> str:
    return f"[{','.join(f'({quote_atom(name)})/{arity}' for name, arity in indicators)}]"


def _to_indicator(term: Term) -> Indicator:
    name, arity = arguments(term)
    return str(name), _int(arity)


def protected(indicators: Iterable[Indicator]) -> list[Indicator]:
    """Those that no program may define."""
    found = session.ask(f"protected(system,{_format_indicators(indicators)})")
    return list(map(_to_indicator, arguments(found)))


def read_terms(texts: Iterable[str]) -> tuple[Term, ...]:
    """As Prolog reads them, with operators."""
    return arguments(session.ask(f"=({_listed(texts)})"))


def name_declarations(facts: Iterable[Indicator], directives: Iterable[Indicator]) -> None:
    """Tell the loader which facts and directives it should note as declarations."""
    session.ask(f"declarable({_format_indicators(facts)},{_format_indicators(directives)})")


class Store:
    """A method for each request that prolog/ serves. `close`, or collecting the object, releases its memory.

    `keys` are examples' keys as Prolog text, and `pattern` is the term that each is unified with.
    """

    def __init__(self, safety: Safety):
        self.safety = safety
        self.file = ""
        """The first that was loaded, for messages."""
        self.module = f"pyilp_data_{next(_numbers)}"
        limit = max(safety.inference_limit, INFERENCE_LIMIT) * LOADING_FACTOR
        session.ask(f"create_store({self.module},{limit},{str(safety.sandbox).lower()})")
        self._release = weakref.finalize(self, session.send, f"destroy_store({self.module})")
        self._release.atexit = False

    def close(self) -> None:
        self._release()

    def predicates(self) -> list[Predicate]:
        """The data set's own predicates, by name."""
        return [Predicate(str(name), *map(_int, rest)) for name, *rest in _rows(self._ask("predicates"))]

    def call_graph(self) -> dict[Indicator, list[Indicator]]:
        """For each predicate with rules, what they call."""
        graph: dict[Indicator, list[Indicator]] = {}
        for edge in arguments(self._ask("call_graph")):
            caller, callee = map(_to_indicator, arguments(edge))
            graph.setdefault(caller, []).append(callee)
        return graph

    def natures(self, indicators: Sequence[Indicator]) -> dict[Indicator, str]:
        found = arguments(self._ask("natures", _format_indicators(indicators)))
        return dict(zip(indicators, map(str, found), strict=True))

    def undefined(self, indicators: Iterable[Indicator]) -> list[Indicator]:
        return [
            _to_indicator(found)
            for found in arguments(self._ask("undefined", _format_indicators(indicators)))
        ]

    def exported(self) -> list[Indicator]:
        """What the data set's module files export."""
        return [_to_indicator(found) for found in arguments(self._ask("exported"))]

    def declare(self, indicators: Iterable[Indicator]) -> None:
        """Make these predicates fail where they have no clauses, instead of raising an error."""
        self._ask("declare", _format_indicators(indicators))

    def hide(self, indicators: Iterable[Indicator]) -> None:
        self._ask("hide_predicates", _format_indicators(indicators))

    def export(self, *, labels: bool, only: Iterable[Indicator] | None = None) -> str:
        selection = (
            f"only({_format_indicators(only)})" if only is not None else "all" if labels else "unlabelled"
        )
        return self._ask_bulk("export_program", selection)[1]

    def load_source(self, role: str, find_source: SourceFinder) -> list[tuple[str, str, int]]:
        """Load what `find_source` gives, and return each warning with its file and line."""
        self._ask_bulk("load_source", "main", role, find_source=find_source)
        found = _rows(self._ask("take_notes", "warning(_,_,_)"))
        return [(session.plain_message(message), str(file), _int(line)) for message, file, line in found]

    def add_columns(self, columns: Sequence[ColumnFacts]) -> None:
        if sum(len(column.rows) for column in columns) > _MANY_CELLS:
            return_free_memory()
        for rows, packed in batches(columns):
            self._ask("add_columns", _listed(rows), _listed(packed))

    def take_declarations(self) -> list[Noted]:
        found = _rows(self._ask("take_notes", "declaration(_,_,_,_,_)"))
        return [Noted(term, str(role), str(file), _int(line), _int(n)) for n, role, file, line, term in found]

    def forget_declarations(self, numbers: Iterable[int]) -> None:
        """These are no facts of the data."""
        self._ask("forget_declarations", _list_of(numbers))

    def take_examples(self) -> list[Noted]:
        """Those in files and sections of positive and negative examples."""
        found = _rows(self._ask("take_notes", "example(_,_,_,_)"))
        return [Noted(term, str(sign), str(file), _int(line)) for sign, term, file, line in found]

    def remove(self, predicate: Indicator) -> None:
        self._ask("remove_predicate", format_indicator(predicate))

    def has_models(self) -> bool:
        return self._ask("has_models") == "true"

    def key_models(self, into: "Store", called: Iterable[Indicator]) -> tuple[Fact, dict[Indicator, str]]:
        """Copy the program with each model's id in its facts. Returns the ids, and the predicates' new names."""
        into.file = self.file
        ids, names = arguments(self._ask("key_models", into.module, _format_indicators(called)))
        return arguments(ids), {(str(name), _int(arity)): str(new) for name, arity, new in _rows(names)}

    def facts(self, predicate: Indicator, most: int) -> list[Fact]:
        """The first ones. No rule is run."""
        return _rows(self._ask("facts", format_indicator(predicate), most))

    def derived_facts(self, predicate: Indicator, most: int) -> list[Fact]:
        """The first answers of a predicate with rules, or none if it cannot list them."""
        return _rows(self._ask("derived_facts", format_indicator(predicate), most))

    def solutions(self, template: str, goal: str) -> Sequence[Term]:
        """`template` for each solution of `goal`."""
        return arguments(self._ask("solutions", template, f"({goal})"))

    def answers(
        self,
        keys: Iterable[str],
        pattern: str,
        wanted: Iterable[Term],
        goal: Term,
        most: int = 20,
        limit: int = 20_000,
    ) -> list[list[Fact]]:
        """For each key, `wanted` in the goal's first distinct solutions, as far as `limit` inferences go."""
        found = self._ask("answers", limit, most, _listed(keys), pattern, _list_of(wanted), format_term(goal))
        return list(map(_rows, arguments(found)))

    def other_values(self, places: Iterable[str], keys: Iterable[str]) -> list[tuple[int, Fact]]:
        """For each `Value-Goal`: how many of the keys are among its values, and its other values."""
        found = _rows(self._ask("other_values", _listed(places), _listed(keys)))
        return [(_int(count), arguments(others)) for count, others in found]

    def cover(
        self, pattern: str, groups: Iterable[str], *, measuring: bool, threads: int, limit: int
    ) -> tuple[Term, str]:
        """Run query packs, and return their tables of constants and their hits: see prolog/packs.pl."""
        mark = "[0,0]" if measuring else "0"
        reply, hits = self._ask_bulk("cover", limit, threads, pattern, mark, _listed(groups))
        if indicator(reply) == ("trouble", 2):
            position, cause = arguments(reply)
            raise QueryError(_int(position), session.plain_message(cause))
        return reply, hits

    def list_relation(
        self, inputs: Iterable[str], pattern: str, outputs: Iterable[Term], goal: Term, limit: int, most: int
    ) -> list[str]:
        """For each answer in turn: the number of its input, from 1, and the text of each output."""
        texts = f"inputs({','.join(inputs)})", pattern, _list_of(outputs), f"({format_term(goal)})"
        return self._ask_lines("list_relation", limit, most, *texts)

    def nearby_facts(
        self, steps: Iterable[Term], depth: int, most: int, starts: Iterable[Iterable[Term]]
    ) -> list[tuple[list[Fact], Fact, bool]]:
        """For each start: the things that were visited, their facts, and whether those are all."""
        found = _rows(self._ask("nearby_facts", _list_of(steps), depth, most, _listed(map(_list_of, starts))))
        return [(_rows(things), arguments(facts), complete == "true") for things, facts, complete in found]

    def facts_about(
        self, keys: Iterable[Iterable[Term]], places: Iterable[tuple[str, int, int]], depth: int, most: int
    ) -> list[str]:
        """For each key, the facts around it as one line of text: see prolog/evidence.pl."""
        at = _list_of(Struct("place", (name, arity, position + 1)) for name, arity, position in places)
        return self._ask_lines("facts_about", at, depth, most, _listed(map(_list_of, keys)))

    def clause_places(self, text: str, predicates: Iterable[Indicator]) -> tuple[Term, ...]:
        """Where these predicates' clauses stand in a program's text: see prolog/places.pl."""
        return arguments(self._ask("clause_places", quote_atom(text), _format_indicators(predicates)))

    def classify(self, data: "Store", keys: Iterable[str], pattern: str, goal: Term) -> tuple[Term, ...]:
        """Run this model on `data`. Each answer is `class(Class)`, as `goal` binds it, or `broke(Cause)`."""
        self._ask("see_into", data.module)
        texts = pattern, "Class", format_term(goal), _listed(keys), self.safety.on_error
        return arguments(self._ask("classify", self.safety.inference_limit, *texts))

    def _ask(self, name: str, *texts: object) -> Term:
        return self._ask_bulk(name, *texts)[0]

    def _ask_lines(self, name: str, *texts: object) -> list[str]:
        return self._ask_bulk(name, *texts)[1].split("\n")[:-1]

    def _ask_bulk(
        self, name: str, *texts: object, find_source: SourceFinder | None = None
    ) -> tuple[Term, str]:
        if not self._release.alive:
            raise PyilpError("this data set has been closed. Load it again.")
        try:
            return session.ask_bulk(f"{name}({','.join([self.module, *map(str, texts)])})", find_source)
        except session.Forbidden as refusal:
            raise session.Forbidden(refusal.cause, self.file) from None
