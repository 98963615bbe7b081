"""Goals inside goals: negation, disjunction and aggregates."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from pyilp.logic.terms import Indicator, Struct, Term, Var, arguments, indicator, struct, variables

MODEL_KEY = Var("V0")
"""In the models format, the variable for the model's id, which the user never writes."""

# Which arguments are goals.
_CONTROL: dict[Indicator, tuple[int, ...]] = {
    (",", 2): (0, 1),
    (";", 2): (0, 1),
    ("->", 2): (0, 1),
    ("\\+", 1): (0,),
    ("not", 1): (0,),
    ("once", 1): (0,),
    ("call", 1): (0,),
    ("forall", 2): (0, 1),
    ("findall", 3): (1,),
    ("setof", 3): (1,),
    ("bagof", 3): (1,),
    ("^", 2): (1,),
    ("aggregate_all", 3): (1,),
    ("aggregate_all", 4): (2,),
}
_COLLECTING = ("findall", "aggregate_all")


def is_control(goal: Term) -> bool:
    return indicator(goal) in _CONTROL


def once(goal: Term) -> Term:
    return Struct("once", (goal,))


def plain_goals(goal: Term) -> Iterator[Term]:
    """The calls in a goal, without the control structures around them."""
    if not is_control(goal):
        yield goal
    for position in _CONTROL.get(indicator(goal), ()):
        yield from plain_goals(arguments(goal)[position])


def map_goals(goal: Term, change: Callable[[Term], Term]) -> Term:
    if not isinstance(goal, Struct) or not is_control(goal):
        return change(goal)
    inner = _CONTROL[indicator(goal)]
    return Struct(
        goal.name, tuple(map_goals(a, change) if i in inner else a for i, a in enumerate(goal.args))
    )


def bound_variables(literal: Term) -> list[Var]:
    """The variables that have a value after the literal has succeeded."""
    name, _ = indicator(literal)
    if not is_control(literal):
        return variables(literal)
    if name in ("\\+", "not", "forall"):
        return []
    return variables(arguments(literal)[-1] if name in _COLLECTING else literal)


def with_key(goal: Term, keyed: Mapping[Indicator, str]) -> Term:
    """Pass the model's id to the predicates in `keyed`, under their new names."""

    def add(call: Term) -> Term:
        name = keyed.get(indicator(call))
        return call if name is None else Struct(name, (MODEL_KEY, *arguments(call)))

    return map_goals(goal, add)


def without_key(goal: Term, keyed: Mapping[Indicator, str]) -> Term:
    """Undo `with_key`."""
    names = {(new, arity + 1): old for (old, arity), new in keyed.items()}

    def remove(call: Term) -> Term:
        name = names.get(indicator(call))
        return call if name is None else struct(name, *arguments(call)[1:])

    return map_goals(goal, remove)


def runnable(literal: Term) -> list[Term]:
    """The literal as plain Prolog, which has no aggregate for the mean."""
    if indicator(literal) != ("aggregate_all", 3):
        return [literal]
    function, goal, mean = arguments(literal)
    if indicator(function) not in (("mean", 1), ("avg", 1)) or not isinstance(mean, Var):
        return [literal]
    total, count = Var(f"{mean.name}sum"), Var(f"{mean.name}count")
    both = Struct("r", (Struct("sum", arguments(function)), "count"))
    return [
        Struct("aggregate_all", (both, goal, Struct("r", (total, count)))),
        Struct(">", (count, 0)),
        Struct("is", (mean, Struct("/", (total, count)))),
    ]


def reachable(
    calls: Mapping[Indicator, Iterable[Indicator]], predicates: Iterable[Indicator]
) -> list[Indicator]:
    """These predicates and all that they call, the nearest first."""
    reached = list(dict.fromkeys(predicates))
    for caller in reached:
        reached += [callee for callee in calls.get(caller, ()) if callee not in reached]
    return reached
