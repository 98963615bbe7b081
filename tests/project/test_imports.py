"""Imports point one way, and quick commands skip the slow libraries."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

LAYERS = [
    ["errors", "filters", "prolog"],
    ["files", "progress"],
    ["logic"],
    ["engine", "language"],
    ["arrays", "schema", "target"],
    ["dataset"],
    ["bongard", "coverage", "readers"],
    ["features", "models"],
    ["export"],
    ["learners"],
    ["checks"],
    ["methods"],
    ["auditing"],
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
