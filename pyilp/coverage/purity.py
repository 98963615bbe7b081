"""Whether the background knowledge gives the same answers on several threads as on one."""

import re

from pyilp.dataset import Dataset

_STATEFUL = re.compile(
    r"n?b_(?:[gs]etval|current|linkval)|assert[az]?|retract(?:all)?|abolish|record(?:[az]|ed)|erase"
    r"|(?:[gs]et_)?flag|gensym|set_prolog_flag|maybe|(?:set_?)?rand.*|thread_.*|abort"
)


def keeps_state(data: Dataset) -> bool:
    """True if a rule or a mode calls a built-in that remembers, such as `assert/1` or `nb_getval/2`."""
    store, called = data.store, set(data.language.called)
    called.update(*store.call_graph().values())
    own = {predicate.indicator for predicate in store.predicates()}
    return any(_STATEFUL.fullmatch(name) for name, _ in called - own)
