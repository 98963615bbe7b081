"""The things that relations lead to, numbered as they are met."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Texts = NDArray[np.object_]

_NO_OWNER = -1


class Entities:
    """The things of one type.

    Where a type's relations take the example's key too, a name such as `o1` means another thing in each example.
    Such a type is `owned`, and a thing is a name together with the position of its example.
    """

    def __init__(self, owned: bool):
        self.owned = owned
        self._numbers: dict[tuple[int, str], int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def owners(self) -> Indices:
        return np.array([owner for owner, _ in self._numbers], dtype=np.intp)

    @property
    def names(self) -> Texts:
        return np.array([name for _, name in self._numbers], dtype=object)

    def number(self, owners: Indices, names: Texts) -> Indices:
        known, owners = self._numbers, owners if self.owned else np.full(len(names), _NO_OWNER)
        pairs = zip(owners.tolist(), names.tolist(), strict=True)
        return np.array([known.setdefault(pair, len(known)) for pair in pairs], dtype=np.intp)


class TableRows(Entities):
    """Things that can be given by their places in a table. Any other name gets a place after the table's last."""

    def __init__(self, table: str, names: Texts):
        super().__init__(owned=False)
        self.table, self.n_rows, self._names = table, len(names), names
        self.places = np.zeros(0, dtype=np.intp)
        """Of each thing."""

    def __len__(self) -> int:
        return len(self.places)

    @property
    def owners(self) -> Indices:
        return np.full(len(self), _NO_OWNER)

    @property
    def names(self) -> Texts:
        return self._names[self.places]

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self._names, dtype=object)

    def number(self, owners: Indices, names: Texts) -> Indices:
        if len(others := pd.unique(names[self._index.get_indexer(names) < 0])):
            self._names = np.concatenate([self._names, others])
            del self._index
        return self.number_at(self._index.get_indexer(names))

    def number_at(self, places: Indices) -> Indices:
        known = len(self.places)
        numbers, self.places = pd.factorize(np.concatenate([self.places, places]))
        return np.asarray(numbers[known:])
