"""From labelled examples to a posterior over rule lists, and to the one list that stands for it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions, to_matrix
from pyilp.coverage.cache import CoverageTable
from pyilp.learners.rules.patterns import Pattern, PatternSearch
from pyilp.learners.rules.priors import likeliest_lists, log_evidence_of_chance
from pyilp.learners.rules.rule_list import Body, RuleList
from pyilp.learners.rules.sampling import Lists, count_slots
from pyilp.learners.tree.builder import TreeBuilder
from pyilp.learners.tree.splitter import Splitter, make_splitter
from pyilp.models.tree import Floats

# Each is for a budget of 1.
_BLIND_EXPANSIONS, _BLIND_WORK = 110, 400_000
_GUIDED_EXPANSIONS, _GUIDED_WORK = 40, 300_000
_CANDIDATES = 500
_PRODUCTS_PER_SWEEP = 1_500_000
"""Multiplications, for each chain that was asked for. Large tasks get fewer chains, then fewer candidates."""

_FEWEST_CHAINS, _FEWEST_CANDIDATES = 4, 100
_LEAST_EFFORT = 0.2
"""Sampling is worth most where a list may be exact. Its work falls to this share with the chance of that."""

_SEARCHED_EXAMPLES, _RUNNERS_UP = 2_000, 30
"""Among more examples, a sample of so many picks the rules. With so many others, those are then weighed on all."""

_SEED_TREE_DEPTH = 10
_PRICE_OF_TEST = 0.25
"""In the list that stands for the posterior, a test must spare this many expected errors."""


@dataclass
class RulePosterior:
    best: RuleList
    paths: list[Body]
    """The rules that occur in the sampled lists, and last the one without tests."""
    rules: Positions
    """A row per sampled list: numbers of `paths`, padded with -1."""
    classes: Positions
    noise: Floats
    """The chance of each label (columns) for each true class (rows)."""
    noise_rate: float
    log_bayes_factor: float
    """For rules and noise, against labels that are drawn without regard to the examples."""
    searched_share: float
    """The prior mass of the conjunctions that were listed."""

    def probabilities(self, coverage: CoverageTable, positions: Positions) -> Floats:
        """The share of the lists that give each example each class."""
        covers, group_of = _groups(self.best.covers(coverage, self.paths, positions))
        votes = np.zeros((covers.shape[1], self.best.counts.shape[1]))
        for rules, classes in zip(self.rules, self.classes, strict=True):
            used = rules >= 0
            votes[np.arange(len(votes)), classes[used][covers[rules[used]].argmax(axis=0)]] += 1
        return votes[group_of] / len(self.rules)


def find_rules(
    coverage: CoverageTable,
    positions: Positions,
    codes: Positions,
    weights: Floats | None,
    n_classes: int,
    budget: float,
    n_chains: int,
    rng: np.random.Generator,
) -> RulePosterior:
    splitter = make_splitter(coverage.width, positions, codes, n_classes, weights)
    language, totals = (
        coverage.cache.data.language,
        np.array(splitter.counts(splitter.examples), dtype=np.float64),
    )
    constant = RuleList(language.key_types, language.start, [()], totals[None])
    patterns, priors, merits = _list_patterns(coverage, splitter, totals, budget)
    if not patterns:
        return RulePosterior(
            constant,
            [()],
            np.zeros((1, 1), np.intp),
            np.full((1, 1), totals.argmax()),
            np.eye(n_classes),
            0.0,
            0.0,
            0.0,
        )

    positions = np.unique(positions if weights is None else positions[weights > 0])
    counted = splitter.weights(positions).T
    per_product = count_slots(n_classes) * n_classes
    effort = max(_LEAST_EFFORT, min(1, 2 * chance_of_all_rules(float(priors.sum()), n_classes)))
    products = effort * budget * n_chains * _PRODUCTS_PER_SWEEP

    def sample(chosen: Positions, some: Positions | slice) -> tuple[Lists, NDArray[np.bool_], Floats]:
        members = positions[some]
        covers, group_of = _groups(
            np.stack([to_matrix([patterns[n].cover], coverage.width)[0, members] for n in chosen.tolist()])
        )
        counts = np.zeros((covers.shape[1], n_classes))
        np.add.at(counts, group_of, counted[some])
        affordable = max(_FEWEST_CHAINS, int(products / (per_product * covers.size)))
        return likeliest_lists(covers, priors, chosen, counts, min(n_chains, affordable), rng), covers, counts

    affordable = products / (per_product * min(len(positions), 1000) * _FEWEST_CHAINS)
    chosen = _shortlist(priors, merits, int(max(_FEWEST_CANDIDATES, min(budget * _CANDIDATES, affordable))))
    if len(positions) > 2 * (searched := math.ceil(budget * _SEARCHED_EXAMPLES)):
        tried = sample(chosen, rng.permutation(len(positions))[:searched])[0].rules
        uses = np.bincount(tried[tried >= 0], minlength=len(chosen))
        picked = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), 2 * count_slots(n_classes))]
        chosen = np.union1d(chosen[picked], np.argsort(-merits, kind="stable")[:_RUNNERS_UP])
    lists, covers, counts = sample(chosen, slice(None))

    paths = [*(patterns[number].path for number in chosen), ()]
    covers = np.vstack([covers, np.ones(len(counts), dtype=np.bool_)])
    best = _representative(lists, covers, np.array([len(path) for path in paths]), counts)
    rules = np.column_stack([lists.rules, np.full(len(lists.rules), len(chosen))])
    used = np.unique(rules[rules >= 0])
    return RulePosterior(
        best=replace(constant, paths=[paths[rule] for rule in best], counts=_decided(covers[best], counts)),
        paths=[paths[rule] for rule in used],
        rules=np.where(rules < 0, -1, used.searchsorted(rules)),
        classes=lists.classes,
        noise=lists.noise,
        noise_rate=float(1 - lists.confusion(counts).trace() / counts.sum()),
        log_bayes_factor=lists.log_evidence - log_evidence_of_chance(totals),
        searched_share=float(priors.sum()),
    )


def chance_of_all_rules(searched_share: float, n_classes: int) -> float:
    """That a search has met each rule of a concept, which is taken to have one more than there are classes."""
    return searched_share ** (n_classes + 1)


def _list_patterns(
    coverage: CoverageTable, splitter: Splitter, totals: Floats, budget: float
) -> tuple[list[Pattern], Floats, Floats]:
    """The likeliest patterns, those near a good one, and a tree's paths. With their priors and merits."""
    if np.count_nonzero(totals) < 2:
        return [], np.zeros(0), np.zeros(0)
    known: dict[Pattern, float] = {}

    def merit(pattern: Pattern) -> float:
        """What the pattern tells about the labels, in nats."""
        if pattern not in known:
            inside = splitter.counts(pattern.cover)
            known[pattern] = (
                whole - _cost(inside) - _cost([a - b for a, b in zip(every, inside, strict=True)])
            )
        return known[pattern]

    every = totals.tolist()
    whole = _cost(every)
    search = PatternSearch(coverage, splitter.examples)
    search.widen(math.ceil(budget * _BLIND_EXPANSIONS), budget * _BLIND_WORK)
    settings = replace(coverage.cache.data.settings, max_depth=_SEED_TREE_DEPTH)
    tree = TreeBuilder(settings).build(coverage, splitter)
    on_paths: set[Pattern] = set()
    for node, path, _ in tree.walk():
        if tree.tests[node] is None:
            on_paths.update(search.follow(path[len(tree.start) :]))
    search.widen(math.ceil(budget * _GUIDED_EXPANSIONS), budget * _GUIDED_WORK, merit)
    patterns, priors = search.patterns()
    # A tree's path may be of use only after the rules before it, so its own merit says too little.
    return patterns, priors, np.array([merit(each) + whole * (each in on_paths) for each in patterns])


