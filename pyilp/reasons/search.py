"""The conjunction that a suspect meets, and whose other examples most surely bear out a claim."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import from_mask
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.reasons.conditions import Conditions

Mask = NDArray[np.bool_]
Bits = NDArray[np.uint64]

MOST_CLAUSES = 3
"""One that reads two columns counts twice."""

SEARCHED = 2.5
"""The standard errors that are taken off a share which was picked from thousands."""

_SAMPLE = 4096
"""The search looks at no more examples. What it finds is counted on all."""
_SHORTLIST, _PER_FEATURE, _BEAM, _BLOCK = 300, 3, 5, 256
_PILOTS, _SUSPECTS_PER_PILOT, _WEAK_PILOTS = 64, 20, 0.1
"""Among more examples, a few suspects are searched for. Their finds serve others that they explain no worse than
the weakest tenth of those."""


@dataclass(frozen=True, eq=False)
class Claim:
    """That the suspect's label is a certain class, or lies in a range."""

    label: Any
    text: str
    """What follows `have`."""
    holds: Mask
    """For each example, by its audited label."""
    believed: Mask
    """The same with the flagged examples' suggested labels, so that no clause is spent on leaving those out."""
    is_shared: bool = False
    """Other suspects make the very same claim."""

    @cached_property
    def holders(self) -> int:
        return from_mask(self.holds)

    @cached_property
    def believers(self) -> int:
        return from_mask(self.believed)

    @cached_property
    def base_rate(self) -> float:
        return float(self.believed.mean())

    def hits(self, examples: int) -> int:
        return (examples & self.holders).bit_count()

    def holds_for_most(self, examples: int) -> bool:
        return 2 * self.hits(examples) > examples.bit_count()


class Found(NamedTuple):
    score: float
    conditions: tuple[int, ...]


class _Pool(NamedTuple):
    found: list[Found]
    """The best first."""
    conditions: Indices
    """A row for each, filled up with repeats."""


def lower_bound(hits: Any, size: Any, errors: float) -> Any:
    """Wilson's, for a share."""
    spread = errors * np.sqrt(hits * (size - hits) / np.maximum(size, 1) + errors**2 / 4)
    return (hits + errors**2 / 2 - spread) / (size + errors**2)


