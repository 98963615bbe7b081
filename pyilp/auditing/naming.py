"""The filters that commands and studies know by name."""

from typing import Any

from pyilp.errors import InputError

NO_FILTER = "none"
AUTO = "auto"


def filter_name(name: str) -> str:
    """Return the one spelling of a filter's name that results use: IM(6) for im6."""
    if (word := str(name).strip().lower()) in (NO_FILTER, AUTO):
        return word
    from pyilp.filters import canonical_name

    try:
        return canonical_name(name)
    except ValueError as error:
        raise InputError(str(error).replace("The names are ", f"The names are {AUTO}; ")) from None


def named_filter(
    name: str, learner: Any, *, seed: int = 0, action: str = "drop", n_jobs: int | None = None
) -> Any:
    """Return the unfitted filter that `--filter NAME` stands for, or None for "none". auto has its own learners."""
    if filter_name(name) == NO_FILTER:
        return None
    if filter_name(name) == AUTO:
        from pyilp.auditing.auto import AutoFilter

        return AutoFilter(random_state=seed, action=action, n_jobs=n_jobs)
    from pyilp.filters import make_filter

    return make_filter(name, learner, random_state=seed, action=action, n_jobs=n_jobs)


def estimates_noise(name: str) -> bool:
    """Whether the share that a filter flags depends on the labels. That of none and boosting(P%) does not."""
    return name != NO_FILTER and "%" not in name
