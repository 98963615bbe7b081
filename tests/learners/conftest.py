import pytest

import pyilp


@pytest.fixture(scope="session")
def bongard(examples_dir):
    """Drawings, some of them with a flipped label."""
    return pyilp.load(examples_dir / "bongard.pl")


@pytest.fixture
def task(write):
    """task(modes, facts, labels) loads a knowledge base whose examples are numbered from 0."""

    def load(modes, facts, labels):
        lines = ["predict(label(+key, -class)).", modes, *facts]
        lines += [f"label({key}, {label})." for key, label in enumerate(labels)]
        return pyilp.load(write("task.pl", "\n".join(lines)))

    return load
