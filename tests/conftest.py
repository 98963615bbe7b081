import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import pyilp
from pyilp.cli.main import cli

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def real_data():
    """The folder of other people's data sets, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def examples_dir():
    return ROOT / "examples"


@pytest.fixture
def write(tmp_path):
    """write(name, text) puts dedented UTF-8 text in the test's folder, and returns the path."""

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8", newline="")
        return path

    return write_file


@pytest.fixture(scope="session")
def run_cli():
    """run_cli("learn", path, status=0) runs a command in this process, and returns click's Result."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def swipl():
    """swipl(goal, *files) consults files in a plain swipl, which must not warn, and returns what goal prints."""

    def run(goal, *files):
        command = [shutil.which("swipl"), "-q", "-f", "none", "-g", "set_stream(user_output, encoding(utf8))"]
        command += ["-g", goal, "-t", "halt", *map(str, files)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.fixture
def eight(write):
    """eight(background) writes a task whose one test is good/1. The examples e1 to e4, of size 1 to 4, are small."""

    def write_task(background, name="task.pl", modes="rmode(good(+K))."):
        facts = [f"size(e{n}, {n}). kind(e{n}, {'small' if n <= 4 else 'large'})." for n in range(1, 9)]
        lines = [textwrap.dedent(background).strip(), "predict(kind(+key, -class)).", modes, *facts]
        return write(name, "\n".join(lines) + "\n")

    return write_task


@pytest.fixture
def run_python(tmp_path):
    """run_python(code, *arguments) runs a script in a new process, in the test's folder."""

    def run(code, *arguments, timeout=300, **options):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(code), encoding="utf-8")
        command = [sys.executable, str(script), *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=timeout, **options
        )

    return run


@pytest.fixture
def decide(write):
    """decide("e1,drop,", ...) writes a decisions file."""
    return lambda *rows: write("decisions.csv", "\n".join(["example,action,label", *rows, ""]))


@pytest.fixture(scope="session")
def contents():
    """contents(folder) gives each file's bytes, by its path in the folder."""
    return lambda folder: {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


@pytest.fixture(scope="session")
def plants_frame():
    """Three classes that follow from a number and a category, with some values missing."""
    rng = np.random.default_rng(0)
    height, leaf = rng.uniform(0, 10, 120).round(2), rng.choice(["broad", "needle"], 120)
    kind = np.where(height < 3.5, "herb", np.where(leaf == "broad", "oak", "pine"))
    frame = pd.DataFrame(
        {"height": height, "leaf": leaf, "age": rng.normal(500, 90, 120).round(1), "class": kind}
    )
    frame.loc[::11, "age"] = np.nan
    frame.loc[::40, "leaf"] = None
    return frame


@pytest.fixture(scope="session")
def plants_file(tmp_path_factory, plants_frame):
    path = tmp_path_factory.mktemp("data") / "plants.csv"
    plants_frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def plants(plants_file):
    return pyilp.load(plants_file)
