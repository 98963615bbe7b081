"""Each column and link of the tables as a mode of one literal, also those that are too wide for a tree's tests."""

from pyilp.language.modes import NEW, OLD, THRESHOLD, Comparison, Mode, Place, Slot
from pyilp.logic.terms import Struct, Var
from pyilp.logic.writing import quote_atom
from pyilp.schema import NUMBER, ORDERED, TableSchema

_ROW, _OTHER = Var("Row"), Var("Other")
_AT_LEAST = Comparison(Struct(">=", (_OTHER, THRESHOLD)), _OTHER, upward=True, strict=False, guarded=False)


def table_modes(schema: TableSchema) -> dict[Mode, str]:
    """With the name that each has in the tables."""

    def row_of(table: str, variable: Var, sign: str) -> Place:
        return Place(variable, sign, quote_atom(f"{table}_row") if len(schema.keys) > 1 else "row")

    modes = {}
    for attribute in schema.attributes:
        literal, row = Struct(attribute.predicate, (_ROW, _OTHER)), row_of(attribute.table, _ROW, OLD)
        if attribute.kind in ORDERED:
            modes[Mode((literal,), (row, Place(_OTHER, NEW, NUMBER)), (), _AT_LEAST)] = attribute.column
        else:
            modes[Mode((literal,), (row,), (Slot(_OTHER, collected=True),))] = attribute.column
    for relation in schema.relations:
        link = relation.link
        alike = [r for r in schema.relations if (r.link.table, r.link.parent) == (link.table, link.parent)]
        by = f"[{','.join(link.columns)}]" if len(alike) > 1 or link.table == link.parent else ""
        for upward, start, end in ((True, link.table, link.parent), (False, link.parent, link.table)):
            pair = (_OTHER, _ROW) if upward == relation.parent_first else (_ROW, _OTHER)
            places = row_of(start, _ROW, OLD), row_of(end, _OTHER, NEW)
            name = f"{end}[by {by[1:]}" if by and not upward else end + by
            modes[Mode((Struct(relation.predicate, pair),), places, ())] = name
    return modes
