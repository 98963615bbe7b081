"""Regular expressions mean the same in every supported Python."""

import importlib
import pkgutil
import re

import pyilp


def possessive_bodies(tree):
    if isinstance(tree, tuple) and tree and tree[0] is re._parser.POSSESSIVE_REPEAT:
        yield [str(operator) for operator, _ in tree[1][2]]
    for part in tree if isinstance(tree, tuple | list | re._parser.SubPattern) else ():
        yield from possessive_bodies(part)


def test_a_group_that_repeats_possessively_is_atomic():
    """Before Python 3.11.5, a plain group keeps the text of its last, failed turn. Debian 12 has 3.11.2."""
    names = [each.name for each in pkgutil.walk_packages(pyilp.__path__, "pyilp.") if "__" not in each.name]
    values = [value for name in names for value in vars(importlib.import_module(name)).values()]
    bodies = [
        (each.pattern, body)
        for each in values
        if isinstance(each, re.Pattern)
        for body in possessive_bodies(re._parser.parse(each.pattern, each.flags))
    ]
    assert bodies
    assert [text for text, body in bodies if body not in (["ATOMIC_GROUP"], ["IN"], ["NOT_LITERAL"])] == []
