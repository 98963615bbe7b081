"""Finds a predicate or a column that gives the label away."""

from pyilp.data.dataset import Dataset


def warn_of_leaks(data: Dataset) -> None:
    pass
