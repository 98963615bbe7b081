"""Reads Aleph's declarations as ACE's."""

from collections.abc import Sequence
from dataclasses import replace

from pyilp.data.reading import Found, Reading
from pyilp.data.signed import commonest_predicate, signed_examples, take_instances
from pyilp.language.bias import Declaration
from pyilp.language.goals import plain_goals
from pyilp.language.terms import Indicator, Struct, Term, arguments, indicator
from pyilp.language.writing import format_term

MODES: tuple[Indicator, ...] = (("modeh", 2), ("modeb", 2), ("mode", 2), ("determination", 2))

# These steer Aleph's own search, or start it.
_COMMANDS = (
    "aleph/0 aleph_read_all/0 aleph_set/2 commutative/1 induce/0 induce/1 induce_cover/0 induce_max/0 "
    "induce_tree/0 lazy_evaluate/1 noset/1 positive_only/1 read_all/1 set/2 symmetric/1"
)
DIRECTIVES = MODES + tuple((name, int(arity)) for name, arity in (c.split("/") for c in _COMMANDS.split()))


def is_aleph(declarations: Sequence[Declaration]) -> bool:
    return any(indicator(declaration.term) in (("modeh", 2), ("modeb", 2)) for declaration in declarations)


def read_aleph(reading: Reading, declarations: Sequence[Declaration]) -> tuple[list[Declaration], Found]:
    def given(*names: str) -> list[Declaration]:
        return [d for d in declarations if indicator(d.term) in [(name, 2) for name in names]]

    instances, wrappers = take_instances(reading)
    heads = given("modeh") or given("mode")
    if not heads:
        raise given("modeb")[0].error(
            "there are body modes but no modeh. Add one, as in :- modeh(1, p(+type))"
        )
    wanted = commonest_predicate(instances) if instances else None
    head = next((d for d in heads if indicator(arguments(d.term)[1]) == wanted), heads[0])
    pattern = arguments(head.term)[1]
    predicate = indicator(pattern)
    if not arguments(pattern):
        raise head.error("the head mode needs an argument that names the example, as in p(+type)")
    types = [format_term(arguments(a)[0]) if len(arguments(a)) == 1 else None for a in arguments(pattern)]
    constants = [position for position, a in enumerate(arguments(pattern)) if indicator(a) == ("#", 1)]
    class_position = constants[0] if len(constants) == 1 and predicate[1] > 1 else None
    if class_position is not None:
        reading.notes.append(f"The class is argument {class_position + 1} of the positive examples.")
    found = signed_examples(instances, wrappers, predicate, types, class_position)

    allowed = {
        _named(arguments(d.term)[1])
        for d in given("determination")
        if _named(arguments(d.term)[0]) == predicate
    }
    modes: dict[Term, Declaration] = {}
    for declaration in given("modeb", "mode"):
        goal = arguments(declaration.term)[1]
        calls = {indicator(goal), *map(indicator, plain_goals(goal))}
        if predicate in calls:
            if indicator(declaration.term)[0] == "modeb":
                declaration.warn("a tree is not recursive, so this mode on the target is left out")
        elif allowed and not calls & allowed:
            reading.notes.append(
                f"{indicator(goal)[0]}/{indicator(goal)[1]} has no determination, so it is not used."
            )
        else:
            term = Struct("warmode", (_as_ace(goal),))
            modes.setdefault(term, replace(declaration, term=term))
    return list(modes.values()), found


def _named(term: Term) -> object:
    return arguments(term) if indicator(term) == ("/", 2) else None


def _as_ace(term: Term) -> Term:
    """An output of Aleph's may also be a variable that the clause has already."""
    if not isinstance(term, Struct):
        return term
    if len(term.args) == 1 and term.name in ("#", "-", "+"):
        return "#" if term.name == "#" else Struct("+-" if term.name == "-" else "+", term.args)
    return Struct(term.name, tuple(map(_as_ace, term.args)))