def _cost(counts: Sequence[float]) -> float:
    """The nats that it takes to name the classes of these examples."""
    total = sum(counts)
    return sum([count * math.log(total / count) for count in counts if count > 1e-9])


def _shortlist(priors: Floats, merits: Floats, size: int) -> Positions:
    """Half by prior alone, since the parts of a concept may each say nothing about the labels."""
    scores = np.log(np.maximum(priors, 1e-300)) + merits
    scores[np.argsort(-priors, kind="stable")[: size // 2]] = np.inf
    return np.sort(np.argsort(-scores, kind="stable")[:size])


def _groups(covers: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], Positions]:
    """The distinct columns, and each column's number among them."""
    packed = np.ascontiguousarray(np.packbits(covers, axis=0).T)
    _, first, group_of = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], True, True)
    return covers[:, first], group_of


def _decided(covers: NDArray[np.bool_], counts: Floats) -> Floats:
    """For each rule of a list, the counts of the groups that it decides."""
    found = np.zeros((len(covers), counts.shape[1]))
    np.add.at(found, covers.argmax(axis=0), counts)
    return found


def _representative(lists: Lists, covers: NDArray[np.bool_], lengths: Positions, counts: Floats) -> list[int]:
    """The sampled list that agrees best with all the others, without the rules that it can do without."""
    groups = np.arange(len(counts))
    belief = lists.belief() * counts.sum(axis=1, keepdims=True)
    sizes = np.where(lists.rules >= 0, lengths[lists.rules], 0).sum(axis=1)
    first = int((belief[groups, lists.predicted].sum(axis=1) - _PRICE_OF_TEST * sizes).argmax())

    def worth(rules: list[int]) -> float:
        return float(
            _decided(covers[rules], belief).max(axis=1).sum() - _PRICE_OF_TEST * lengths[rules].sum()
        )

    best = [*(rule for rule in lists.rules[first].tolist() if rule >= 0), len(covers) - 1]
    while len(best) > 1:
        shorter = max((best[:at] + best[at + 1 :] for at in range(len(best) - 1)), key=worth)
        if worth(shorter) < worth(best):
            break
        best = shorter
    return best
