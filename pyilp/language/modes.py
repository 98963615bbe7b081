"""A mode is a template for tests: what `rmode`, `warmode` and the second half of `lookahead` declare."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pyilp.logic.goals import bound_variables, plain_goals, with_key
from pyilp.logic.terms import (
    PARTIAL_LIST,
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    conjuncts,
    indicator,
    is_list,
    substitute,
    variables,
)
from pyilp.logic.writing import format_term

OLD, NEW, EITHER = "+", "-", "+-"
_SIGNS = {"+": OLD, "-": NEW, "+-": EITHER, "\\": NEW}

Type = str | Var | None
"""A type's name. None matches every type; so does a variable, but alike in all its places."""


class BadDeclaration(ValueError):
    """A declaration that cannot be read. Whoever catches it knows the file and the line."""


@dataclass(frozen=True)
class Place:
    """A variable of a mode, and whether it must exist already, must be new, or may be either."""

    variable: Var
    sign: str
    type: Type = None
    local: bool = False
    """If new, it has no value outside its negation or aggregate."""


@dataclass(frozen=True)
class Generator:
    """A goal that yields constants when run on a node's training examples."""

    goal: Term
    max_examples: int | None = None
    max_answers: int | None = None

    @property
    def is_limited(self) -> bool:
        return self.max_examples is not None or self.max_answers is not None


@dataclass(frozen=True, eq=False)
class Slot:
    """A place for a constant: a listed one, a generated one, or else any that the data has there."""

    variable: Var
    listed: Mapping[str, int] | None = None
    """The constants as Prolog text, with their positions in the list."""
    generator: Generator | None = None
    collected: bool = False
    """One pass over the data finds all its constants, so Prolog need not prove a test for each."""


@dataclass(frozen=True)
class Comparison:
    """A literal that compares `measured` with THRESHOLD, a number that is learned."""

    literal: Term
    measured: Var
    upward: bool
    """It holds for large values."""
    strict: bool
    guarded: bool
    """The value might be no number."""


THRESHOLD = Var("Threshold")


@dataclass(frozen=True, eq=False)
class Mode:
    literals: tuple[Term, ...]
    places: tuple[Place, ...]
    slots: tuple[Slot, ...]
    comparison: Comparison | None = None
    limit: int | None = None
    number: int = 0
    """Modes that come from one declaration share a number, and with it their limit."""

    def goals(self) -> Iterator[Term]:
        """Every call that the mode can make."""
        generators = [slot.generator.goal for slot in self.slots if slot.generator]
        comparisons = [self.comparison.literal] if self.comparison else []
        for literal in (*self.literals, *generators, *comparisons):
            yield from plain_goals(literal)

    def keyed(self, names: Mapping[Indicator, str]) -> "Mode":
        """This mode for a data set in the models format, whose predicates take the model's id."""
        slots = tuple(
            replace(slot, generator=replace(slot.generator, goal=with_key(slot.generator.goal, names)))
            if slot.generator
            else slot
            for slot in self.slots
        )
        return replace(self, literals=tuple(with_key(goal, names) for goal in self.literals), slots=slots)


def parse_mode(term: Term, *, given: Collection[Var] = (), names_are_types: bool = False) -> Mode:
    """Read a mode. `given` are the variables that a lookahead's first half binds."""
    limit, term = _split_limit(term)
    reader = _ModeReader(given, names_are_types)
    literals = tuple(reader.literals(term))
    bound = {variable for literal in literals for variable in bound_variables(literal)}
    places = tuple(replace(place, local=place.variable not in bound) for place in reader.places.values())
    return Mode(literals, places, tuple(reader.slots), limit=limit)


def _split_limit(term: Term) -> tuple[int | None, Term]:
    if not isinstance(term, Struct) or len(term.args) != 2:
        return None, term
    left, right = term.args
    if term.name == ":":
        return _count(left), right
    # `5: +X < 3` reads as `(5: +X) < 3`, and `(5: a, b)` as `((5: a), b)`.
    if term.name != "#" and (not term.name.isidentifier() or term.name == "is"):
        limit, rest = _split_limit(left)
        return limit, Struct(term.name, (rest, right))
    return None, term


def _count(term: Term) -> int | None:
    if term == "inf":
        return None
    if not isinstance(term, int) or term < 0:
        raise BadDeclaration(f"{format_term(term)} should be a whole number or inf")
    return term


