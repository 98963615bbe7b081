import doctest
import inspect

import pytest

import pyilp

PUBLIC = [getattr(module, name) for module in (pyilp, pyilp.filters) for name in module.__all__]
ESTIMATORS = [
    item
    for item in PUBLIC
    if hasattr(item, "fit") and not inspect.isabstract(item) and item.__name__ != "NoFilter"
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("item", [*ESTIMATORS, pyilp.filters.score_labels], ids=lambda item: item.__name__)
def test_the_docstring_names_each_parameter_and_its_example_runs(item, examples_dir, monkeypatch):
    monkeypatch.chdir(examples_dir.parent)
    described = " ".join(line.partition(" : ")[0] for line in item.__doc__.splitlines() if " : " in line)
    assert [name for name in inspect.signature(item).parameters if name not in described] == []
    test = doctest.DocTestParser().get_doctest(item.__doc__, {item.__name__: item}, item.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
