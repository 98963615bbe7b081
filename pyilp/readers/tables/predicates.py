"""Predicate names for columns and links: readable, distinct, and none of Prolog's own."""

from functools import cache
from importlib.resources import files

from pyilp.readers.tables.words import Words, noun, role, words
from pyilp.schema import Attribute, Link, LinkPredicate

# What a knowledge base's reader or the learned program gives a meaning of its own.
_OURS = "predicted lookahead auto_lookahead modeh modeb mode determination set discretize to_be_discretized"


@cache
def reserved_names() -> frozenset[str]:
    """Every predicate here has two arguments. The list is fixed, so names do not vary with the engine."""
    lines = files(__package__).joinpath("reserved.txt").read_text(encoding="ascii").splitlines()
    return frozenset(name for line in [*lines, _OURS] if not line.startswith("#") for name in line.split())


def name_predicates(
    target: Attribute, attributes: list[Attribute], links: list[Link], distance: dict[str, int]
) -> list[LinkPredicate]:
    """Give the attributes their predicates, and return the links with theirs."""
    taken: set[str] = set()

    def claim(table: str, parts: Words, is_link: bool = False) -> str:
        row = () if table == target.table else noun(table)
        if row and parts[-1:] == row[-1:] and len(parts) <= len(row) and not is_link:
            parts = (*parts, "value")
        # `product_weight` in `shop_products` needs only `shop` before it.
        overlap = max(n for n in range(len(row) + 1) if row[len(row) - n :] == parts[:n])
        base = "_".join(row + parts[overlap:]) or "column"
        base = f"column_{base}" if base[0].isdigit() else base
        if base in reserved_names():
            base = f"has_{base}" if is_link else f"{base}_value"
        name, number = base, 1
        while name in taken:
            number += 1
            name = f"{base}_{number}"
        taken.add(name)
        return name

    # In order of name, so that the order of the columns does not decide between `Size` and `size`.
    for attribute in [target, *sorted(attributes, key=lambda a: (distance[a.table], a.table, a.column))]:
        attribute.predicate = claim(attribute.table, words(attribute.column))
    relations = []
    for link in links:
        siblings = [other for other in links if (other.table, other.parent) == (link.table, link.parent)]
        owned = distance[link.parent] < distance[link.table] and len(siblings) == 1
        if owned:
            name = claim(target.table, ("has", *noun(link.table)), is_link=True)
        else:
            parts = (len(link.columns) == 1 and role(link.columns[0])) or noun(link.parent)
            name = claim(link.table, parts, is_link=True)
        relations.append(LinkPredicate(link, name, owned))
    return relations
