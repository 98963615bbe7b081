"""Sets of examples as Python integers: bit i stands for the example at position i."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]

_NARROW = 1024


def from_mask(mask: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(mask, None, "little").tobytes(), "little")


def from_positions(positions: Positions, width: int) -> int:
    mask = np.zeros(width, dtype=np.bool_)
    mask[positions] = True
    return from_mask(mask)


def to_mask(bits: int, width: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(bits.to_bytes((width + 7) // 8, "little"), dtype=np.uint8)
    return np.unpackbits(packed, count=width, bitorder="little").view(np.bool_)


def to_positions(bits: int) -> Positions:
    return to_mask(bits, bits.bit_length()).nonzero()[0]


def joined_positions(bitsets: Sequence[int], width: int) -> Positions:
    """The positions of each bitset in turn."""
    step = max(1, 2**22 // width)
    return np.concatenate(
        [
            np.flatnonzero(to_matrix(bitsets[at : at + step], width)) % width
            for at in range(0, len(bitsets), step)
        ]
    )


def halves(bits: int) -> tuple[int, int]:
    """The lower and the upper half of two or more examples."""
    lower = bits & ((1 << int(to_positions(bits)[bits.bit_count() // 2])) - 1)
    return lower, bits ^ lower


def to_matrix(bitsets: Sequence[int], width: int) -> NDArray[np.bool_]:
    """A row per bitset."""
    size = (width + 7) // 8
    packed = np.frombuffer(b"".join([bits.to_bytes(size, "little") for bits in bitsets]), dtype=np.uint8)
    return np.unpackbits(packed.reshape(len(bitsets), size), axis=1, count=width, bitorder="little").view(
        np.bool_
    )


def to_numbers(parts: Iterable[tuple[int, int]], width: int) -> Positions:
    """For each position, the number that is paired with the one bitset that holds it, or else 0."""
    if width <= _NARROW:
        numbers, bitsets = zip((0, 0), *parts, strict=True)
    else:
        # A row for each binary digit is far fewer than one for each number.
        digits: dict[int, int] = {}
        for number, bits in parts:
            for place in range(number.bit_length()):
                digits[1 << place] = digits.get(1 << place, 0) | (bits if number >> place & 1 else 0)
        numbers, bitsets = tuple(digits), tuple(digits.values())
    return np.asarray(np.array(numbers, dtype=np.float64).dot(to_matrix(bitsets, width)), dtype=np.intp)
