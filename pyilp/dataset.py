"""A loaded task: examples, labels, background knowledge and language, whatever format it came in."""

import threading
import weakref
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pyilp.arrays import FactArrays
from pyilp.engine.digest import Digest
from pyilp.engine.loading import Loader
from pyilp.engine.store import Safety, Store, read_terms
from pyilp.errors import InputError
from pyilp.files import StrPath
from pyilp.kinds import TargetKind
from pyilp.language.bias import Declaration
from pyilp.language.language import Language
from pyilp.language.modes import Mode
from pyilp.language.settings import Settings
from pyilp.logic.terms import Term, arguments
from pyilp.schema import Schema
from pyilp.target import Target

if TYPE_CHECKING:
    import pandas as pd

_T = TypeVar("_T")

EXAMPLE_PREDICATE = "pyilp_example"
"""In an export, this lists the keys."""

LABEL_PREDICATE = "pyilp_label"
"""In an export, this holds the labels if no predicate of the data does."""


class Program:
    """The facts and rules: in the engine, or as text that is loaded on first use."""

    def __init__(self, safety: Safety, store: Store | None = None, text: str = ""):
        self.safety = safety
        self._store, self._text = store, text
        self._lock = threading.Lock()

    def store(self) -> Store:
        with self._lock:
            if self._store is None:
                store = Store(self.safety)
                Loader(store).load_text(self._text, "pickled data", "data")
                self._store, self._text = store, ""
            return self._store

    def text(self) -> str:
        return self._text if self._store is None else self._store.export(labels=False)

    def close(self) -> None:
        self._text = ""
        self.store().close()

    def __reduce__(self) -> tuple[type, tuple[Safety, None, str]]:
        return Program, (self.safety, None, self.text())


Changes = Mapping[int, object]
"""By an example's position in `Dataset.all_examples`: its new label, or None to drop it."""


class Source(ABC):
    """Where a data set came from."""

    generated: ClassVar[bool] = False
    """A reader wrote its facts and modes, so they hold no slips of the pen, and no hypotheses."""

    @property
    def numbers_examples(self) -> bool:
        """Whether an example's id is only its place, which changes as others come and go."""
        return False

    def check_constants(self, tests: str) -> None:
        """Refuse a model whose tests, given as Prolog text, ask for a value that now goes by another name."""
        return

    def unread_files(self) -> list[Path]:
        """The files that belong to the source but were left out."""
        return []

    @abstractmethod
    def write_cleaned(
        self, data: "Dataset", changes: Changes, output: StrPath, reload: "Callable[..., Dataset]"
    ) -> list[str]:
        """Write a copy in the same format, and say what was done. `reload` is `load` with the data's options."""

    def column(self, name: str, option: str) -> tuple[str, NDArray[np.object_]] | None:
        """A column's full name and each example's cell, if the source has columns. A wrong name is `option`'s."""
        return None


