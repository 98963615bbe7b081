"""Whether the background knowledge gives the same answers on several threads as on one."""

import re

from pyilp.dataset import Dataset
from pyilp.logic.terms import indicator

_STATEFUL = re.compile(
    r"n?b_(?:[gs]etval|current|linkval)|assert[az]?|retract(?:all)?|abolish|record(?:[az]|ed)|erase"
    r"|(?:[gs]et_)?flag|gensym|set_prolog_flag|maybe|(?:set_?)?rand.*|thread_.*|abort"
)


def keeps_state(data: Dataset) -> bool:
    """True if a rule or a mode calls a built-in that remembers, such as `assert/1` or `nb_getval/2`."""
    store, language = data.store, data.language
    modes = [*language.modes, *(lookahead.mode for lookahead in language.lookaheads if lookahead.mode)]
    called = {indicator(goal) for mode in modes for goal in mode.goals()}
    called.update(*store.call_graph().values())
    own = {predicate.indicator for predicate in store.predicates()}
    return any(_STATEFUL.fullmatch(name) for name, _ in called - own)
