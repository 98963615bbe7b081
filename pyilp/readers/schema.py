"""Checks a schema that comes back from a model file, where it may have been edited."""

from typing import Any

COUNT = range(100_001)
_MAYBE_TEXT = str | None

_PROLOG = {"format": {"prolog"}, "keys": COUNT, "key_places": [(str, COUNT, COUNT)]}
_LABELS = {"predict": (str, [str | int]), "classes": [str], "class_position": int | None}
_ATTRIBUTE = {
    "table": str,
    "column": str,
    "kind": {"number", "date", "time", "category", "text"},
    "notation": _MAYBE_TEXT,
    "categories": [str],
    "predicate": str,
}
_LINK = {"table": str, "columns": [str], "parent": str, "parent_columns": [str]}
_TABLES = {
    "target": _ATTRIBUTE,
    "keys": dict,
    "attributes": [_ATTRIBUTE],
    "relations": [{"link": _LINK, "predicate": str, "parent_first": bool}],
    "missing": [str],
    "date_format": _MAYBE_TEXT,
}


def has_shape(value: Any, shape: Any) -> bool:
    """A shape is a type, a set or range of values, `[item]`, a tuple of items, or a dict of needed fields."""
    match shape:
        case dict():
            return isinstance(value, dict) and all(
                k in value and has_shape(value[k], shape[k]) for k in shape
            )
        case list():
            return isinstance(value, list) and all(has_shape(each, shape[0]) for each in value)
        case tuple():
            return isinstance(value, list) and len(value) == len(shape) and all(map(has_shape, value, shape))
        case set() | range():
            return type(value) in (str, int) and value in shape
    return isinstance(value, shape)


def is_sound(schema: dict[str, Any]) -> bool:
    return _is_prolog_schema(schema) if "format" in schema else _is_table_schema(schema)


def _is_prolog_schema(schema: dict[str, Any]) -> bool:
    if not has_shape(schema, _PROLOG | {name: _LABELS[name] for name in _LABELS if name in schema}):
        return False
    if schema.get("class_position") not in (None, *range(schema["keys"] + 1)):
        return False
    return all(position < arity for _, arity, position in schema["key_places"])


def _is_table_schema(schema: dict[str, Any]) -> bool:
    if not has_shape(schema, {"tables_version": COUNT}):
        return False
    # These import pandas, which a model of Prolog data does not need.
    from pyilp.readers.tables.dates import DAY_FIRST, MONTH_FIRST
    from pyilp.readers.tables.layout import DATE, NUMBER, VERSION

    if schema["tables_version"] > VERSION:
        return True  # The reader asks for an upgrade.
    if not has_shape(schema, _TABLES) or not has_shape(list(schema["keys"].values()), [_MAYBE_TEXT]):
        return False
    attributes, links = schema["attributes"], [relation["link"] for relation in schema["relations"]]
    tables = {each["table"] for each in (schema["target"], *attributes, *links)}
    notations = {NUMBER: (".", ","), DATE: (DAY_FIRST, MONTH_FIRST)}
    return (
        schema["target"]["kind"] == "category"
        and tables | {link["parent"] for link in links} <= set(schema["keys"])
        and all(len(link["columns"]) == len(link["parent_columns"]) > 0 for link in links)
        and all(column for link in links for column in link["columns"] + link["parent_columns"])
        and all(isinstance(each.get("unit", ""), str) for each in attributes)
        and all(each["notation"] in (None, *notations.get(each["kind"], ())) for each in attributes)
    )
