"""Sets of examples as Python integers: bit i stands for the example at position i."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]


def from_mask(mask: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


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
    digits: dict[int, int] = {}
    for number, bits in parts:
        while number:
            digit = number & -number
            digits[digit] = digits.get(digit, 0) | bits
            number ^= digit
    return np.array(list(digits), dtype=np.intp) @ to_matrix(list(digits.values()), width)
