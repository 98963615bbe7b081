"""Reads Prolog files of any dialect: tells the declarations from the facts, and finds the examples."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pyilp.data import ace, aleph
from pyilp.data.inference import infer_declarations
from pyilp.data.popper import read_popper
from pyilp.data.reading import Found, Reading
from pyilp.data.signed import commonest_predicate, signed_examples, take_instances
from pyilp.engine.loading import Loader, name_declarations
from pyilp.engine.store import Safety, Store
from pyilp.errors import InputError
from pyilp.language.bias import DECLARATIONS, Bias, Declaration, has_declaration_form, read_bias
from pyilp.language.terms import Indicator, Struct, arguments, indicator, subterms

AUTOMATIC_LOOKAHEAD = 2
LOOKAHEAD_BUDGET = 400
"""Refinements per node. Automatic lookahead is shortened where it would give more."""

_MODES: tuple[Indicator, ...] = (("rmode", 1), ("warmode", 1), ("lookahead", 2), ("aggcondition", 5))
_CORE: tuple[Indicator, ...] = (*_MODES, ("predict", 1), ("type", 1), ("classes", 1), ("typed_language", 1))


def start_reading(name: str, place: str, safety: Safety, encoding: str = "utf-8") -> Reading:
    name_declarations([*DECLARATIONS, *aleph.MODES], [*_CORE, *aleph.DIRECTIVES])
    store = Store(safety)
    return Reading(name, place, Loader(store, encoding), store)


def interpret(reading: Reading, target: str | None, popper_bias: Path | None = None) -> tuple[Bias, Found]:
    """Make sense of the files that `reading` has loaded."""
    declarations = take_declarations(reading)
    if popper_bias is not None or aleph.is_aleph(declarations):
        if target is not None and reading.like is None:
            raise InputError("this task names its own target, so leave out --target.", reading.place)
        own = [declaration for declaration in declarations if indicator(declaration.term) in DECLARATIONS]
        modes, found = (
            read_popper(reading, popper_bias) if popper_bias else aleph.read_aleph(reading, declarations)
        )
        return _with_automatic_lookahead([*modes, *own]), found

    declarations = [d for d in declarations if indicator(d.term) not in aleph.DIRECTIVES]
    if target is not None:
        declarations = _with_target(reading, declarations, target)
    bias = read_bias(declarations)
    found = _examples(reading, bias)
    if bias.modes or reading.like is not None:
        return bias, found
    if found.target.style == "models":
        raise InputError("there are models but no modes. Declare some, as in rmode(p(+-X)).", reading.place)
    untyped = [d for d in declarations if indicator(d.term)[0] in ("predict", "classes", "leave_out", "root")]
    settings = replace(bias.settings)
    return replace(
        _with_automatic_lookahead([*untyped, *infer_declarations(reading, found)]), settings=settings
    ), found


def take_declarations(reading: Reading) -> list[Declaration]:
    """A fact with a declaration's name, such as `accuracy(0.9)`, is data if a mode or a rule calls it."""
    noted = reading.store.take_notes("declaration(_,_,_,_,_)")
    terms = [term for *_, term in noted]
    modes = [term for term in terms if indicator(term) in (*_MODES, *aleph.MODES[:2])]
    called = {
        indicator(part) for mode in modes for argument in arguments(mode) for part in subterms(argument)
    }
    if any(kind == "mixed" and indicator(term) not in (*_CORE, *aleph.MODES) for _, kind, *_, term in noted):
        called.update(callee for callees in reading.store.call_graph().values() for callee in callees)
    if not any(indicator(term) in aleph.MODES[:2] for term in terms):
        called.add(("mode", 2))
    kept = [
        (number, Declaration(term, str(file), int(str(line))))
        for number, kind, file, line, term in noted
        if kind != "mixed" or (has_declaration_form(term) and indicator(term) not in called)
    ]
    known = [n for n, declaration in kept if indicator(declaration.term) in (*DECLARATIONS, *aleph.MODES)]
    reading.store.ask("forget_declarations", known)
    return [declaration for _, declaration in kept]


def _with_automatic_lookahead(declarations: Sequence[Declaration]) -> Bias:
    depth = Declaration(Struct("max_lookahead", (AUTOMATIC_LOOKAHEAD,)))
    return replace(read_bias([depth, *declarations]), lookahead_budget=LOOKAHEAD_BUDGET)


def _with_target(reading: Reading, declarations: list[Declaration], target: str) -> list[Declaration]:
    name, arity = _target_predicate(reading, target)
    declared = [d for d in declarations if indicator(d.term) == ("predict", 1)]
    if declared and indicator(arguments(declared[0].term)[0]) == (name, arity):
        return declarations
    predict = Struct("predict", (Struct(name, (*["+"] * (arity - 1), "-")),))
    return [Declaration(predict, reading.place), *(d for d in declarations if d not in declared)]


def _target_predicate(reading: Reading, target: str) -> Indicator:
    written = re.fullmatch(r"'?(.+?)'?(?:/([0-9]{1,3}))?", target.strip(), re.DOTALL)
    name, arity = (written[1], written[2]) if written else ("", None)
    own = [predicate.indicator for predicate in reading.store.predicates() if predicate.arity >= 2]
    matching = [p for p in own if p[0] == name and (arity is None or p[1] == int(arity))]
    if len(matching) == 1:
        return matching[0]
    if (
        arity is not None
        and (reading.like is not None or ace.has_models(reading.store))
        and 0 < int(arity) < 256
    ):
        return name, int(arity)
    choices = ", ".join(f"{name}/{arity}" for name, arity in own[:20]) or "none"
    raise InputError(
        f"--target {target} must be a predicate with keys and then the class, as name/arity. The file has: {choices}.",
        reading.place,
    )


def _examples(reading: Reading, bias: Bias) -> Found:
    like = reading.like or {}
    if not (bias.predict or bias.root or bias.classes):
        # New data for a model need not repeat how its labels are declared.
        if "predict" in like:
            name, signs = like["predict"]
            bias.predict = Declaration(Struct(name, tuple(signs)), reading.place)
        elif like.get("classes"):
            bias.classes = Declaration(Struct("[]", tuple(like["classes"])), reading.place)
    if ace.has_models(reading.store):
        return ace.model_examples(reading, bias)
    if bias.predict or bias.root:
        return ace.keyed_examples(reading, bias)
    instances, wrappers = take_instances(reading)
    if not instances and reading.like is None:
        raise InputError(
            "found no examples. Say which predicate holds the labels, with --target name/arity or a declaration "
            "predict(name(+key, -class)), or give examples as pos(...) and neg(...).",
            reading.place,
        )
    predicate = commonest_predicate(instances) if instances else ("", like.get("keys", 1))
    signature = (
        arguments(bias.signatures[predicate][0]) if bias.typed and predicate in bias.signatures else ()
    )
    types = [kind if isinstance(kind, str) else None for kind in signature] or [None] * predicate[1]
    return signed_examples(instances, wrappers, predicate, types, like.get("class_position"))
