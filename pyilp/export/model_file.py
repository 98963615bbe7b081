"""Runs a written model on a data set. The program itself is what runs, so an edited one is obeyed."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from pyilp.dataset import Examples
from pyilp.engine.loading import Loader
from pyilp.engine.session import Refusal, plain_message
from pyilp.engine.store import Store, read_terms
from pyilp.errors import InputError, warn
from pyilp.export.early_files import classes_in, probability_clause
from pyilp.export.program import (
    DETAILS_LINE,
    FIRST_LINE,
    FORMAT_VERSION,
    checksum_of,
    helper_name,
    probability_name,
)
from pyilp.files import StrPath, read_text
from pyilp.kinds import CLASSES, QUANTITIES, TargetKind
from pyilp.logic.terms import Struct, Term, Var, arguments, conjunction, indicator
from pyilp.logic.writing import format_term
from pyilp.models.compatibility import check_predicates, warn_of_unrecognised
from pyilp.readers.labels import label_name
from pyilp.schema import MAX_ARITY, Schema, schema_from_json
from pyilp.target import CLASS, key_variables

_Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_ARITY)]
Label = bool | int | float | str


class _Details(msgspec.Struct):
    """The JSON on a model's last line."""

    name: str
    keys: _Count
    calls: list[tuple[str, _Count]]
    facts: list[tuple[str, _Count]]
    schema: dict[str, object]
    classes: list[tuple[Label, str]] | None = None
    """Each as Python had it, and as Prolog text. A regressor has none."""
    likeliest: bool = False
    checksum: int | None = None
    tests: str = ""
    """Its literals with the values that it looks for, where the clauses keep those apart."""
    features: int = 0
    labels: int = 0
    """How many training labels it holds."""


class Predictions(NamedTuple):
    classes: list[Term | None]
    """None where the model broke."""
    probabilities: NDArray[np.float64]
    """A column for each of the model's classes. NaN where there are none."""


@dataclass(frozen=True)
class ModelFile:
    path: str
    text: str
    details: _Details
    schema: Schema
    classes: dict[Term, Label]
    has_probabilities: bool

    def predict(self, X: Examples) -> Predictions:
        data, details = X.dataset, self.details
        check_predicates(details.keys, details.calls, details.facts, data)
        data.source.check_constants(f"{self.text} {details.tests}")
        # The limit is that of one test, and each feature is as much.
        limit = min(data.store.safety.inference_limit * max(1, details.features), 10**15)
        store = Store(replace(data.store.safety, inference_limit=limit))
        try:
            Loader(store).load_text(self.text, self.path, "data")
            answers = store.classify(data.store, data.keys[X.indices], data.target.key_pattern, self._goal())
            if details.labels:
                known = format_term(Struct(helper_name(details.name, "known"), (Var("_"), Var("_"))))
                warn_of_unrecognised(len(store.solutions("true", known)), details.labels, data)
        except Refusal as refusal:
            raise InputError(f"{refusal.cause}.", refusal.file or self.path, refusal.line) from None
        finally:
            store.close()
        found = Predictions([], np.full((len(X), len(self.classes)), np.nan))
        for at, example, answer, row in zip(X.indices, X.ids, answers, found.probabilities, strict=False):
            if at in data.undescribed:
                found.classes.append(None)
                continue
            if indicator(answer) == ("class", 1):
                label, pairs = arguments(arguments(answer)[0])
                given = {
                    each: p for each, p in map(arguments, arguments(pairs)) if isinstance(p, int | float)
                }
                row[:] = [given.get(each, np.nan) for each in self.classes]
                found.classes.append(
                    max(given, key=given.__getitem__) if self._follows_probabilities else label
                )
                continue
            problem = f"the model broke on example {example}: {plain_message(arguments(answer)[0])}."
            if store.safety.on_error == "stop":
                raise InputError(f"{problem} To leave such examples empty, use --on-error fail.", self.path)
            warn(f"{problem} Its prediction is left empty.")
            found.classes.append(None)
        return found

    @property
    def header(self) -> list[str]:
        return ["example", "predicted", "label", *(f"p_{label_name(each)}" for each in self.classes)]

    def rows(self, X: Examples) -> list[tuple[str, ...]]:
        """The predictions, as `pyilp predict` writes them."""
        data = X.dataset
        labels = dict(zip(data.labelled.tolist(), map(data.kind.spell, data.labels.tolist()), strict=True))
        return [
            (
                data.ids[at],
                "" if predicted is None else label_name(predicted),
                labels.get(at, ""),
                *("" if math.isnan(share) else f"{share:.9g}" for share in shares),
            )
            for at, predicted, shares in zip(X.indices.tolist(), *self.predict(X), strict=True)
        ]

    @property
    def kind(self) -> TargetKind:
        return QUANTITIES if self.details.classes == [] else CLASSES

    @cached_property
    def _follows_probabilities(self) -> bool:
        """Then asking for the class too would do all the work twice. An edited program may say otherwise."""
        return self.details.likeliest and self.details.checksum == checksum_of(self.text)

    def _goal(self) -> Term:
        """It binds `Class` to the class together with a list of Class-Probability."""
        name, keys = self.details.name, key_variables(self.details.keys)
        label, each, share, pairs = map(Var, ("Label", "Each", "P", "Pairs"))
        asked = Struct(probability_name(name), (*keys, each, share)) if self.has_probabilities else "fail"
        return conjunction(
            [
                Struct("=", (label, 0)) if self._follows_probabilities else Struct(name, (*keys, label)),
                Struct("findall", (Struct("-", (each, share)), asked, pairs)),
                Struct("=", (CLASS, Struct("answer", (label, pairs)))),
            ]
        )


