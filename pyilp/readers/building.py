"""The last step of every reader: hides the labels, checks the modes against the data, and makes the Dataset."""

from dataclasses import replace

from pyilp.dataset import Dataset, Program, Source
from pyilp.engine.session import Refusal
from pyilp.kinds import CLASSES, QUANTITIES, TargetKind
from pyilp.language.assembly import declared_modes, make_language
from pyilp.language.bias import REGRESSION, Bias, Declaration
from pyilp.language.language import Language
from pyilp.language.planning import Natures
from pyilp.logic.goals import with_key
from pyilp.logic.terms import (
    Indicator,
    Term,
    Var,
    arguments,
    conjunction,
    indicator,
    substitute,
    variables,
)
from pyilp.logic.writing import format_term
from pyilp.readers.hiding import idle_target, with_listed_keys
from pyilp.readers.labels import Key, Row, make_labelling
from pyilp.readers.lint import (
    note_missing_labels,
    note_numbers_as_classes,
    warn_of_two_labels,
    warn_of_variables,
)
from pyilp.readers.prolog.unlabelled import keys_in_facts, listed_keys
from pyilp.readers.reading import Found, Reading
from pyilp.schema import PrologSchema, Schema
from pyilp.target import CLASS, key_text, key_variables


def build_dataset(
    reading: Reading, bias: Bias, found: Found, source: Source, schema: Schema | None = None
) -> Dataset:
    """Without a `schema`, the task is the user's own Prolog, and gets one here."""
    target, store = found.target, reading.store
    bias = with_listed_keys(reading, bias, found)
    called = _check_modes(reading, bias, found)
    left_out = _left_out(reading, bias, found)
    listed = listed_keys(reading, target.n_keys)
    store.hide([*target.label_predicates, *idle_target(reading, found, called)])
    natures = store.natures([predicate for predicate in called if predicate not in reading.relations])
    natures |= {predicate: "relation" for predicate in called if predicate in reading.relations}
    language = make_language(
        bias, found.key_types, natures, target.keyed, root=found.root, all_numbers=source.generated
    )
    left_out |= _failing_root(reading, bias, found, language)

    rows: list[Row] = [(key, None if key in left_out else label) for key, label in found.rows]
    kind = _stated_kind(reading, bias, schema)
    if schema is None:
        rows, schema = _with_unlabelled(reading, found, language, natures, rows, listed)
        warn_of_two_labels(rows, reading.place)
        warn_of_variables(reading, natures, target)
        if reading.like is None:
            note_missing_labels(reading, [row for row in rows if row[0] not in left_out], found)
    elif reading.like is None and any(label is not None for _, label in rows):
        note_missing_labels(reading, rows, found)
    labelling = make_labelling(rows, found.classes, reading.place, kind)
    if labelling.kind == QUANTITIES:
        schema = replace(schema, task=QUANTITIES.task) if isinstance(schema, PrologSchema) else schema
        bias.declarations += [] if bias.regression else [Declaration(REGRESSION)]
    elif kind is None:
        note_numbers_as_classes(reading, labelling)
    reading.loader.digest.add(repr((labelling.keys[labelling.labelled].tolist(), labelling.labels.tolist())))
    return Dataset(
        name=reading.files.name,
        program=Program(store.safety, store),
        source=source,
        schema=schema,
        target=replace(target, class_texts=labelling.class_texts, kind=labelling.kind),
        language=language,
        settings=bias.settings,
        keys=labelling.keys,
        ids=labelling.ids,
        labelled=labelling.labelled,
        labels=labelling.labels,
        digest=reading.loader.digest,
        declarations=bias.declarations,
        files=reading.loader.files,
        notes=list(dict.fromkeys(reading.notes)),
    )


def _stated_kind(reading: Reading, bias: Bias, schema: Schema | None) -> TargetKind | None:
    declared = bias.regression or bias.euclid
    if schema and schema.kind == CLASSES and declared:
        raise declared.error("the table's labels were read as classes. Add --task regression")
    return schema.kind if schema else reading.kind or (QUANTITIES if declared else None)


