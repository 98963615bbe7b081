"""Runs a written model on a data set. The program itself is what runs, so an edited one is obeyed."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from pyilp.dataset import Dataset
from pyilp.engine.loading import Loader
from pyilp.engine.session import Refusal, plain_message
from pyilp.engine.store import Store
from pyilp.errors import InputError, warn
from pyilp.export.program import DETAILS_LINE, FIRST_LINE, FORMAT_VERSION
from pyilp.files import StrPath, read_text
from pyilp.logic.terms import Indicator, Struct, arguments, indicator
from pyilp.models.compatibility import check_predicates
from pyilp.readers.labels import label_name
from pyilp.schema import MAX_ARITY, Schema, schema_from_json
from pyilp.target import CLASS, key_variables

_Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_ARITY)]


class _Details(msgspec.Struct):
    """The JSON on a model's last line."""

    name: str
    keys: _Count
    calls: list[tuple[str, _Count]]
    facts: list[tuple[str, _Count]]
    schema: dict[str, object]


@dataclass(frozen=True)
class ModelFile:
    path: str
    text: str
    name: str
    n_keys: int
    calls: list[Indicator]
    facts: list[Indicator]
    schema: Schema

    def predict(self, data: Dataset) -> list[str]:
        """The class of each of `data.all_examples`."""
        check_predicates(self.n_keys, self.calls, self.facts, data)
        data.source.check_constants(self.text)
        store = Store(data.store.safety)
        try:
            Loader(store).load_text(self.text, self.path, "data")
            goal = Struct(self.name, (*key_variables(self.n_keys), CLASS))
            answers = store.classify(data.store, data.keys, data.target.key_pattern, goal)
        except Refusal as refusal:
            raise InputError(f"{refusal.cause}.", refusal.file or self.path, refusal.line) from None
        finally:
            store.close()
        classes = []
        for example, answer in zip(data.ids, answers, strict=False):
            if indicator(answer) == ("class", 1):
                classes.append(label_name(arguments(answer)[0]))
                continue
            problem = f"the model broke on example {example}: {plain_message(arguments(answer)[0])}."
            if store.safety.on_error == "stop":
                raise InputError(f"{problem} To leave such examples empty, use --on-error fail.", self.path)
            warn(f"{problem} Its prediction is left empty.")
            classes.append("")
        return classes


def read_model_file(path: StrPath) -> ModelFile:
    text = read_text(path)
    lines = [line.strip() for line in text.replace("\r", "\n").split("\n")]
    version = next((line.removeprefix(FIRST_LINE) for line in lines if line.startswith(FIRST_LINE)), None)
    if version is None:
        raise InputError(
            "this is no pyilp model. The model comes first, then the data: pyilp predict MODEL DATA.", path
        )
    if version != str(FORMAT_VERSION):
        raise InputError(
            f"this model has format {version}, and this pyilp reads format {FORMAT_VERSION}. Upgrade pyilp.",
            path,
        )
    last = next((line.removeprefix(DETAILS_LINE) for line in lines if line.startswith(DETAILS_LINE)), "")
    try:
        details = msgspec.json.decode(last, type=_Details)
        schema = schema_from_json(details.schema)
    except InputError:
        raise
    except (ValueError, RecursionError, msgspec.MsgspecError):
        raise InputError(
            f"the model's last line, which starts with '{DETAILS_LINE.strip()}', is missing or damaged. "
            "Write the model again.",
            path,
        ) from None
    return ModelFile(str(path), text, details.name, details.keys, details.calls, details.facts, schema)