def read_model_file(path: StrPath) -> ModelFile:
    if "://" in str(path):  # Not quoted, since it may hold a password.
        raise InputError("a model is a file, and this is a URL. Give the model first, and then the data.")
    text = read_text(path)
    lines = [line.strip() for line in text.replace("\r", "\n").split("\n")]
    version = next((line.removeprefix(FIRST_LINE) for line in lines if line.startswith(FIRST_LINE)), None)
    if version is None:
        raise InputError(
            "this is no pyilp model. The model comes first, then the data: pyilp predict MODEL DATA.", path
        )
    if version != str(FORMAT_VERSION):
        raise InputError(
            f"this model has format {version}, and this pyilp reads format {FORMAT_VERSION}. Upgrade pyilp.",
            path,
        )
    last = next((line.removeprefix(DETAILS_LINE) for line in lines if line.startswith(DETAILS_LINE)), "")
    try:
        details = msgspec.json.decode(last, type=_Details)
        schema = schema_from_json(details.schema)
        terms = read_terms(f"({spelled})" for _, spelled in details.classes or ())
        classes = dict(zip(terms, (label for label, _ in details.classes or ()), strict=True))
    except Refusal:
        raise _damaged(path) from None
    except InputError:
        raise
    except (ValueError, RecursionError, msgspec.MsgspecError):
        raise _damaged(path) from None
    if details.classes is not None:
        return ModelFile(str(path), text, details, schema, classes, has_probabilities=bool(classes))
    terms = tuple(classes_in(text))
    numeric = all(isinstance(term, int) for term in terms)
    labels = {term: term if numeric and isinstance(term, int) else label_name(term) for term in terms}
    classes = dict(sorted(labels.items(), key=lambda pair: pair[1]))
    clause = probability_clause(text, details.name, details.keys)
    return ModelFile(str(path), text + clause, details, schema, classes, has_probabilities=bool(clause))


def _damaged(path: StrPath) -> InputError:
    start = DETAILS_LINE.strip()
    return InputError(
        f"the model's last line, which starts with '{start}', is missing or damaged. Write the model again.",
        path,
    )
