"""Puts a Language together from a bias and what the engine knows of the predicates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pyilp.language.bias import Bias, Declaration
from pyilp.language.language import Language
from pyilp.language.modes import BadDeclaration, Mode, Type, with_types
from pyilp.language.planning import Natures, plan
from pyilp.logic.goals import with_key
from pyilp.logic.terms import Indicator, Struct, Term, Var, arguments, indicator

_BUILT_IN = {(symbol, 2): symbol for symbol in (">=", ">", "=<", "<")}


def declared_modes(bias: Bias) -> Iterator[tuple[Mode, Declaration]]:
    """The modes, and the second halves of the lookaheads."""
    yield from bias.modes
    yield from ((lookahead.mode, place) for lookahead, place in bias.lookaheads if lookahead.mode)


def make_language(
    bias: Bias,
    key_types: Sequence[Type],
    natures: Natures,
    keyed: Mapping[Indicator, str],
    *,
    root: tuple[Mode, Sequence[Var]] | None = None,
    all_numbers: bool = False,
) -> Language:
    """`keyed` names the predicates that take a model's id. `root` is the starting query and its keys."""
    known = {**natures, **_BUILT_IN}

    def prepared(mode: Mode, declaration: Declaration) -> list[Mode]:
        typed = with_types(mode, bias.signatures) if bias.typed else [mode]
        try:
            variants = [_with_built_in_comparisons(variant.keyed(keyed), natures) for variant in typed]
            return [plan(variant, known, all_numbers=all_numbers) for variant in variants]
        except BadDeclaration as error:
            raise declaration.error(str(error)) from None

    def pattern(literals: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(with_key(literal, keyed) for literal in literals)

    language = Language(
        key_types=tuple(key_types),
        modes=[variant for mode, declaration in bias.modes for variant in prepared(mode, declaration)],
        lookaheads=[
            replace(lookahead, pattern=pattern(lookahead.pattern), mode=variant)
            for lookahead, declaration in bias.lookaheads
            for variant in (prepared(lookahead.mode, declaration) if lookahead.mode else [None])
        ],
        max_lookahead=bias.max_lookahead,
        exhaustive_lookahead=bias.exhaustive_lookahead,
        lookahead_budget=bias.lookahead_budget,
        equalities=frozenset(predicate for predicate, nature in natures.items() if nature == "equality"),
    )
    if root is None or bias.root is None:
        return language
    return language.starting_with(prepared(root[0], bias.root)[0], root[1])


def _with_built_in_comparisons(mode: Mode, natures: Natures) -> Mode:
    """A threshold may be any number, so a comparison that takes only floats or only integers gives way."""
    bare = [slot.variable for slot in mode.slots if slot.listed is None and slot.generator is None]

    def plain(literal: Term) -> Term:
        like, _, symbol = natures.get(indicator(literal), "").partition(" ")
        has_threshold = any(argument in bare for argument in arguments(literal))
        return Struct(symbol, arguments(literal)) if like == "like" and has_threshold else literal

    return replace(mode, literals=tuple(map(plain, mode.literals)))
