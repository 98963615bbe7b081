"""Tilde: grows a tree from the top, and prunes it from the bottom."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import msgspec

from pyilp.coverage import cache
from pyilp.coverage.bitsets import from_mask, to_mask, to_positions
from pyilp.coverage.cache import CoverageTable
from pyilp.coverage.candidates import CandidateSet, Split
from pyilp.language.query import Query
from pyilp.language.refinements import Test
from pyilp.language.settings import Settings
from pyilp.learners.tree.criterion import TOLERANCE
from pyilp.learners.tree.description_length import PATIENCES, added_bits, choose_charged, count_choices
from pyilp.learners.tree.pruning import leaf_estimate, least_for_split
from pyilp.learners.tree.shortlist import shortlist
from pyilp.learners.tree.splitter import Choice, PlainSplitter, Splitter
from pyilp.learners.tree.thresholds import best_threshold
from pyilp.models.tree import Counts, Tree

Advance = Callable[[int], object]


class Node(msgspec.Struct, eq=False, gc=False):
    """Pruning compares costs: C4.5's estimated errors, or else bits, counted from those of a leaf."""

    counts: Counts
    cost: float
    test: Test | None = None
    test_cost: float = 0.0
    children: tuple["Node", ...] = ()
    """None for a leaf. Otherwise the yes-branch, then the no-branch."""


Place = tuple[Query, int, float, int, int]
"""All that a subtree depends on, besides labels and settings: query, examples, levels, unpaid tests and patience."""

Subtrees = dict[Place, Node]

Leaves = dict[Counts, tuple[Node, bool]]
"""Each with whether it is worth looking for a split. Trees share them, so they are never changed."""

_MOST_COUNTS = 50_000


class _Branch(msgspec.Struct, gc=False):
    """What reaches a node that is still to be grown."""

    node: Node
    place: Place
    coverage: CoverageTable
    splitter: Splitter
    query: Query
    examples: int
    reach: int
    """In a wide coverage table, all of the data's examples that get here."""
    levels: float
    """How many more tests a path may have."""
    unpaid: int
    """How many tests in a row, just above it, cost more bits than they saved."""
    candidates: CandidateSet | None = None
    """Its own, or those of a node above."""
    splits: list[Split] | None = None
    """If the candidates are its own, the splits that are still in play."""
    left_out: int | None = None
    """If the candidates are a shortlist, which serves no other node: the number of the other tests."""

    def narrow(self) -> None:
        """Move to the coverage table of all examples that reach the node, which other folds will find again."""
        positions = to_positions(self.reach)
        self.examples = from_mask(to_mask(self.examples, self.coverage.width)[positions])
        self.coverage, self.splitter = self.coverage.narrowed(self.reach), self.splitter.narrowed(positions)
        self.reach, self.candidates, self.splits = _everyone(self.coverage), None, None


