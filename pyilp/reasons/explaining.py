"""Weighs the kinds of evidence on a suspect, and says the strongest in a sentence or two."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial, reduce
from operator import and_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pyilp.coverage.bitsets import from_positions, to_positions
from pyilp.dataset import Dataset
from pyilp.export.words import name_text
from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.features.paths import Walk
from pyilp.features.steps import graph_of
from pyilp.features.views import Views
from pyilp.kinds import CLASSES, QUANTITIES
from pyilp.phrases import listed, shortened
from pyilp.reasons.claims import ClassClaims, RangeClaims
from pyilp.reasons.conditions import Conditions
from pyilp.reasons.details import condition_clause, link_clause
from pyilp.reasons.links import SUSPECT, Links, find_links
from pyilp.reasons.naming import Names
from pyilp.reasons.phrasing import Phraser, Test
from pyilp.reasons.reason import Clause, Evidence, Kind, Reason
from pyilp.reasons.search import MOST_CLAUSES, SEARCHED, Claim, Search, lower_bound

LONGEST = 300

_CLAIMS = {CLASSES: ClassClaims, QUANTITIES: RangeClaims}
_UNSEARCHED = 1.0
"""The standard errors that are taken off the share in a group that nobody has picked."""
_IDENTICAL, _LINKED, _SIMILAR = 0.15, 0.1, -0.3
"""Added to the scores: twins and links need no argument, while likeness says nothing of what is alike."""
_STRONG, _MARGIN = 0.7, 0.1
"""An objection scores at least the first, clears its base rate by the second, and trails the reason by no more."""
_NEAREST = 10


class Group(NamedTuple):
    """Other examples, and how they are related to the suspect. Only the group that wins is worked out in full."""

    score: float
    kind: Kind
    members: Callable[[], int]
    """A bitset."""
    others: Callable[[], str]
    """The conditions that they meet, or what follows their number and noun."""
    clauses: Callable[[], tuple[Clause, ...]] = tuple


class Explainer:
    """`present` are the places in `data.examples` that were audited. The labels are of those, in that order."""

    def __init__(self, data: Dataset, present: Indices, labels: NDArray[Any], believed: NDArray[Any]):
        examples, graph = data.examples[present], graph_of(data)
        self._present, self._labels, self._believed, self._ids = present, labels, believed, examples.ids
        self._views, self._walk, self._names = Views.of(examples), Walk(graph, examples.indices), Names(data)
        self._phraser = Phraser(graph, self._names)
        self._conditions = Conditions(self._walk, self._views, self._phraser)
        self._search, self._twins = Search(self._conditions), self._views.twins()
        self._n_twins = np.bincount(self._twins) - 1
        self._links = find_links(self._views.neighbourhoods, self._phraser, self._names)
        self._claims = _CLAIMS[data.kind](labels, believed, self._names)

    def reason(self, suspect: int, cause: str = "") -> Reason:
        """For an example's place in `present`. If nothing else is suggested for it, similar examples suggest it."""
        own, label = self._labels[suspect], self._believed[suspect]
        if label == own:
            label = self._claims.rival(own, self._nearest(suspect, 2 * _NEAREST, self._search.sample))
        sought, verdict = self._claims.suggesting(label, own), self._claims.verdict(own, name_text(cause))
        name = self._names.example(self._ids[suspect])
        for group in self._groups(suspect, sought) if label != own else ():
            members = group.members()
            claim = self._claims.fitted(sought, members, own)
            if not self._claims.is_borne_out(claim, members, own):
                continue
            objection, ending = self._objection(suspect, group, members), self._claims.ending(claim, members)
            text = _capital(f"{self._counted(group, claim, members, name)} {_have(members)} {claim.text}")
            if group.kind == "conditions":
                # A stop between two numbers would read as a decimal point.
                stop = ";" if (met := group.others())[-1].isdigit() and text[0].isdigit() else "."
                text = f"{_capital(name)} has {met}{stop} {text}"
            further = f" {objection.text}" if objection else self._seconded(suspect, group, claim)
            texts = (f"{text}{e}.{last}" for last in (further + verdict, verdict) for e in (ending, ""))
            if fitting := next((each for each in texts if len(each) <= LONGEST), None):
                return replace(self._said(fitting, suspect, group, claim), objection=objection)
        text = f"No short reason speaks against {name}: only many weak signs together do.{verdict}"
        nobody = Group(0, "none", int, str)
        return self._said(shortened(text, LONGEST), suspect, nobody, sought)

    def _groups(self, suspect: int, claim: Claim) -> Iterator[Group]:
        """The strongest first. A flagged example that has no other gets a small group."""
        groups = [*self._alike(suspect, claim), *self._linked(suspect, claim), *self._meeting(suspect, claim)]
        groups.sort(key=lambda group: -group.score)
        # Likeness takes a pass over the features, so it waits until it can win. Among many examples it comes last.
        ceiling = (
            -np.inf if self._search.is_sampled else lower_bound(_NEAREST, _NEAREST, _UNSEARCHED) + _SIMILAR
        )
        yield from (group for group in groups if group.score >= ceiling)
        weak = [*(group for group in groups if group.score < ceiling), *self._similar(suspect, claim)]
        yield from sorted(weak, key=lambda group: -group.score)
        if self._believed[suspect] != self._labels[suspect]:
            yield from self._meeting(
                suspect, replace(claim, believed=claim.holds, is_shared=False), errors=_UNSEARCHED
            )

    def _meeting(
        self, suspect: int, claim: Claim, most: int = MOST_CLAUSES, errors: float = SEARCHED
    ) -> Iterator[Group]:
        for score, found in self._search.best(suspect, claim, most, errors):
            yield self._conjunction(suspect, score, np.array(found))

    def _conjunction(self, suspect: int, score: float, chosen: Indices) -> Group:
        conditions, phraser = self._conditions, self._phraser

        def members() -> int:
            return reduce(and_, map(conditions.holders, chosen.tolist()), ~(1 << suspect))

        def said() -> list[tuple[str, Test]]:
            values = conditions.values[conditions.cuts.feature[chosen], suspect].tolist()
            tests = map(conditions.test, chosen.tolist())
            return [(phraser.clause(test, own), test) for test, own in zip(tests, values, strict=True)]

        def joined() -> str:
            # The comma keeps a clause from being read as more about the row before it.
            *first, last = (text for text, _ in said())
            return ", ".join([*first, f"and {last}"]) if first else last

        def clauses() -> tuple[Clause, ...]:
            return tuple(condition_clause(*each, self._walk_of(suspect), phraser) for each in said())

        return Group(score, "conditions", members, joined, clauses)

    def _linked(self, suspect: int, claim: Claim) -> Iterator[Group]:
        def clauses(links: Links) -> tuple[Clause, ...]:
            return (link_clause(links, self._walk_of(suspect), self._phraser),)

        for links in self._links:
            linked = links.of(suspect)
            if (score := _score(claim, linked)) > claim.base_rate:
                score += _LINKED * (linked.bit_count() > 2)
                yield Group(
                    score,
                    "links",
                    partial(int, linked),
                    partial(str, links.text),
                    partial(clauses, links),
                )

    def _alike(self, suspect: int, claim: Claim) -> Iterator[Group]:
        if not 0 < self._n_twins[self._twins[suspect]] <= _NEAREST:
            return
        twins = np.flatnonzero(self._twins == self._twins[suspect])
        if claim.holds[twins := twins[twins != suspect]].all():
            others = f"identical to {SUSPECT} in every feature{self._naming(twins, len(twins))}"
            yield self._listed(twins, claim, _IDENTICAL, "identical", others)

    def _similar(self, suspect: int, claim: Claim) -> Iterator[Group]:
        nearest = self._nearest(suspect, _NEAREST)
        for some in (nearest, nearest[: _NEAREST // 2], nearest[:1]) if len(nearest) else ():
            others = f"most like {SUSPECT}{self._naming(some[claim.holds[some]], len(some))}"
            yield self._listed(some, claim, _SIMILAR, "similar", others)

    def _listed(self, examples: Indices, claim: Claim, bonus: float, kind: Kind, others: str) -> Group:
        members = from_positions(examples, len(self._labels))
        return Group(_score(claim, members) + bonus, kind, partial(int, members), partial(str, others))

    def _naming(self, some: Indices, among: int) -> str:
        named = listed(map(name_text, self._ids[some[:2]]), last="and")
        return f" ({'such as ' * (among > len(some[:2]))}{named})"

    def _objection(self, suspect: int, reason: Group, covered: int) -> Reason | None:
        """One condition, or the links, where they speak for the given label about as strongly as the reason does."""
        if (claim := self._claims.objecting(self._labels[suspect])) is None:
            return None
        groups = [
            *self._alike(suspect, claim),
            *self._linked(suspect, claim),
            *self._meeting(suspect, claim, 1),
        ]
        group = max(groups, key=lambda each: each.score, default=None)
        if not group or group.score < max(_STRONG, claim.base_rate + _MARGIN, min(reason.score, 1) - _MARGIN):
            return None
        members = group.members()
        # A rule is no objection to its own exception, which the examples that meet both would show it to be.
        both = members & covered
        if not claim.holds_for_most(members) or 4 * (both & claim.believers).bit_count() < both.bit_count():
            return None
        opening = f"it has {group.others()}, and " if group.kind == "conditions" else ""
        text = f"But {opening}{self._counted(group, claim, members, 'it')} {_have(members)} {claim.text}."
        return self._said(text, suspect, group, claim)

    def _seconded(self, suspect: int, reason: Group, claim: Claim) -> str:
        """A sentence on the linked examples, where they agree with some conditions."""
        groups = self._linked(suspect, claim) if reason.kind == "conditions" else ()
        group = max(groups, key=lambda each: each.score, default=None)
        if not group or not claim.holds_for_most(members := group.members()):
            return ""
        return f" So {'does' if members.bit_count() == 1 else 'do'} {self._counted(group, claim, members, 'it')}."

    def _counted(self, group: Group, claim: Claim, members: int, name: str) -> str:
        """Such as `47 of the 49 other such customers`."""
        hits, size = claim.hits(members), members.bit_count()
        noun = self._names.noun if size == 1 else self._names.plural
        who = f"other such {noun}" if group.kind == "conditions" else f"{noun} {group.others()}"
        if size == 1:
            amount = "the" if group.kind == "similar" else "the one"
        else:
            amount = f"{hits:,} of the {size:,}" if hits < size else "both" if size == 2 else f"all {size:,}"
        return f"{amount} {who.replace(SUSPECT, name)}"

    def _said(self, text: str, suspect: int, group: Group, claim: Claim) -> Reason:
        label, own = claim.label, self._labels[suspect]

        def gather() -> Evidence:
            members = to_positions(chosen := group.members())
            members = members[np.argsort(-self._likeness(suspect, members), kind="stable")]
            holds = self._claims.fitted(self._claims.suggesting(label, own), chosen, own).holds[members]
            return Evidence(group.clauses(), self._present[members[holds]], self._present[members[~holds]])

        return Reason(text, group.kind, label.item() if isinstance(label, np.generic) else label, gather)

    def _walk_of(self, example: int) -> Walk:
        return Walk(self._walk.graph, self._walk.examples[[example]])

    @cached_property
    def _space(self) -> tuple[Any, Floats]:
        """Where likeness is measured, and half of each example's squared length there."""
        views = self._views
        if views.vocabulary():
            bags = sparse.csr_array(views.weighted_bags())
            return bags, bags.multiply(bags).sum(axis=1) / 2
        ranks = views.balanced()
        return ranks, (ranks**2).sum(axis=1) / 2

    def _likeness(self, example: int, others: Indices) -> Floats:
        """It falls as the distance from the example grows."""
        space, halves = self._space
        own = space[[example]].toarray()[0] if sparse.issparse(space) else space[example]
        few = 4 * len(others) < len(halves)
        return np.asarray((space[others] @ own if few else (space @ own)[others]) - halves[others]).round(4)

    def _nearest(self, example: int, most: int, among: Indices | None = None) -> Indices:
        others = np.arange(len(self._labels)) if among is None else among
        others = others[others != example]
        likeness = self._likeness(example, others)
        near = np.flatnonzero(likeness >= np.sort(likeness)[-most:].min(initial=np.inf))
        return np.asarray(others[near[np.argsort(-likeness[near], kind="stable")[:most]]])


def _score(claim: Claim, members: int) -> float:
    return float(lower_bound(claim.hits(members & claim.believers), members.bit_count(), _UNSEARCHED))


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _have(members: int) -> str:
    return "has" if members.bit_count() == 1 else "have"
