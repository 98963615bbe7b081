"""Imports point one way, and quick commands skip the slow libraries."""

import ast
import importlib
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

LAYERS = [
    ["errors", "filters", "phrases", "prolog"],
    ["extras", "files", "progress"],
    ["logic"],
    ["engine", "kinds", "language"],
    ["arrays", "schema", "target"],
    ["dataset"],
    ["bongard", "coverage", "readers"],
    ["features", "models"],
    ["export"],
    ["learners", "reasons"],
    ["checks"],
    ["methods"],
    ["auditing"],
    ["cluster"],
    ["evaluation"],
    ["report"],
    ["cli"],
    ["__init__", "__main__"],
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imports_of(file):
    """Every absolute import, also inside functions."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def package_imports():
    for file in sorted((ROOT / "pyilp").rglob("*.py")):
        part = file.relative_to(ROOT / "pyilp").parts[0].removesuffix(".py")
        yield from ((file, part, name.split(".")) for name in imports_of(file))


def test_no_part_imports_a_higher_one():
    upward = [
        f"{file.relative_to(ROOT)} imports {'.'.join(name)}"
        for file, part, name in package_imports()
        if name[0] == "pyilp"
        and name[1:2] not in ([], [part], ["__version__"])
        and LEVEL.get(name[1], len(LAYERS)) >= LEVEL[part]
    ]
    assert upward == []


def modules():
    """Each module's name and syntax tree."""
    for file in sorted([*(ROOT / "pyilp").rglob("*.py"), *(ROOT / "filters").glob("*.py")]):
        name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        yield name, file, ast.parse(file.read_text(encoding="utf-8"))


def test_no_modules_import_each_other():
    graph = {name: set() for name, _, _ in modules()}
    for name, file, tree in modules():
        relative = [
            f"filters.{n.module}" for n in ast.walk(tree) if isinstance(n, ast.ImportFrom) and n.level
        ]
        graph[name] = {
            each if each in graph else each.rpartition(".")[0] for each in [*imports_of(file), *relative]
        }
    del graph["pyilp"]  # It imports its names only when they are used.
    assert "pyilp.errors" in graph["pyilp.files"]
    TopologicalSorter(graph).prepare()


def test_no_module_reads_the_private_attributes_of_another():
    read = []
    for name, _, tree in modules():
        nodes = list(ast.walk(tree))
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        own = {node.attr for node in attributes if ast.unparse(node.value) in ("self", "super()")}
        own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        read += [(name, a.attr) for a in attributes if re.match("_[a-z]", a.attr) and a.attr not in own]
    # Those of named tuples and of `os` are public, and pyswip has no other handle on its library.
    assert [each for each in read if each[1] not in ("_replace", "_asdict", "_exit", "_lib")] == []


def test_only_the_readers_ask_how_a_target_was_written():
    asking = {
        name.split(".")[1]
        for name, _, tree in modules()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and node.attr == "style"
    }
    assert asking == {"readers", "target"}


def test_few_modules_tell_classes_from_quantities():
    """The readers decide the kind. Past them, ask the `TargetKind`, or add to a table by kind in one of these."""
    naming, asking = set(), set()
    for name, _, tree in modules():
        for node in ast.walk(tree) if not name.startswith(("pyilp.readers", "pyilp.kinds")) else ():
            if getattr(node, "id", "") == "QUANTITIES" or getattr(node, "value", "") == "regression":
                naming.add(name.removeprefix("pyilp."))
            if getattr(node, "attr", "") == "is_exact":
                asking.add(name.removeprefix("pyilp."))
    assert naming == {
        *("language.bias", "schema", "methods", "export.model_file", "cli.learners", "cli.options"),
        *("learners.inputs", "learners.saved", "learners.tree.fitting", "reasons.explaining"),
        *("auditing.label_cells", "auditing.values.filter"),
        *("evaluation.scoring", "evaluation.validation", "report.study.page"),
    }
    assert asking == {
        *("checks.examples", "checks.single_leaf", "auditing.audit"),
        *("evaluation.studies", "evaluation.validation", "report.review.content"),
    }


def test_each_benchmark_can_be_imported():
    for file in (ROOT / "benchmarks").glob("*.py"):
        assert importlib.import_module(f"benchmarks.{file.stem}").__doc__


def test_only_the_engine_imports_pyswip():
    assert {part for _, part, name in package_imports() if name[0] == "pyswip"} == {"engine"}


def test_filters_import_nothing_from_pyilp():
    names = {name.split(".")[0] for file in (ROOT / "filters").glob("*.py") for name in imports_of(file)}
    assert "sklearn" in names
    assert "pyilp" not in names


@pytest.mark.parametrize("arguments", [["--help"], ["learn", "--help"], ["learn", "examples/bongard.pl"]])
def test_quick_commands_skip_the_slow_libraries(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pyilp", *arguments]
    log = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"sklearn", "pandas", "scipy", "joblib", "jinja2", "matplotlib"}
