"""Checks of the parameters that the random learners share."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from pyilp.errors import InputError


def check_positive(name: str, value: Any, *, whole: bool = False) -> None:
    if not isinstance(value, Integral if whole else Real) or not 0 < float(value) < np.inf:
        raise InputError(f"{name} must be a {'whole ' * whole}number above 0, not {value!r}.")


def generator_for(random_state: Any) -> np.random.Generator:
    """As scikit-learn reads it: None, a seed or a RandomState."""
    try:
        return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))
    except ValueError:
        raise InputError(
            f"random_state must be None or a seed from 0 to 2**32 - 1, not {random_state!r}."
        ) from None
