"""What a wrong value should have been."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.auditing.values.mixture import FACTORS, N_SLIPS, SWAP, Judgement, student
from pyilp.auditing.values.scale import decimals_of
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices

_MOST_PAIRED = 2_000
_FEWEST_IN_UNIT = 3
"""Some unit's factor fits nearly any one wrong value."""


class Swaps(NamedTuple):
    """Each pair is here both ways."""

    rows: Indices
    partners: Indices
    chances: Floats


class Repairs(NamedTuple):
    """An entry for each suspect."""

    values: Floats
    causes: list[str]
    """In words. Empty where the value is only a prediction."""


def find_swaps(scaled: Floats, centres: Floats, found: Judgement, trusted: np.ndarray) -> Swaps:
    """The pairs of examples whose values fit each other's predictions, and no third one's as well."""
    rows = np.argsort(-found.causes[:, SWAP], kind="stable")
    rows = rows[~trusted[rows]][:_MOST_PAIRED]
    gains = student(scaled[rows] - centres[rows, None], found.spreads[rows, None]) / found.densities[rows]
    # Against the two values' having nothing to do with each other.
    odds = found.swap_rate / len(scaled) * gains * gains.T
    np.fill_diagonal(odds, 0)
    chances = odds / (1 + odds.sum(axis=1, keepdims=True))
    chances = np.minimum(chances, chances.T)
    ones, others = np.nonzero(chances > 0.5)
    return Swaps(rows[ones], rows[others], chances[ones, others])


def repairs(
    values: Floats,
    ids: NDArray[np.object_],
    suspects: Indices,
    predicted: Floats,
    found: Judgement,
    swaps: Swaps,
) -> Repairs:
    """The exact repair where one cause is likelier than all others together, and else the prediction."""
    right = np.delete(values, suspects) if len(suspects) < len(values) else values
    decimals, partners = (
        decimals_of(right),
        dict(zip(swaps.rows.tolist(), swaps.partners.tolist(), strict=True)),
    )
    likely = 2 * found.causes[suspects, :SWAP] > found.scores[suspects, None]
    likely[:, N_SLIPS:] &= likely[:, N_SLIPS:].sum(axis=0) >= _FEWEST_IN_UNIT
    guesses = predicted[suspects].clip(right.min(), right.max())

    def repair(row: int, factors: list[float], guess: float) -> tuple[float, str]:
        if row in partners:
            return float(values[partners[row]]), f"swapped with {ids[partners[row]]}"
        if factors:
            # It keeps its digits, also among round numbers.
            return round(float(values[row]) / factors[0], max(decimals, 0)), _worded(factors[0])
        return round(guess, decimals), ""

    made = list(map(repair, suspects.tolist(), (FACTORS[each].tolist() for each in likely), guesses.tolist()))
    return Repairs(np.array([value for value, _ in made]) + 0.0, [cause for _, cause in made])


def _worded(factor: float) -> str:
    if factor < 0:
        return "wrong sign"
    return f"{factor:,.4g} times too large" if factor > 1 else f"{1 / factor:,.4g} times too small"
