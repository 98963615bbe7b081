"""Matching new tables to the layout of those that a model was learned from."""

from collections.abc import Collection
from dataclasses import replace

from pyilp.data.tables.layout import TEXT, Layout
from pyilp.data.tables.options import listed
from pyilp.data.tables.table import Table, Tables, shown
from pyilp.data.tables.words import words
from pyilp.errors import InputError


def match_tables(tables: Tables, layout: Layout, target: str | None) -> Tables:
    """The tables that the layout needs, with their names and their columns' as it spells them.

    `target` is the column of labels, where the user says that it now has another name.
    """
    matched = {}
    for name in layout.keys:
        found = next(iter(tables)) if len(tables) == len(layout.keys) == 1 else _match(name, tables)
        if found is None:
            raise InputError(
                f"the model was learned from the tables {listed(layout.keys)}, and {name} is missing. "
                "Give a folder or a database that has them all."
            )
        matched[name] = _match_columns(replace(tables[found], name=name), layout, target)
    return matched


def _match(name: str, candidates: Collection[str]) -> str | None:
    if name in candidates:
        return name
    near = [candidate for candidate in candidates if "".join(words(candidate)) == "".join(words(name))]
    return near[0] if len(near) == 1 else None


def _match_columns(table: Table, layout: Layout, target: str | None) -> Table:
    attributes = [attribute for attribute in layout.attributes if attribute.table == table.name]
    needed = [attribute.column for attribute in attributes if attribute.kind != TEXT]
    for link in (relation.link for relation in layout.relations):
        needed += link.columns if link.table == table.name else ()
        needed += link.parent_columns if link.parent == table.name else ()
    optional = [layout.keys[table.name], *(attribute.column for attribute in attributes)]
    optional += [layout.target.column] if table.name == layout.target.table else []
    wanted = dict.fromkeys(filter(None, needed + optional))
    spare = [name for name in table.columns if name not in wanted]
    sources = {name: name if name in table.columns else _match(name, spare) for name in wanted}
    if target and table.name == layout.target.table:
        sources[layout.target.column] = target
    if absent := [name for name in needed if sources[name] is None]:
        raise table.error(
            f"the model's data had a column {shown(absent[0])}, which is missing here. "
            "Add it, with empty cells if its values are unknown."
        )
    unused = {name: table.columns[name] for name in spare if name not in sources.values()}
    renamed = {name: table.columns[source] for name, source in sources.items() if source}
    return replace(table, columns=unused | renamed)