def _check_modes(reading: Reading, bias: Bias, found: Found) -> list[Indicator]:
    """Refuse a leak, and make the predicates that nothing defines fail. Returns all that the modes call."""
    target = found.target
    labels = {*target.label_predicates, *([indicator(target.head)] if target.style != "models" else [])}
    called: dict[Indicator, None] = {}
    modes = [*declared_modes(bias), *([(found.root[0], bias.root)] if found.root and bias.root else [])]
    for mode, declaration in modes:
        for goal in mode.goals():
            predicate = indicator(with_key(goal, target.keyed))
            if predicate in labels:
                name, arity = indicator(goal)
                raise declaration.error(
                    f"{name}/{arity} holds the labels, so a mode on it would leak them. Remove it"
                )
            called[predicate] = None
    declared = [indicator(with_key(signature[0], target.keyed)) for signature in bias.signatures.values()]
    reading.store.declare(reading.store.undefined(p for p in [*called, *declared] if p[0]))
    return list(called)


def _left_out(reading: Reading, bias: Bias, found: Found) -> set[Key]:
    """The examples that `leave_out/1` keeps from training. In the key format, its first variables are the keys."""
    if bias.leave_out is None or bias.leave_out.term in ("false", "fail"):
        return set()
    goal = bias.leave_out.term
    if found.target.style == "models":
        goal = with_key(goal, found.target.keyed)
    else:
        keys = dict(zip(variables(goal), key_variables(found.target.n_keys), strict=False))
        if len(keys) < found.target.n_keys:
            raise bias.leave_out.error(
                "leave_out/1 needs a variable for the key, as in leave_out(testid(Key, 1))"
            )
        goal = substitute(goal, lambda variable: keys.get(variable, variable))
    chosen = _satisfying(reading, found, goal, bias.leave_out)
    reading.notes.append(f"leave_out/1 keeps {len(chosen)} examples from training.")
    return chosen


def _failing_root(reading: Reading, bias: Bias, found: Found, language: Language) -> set[Key]:
    if not language.start or bias.root is None:
        return set()
    goal = conjunction(language.start[0].literals(found.target.n_keys, 0))
    failing = {key for key, _ in found.rows} - _satisfying(reading, found, goal, bias.root)
    if failing:
        bias.root.warn(f"{len(failing)} examples do not satisfy root/1, and are not learned from")
    return failing


def _satisfying(reading: Reading, found: Found, goal: Term, declaration: Declaration) -> set[Key]:
    keys = ",".join(key_text(key) for key, _ in found.rows)
    template = f"[{','.join(key.name for key in key_variables(found.target.n_keys))}]"
    try:
        chosen = reading.store.solutions(
            template, f"member({found.target.key_pattern},[{keys}]), once({format_term(goal)})"
        )
    except Refusal as refusal:
        raise declaration.error(refusal.cause) from None
    return set(map(arguments, chosen))


def _with_unlabelled(
    reading: Reading, found: Found, language: Language, natures: Natures, rows: list[Row], listed: list[Key]
) -> tuple[list[Row], PrologSchema]:
    """Adds the examples without a label. Also returns what it takes to find examples in new data."""
    target = found.target
    places, unlabelled = keys_in_facts(reading, found, language, natures)
    # Aleph's and Popper's background knowledge often describes test examples too.
    more = listed or (unlabelled if target.style == "keys" or not rows else [])
    known = {key for key, _ in rows}
    schema = PrologSchema(target.n_keys, places)
    args = arguments(target.head)
    if target.style == "signed":
        schema.class_position = args.index(CLASS) if CLASS in args else None
    elif target.style == "keys" or not found.classes:
        signs = ["-" if a == CLASS else "+" if isinstance(a, Var) and a.name != "_" else a for a in args]
        if len(plain := [sign for sign in signs if isinstance(sign, str | int)]) == len(signs):
            schema.predict = indicator(target.head)[0], plain
    else:
        schema.classes = [name for name in found.classes if isinstance(name, str)]
    return rows + [(key, None) for key in more if key not in known], schema
