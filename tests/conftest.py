import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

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
