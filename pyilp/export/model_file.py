"""Runs a written model on a data set. The program itself is what runs, so an edited one is obeyed."""

import json
from dataclasses import dataclass
from typing import Any

from pyilp.dataset import Dataset
from pyilp.engine.loading import Loader
from pyilp.engine.session import Refusal, plain_message
from pyilp.engine.store import Store
from pyilp.errors import InputError, warn
from pyilp.export.program import DETAILS_LINE, FIRST_LINE, FORMAT_VERSION
from pyilp.files import StrPath, read_text
from pyilp.logic.terms import Indicator, Struct, arguments, indicator
from pyilp.logic.writing import format_term
from pyilp.models.compatibility import check_predicates
from pyilp.readers.labels import label_name
from pyilp.readers.schema import COUNT, has_shape, is_sound
from pyilp.target import CLASS, key_variables

_DETAILS = {"name": str, "keys": COUNT, "calls": [(str, COUNT)], "facts": [(str, COUNT)], "schema": dict}


@dataclass(frozen=True)
class ModelFile:
    path: str
    text: str
    name: str
    n_keys: int
    calls: list[Indicator]
    facts: list[Indicator]
    schema: dict[str, Any]

    def predict(self, data: Dataset) -> list[str]:
        """The class of each of `data.all_examples`."""
        check_predicates(self.n_keys, self.calls, self.facts, data)
        store = Store(data.store.safety)
        try:
            Loader(store).load_text(self.text, self.path, "data")
            store.ask("see_into", data.store.module)
            goal = format_term(Struct(self.name, (*key_variables(self.n_keys), CLASS)))
            keys, limit = f"[{','.join(data.keys)}]", store.safety.inference_limit
            answers = store.ask(
                "classify", limit, data.target.key_pattern, "Class", goal, keys, store.safety.on_error
            )
        except Refusal as refusal:
            raise InputError(f"{refusal.cause}.", refusal.file or self.path, refusal.line) from None
        finally:
            store.close()
        classes = []
        for example, answer in zip(data.ids, arguments(answers), strict=False):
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
        details: Any = json.loads(last)
    except (ValueError, RecursionError):
        details = None
    if not has_shape(details, _DETAILS) or not is_sound(details["schema"]):
        raise InputError(
            f"the model's last line, which starts with '{DETAILS_LINE.strip()}', is missing or damaged. "
            "Write the model again.",
            path,
        )
    calls, facts = ([(name, arity) for name, arity in details[kind]] for kind in ("calls", "facts"))
    return ModelFile(str(path), text, details["name"], details["keys"], calls, facts, details["schema"])
