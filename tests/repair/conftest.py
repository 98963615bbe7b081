import pytest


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
