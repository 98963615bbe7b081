"""An example's content as a short text, by which a decision knows its example again.

A fingerprint is `f` and 12 digits for the example's own row, then 4 for the links that were followed and 8 for what
they led to. The digits are stored in users' files, so the way to them must never change.
"""

import hashlib
import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple, Self

from pyilp.dataset import Dataset, per_dataset
from pyilp.readers.tables.digests import Digests, row_digests
from pyilp.readers.tables.source import TableSource
from pyilp.schema import PrologSchema

_WRITTEN = re.compile(r"f([0-9a-f]{12})-([0-9a-f]{4})-([0-9a-f]{8})(?:-[0-9a-f]{4})?")
_DEPTH, _MOST_FACTS = 3, 2000


class Fingerprint(NamedTuple):
    own: str
    links: str
    linked: str

    @classmethod
    def read(cls, text: str) -> Self | None:
        found = _WRITTEN.fullmatch(text.strip().lower())
        return cls(*found.groups()) if found else None

    def fits(self, other: Self) -> bool:
        """Under other links, as after --ignore, only the example's own row can be compared."""
        return self.own == other.own and (self.links != other.links or self.linked == other.linked)

    def __str__(self) -> str:
        return f"f{self.own}-{self.links}-{self.linked}"


def fingerprints(data: Dataset, positions: Iterable[int]) -> list[Fingerprint]:
    """Of these examples in `data.all_examples`. No label is in them."""
    chosen = list(positions)
    if isinstance(data.source, TableSource):
        own, linked = _row_digests(data)
        links = checksum("\n".join(sorted(map(str, data.source.parent_rows))), 4)
        pairs = zip(_digits(own[chosen], 12), _digits(linked[chosen], 8), strict=True)
        return [Fingerprint(first, links, second) for first, second in pairs]
    places = data.schema.key_places if isinstance(data.schema, PrologSchema) else []
    texts = data.store.facts_about(data.key_terms(chosen), places, _DEPTH, _MOST_FACTS)
    digests = (hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in texts)
    return [Fingerprint(digest[:12], "0000", digest[12:20]) for digest in digests]


@per_dataset
def _row_digests(data: Dataset) -> tuple[Digests, Digests]:
    assert isinstance(data.source, TableSource)
    return row_digests(data.source)


def checksum(text: str, length: int) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"[:length]


def _digits(digests: Digests, length: int) -> list[str]:
    return [f"{digest:016x}"[:length] for digest in digests.tolist()]