class Search:
    """A beam search on bitsets."""

    def __init__(self, conditions: Conditions):
        self._conditions, n = conditions, conditions.values.shape[1]
        stride = slice(0, n, -(-n // _SAMPLE))
        self.sample = np.arange(n)[stride]
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(conditions) + 1, _BLOCK))
        self._bits = np.concatenate([_packed(conditions.met(block, stride)) for block in blocks])
        self._rankings: dict[str, Indices] = {}
        self._pools: dict[object, _Pool] = {}
        self.is_sampled = len(self.sample) < n

    def best(
        self, suspect: int, claim: Claim, most: int = MOST_CLAUSES, errors: float = SEARCHED
    ) -> list[Found]:
        """The best with each number of conditions, best first. Most of the others in each bear out the claim."""
        if self.is_sampled and claim.is_shared:
            pool = self._pool(claim, bool(claim.holds[suspect]), most, errors)
            met = self._conditions.met(pool.conditions.ravel(), slice(suspect, suspect + 1))
            if len(fitting := np.flatnonzero(met.reshape(-1, most).all(axis=1))):
                return [pool.found[at] for at in fitting[:most].tolist()]
        return self._searched(suspect, claim, most, errors)

    def _pool(self, claim: Claim, holds: bool, most: int, errors: float) -> _Pool:
        """From the flagged examples for whose labels the claim `holds`, or does not. So no order of asking matters."""
        if (key := (claim, holds, most, errors)) not in self._pools:
            flagged = np.flatnonzero((claim.holds == holds) & (claim.believed != holds))
            pilots = flagged[:: max(_SUSPECTS_PER_PILOT, len(flagged) // _PILOTS)].tolist()
            finds = list(filter(None, (self._searched(pilot, claim, most, errors) for pilot in pilots)))
            weakest = np.quantile([each[0].score for each in finds] or [0], _WEAK_PILOTS, method="lower")
            distinct = {each.conditions: each for some in finds for each in some if each.score >= weakest}
            found = sorted(distinct.values(), key=lambda each: -each.score)
            rows = np.array([(each.conditions * most)[:most] for each in found], dtype=np.intp)
            self._pools[key] = _Pool(found, rows)
        return self._pools[key]

    def _searched(self, suspect: int, claim: Claim, most: int, errors: float) -> list[Found]:
        shortlist = self._shortlist(suspect, claim)
        if not len(shortlist):
            return []
        others, holds, believed = _packed(
            np.array([self.sample != suspect, claim.holds[self.sample], claim.believed[self.sample]])
        )
        bits, costs, columns = (
            self._bits[shortlist],
            self._conditions.costs[shortlist],
            self._conditions.columns,
        )
        chosen, covers, found = np.zeros((1, 0), dtype=np.intp), others[None], []
        groups = 2 * columns[shortlist, 0] + (costs > np.sort(costs)[(len(costs) - 1) // 4])
        for size in range(1, most + 1):
            joined = covers[:, None] & bits
            sizes = _count(joined)
            scores = lower_bound(_count(joined & believed), sizes, errors)
            scores -= costs + self._conditions.costs[chosen].sum(axis=1, keepdims=True)
            used = columns[chosen].reshape(len(chosen), 1, 1, -1)
            scores[(columns[shortlist][:, :, None] == used).any(axis=(2, 3)) | (sizes < 2)] = -np.inf
            spent = self._conditions.sizes[chosen].sum(axis=1, keepdims=True)
            scores[spent + self._conditions.sizes[shortlist] > MOST_CLAUSES] = -np.inf
            sound = np.where(2 * _count(joined & holds) > sizes, scores, -np.inf)
            if sound.max() > -np.inf:
                row, column = np.unravel_index(sound.argmax(), sound.shape)
                found.append(Found(float(sound.max()), (*chosen[row].tolist(), int(shortlist[column]))))
            if size == most or scores.max() == -np.inf:
                break
            rows, places = self._beam(scores, groups)
            chosen, covers = np.column_stack([chosen[rows], shortlist[places]]), joined[rows, places]
        return sorted(found, key=lambda each: -each.score)

    def _shortlist(self, suspect: int, claim: Claim) -> Indices:
        """The conditions that the suspect meets, and that alone do most for the claim. A few for each feature."""
        if claim.text not in self._rankings:
            believed = claim.believed[self.sample]
            sizes, hits = _count(self._bits), _count(self._bits & _packed(believed[None]))
            # Standard errors above the base rate: a broad condition may be what a narrow one needs beside it.
            gains = (hits - sizes * believed.mean()) / np.sqrt(np.maximum(sizes, 1))
            gains *= 1 - 4 * self._conditions.costs
            useful = np.flatnonzero((sizes > 2) & (sizes < len(believed)))
            self._rankings[claim.text] = useful[np.argsort(-gains[useful], kind="stable")]
        ranking = self._rankings[claim.text]
        place = self.sample.searchsorted(suspect)
        if place < len(self.sample) and self.sample[place] == suspect:
            met = self._bits.view(np.uint8)[ranking, place // 8] & (128 >> place % 8) > 0
        else:
            met = self._conditions.met(ranking, slice(suspect, suspect + 1))[:, 0]
        ranking = ranking[met][: 8 * _SHORTLIST]
        if len(ranking) > _SHORTLIST:
            ranking = ranking[_places_in_groups(self._conditions.cuts.feature[ranking]) < _PER_FEATURE]
        return np.asarray(ranking[:_SHORTLIST])

    def _beam(self, scores: Floats, groups: Indices) -> tuple[Indices, Indices]:
        """The best extensions, one to a group. A column's plain conditions are one group, and its others another."""
        rows, tops = scores.argmax(axis=0), scores.max(axis=0)
        order = np.argsort(-tops, kind="stable")
        order = order[(_places_in_groups(groups[order]) == 0) & (tops[order] > -np.inf)][:_BEAM]
        return rows[order], order


def _places_in_groups(groups: Indices) -> Indices:
    """For each entry, how many before it are of its group."""
    order = np.argsort(groups, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return places


def _packed(masks: Mask) -> Bits:
    packed = np.zeros((len(masks), -(-masks.shape[1] // 64) * 8), dtype=np.uint8)
    packed[:, : -(-masks.shape[1] // 8)] = np.packbits(masks, axis=1)
    return packed.view(np.uint64)


def _count(bits: Bits) -> Floats:
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.int32), dtype=np.float64)
