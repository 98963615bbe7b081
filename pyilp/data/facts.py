"""A predicate's facts as Python values."""

from pyilp.engine.store import Store
from pyilp.language.terms import Indicator, Term, arguments
from pyilp.language.writing import format_indicator

Fact = tuple[Term, ...]


def first_facts(store: Store, predicate: Indicator, most: int) -> list[Fact]:
    return [arguments(row) for row in arguments(store.ask("facts", format_indicator(predicate), most))]
