"""What the names of tables and columns say."""

import re
import unicodedata
from functools import lru_cache

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_IDENTIFIERS = frozenset(["id", "uuid", "guid", "uid", "pk", "fk", "rowid", "identifier"])
_KEY_WORDS = _IDENTIFIERS | {"key", "no", "nr", "num", "number", "nummer", "code", "ref", "index", "idx"}
_JOINED_KEY_WORD = re.compile(r"(.{4,})(key|number|nummer)")
_NUMBERED_THINGS = frozenset(["sku", "isbn", "ean", "ssn", "phone", "serial"])
_ROW_WORDS = frozenset(["row", "record", "case", "sample", "observation", "instance", "subject", "patient"])
_CODES = frozenset(["type", "kind", "category", "code", "zip", "zipcode", "postcode"])
_ACCOUNTS = frozenset(
    "account acct iban card tel telephone mobile fax barcode ticket invoice policy passport".split()
)
_MEASURES = frozenset(
    "age amount area balance budget bytes cap cost count debt diameter distance duration gdp height income length "
    "limit mass mean ms ns population price profit quantity rate ratio revenue salary sales score seconds size sum "
    "time timestamp total turnover value volume weight width".split()
)
_LABELS = frozenset(["class", "label", "target"])
_OUTCOMES = _LABELS | {"status", "outcome", "result", "verdict", "decision", "diagnosis", "response", "y"}
_REMARKS = frozenset(
    "remark remarks comment comments note notes reviewer reviewed checked verified by flag todo source split fold "
    "batch unnamed".split()
)
_DECORATIONS = frozenset(["tbl", "table", "dim", "fact", "stg", "df", "data", "dataset", "export"])
_PLURAL_ENDINGS = (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("s", ""))
_NOT_PLURAL = ("ss", "us", "is", "series", "species", "trans", "news")
_IRREGULAR = {
    "people": "person",
    "children": "child",
    "movies": "movie",
    "statuses": "status",
    "buses": "bus",
    "diagnoses": "diagnosis",
    "analyses": "analysis",
}

Words = tuple[str, ...]


@lru_cache(maxsize=2**15)
def words(name: str) -> Words:
    """`CustomerID` and `customer id` both give (customer, id). Letters and marks of any script stay."""
    spaced = _CAMEL_HUMP.sub(" ", name).lower()
    return tuple("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spaced).split())


def noun(table: str) -> Words:
    """What one row of a table is called: `tbl_order_items` gives (order, item)."""
    *first, last = [word for word in words(table) if word not in _DECORATIONS] or words(table) or ["row"]
    if last in _IRREGULAR or last.endswith(_NOT_PLURAL) or len(last) < 4:
        return (*first, _IRREGULAR.get(last, last))
    singular = (last.removesuffix(old) + new for old, new in _PLURAL_ENDINGS if last.endswith(old))
    return (*first, next(singular, last))


def is_identifier(column: str) -> bool:
    """Whether the name alone shows that the values only name things."""
    parts = _parts(column)
    return column == "Unnamed: 0" or "id" in parts or not _IDENTIFIERS.isdisjoint(parts[-1:])


def may_be_key(column: str) -> bool:
    """Whether the name would suit a key, as `order_no` does."""
    return is_identifier(column) or not (_KEY_WORDS | _NUMBERED_THINGS).isdisjoint(_head(column))


def may_be_measure(column: str) -> bool:
    """Whether the name would suit a quantity too, as `octane_number` does."""
    parts = _parts(column)
    return (
        len(parts) > 1
        and parts[-1] in ("index", "idx", "number", "num")
        and not names_numbered_thing(parts[-2])
    )


def names_measure(column: str) -> bool:
    return not _MEASURES.isdisjoint(_head(column))


def names_numbered_thing(column: str) -> bool:
    return may_be_key(column) or not (names_measure(column) or _ACCOUNTS.isdisjoint(_parts(column)))


def names_dotted_code(column: str) -> bool:
    """Whether 1.1 and 1.10 are two things in a column of this name."""
    return not {"version", "release", "icd", "ip"}.isdisjoint(_parts(column)) and not names_measure(column)


def names_birth(column: str) -> bool:
    return any(word.startswith(("birth", "born", "dob")) for word in words(column))


def names_date(column: str) -> bool:
    return not {"date", "datetime", "timestamp"}.isdisjoint(words(column))


def names_beginning(column: str) -> bool:
    """A date such as `joined`, after which all of a customer's rows come as a matter of course."""
    stems = ("join", "signup", "signed", "regist", "enrol", "since", "hire", "founded")
    return names_birth(column) or any(word.startswith(stems) for word in words(column))


def names_labels(column: str) -> bool:
    return len(words(column)) == 1 and words(column)[0] in _LABELS


def names_outcome(column: str) -> bool:
    return not _OUTCOMES.isdisjoint(words(column)[-1:])


def is_remark(column: str) -> bool:
    """Whether the name is that of a column which somebody has added in passing."""
    return not _REMARKS.isdisjoint(_parts(column)[-1:])


def names_rows(column: str, table: str) -> bool:
    """Whether the name would suit a count of the table's rows, as `sample` does."""
    return "".join(words(column)) in {"", "".join(noun(table)), *_ROW_WORDS}


def is_code(column: str) -> bool:
    """Whether whole numbers in a column of this name have no order, as in `account_type`."""
    return not _CODES.isdisjoint(_head(column))


def stem(column: str) -> Words:
    """What a column refers to: `from_atom_id` gives (from, atom), `atom2` (atom,), and `row_id` nothing."""
    parts = _parts(column)
    if parts and parts[-1] in _KEY_WORDS:
        while parts and parts[-1] in _KEY_WORDS:
            parts = parts[:-1]
        return () if parts in (("row",), ("record",)) else parts
    marks = [i for i, part in enumerate(parts) if part in ("id", "fk")]
    return parts[marks[-1] + 1 :] if marks else parts


def role(column: str) -> Words:
    """A link column's name without the word that marks it as one."""
    return tuple(word for word in words(column) if word not in _KEY_WORDS)


def names_table(column: str, table: str, *, exactly: bool = False) -> bool:
    """Whether `column` is called after a row of `table`, as `customer_id` and `customerid` are."""
    row, parts = "".join(noun(table)), stem(column)
    spellings = {row, row + "id"} | ({"".join(words(table))} if may_be_key(column) else set())
    starts = range(1 if exactly else len(parts))
    return any("".join(parts[start:]) in spellings for start in starts)


def _head(column: str) -> Words:
    """The word that says what a column holds: `lines` in `lines_of_code`. A `number_of` anything is a count."""
    parts = _parts(column)
    at = next(
        (i for i in range(1, len(parts) - 1) if parts[i] in ("of", "on", "per", "in", "since")), len(parts)
    )
    return ("count",) if at < len(parts) and parts[at - 1] in _KEY_WORDS - {"code"} else parts[at - 1 : at]


@lru_cache(maxsize=2**15)
def _parts(column: str) -> Words:
    """The words without their numbers, and with `custkey` taken apart."""
    parts = tuple(filter(None, (word.rstrip("0123456789") for word in words(column))))
    joined = _JOINED_KEY_WORD.fullmatch(parts[-1]) if parts else None
    return parts[:-1] + joined.groups() if joined else parts
