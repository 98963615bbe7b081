"""Where a worker finds the tables."""

from dataclasses import dataclass, field
from pathlib import Path

from pyilp.readers.addresses import Address, parse_url


@dataclass(frozen=True)
class Origin:
    """A URL may hold a password, which the workers need and their logs must not show."""

    path: str = field(repr=False)
    encoding: str
    schema: str | None

    @property
    def place(self) -> Path | Address:
        return parse_url(self.path) or Path(self.path)
