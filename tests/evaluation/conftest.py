import numpy as np
import pandas as pd
import pytest

import pyilp
from pyilp.data.bongard import generate_bongard


@pytest.fixture(scope="session")
def bongard_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "drawings.pl"
    path.write_text(generate_bongard(90).text, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def bongard(bongard_file):
    return pyilp.load(bongard_file)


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
