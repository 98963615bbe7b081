"""A predicate's facts as Python values."""

from pyilp.engine.store import Store
from pyilp.logic.terms import Indicator, Term, arguments
from pyilp.logic.writing import format_indicator

Fact = tuple[Term, ...]


def first_facts(store: Store, predicate: Indicator, most: int) -> list[Fact]:
    return [arguments(row) for row in arguments(store.ask("facts", format_indicator(predicate), most))]


def derived_facts(store: Store, predicate: Indicator, most: int) -> list[Fact]:
    """The first answers of a predicate with rules, or none if it cannot list them."""
    return [
        arguments(row) for row in arguments(store.ask("derived_facts", format_indicator(predicate), most))
    ]
