"""Find mislabeled examples in relational data, and learn Prolog programs from the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyilp.auditing.applying import apply as apply
    from pyilp.auditing.audit import Audit as Audit
    from pyilp.auditing.audit import audit as audit
    from pyilp.cluster.auditing import audit_on_cluster as audit_on_cluster
    from pyilp.cluster.findings import ClusterAudit as ClusterAudit
    from pyilp.cluster.predicting import predict_on_cluster as predict_on_cluster
    from pyilp.dataset import Dataset as Dataset
    from pyilp.dataset import Examples as Examples
    from pyilp.errors import InputError as InputError
    from pyilp.errors import PyilpError as PyilpError
    from pyilp.errors import PyilpWarning as PyilpWarning
    from pyilp.features.transformer import RelationalFeatures as RelationalFeatures
    from pyilp.learners.boosted.classifier import BoostedClassifier as BoostedClassifier
    from pyilp.learners.boosted.regressor import BoostedRegressor as BoostedRegressor
    from pyilp.learners.forest.classifier import ForestClassifier as ForestClassifier
    from pyilp.learners.rules.classifier import RuleSetClassifier as RuleSetClassifier
    from pyilp.learners.saved import load_model as load_model
    from pyilp.learners.tree.tilde import TildeClassifier as TildeClassifier
    from pyilp.learners.tree.tilde import TildeRegressor as TildeRegressor
    from pyilp.readers.loading import load as load
    from pyilp.readers.tables.frames import from_tables as from_tables
    from pyilp.report.review.page import review_page as review_page
    from pyilp.report.study.page import study_report as study_report

__version__ = "0.1.0"

# Names resolve on first use, because scikit-learn alone takes a second to import.
_HOMES = {
    "Audit": "pyilp.auditing.audit",
    "BoostedClassifier": "pyilp.learners.boosted.classifier",
    "BoostedRegressor": "pyilp.learners.boosted.regressor",
    "ClusterAudit": "pyilp.cluster.findings",
    "Dataset": "pyilp.dataset",
    "Examples": "pyilp.dataset",
    "ForestClassifier": "pyilp.learners.forest.classifier",
    "InputError": "pyilp.errors",
    "PyilpError": "pyilp.errors",
    "PyilpWarning": "pyilp.errors",
    "RelationalFeatures": "pyilp.features.transformer",
    "RuleSetClassifier": "pyilp.learners.rules.classifier",
    "TildeClassifier": "pyilp.learners.tree.tilde",
    "TildeRegressor": "pyilp.learners.tree.tilde",
    "apply": "pyilp.auditing.applying",
    "audit": "pyilp.auditing.audit",
    "audit_on_cluster": "pyilp.cluster.auditing",
    "from_tables": "pyilp.readers.tables.frames",
    "load": "pyilp.readers.loading",
    "load_model": "pyilp.learners.saved",
    "predict_on_cluster": "pyilp.cluster.predicting",
    "review_page": "pyilp.report.review.page",
    "study_report": "pyilp.report.study.page",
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
