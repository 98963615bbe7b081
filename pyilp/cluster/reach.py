"""Which links a partition follows from its examples, and how many partitions that takes."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pyilp.cluster.links import FanOut
from pyilp.errors import InputError
from pyilp.readers.tables.modes import HOPS_FROM_EXAMPLE, is_open
from pyilp.schema import Link, TableSchema, distances

_MOST_WORK = 6
"""An audit follows a link that it could do without if the partitions then hold the data at most so many times."""
_FEWEST_AUDITED, _ENOUGH_AUDITED = 30, 1000
"""Examples in a partition: to audit at all, and to afford holding rows more than once."""


class Step(NamedTuple):
    link: Link
    upward: bool
    """From the referring row to the one that it names."""

    @property
    def start(self) -> str:
        return self.link.table if self.upward else self.link.parent

    @property
    def end(self) -> str:
        return self.link.parent if self.upward else self.link.table

    def undoes(self, last: "Step") -> bool:
        """Whether it only leads back to the row that `last` came from."""
        return self.upward and not last.upward and self.link == last.link

    def __str__(self) -> str:
        return f"from {self.start} to {self.end} by {self.link.table}.{'+'.join(self.link.columns)}"


Path = tuple[Step, ...]

Reach = list[dict[Step, list[Step | None]]]
"""For each distance from the examples, the steps that lead there. With each, those that it follows, or None."""


def reach_of(paths: Iterable[Path]) -> Reach:
    levels: Reach = []
    for path in sorted(paths, key=repr):
        levels += [{} for _ in range(len(path) - len(levels))]
        for level, step, last in zip(levels, path, (None, *path), strict=False):
            level[step] = list(dict.fromkeys([*level.get(step, ()), last]))
    return levels


def covers(reach: Reach, path: Path) -> bool:
    steps = zip(reach, path, (None, *path), strict=False)
    return len(path) <= len(reach) and all(last in level.get(step, ()) for level, step, last in steps)


def _walks(examples: str, steps: Collection[Step], depth: int) -> Reach:
    """All the ways that these steps lead."""
    levels: Reach = [{step: [None] for step in steps if step.start == examples}]
    while len(levels) < depth and levels[-1]:
        lasts = list(levels[-1])
        after: dict[Step, list[Step | None]] = {
            step: [last for last in lasts if last.end == step.start and not step.undoes(last)]
            for step in steps
        }
        levels.append({step: before for step, before in after.items() if before})
    return [level for level in levels if level]


@dataclass(frozen=True)
class Planner:
    """Works from the sizes of tables and links alone, so the partitions never depend on the workers."""

    schema: TableSchema
    n_examples: int
    sizes: Mapping[str, int]
    fan_outs: Mapping[Link, FanOut]
    partition_rows: int

    def for_model(self, paths: Iterable[Path]) -> tuple[Reach, int]:
        """Just what a model looks at, and the number of partitions."""
        reach = reach_of(paths)
        if (n := self._partitions(reach, 1)) is None:
            raise self._too_wide(reach, "Raise --partition-rows, or learn the model without that link.")
        return reach, n

    def for_audit(self) -> tuple[Reach, int, list[Step]]:
        """As far as tests reach; the number of partitions; and the steps that are left out, as too costly."""
        examples, links = self.schema.target.table, [each.link for each in self.schema.relations]
        distance = distances(examples, links)
        depth = max(HOPS_FROM_EXAMPLE, *distance.values())
        steps = [Step(link, upward) for link in links for upward in (False, True)]
        steps = [step for step in steps if is_open(self.schema, *step)]
        steps.sort(key=lambda step: (not step.upward, distance[step.start]))
        taken = _own_steps(examples, steps, distance)
        reach = _walks(examples, taken, depth)
        if (needed := self._partitions(reach, _FEWEST_AUDITED)) is None:
            raise self._too_wide(reach, "Raise --partition-rows, or give that table or column to --ignore.")
        n, once = needed, max(needed, math.ceil(sum(self.sizes.values()) / self.partition_rows))
        most = max(once, min(_MOST_WORK * once, self.n_examples // _ENOUGH_AUDITED))
        for step in [step for step in steps if step not in taken]:
            wider = _walks(examples, [*taken, step], depth)
            if (found := self._partitions(wider, _FEWEST_AUDITED)) is not None and found <= most:
                taken, reach, n = [*taken, step], wider, found
        return reach, n, [step for step in steps if step not in taken]

    def _partitions(self, reach: Reach, fewest_examples: int) -> int | None:
        """The fewest that are expected to be small enough."""
        counts = range(1, max(1, self.n_examples // fewest_examples) + 1)
        at = bisect_left(counts, True, key=lambda n: self._size(reach, n) <= self.partition_rows)
        return counts[at] if at < len(counts) else None

    def _size(self, reach: Reach, n: int) -> float:
        rows: Counter[str] = Counter({self.schema.target.table: math.ceil(self.n_examples / n)})
        for step, count in self._arrivals(reach, self.n_examples / n):
            rows[step.end] += math.ceil(count)
        return sum(min(count, self.sizes[table]) for table, count in rows.items())

    def _arrivals(self, reach: Reach, n_examples: float) -> Iterable[tuple[Step, float]]:
        """The expected number of rows that each step leads to, at each distance."""
        counts: dict[Step | None, float] = {None: n_examples}
        for level in reach:
            counts = {
                step: min(
                    sum(counts[last] * self._growth(step, last) for last in lasts), self.sizes[step.end]
                )
                for step, lasts in level.items()
            }
            yield from ((step, counts[step]) for step in level)

    def _growth(self, step: Step, last: Step | None) -> float:
        total, squares = self.fan_outs[step.link]
        if last == Step(step.link, True) and not step.upward:
            # A row that was looked up is more likely one that many refer to. One of those is known.
            return squares / total - 1 if total else 0
        return total / max(self.sizes[step.start], 1)

    def _too_wide(self, reach: Reach, advice: str) -> InputError:
        step, count = max(self._arrivals(reach, 1), key=lambda arrival: arrival[1])
        return InputError(
            f"the way {step} leads each example to about {count:,.0f} rows, which is too many for partitions "
            f"of {self.partition_rows:,}. {advice}"
        )


def _own_steps(examples: str, steps: list[Step], distance: Mapping[str, int]) -> list[Step]:
    """To the rows that belong to an example, and to those that they name. Its fingerprint is made of these."""
    outward = [step for step in steps if distance[step.end] > distance[step.start]]
    owned, named, taken = {examples}, {examples}, []
    for step in sorted(outward, key=lambda step: distance[step.start]):
        if step.start in (named if step.upward else owned):
            taken.append(step)
            named.add(step.end)
            owned |= set() if step.upward else {step.end}
    return taken
