import csv
import io

import pytest


@pytest.fixture
def predict(run_cli):
    """predict(model, path) gives the class that `pyilp predict` finds for each example, in order."""

    def predicted(model, path, *options):
        text = run_cli("predict", model, path, *options).stdout
        return [row["predicted"] for row in csv.DictReader(io.StringIO(text, newline=""))]

    return predicted