class TreeBuilder:
    """Subclasses can change how a split is chosen. `advance` is told of the examples that have reached a leaf."""

    takes_best = True
    """A node's split is its best, with no draw: so nodes can be grown in any order, and a sample can rule tests out."""

    def __init__(self, settings: Settings, threads: int = 1, advance: Advance | None = None):
        self.settings, self.threads, self._advance = settings, threads, advance
        self._mdl, self._by_ratio, self._leaves = settings.mdl, settings.by_ratio, _leaves(settings)
        # Gain ratio favours tests that hold for a few examples, which a sample would miss.
        self._takes_samples = self.takes_best and not settings.by_ratio
        # With fewer errors than `least`, some leaf keeps one and there is a second leaf: no split does better.
        least, confidence = settings.minimal_cases, settings.confidence_level
        self._floor = leaf_estimate(least, 1, confidence) + leaf_estimate(least, 0, confidence)

    def build(
        self,
        coverage: CoverageTable,
        splitter: Splitter,
        examples: int | None = None,
        subtrees: Subtrees | None = None,
    ) -> Tree:
        """A tree for `examples`, by default all that the splitter has.

        `subtrees` are those of earlier trees with the same labels and settings. This tree's are added.
        """
        examples = splitter.examples if examples is None else examples
        for patience in PATIENCES if self._mdl else PATIENCES[:1]:
            root = self._grow(coverage, splitter, examples, patience, subtrees)
            if root.test:
                break
        language = coverage.cache.data.language
        tree = Tree(language.key_types, language.start, [], [], [], 0, self._mdl)
        waiting = [(root, -1)]
        while waiting:
            node, parent = waiting.pop()
            if parent >= 0:
                tree.no_branch[parent] = len(tree.tests)
            if node.children:
                waiting += (node.children[1], len(tree.tests)), (node.children[0], -1)
            else:
                tree.error_estimate += self._estimate(node.counts) if self._mdl else node.cost
            tree.tests.append(node.test)
            tree.no_branch.append(0)
            tree.counts.append(node.counts)
        return tree

    def choose(
        self,
        splitter: Splitter,
        query: Query,
        examples: int,
        counts: Counts,
        candidate_sets: list[CandidateSet],
        splits: list[Split],
    ) -> Choice:
        """The node's best split with its score, and those of `splits` that could still serve below it.

        `splits` are from the first candidate set. The second, if there is one, has the tests with generated constants.
        """
        least, ratio = self.settings.minimal_cases, self._by_ratio
        choose = partial(choose_charged, splitter) if self._mdl else splitter.choose
        choice = choose(splits, examples, counts, least, ratio)
        if len(candidate_sets) == 1 and not candidate_sets[0].columns:
            return choice
        score, best, live = choice
        rivals = [choose(each.splits, examples, counts, least, ratio)[:2] for each in candidate_sets[1:]]
        rivals += [
            best_threshold(each, splitter, examples, least, ratio) for each in candidate_sets if each.columns
        ]
        for rival_score, rival in rivals:
            if rival is None or rival_score < score - TOLERANCE:
                continue
            if best is None or rival_score > score + TOLERANCE or rival[1].order < best[1].order:
                score, best = rival_score, rival
        return score, best, live

    def _grow(
        self,
        coverage: CoverageTable,
        splitter: Splitter,
        examples: int,
        patience: int,
        subtrees: Subtrees | None,
    ) -> Node:
        """The pruned tree. Nodes that the cache cannot serve wait for each other, and then share a call of Prolog."""
        waiting: list[_Branch] = []
        postponed: list[_Branch] = []
        grown: dict[Node, Place] = {}
        advance, reach = self._advance if patience == PATIENCES[0] else None, _everyone(coverage)
        subtrees, above = None if reach else subtrees, None
        leaves = self._leaves if isinstance(splitter, PlainSplitter) else {}

        def plant(
            query: Query, test: Test | None, examples: int, reach: int, levels: float, unpaid: int
        ) -> Node:
            """A leaf, a known subtree, or a node that now waits to be grown. A yes-branch has its `test`."""
            counts = splitter.counts(examples)
            node, is_open = leaves.get(counts) or self._leaf(counts, leaves)
            if is_open and levels and unpaid <= patience:
                query = coverage.cache.extend(query, test) if test else query
                place = query, examples, levels, unpaid, patience
                if not (subtrees and (known := subtrees.get(place))):
                    node = Node(counts, node.cost)
                    branch = _Branch(node, place, coverage, splitter, query, examples, reach, levels, unpaid)
                    if above:
                        branch.candidates = above.candidates
                        branch.splits = above.splits if query is above.query else None
                    waiting.append(branch)
                    return node
                node = known
            if advance:
                advance(examples.bit_count())
            return node

        depth = self.settings.max_depth
        root = plant(coverage.root_query(), None, examples, reach, math.inf if depth is None else depth, 0)
        while True:
            while waiting:
                above = waiting.pop()
                if (above.splits is None or above.reach) and not self._finds_candidates(above):
                    postponed.append(above)
                    continue
                node, coverage, splitter, query = above.node, above.coverage, above.splitter, above.query
                grown[node] = above.place
                if split := self._best_split(above):
                    cover, test = split
                    examples = cover & above.examples
                    reach = above.reach and coverage.covered(query, test, above.reach)
                    levels, unpaid = above.levels - 1, above.unpaid + 1 if node.test_cost > 0 else 0
                    no = plant(query, None, above.examples ^ examples, above.reach ^ reach, levels, unpaid)
                    yes = plant(query, test, examples, reach, levels, unpaid)
                    node.test, node.children = test, (yes, no)
                elif advance:
                    advance(above.examples.bit_count())
            bounds = {branch.node: self._least_cost(branch.node) for branch in postponed}
            self._prune(grown, bounds, subtrees)
            if not postponed:
                return root
            needed = _unfinished(root, bounds)
            grown = {node: place for node, place in grown.items() if node in needed}
            waiting += [branch for branch in postponed if branch.node in needed]
            if advance:
                advance(sum(branch.examples.bit_count() for branch in postponed if branch.node not in needed))
            self._ask(waiting)
            postponed = []

    def _leaf(self, counts: Counts, known: Leaves) -> tuple[Node, bool]:
        leaf = Node(counts, 0.0 if self._mdl else self._estimate(counts))
        found = leaf, self._is_open(leaf)
        if len(known) * len(counts) < _MOST_COUNTS:
            known[counts] = found
        return found

    def _least_cost(self, node: Node) -> float:
        """A bound for a node that is still to be grown."""
        if self._mdl or type(node.counts[0]) is not int:
            return -math.inf
        settings = self.settings
        return min(
            node.cost, least_for_split(sum(node.counts), settings.minimal_cases, settings.confidence_level)
        )

    def _prune(self, grown: dict[Node, Place], bounds: dict[Node, float], finished: Subtrees | None) -> None:
        """A subtree becomes a leaf if that costs no more, even if its unfinished nodes were to reach their bounds.

        Each node that has been grown is then added to `bounds`, or else it is finished.
        """
        for node, place in reversed(grown.items()):
            if node.children:
                yes, no = node.children
                cost = node.test_cost + bounds.get(yes, yes.cost) + bounds.get(no, no.cost)
                if node.cost <= cost + TOLERANCE and self.settings.prune:
                    node.test, node.children = None, ()
                elif yes in bounds or no in bounds:
                    bounds[node] = cost
                    continue
                else:
                    node.cost = cost
            if finished is not None:
                finished[place] = node

    def _finds_candidates(self, branch: _Branch) -> bool:
        """Give the branch its own candidates, unless it had better wait for them."""
        if branch.reach and branch.reach.bit_count() * cache.NARROWING <= branch.coverage.width:
            branch.narrow()
        if branch.splits is None and branch.reach and self._takes_samples:
            node = branch.coverage, branch.splitter, branch.query, branch.examples, branch.node.counts
            if found := shortlist(*node, self.threads):
                (branch.candidates, branch.left_out), branch.splits = found, found[0].splits
        if branch.splits is None:
            if candidates := branch.coverage.known_candidates(branch.query, branch.examples):
                branch.candidates, branch.splits = candidates, candidates.splits
            elif not self.takes_best or branch.coverage.width > cache.WIDE:
                self._ask([branch])
        return branch.splits is not None

    def _ask(self, branches: list[_Branch]) -> None:
        by_table: dict[CoverageTable, list[_Branch]] = {}
        for branch in branches:
            by_table.setdefault(branch.coverage, []).append(branch)
        for coverage, own in by_table.items():
            found = coverage.candidate_sets([(b.query, b.examples, b.candidates) for b in own], self.threads)
            for branch in own:
                branch.candidates, branch.splits = found[branch.query], found[branch.query].splits

    def _best_split(self, branch: _Branch) -> Split | None:
        assert branch.candidates is not None and branch.splits is not None
        node, query, examples, sets = branch.node, branch.query, branch.examples, [branch.candidates]
        if generated := branch.candidates.generated:
            sets.append(branch.coverage.generated_candidates(query, generated, examples, self.threads))
        score, split, branch.splits = self.choose(
            branch.splitter, query, examples, node.counts, sets, branch.splits
        )
        if split and self._mdl:
            passing = branch.splitter.counts(split[0] & examples)
            n_choices = count_choices(examples, sets, branch.splits) + (branch.left_out or 0)
            node.test_cost = self._added_bits(score, node.counts, passing, n_choices)
        if branch.left_out is not None:
            branch.splits = None
        return split

    def _added_bits(self, score: float, counts: Counts, passing: Counts, n_choices: int) -> float:
        return added_bits(score, self._by_ratio, counts, passing, n_choices)

    def _estimate(self, counts: Counts) -> float:
        total = sum(counts)
        errors = total - max(counts)
        return leaf_estimate(total, errors if errors > 1e-9 else 0, self.settings.confidence_level)

    def _is_open(self, node: Node) -> bool:
        """Is it worth looking for a split?"""
        settings, total, most = self.settings, sum(node.counts), max(node.counts)
        if most >= settings.accuracy * total - 1e-9 or total < 2 * settings.minimal_cases - 1e-9:
            return False
        return not (
            total - most == 1 < settings.minimal_cases
            and settings.prune
            and not self._mdl
            and node.cost <= self._floor
            and len(node.counts) - node.counts.count(0) == 2
            and type(most) is int
        )


@lru_cache(maxsize=4)
def _leaves(settings: Settings) -> Leaves:
    """Of examples without weights, where the same counts keep coming."""
    return {}


def _everyone(coverage: CoverageTable) -> int:
    return (1 << coverage.width) - 1 if coverage.width > cache.WIDE else 0


def _unfinished(root: Node, bounds: dict[Node, float]) -> set[Node]:
    """The nodes with a bound that have not been pruned away."""
    found = [root] if root in bounds else []
    for node in found:
        found += [child for child in node.children if child in bounds]
    return set(found)
