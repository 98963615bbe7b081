import pytest

import pyilp
from pyilp.bongard import generate_bongard


@pytest.fixture(scope="session")
def bongard_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "drawings.pl"
    path.write_text(generate_bongard(90).text, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def bongard(bongard_file):
    return pyilp.load(bongard_file)
