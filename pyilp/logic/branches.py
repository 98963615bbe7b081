"""Splits a conjunction into parts that can be proved one by one, so that their solutions do not multiply."""

from collections.abc import Callable, Collection, Sequence, Set

from pyilp.logic.terms import Indicator, Term, Var, conjunction, indicator, variables


def connected_parts(literals: Sequence[Term], bound: Set[Var]) -> list[list[Term]]:
    """Group literals that are connected by variables other than the bound ones, keeping their order."""
    parts: list[tuple[set[Var], list[int]]] = []
    for position, literal in enumerate(literals):
        own, members = set(variables(literal)) - bound, [position]
        for part in [part for part in parts if part[0] & own]:
            parts.remove(part)
            own, members = own | part[0], members + part[1]
        parts.append((own, sorted(members)))
    return [[literals[position] for position in members] for members in sorted(part[1] for part in parts)]


def with_semi_joins(
    literals: Sequence[Term],
    bound: Set[Var],
    wanted: Set[Var],
    links: Collection[Indicator],
    once: Callable[[Term], Term],
) -> list[Term]:
    """A connected conjunction, rewritten to give the same values of `wanted` with fewer solutions.

    Behind a link, which always binds its row, the rest falls into branches. One without a wanted variable only
    selects rows, so a single proof of it will do. If nothing is wanted, the caller must stop at one proof too.
    """
    first, *rest = literals
    if indicator(first) not in links:
        return list(literals)
    bound = {*bound, *variables(first)}
    selecting: list[list[Term]] = []
    binding: list[Term] = []
    for branch in connected_parts(rest, bound):
        needed = (wanted - bound) & set(variables(*branch))
        goals = with_semi_joins(branch, bound, needed, links, once)
        if needed:
            binding += goals
        else:
            selecting.append(goals)
    # A row has one value in a column, so tests of its own cells are cheap and leave no choice.
    cells = [goal for goals in selecting if indicator(goals[0]) not in links for goal in goals]
    chains = [goals for goals in selecting if indicator(goals[0]) in links]
    last = chains.pop() if chains and not wanted else binding
    return [first, *cells, *(once(conjunction(goals)) for goals in chains), *last]
