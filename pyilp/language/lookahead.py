"""Lookahead declarations, and matching them against a test's literals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyilp.language.modes import Mode
from pyilp.logic.terms import Struct, Term, Var, Verbatim, arguments, indicator, variables
from pyilp.logic.writing import format_term

Binding = dict[Var, Term]


@dataclass(frozen=True, eq=False)
class Lookahead:
    """After literals that match `pattern`, try `mode`; or any mode that uses one of `shared`, if it is None."""

    pattern: tuple[Term, ...]
    mode: Mode | None = None
    shared: tuple[Var, ...] = ()

    def matches(self, literals: Sequence[Term], first_new: int) -> Iterator[Binding]:
        """The ways to match the pattern in order, ending on a literal from `first_new` on.

        Where the pattern has a constant and the literal a slot, the slot's variable is bound to the constant.
        """
        yield from _match_sequence(self.pattern, literals, 0, first_new, {})


def _match_sequence(
    patterns: Sequence[Term], literals: Sequence[Term], start: int, first_new: int, binding: Binding
) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    for position in range(start if len(patterns) > 1 else max(start, first_new), len(literals)):
        wider = dict(binding)
        if _match(patterns[0], literals[position], wider):
            yield from _match_sequence(patterns[1:], literals, position + 1, first_new, wider)


def _match(pattern: Term, term: Term, binding: Binding) -> bool:
    if isinstance(pattern, Var):
        return binding.setdefault(pattern, term) == term
    if isinstance(term, Var):
        constant = Verbatim(format_term(pattern))
        return (
            term.name[0] == "C" and not variables(pattern) and binding.setdefault(term, constant) == constant
        )
    if isinstance(pattern, Struct) and isinstance(term, Struct):
        return indicator(pattern) == indicator(term) and all(
            _match(part, other, binding) for part, other in zip(pattern.args, arguments(term), strict=True)
        )
    return format_term(pattern) == format_term(term)
