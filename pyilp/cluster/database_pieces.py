"""Cutting a database's table into ranges of its order."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import sqlalchemy as sa

from pyilp.cluster.origin import Origin
from pyilp.readers.tables.database import Database, open_database
from pyilp.readers.tables.table import Table

_JUDGED_ROWS = 100_000


class Glance(Database):
    """Which tables are linked is judged by their first rows."""

    def read(self, name: str, *conditions: sa.ColumnElement[bool]) -> Table:
        return self.sample(name, _JUDGED_ROWS)


@dataclass(frozen=True)
class _Range:
    """The rows of a database's table from one position in its order up to another. None is the table's end."""

    origin: Origin
    name: str
    low: tuple[Any, ...] | None
    high: tuple[Any, ...] | None

    def read(self) -> Table:
        with open_database(self.origin.place, self.origin.schema) as database:
            order, conditions = database.order(self.name), []
            low, high = (bound and list(map(_as_given, bound)) for bound in (self.low, self.high))
            conditions += [sa.tuple_(*order) >= sa.tuple_(*low)] if low else []
            conditions += [sa.tuple_(*order) < sa.tuple_(*high)] if high else []
            if low and high and self.low and self.high and self.low[:-1] == self.high[:-1]:
                # Without this, PostgreSQL and DuckDB scan the whole table for each range of positions.
                conditions += [order[-1] >= low[-1], order[-1] < high[-1]]
            return database.read(self.name, *conditions)


def _as_given(value: Any) -> sa.BindParameter[Any]:
    """Without a type, so that the database takes it for one of its column's."""
    return sa.bindparam(None, value, type_=sa.types.NullType())


def cut_table(database: Database, origin: Origin, name: str, n_rows: int) -> list[_Range]:
    """A view has no order, and so is one piece."""
    bounds: list[Any] = []
    if order := database.order(name):
        keys = [column.label(f"key{at}") for at, column in enumerate(order)]
        number = sa.func.row_number().over(order_by=order).label("number")
        numbered = sa.select(number, *keys).select_from(database.sql_table(name)).subquery()
        query = sa.select(numbered).where(numbered.c.number % n_rows == 0).order_by(numbered.c.number)
        with database.attempt(name):
            bounds = [tuple(row[1:]) for row in database.connection.execute(query)]
    return [_Range(origin, name, low, high) for low, high in pairwise([None, *bounds, None])]
