"""A knowledge base in the engine: one Prolog module, and the questions that can be put to it."""

import itertools
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyilp.engine import session
from pyilp.engine.foreign import SourceFinder
from pyilp.engine.limits import INFERENCE_LIMIT, LOADING_FACTOR
from pyilp.errors import InputError, PyilpError
from pyilp.logic.terms import Indicator, Term, arguments
from pyilp.logic.writing import format_term, quote_atom

_numbers = itertools.count()


@dataclass(frozen=True)
class Safety:
    """How far the user's Prolog code is trusted."""

    sandbox: bool = False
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


def format_indicators(indicators: Iterable[Indicator]) -> str:
    return f"[{','.join(f'({quote_atom(name)})/{arity}' for name, arity in indicators)}]"


def to_indicator(term: Term) -> Indicator:
    name, arity = arguments(term)
    assert isinstance(arity, int)
    return str(name), arity


def protected(indicators: Iterable[Indicator]) -> list[Indicator]:
    """Those that no program may define."""
    found = session.ask(f"protected(system,{format_indicators(indicators)})")
    return list(map(to_indicator, arguments(found)))


class Store:
    """Its memory is released by `close`, or when the object is collected."""

    def __init__(self, safety: Safety):
        self.safety = safety
        self.module = f"pyilp_data_{next(_numbers)}"
        limit = max(safety.inference_limit, INFERENCE_LIMIT) * LOADING_FACTOR
        session.ask(f"create_store({self.module},{limit},{str(safety.sandbox).lower()})")
        self._release = weakref.finalize(self, session.send, f"destroy_store({self.module})")
        self._release.atexit = False

    def close(self) -> None:
        self._release()

    def ask(self, name: str, *texts: object, find_source: SourceFinder | None = None) -> Term:
        """Call one of the predicates in prolog/ on this store. The arguments are Prolog text."""
        return self.ask_bulk(name, *texts, find_source=find_source)[0]

    def ask_bulk(
        self, name: str, *texts: object, find_source: SourceFinder | None = None
    ) -> tuple[Term, str]:
        if not self._release.alive:
            raise PyilpError("this data set has been closed. Load it again.")
        return session.ask_bulk(f"{name}({','.join([self.module, *map(str, texts)])})", find_source)

    def solutions(self, template: str, goal: str) -> Sequence[Term]:
        """`template` for each solution of `goal`."""
        return arguments(self.ask("solutions", template, f"({goal})"))

    def take_notes(self, pattern: str) -> list[tuple[Term, ...]]:
        """The arguments of the loader's notes that match `pattern`."""
        return [arguments(note) for note in arguments(self.ask("take_notes", pattern))]

    def predicates(self) -> list[Predicate]:
        """The data set's own predicates, by name."""
        return [Predicate(*arguments(found)) for found in arguments(self.ask("predicates"))]  # type: ignore[arg-type]

    def call_graph(self) -> dict[Indicator, list[Indicator]]:
        """For each predicate with rules, what they call."""
        graph: dict[Indicator, list[Indicator]] = {}
        for edge in arguments(self.ask("call_graph")):
            caller, callee = map(to_indicator, arguments(edge))
            graph.setdefault(caller, []).append(callee)
        return graph

    def natures(self, indicators: Sequence[Indicator]) -> dict[Indicator, str]:
        found = arguments(self.ask("natures", format_indicators(indicators)))
        return dict(zip(indicators, map(str, found), strict=True))

    def undefined(self, indicators: Iterable[Indicator]) -> list[Indicator]:
        return [
            to_indicator(found) for found in arguments(self.ask("undefined", format_indicators(indicators)))
        ]

    def exported(self) -> list[Indicator]:
        """What the data set's module files export."""
        return [to_indicator(found) for found in arguments(self.ask("exported"))]

    def declare(self, indicators: Iterable[Indicator]) -> None:
        """Make these predicates fail where they have no clauses, instead of raising an error."""
        self.ask("declare", format_indicators(indicators))

    def hide(self, indicators: Iterable[Indicator]) -> None:
        self.ask("hide_predicates", format_indicators(indicators))

    def check_safe(self, goal: Term) -> None:
        """In a sandbox, refuse a goal that could do harm."""
        if self.safety.sandbox:
            self.ask("check_safe", format_term(goal))

    def export(self, *, labels: bool, only: Iterable[Indicator] | None = None) -> str:
        selection = (
            f"only({format_indicators(only)})" if only is not None else "all" if labels else "unlabelled"
        )
        return self.ask_bulk("export_program", selection)[1]
