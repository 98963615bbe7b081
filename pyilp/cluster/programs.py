"""The paths of links that a model's program can follow from an example, read off its clauses."""

from pyilp.cluster.reach import Path, Step
from pyilp.engine.loading import Loader
from pyilp.engine.session import Refusal
from pyilp.engine.store import Safety, Store
from pyilp.errors import InputError
from pyilp.export.program import probability_name
from pyilp.logic.terms import Indicator, Struct, Term, Var, arguments, indicator, variables
from pyilp.logic.writing import format_indicator, format_term
from pyilp.schema import LinkPredicate, TableSchema

_LONGEST = 30
_IN_TURN = ((",", 2), ("->", 2), ("*->", 2), ("once", 1))

Paths = frozenset[Path]
Bindings = dict[Var, Paths]
"""For each variable that holds rows, the ways by which they may have been reached."""


def paths_of(text: str, name: str, schema: TableSchema, safety: Safety, place: str) -> set[Path]:
    """For the program that defines `name`. One that may find a row in any other way is refused."""
    store = Store(safety)
    try:
        Loader(store).load_text(text, place, "data")
        clauses = {}
        for each in (each for each in store.predicates() if each.n_facts or each.n_rules):
            head = format_term(Struct(each.name, (Var("_"),) * each.arity) if each.arity else each.name)
            found = store.solutions("Head-Body", f"Head = ({head}), clause(Head,Body)")
            clauses[each.indicator] = [arguments(clause) for clause in found]
    except Refusal as refusal:
        raise InputError(f"{refusal.cause}.", refusal.file or place, refusal.line) from None
    finally:
        store.close()
    tracer, key = _Tracer(clauses, schema, place), Var("Key")
    for goal in (Struct(name, (key, 0)), Struct(probability_name(name), (key, 0, 0))):
        tracer.call(goal, {key: frozenset([()])})
    return tracer.paths


class _Tracer:
    """Runs a program on paths in place of rows, taking every clause and every branch."""

    def __init__(self, clauses: dict[Indicator, list[tuple[Term, ...]]], schema: TableSchema, place: str):
        self.paths: set[Path] = set()
        self._clauses, self._examples, self._place = clauses, schema.target.table, place
        self._links = {(each.predicate, 2): each for each in schema.relations}
        self._columns = {(each.predicate, 2): each.table for each in schema.attributes if not each.descriptor}
        self._columns |= {(c.seconds, 2): c.table for c in (schema.timing.clocks if schema.timing else ())}
        self._answers: dict[tuple[Indicator, tuple[Paths, ...]], tuple[Paths, ...]] = {}

    def call(self, goal: Term, bound: Bindings) -> None:
        predicate, parts = indicator(goal), arguments(goal)
        if predicate in _IN_TURN:
            for part in parts:
                self.call(part, bound)
        elif predicate == ("findall", 3):
            self.call(parts[1], inner := dict(bound))
            _bind(parts[2], _held(parts[0], inner), bound)
        elif predicate in self._links:
            self._follow(self._links[predicate], parts, bound)
        elif predicate in self._columns:
            if not self._rows(parts[0], self._columns[predicate], bound):
                raise self._unlinked(predicate)
        elif predicate in self._clauses:
            answers = self._answer(predicate, tuple(_held(part, bound) for part in parts))
            for part, paths in zip(parts, answers, strict=True):
                _bind(part, paths, bound)
        else:
            # Negation, aggregates and their like keep no bindings.
            for part in parts:
                self.call(part, dict(bound))

    def _answer(self, predicate: Indicator, given: tuple[Paths, ...]) -> tuple[Paths, ...]:
        if (predicate, given) not in self._answers:
            self._answers[predicate, given] = found = given
            for head, body in self._clauses[predicate]:
                bound: Bindings = {}
                for part, paths in zip(arguments(head), given, strict=True):
                    _bind(part, paths, bound)
                self.call(body, bound)
                found = tuple(
                    old | _held(part, bound) for old, part in zip(found, arguments(head), strict=True)
                )
            self._answers[predicate, given] = found
        return self._answers[predicate, given]

    def _follow(self, relation: LinkPredicate, parts: tuple[Term, ...], bound: Bindings) -> None:
        link, (child, parent) = relation.link, parts[::-1] if relation.parent_first else parts
        children, parents = self._rows(child, link.table, bound), self._rows(parent, link.parent, bound)
        if not (children or parents):
            raise self._unlinked((relation.predicate, 2))
        if children and parents:
            return
        step = Step(link, upward=bool(children))
        paths = frozenset(
            path[:-1] if path and step.undoes(path[-1]) else (*path, step) for path in children or parents
        )
        if max(map(len, paths)) > _LONGEST:
            raise self._unlinked((relation.predicate, 2))
        self.paths |= paths
        _bind(parent if children else child, paths, bound)

    def _rows(self, term: Term, table: str, bound: Bindings) -> list[Path]:
        return [path for path in _held(term, bound) if (path[-1].end if path else self._examples) == table]

    def _unlinked(self, predicate: Indicator) -> InputError:
        return InputError(
            f"the model may ask {format_indicator(predicate)} of rows that no fixed chain of links leads to, "
            "so a partition could lack them. Leave out --scheduler.",
            self._place,
        )


def _held(term: Term, bound: Bindings) -> Paths:
    return frozenset(path for variable in variables(term) for path in bound.get(variable, ()))


def _bind(term: Term, paths: Paths, bound: Bindings) -> None:
    for variable in variables(term) if paths else ():
        bound[variable] = bound.get(variable, frozenset()) | paths
