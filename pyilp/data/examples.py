"""The X of scikit-learn: a selection of a data set's examples."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pyilp.errors import InputError

if TYPE_CHECKING:
    from pyilp.data.dataset import Dataset


class Examples:
    """A light view, indexed like a one-dimensional array. It holds no labels."""

    __slots__ = ("dataset", "indices")
    ndim = 1

    def __init__(self, dataset: "Dataset", indices: NDArray[np.intp]):
        self.dataset = dataset
        self.indices = indices
        """Positions in `dataset.all_examples`."""

    @property
    def ids(self) -> NDArray[np.object_]:
        """The examples' names."""
        return self.dataset.ids[self.indices]

    @property
    def shape(self) -> tuple[int]:
        return (len(self.indices),)

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, selection: Any) -> Any:
        """The examples that a mask, a slice or indices select; for one index, that example's id."""
        chosen = self.indices[selection]
        return self.dataset.ids[chosen] if chosen.ndim == 0 else Examples(self.dataset, chosen)

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids)

    def to_frame(self) -> Any:
        """The attributes as a DataFrame, if the data set is a single table."""
        if self.dataset.table is None:
            raise InputError(
                f"{self.dataset.name} is relational, and this learner needs a single table. "
                "Use tilde, rules or forest."
            )
        return self.dataset.table.iloc[self.indices]

    def __repr__(self) -> str:
        return f"<{len(self)} examples of {self.dataset.name}>"


def check_examples(X: object) -> None:
    if not isinstance(X, Examples):
        raise InputError(
            f"X must be a data set's examples, not a {type(X).__name__}. "
            "Use pyilp.load(path).examples, or pyilp.from_tables(frame).examples."
        )
