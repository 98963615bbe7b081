"""A transition matrix from a CSV file."""

import csv
import io

import pandas as pd

from pyilp.errors import InputError
from pyilp.files import StrPath, read_text


def read_transitions(path: StrPath, encoding: str = "utf-8") -> pd.DataFrame:
    """The header names the noisy classes, and the first column the true ones."""
    text = io.StringIO(read_text(path, encoding))
    try:
        cells = pd.read_csv(text, sep=None, engine="python", header=None, dtype=str, na_filter=False)
        cells = cells.map(str.strip)
        chances = cells.iloc[1:, 1:].replace(",", ".", regex=True).astype(float)
    except (ValueError, TypeError, csv.Error) as error:
        raise InputError(
            f"this is not a transition matrix ({error}). Name the classes in the header and in the first "
            "column, and put a fraction in every other cell.",
            path,
        ) from None
    return pd.DataFrame(chances.to_numpy(), list(cells.iloc[1:, 0]), list(cells.iloc[0, 1:]))
