"""Find mislabeled examples in relational data, and learn Prolog programs from the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyilp.auditing.audit import Audit as Audit
    from pyilp.auditing.audit import audit as audit
    from pyilp.data.dataset import Dataset as Dataset
    from pyilp.data.examples import Examples as Examples
    from pyilp.data.loading import load as load
    from pyilp.data.tables.frames import from_tables as from_tables
    from pyilp.errors import InputError as InputError
    from pyilp.errors import PyilpError as PyilpError
    from pyilp.errors import PyilpWarning as PyilpWarning
    from pyilp.features.transformer import RelationalFeatures as RelationalFeatures
    from pyilp.learners.forest import ForestClassifier as ForestClassifier
    from pyilp.learners.rules import RuleSetClassifier as RuleSetClassifier
    from pyilp.learners.tilde import TildeClassifier as TildeClassifier
    from pyilp.repair.applying import apply as apply
    from pyilp.report.review import review_page as review_page
    from pyilp.report.study import study_report as study_report

__version__ = "0.1.0"

# Names resolve on first use, because scikit-learn alone takes a second to import.
_HOMES = {
    "Audit": "pyilp.auditing.audit",
    "Dataset": "pyilp.data.dataset",
    "Examples": "pyilp.data.examples",
    "ForestClassifier": "pyilp.learners.forest",
    "InputError": "pyilp.errors",
    "PyilpError": "pyilp.errors",
    "PyilpWarning": "pyilp.errors",
    "RelationalFeatures": "pyilp.features.transformer",
    "RuleSetClassifier": "pyilp.learners.rules",
    "TildeClassifier": "pyilp.learners.tilde",
    "apply": "pyilp.repair.applying",
    "audit": "pyilp.auditing.audit",
    "from_tables": "pyilp.data.tables.frames",
    "load": "pyilp.data.loading",
    "review_page": "pyilp.report.review",
    "study_report": "pyilp.report.study",
}
_SUBPACKAGES = ("evaluation", "filters")

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name in _SUBPACKAGES:
        return import_module(f"pyilp.{name}")
    raise AttributeError(f"module 'pyilp' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]
