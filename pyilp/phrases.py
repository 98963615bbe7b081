"""Lists, counts and quotations, as messages write them."""

from collections.abc import Iterable


def listed(names: Iterable[object], most: int = 20, last: str = ",") -> str:
    """`a, b, c`, or `a, b and 7 more`. `last` may be a word to put before the last name."""
    every = list(map(str, names))
    if len(every) > most + 1:
        return f"{', '.join(every[:most])} {'and' if last == ',' else last} {len(every) - most:,} more"
    if last == "," or len(every) < 2:
        return ", ".join(every)
    return f"{', '.join(every[:-1])} {last} {every[-1]}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def shown(text: str) -> str:
    """A cell in quotes. A stray quote can make one cell of many rows."""
    return repr(shortened(text, 60))