class _ModeReader:
    def __init__(self, given: Collection[Var], names_are_types: bool):
        self.places: dict[Var, Place] = {}
        self.slots: list[Slot] = []
        self._given = set(given)
        self._names_are_types = names_are_types
        self._numbers = itertools.count()

    def literals(self, term: Term) -> Iterator[Term]:
        for literal in conjuncts(term):
            if indicator(literal) == ("#", 2):
                yield from self._generated(*arguments(literal))
            elif not all(indicator(goal)[0] and not is_list(goal) for goal in plain_goals(literal)):
                raise BadDeclaration("a mode must be a goal or a conjunction of goals, such as p(+X, -Y)")
            elif isinstance(literal, Struct):
                yield Struct(literal.name, tuple(map(self._argument, literal.args)))
            else:
                yield literal

    def _generated(self, source: Term, body: Term) -> Iterator[Term]:
        if indicator(source) != (":", 2):
            raise BadDeclaration("a generator is written #(V: Goal, Test) or #(M*S*V: Goal, Test)")
        wanted, goal = arguments(source)
        counts: list[int | None] = []
        if indicator(wanted) == ("*", 2) and indicator(arguments(wanted)[0]) == ("*", 2):
            counts, wanted = (
                [_count(count) for count in arguments(arguments(wanted)[0])],
                arguments(wanted)[1],
            )
        constants = variables(wanted)
        if any(indicator(call) in (("threshold", 3), ("discretized", 3)) for call in plain_goals(goal)):
            # ACE's generators for thresholds, which are learned here.
            yield from self.literals(substitute(body, lambda v: "#" if v in constants else v))
            return
        self._given.update(constants)
        yield from list(self.literals(body))
        # Variables that the generator has to itself are no places of the test.
        self._given.update(v for v in variables(goal) if v not in self.places and not _is_marked(v, goal))
        generator = Generator(self._argument(goal), *counts)
        self.slots += [Slot(variable, generator=generator) for variable in constants]

    def _argument(self, term: Term) -> Term:
        if isinstance(term, Var):
            return self._place(term, NEW, None)
        if term == "#":
            return self._slot(None)
        if isinstance(term, str) and term in _SIGNS:
            return self._place(self._fresh(), _SIGNS[term], None)
        if not isinstance(term, Struct):
            return term
        if len(term.args) == 1:
            inner = term.args[0]
            if term.name == "#":
                if indicator(inner)[0] == PARTIAL_LIST:
                    raise BadDeclaration("a list of constants cannot have a tail. Part them with commas")
                return self._slot(arguments(inner) if is_list(inner) else None)
            if term.name == "+" and indicator(inner) == ("-", 1):
                return self._argument(Struct(EITHER, arguments(inner)))
            if term.name in _SIGNS and isinstance(inner, Var):
                return self._place(inner, _SIGNS[term.name], None)
            if term.name in _SIGNS and (isinstance(inner, str) or self._names_are_types):
                kind = format_term(inner) if self._names_are_types else None
                return self._place(self._fresh(), _SIGNS[term.name], kind)
        return Struct(term.name, tuple(map(self._argument, term.args)))

    def _fresh(self) -> Var:
        return Var(f"_Place{next(self._numbers)}")

    def _place(self, variable: Var, sign: str, kind: Type) -> Var:
        if variable not in self._given:
            self.places.setdefault(variable, Place(variable, sign, kind))
        return variable

    def _slot(self, listed: Sequence[Term] | None) -> Var:
        if listed is not None and variables(*listed):
            raise BadDeclaration(
                "a list of constants holds a variable. Quote a name that starts with a capital"
            )
        texts = None if listed is None else dict.fromkeys(map(format_term, listed))
        self.slots.append(Slot(self._fresh(), None if texts is None else {t: i for i, t in enumerate(texts)}))
        return self.slots[-1].variable


def _is_marked(variable: Var, term: Term) -> bool:
    return isinstance(term, Struct) and (
        (term.name in _SIGNS and term.args == (variable,)) or any(_is_marked(variable, a) for a in term.args)
    )


def with_types(mode: Mode, signatures: Mapping[Indicator, Sequence[Term]]) -> list[Mode]:
    """The mode with the types that `type/1` gives its places: one for each way to type it."""
    goals = [goal for goal in mode.goals() if indicator(goal) in signatures]
    consistent: dict[tuple[Place, ...], None] = {}
    fallback = None
    for choice in itertools.product(*(signatures[indicator(goal)] for goal in goals)):
        found: dict[Term, list[Type]] = {place.variable: [place.type] for place in mode.places}
        for goal, signature in zip(goals, choice, strict=True):
            for argument, kind in zip(arguments(goal), arguments(signature), strict=True):
                found.get(argument, []).append(kind if isinstance(kind, Var) else format_term(kind))
        places = tuple(replace(place, type=_most_specific(found[place.variable])) for place in mode.places)
        fallback = fallback or places
        if all(len({kind for kind in kinds if isinstance(kind, str)}) <= 1 for kinds in found.values()):
            consistent[places] = None
    return [replace(mode, places=places) for places in consistent or [fallback or ()]]


def _most_specific(kinds: Sequence[Type]) -> Type:
    named: list[Type] = [kind for kind in kinds if isinstance(kind, str)]
    return next(iter(named or [kind for kind in kinds if kind is not None]), None)