@dataclass(eq=False, repr=False)
class Dataset:
    """Made by `pyilp.load` or `pyilp.from_tables`. Its memory is released by `close`, or when it is collected."""

    name: str
    program: Program
    source: Source
    schema: Schema
    target: Target
    language: Language
    settings: Settings
    keys: NDArray[np.object_]
    """Each example's key as Prolog text."""
    ids: NDArray[np.object_]
    labelled: NDArray[np.intp]
    """The positions of the examples to learn from."""
    labels: NDArray[Any]
    """The labels of `examples`."""
    digest: Digest
    declarations: list[Declaration] = field(default_factory=list)
    """In ACE's language, whatever the input's."""
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was inferred or left out, a line each."""
    table: "pd.DataFrame | None" = None
    """For a single table, its attributes, with a row per key."""
    arrays: FactArrays | None = None
    undescribed: frozenset[int] = frozenset()
    """The positions of the examples whose facts could not be read, and which so cannot be classified."""
    named_modes: dict[Mode, str] = field(default_factory=dict)
    """Further modes for the features, each with its name in the source."""
    cache: dict[object, object] = field(default_factory=dict, init=False)
    """What the functions under `per_dataset` have made."""

    @property
    def store(self) -> Store:
        return self.program.store()

    @property
    def fingerprint(self) -> str:
        """A hash of the texts that were read and of the labels: not of names or paths."""
        return self.digest.value()

    @property
    def examples(self) -> "Examples":
        """The examples that have a label."""
        return Examples(self, self.labelled)

    @property
    def all_examples(self) -> "Examples":
        return Examples(self, np.arange(len(self.keys)))

    @property
    def kind(self) -> TargetKind:
        return self.target.kind

    @property
    def task(self) -> str:
        """Either "classification", or "regression" where the labels are quantities."""
        return self.kind.task

    @property
    def classes(self) -> NDArray[Any]:
        return np.unique(self.labels)

    @property
    def place(self) -> str:
        """What a message about the whole data set starts with."""
        return str(self.files[0]) if len(self.files) == 1 else self.name

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may replace."""
        return [*self.files, *self.source.unread_files()]

    def key_terms(self, positions: Iterable[int]) -> list[tuple[Term, ...]]:
        """The keys of these examples, each as its parts."""
        return [
            (key,) if self.target.n_keys == 1 else arguments(key)
            for key in read_terms(self.keys[list(positions)])
        ]

    def to_prolog(self) -> str:
        """The facts and rules as a plain Prolog program, beside which a learned program runs."""
        keys = [key if self.target.n_keys == 1 else key[len("key(") : -1] for key in self.keys]
        lines = [
            self.store.export(labels=True),
            "% The examples.",
            f":- dynamic {EXAMPLE_PREDICATE}/{self.target.n_keys}.",
        ]
        lines += [f"{EXAMPLE_PREDICATE}({key})." for key in dict.fromkeys(keys)]
        if not self.target.label_predicates and len(self.labels):
            lines += ["", "% Their labels."]
            for position, label in zip(self.labelled.tolist(), self.labels.tolist(), strict=True):
                lines.append(f"{LABEL_PREDICATE}({keys[position]},{self.target.class_text(label)}).")
        return "\n".join(lines) + "\n"

    def close(self) -> None:
        self.cache, self.arrays = {}, None
        self.__dict__.pop("_parcel", None)
        for digest in [digest for digest, data in _by_digest.items() if data is self]:
            del _by_digest[digest]
        self.program.close()

    def proxy(self) -> "Dataset":
        """A twin without the cache. The cache holds this, so that no cycle delays the release of memory."""
        return replace(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.labelled)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.labelled)} examples {self.kind.extent(self.labels)}>"

    @cached_property
    def _parcel(self) -> tuple[str, bytes]:
        import hashlib
        import pickle
        import zlib

        content = pickle.dumps({each.name: getattr(self, each.name) for each in fields(self) if each.init})
        return hashlib.sha256(content).hexdigest(), zlib.compress(content, 1)

    def __reduce__(self) -> tuple[Any, tuple[str, bytes]]:
        _by_digest[self._parcel[0]] = self
        return _unpack, self._parcel


class Examples:
    """A light view, indexed like a one-dimensional array. It holds no labels."""

    __slots__ = ("dataset", "indices")
    ndim = 1

    def __init__(self, dataset: Dataset, indices: NDArray[np.intp]):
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

    def to_frame(self) -> "pd.DataFrame":
        """The attributes as a DataFrame, if the data set is a single table."""
        if self.dataset.table is None:
            raise InputError(
                f"{self.dataset.name} is relational, and this learner needs a single table. "
                "Use tilde, rules or forest."
            )
        return self.dataset.table.iloc[self.indices]

    def __repr__(self) -> str:
        return f"<{len(self)} examples of {self.dataset.name}>"


def per_dataset(make: Callable[[Dataset], _T]) -> Callable[[Dataset], _T]:
    """Keep a function's result for as long as the data set lives. It must not depend on the labels."""

    @wraps(make)
    def cached(data: Dataset) -> _T:
        if make not in data.cache:
            data.cache.setdefault(make, make(data))
        return cast(_T, data.cache[make])

    return cached


_by_digest: "weakref.WeakValueDictionary[str, Dataset]" = weakref.WeakValueDictionary()

# A worker holds no reference between two tasks, and should not have to load the data again.
_recent: deque[Dataset] = deque(maxlen=4)


def _unpack(digest: str, packed: bytes) -> Dataset:
    data = _by_digest.get(digest)
    if data is None:
        import pickle
        import zlib

        data = _by_digest[digest] = Dataset(**pickle.loads(zlib.decompress(packed)))
        data._parcel = digest, packed
        _recent.append(data)
    return data
