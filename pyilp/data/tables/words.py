"""What the names of tables and columns say."""

import re
import unicodedata

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_IDENTIFIERS = frozenset(["id", "uuid", "guid", "uid", "pk", "fk", "rowid", "identifier"])
_KEY_WORDS = _IDENTIFIERS | {"key", "no", "nr", "num", "number", "code", "ref", "index", "idx", "sku"}
_PLURAL_ENDINGS = (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("s", ""))
_IRREGULAR = {"people": "person", "children": "child", "movies": "movie", "statuses": "status"}

Words = tuple[str, ...]


def words(name: str) -> Words:
    """`CustomerID` and `customer id` both give (customer, id). Letters and marks of any script stay."""
    spaced = _CAMEL_HUMP.sub(" ", name).lower()
    return tuple("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spaced).split())


def noun(table: str) -> Words:
    """What one row of a table is called: `order_items` gives (order, item)."""
    *first, last = words(table) or ("row",)
    if last in _IRREGULAR or last.endswith(("ss", "us", "is", "series", "species")) or len(last) < 4:
        return (*first, _IRREGULAR.get(last, last))
    singular = (last.removesuffix(old) + new for old, new in _PLURAL_ENDINGS if last.endswith(old))
    return (*first, next(singular, last))


def is_identifier(column: str) -> bool:
    """Whether the name alone shows that the values only name things."""
    parts = _unnumbered(words(column))
    return column == "Unnamed: 0" or bool(parts and (parts[-1] in _IDENTIFIERS or parts[0] == "id"))


def may_be_key(column: str) -> bool:
    """Whether the name would suit a key, as `order_no` does."""
    return is_identifier(column) or stem(column) != _unnumbered(words(column))


def stem(column: str) -> Words:
    """What a column refers to: `from_atom_id` gives (from, atom), `atom2` (atom,), and `id` nothing."""
    parts = _unnumbered(words(column))
    if parts and parts[-1] in _KEY_WORDS:
        return parts[:-1]
    return parts[1:] if parts and parts[0] in ("id", "fk") else parts


def role(column: str) -> Words:
    """A link column's name without the word that marks it as one."""
    return tuple(word for word in words(column) if word not in _KEY_WORDS)


def names_table(column: str, table: str, *, exactly: bool = False) -> bool:
    """Whether `column` is called after a row of `table`, as `customer_id` and `customerid` are."""
    row, parts = "".join(noun(table)), stem(column)
    spellings = {row, row + "id"} | ({"".join(words(table))} if may_be_key(column) else set())
    starts = range(1 if exactly else len(parts))
    return any("".join(parts[start:]) in spellings for start in starts)


def _unnumbered(parts: Words) -> Words:
    return tuple(filter(None, (part.rstrip("0123456789") for part in parts)))
