"""Lets a test set use the training set's background knowledge."""

from pyilp.dataset import Dataset
from pyilp.engine.loading import Loader
from pyilp.engine.store import Predicate
from pyilp.logic.terms import Struct, Var
from pyilp.logic.writing import format_term
from pyilp.schema import PrologSchema


def borrow_background(test: Dataset, data: Dataset, schema: PrologSchema) -> None:
    """Copy into `test` the predicates that only `data` defines.

    A test set with facts of its own does not get the facts of the training examples: its keys may repeat
    theirs, and those facts would then describe the wrong examples.
    """
    defined = {
        predicate.indicator for predicate in test.store.predicates() if predicate.n_facts or predicate.n_rules
    }
    keys = set(data.keys)
    about_examples = {
        p.indicator for p in data.store.predicates() if not p.n_rules and _is_keyed(data, schema, p, keys)
    }
    lacking = {p.indicator for p in data.store.predicates()} - defined - set(data.target.label_predicates)
    emptied = lacking & about_examples if data.target.style == "models" or defined & about_examples else set()
    Loader(test.store).load_text(data.store.export(labels=False, only=lacking - emptied), data.name, "data")
    test.store.declare(emptied)


def _is_keyed(data: Dataset, schema: PrologSchema, predicate: Predicate, keys: set[str]) -> bool:
    name, arity = predicate.indicator
    if data.target.style == "models":
        return data.target.is_keyed(predicate.indicator)
    if not arity or any((name, arity) == (place[0], place[1]) for place in schema.key_places):
        return bool(arity)
    goal = format_term(Struct(name, (Var("Key"), *[Var("_")] * (arity - 1))))
    return all(format_term(value) in keys for value in data.store.solutions("Key", goal))
