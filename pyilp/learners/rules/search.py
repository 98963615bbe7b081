"""From labelled examples to a posterior over rule lists, and to the one list that stands for it."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pyilp.coverage.bitsets import Positions, from_positions, to_matrix, to_positions
from pyilp.coverage.cache import CoverageTable
from pyilp.learners.rules.candidates import Candidates, Rule, tree_paths
from pyilp.learners.rules.priors import likeliest_lists, log_evidence_of_chance
from pyilp.learners.rules.rule_list import Body, RuleList
from pyilp.learners.rules.sampling import Lists, count_slots
from pyilp.learners.tree.splitter import Splitter, make_splitter
from pyilp.models.tree import Floats

# Each is for a budget of 1.
_CANDIDATES = 500
_PRODUCTS_PER_SWEEP = 1_500_000
"""Multiplications, for each chain that was asked for. Large tasks get fewer chains, then fewer candidates."""

_FEWEST_CHAINS, _FEWEST_CANDIDATES = 4, 100
_LEAST_EFFORT = 0.2
"""Sampling is worth most where a list may be exact. Its work falls to this share with the chance of that."""

_SEARCHED_EXAMPLES, _RUNNERS_UP = 3_000, 30
"""Among many examples, a sample picks the rules. They are then weighed on all, beside so many of a tree's paths."""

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
    language, totals = coverage.cache.data.language, np.array(splitter.counts(splitter.examples), dtype=float)
    constant = RuleList(language.key_types, language.start, [()], totals[None])
    members, n_searched = to_positions(splitter.examples), math.ceil(budget * _SEARCHED_EXAMPLES)
    searched, among = coverage, splitter
    if len(members) > 2 * n_searched:
        some = np.sort(rng.permutation(members)[:n_searched])
        searched, kept = coverage.narrowed(from_positions(some, coverage.width)), np.isin(positions, some)
        places, own_weights = some.searchsorted(positions[kept]), None if weights is None else weights[kept]
        among = make_splitter(n_searched, places, codes[kept], n_classes, own_weights)
    varied = np.count_nonzero(totals) > 1
    listed = Candidates(searched, among, tree_paths(coverage, splitter), budget) if varied else None
    if not listed or not len(listed.priors):
        only = np.zeros((1, 1), np.intp), np.full((1, 1), totals.argmax())
        return RulePosterior(constant, [()], *only, np.eye(n_classes), 0.0, 0.0, 0.0)

    per_product, priors = count_slots(n_classes) * n_classes, listed.priors
    effort = max(_LEAST_EFFORT, min(1, 2 * chance_of_all_rules(float(priors.sum()), n_classes)))
    products = effort * budget * n_chains * _PRODUCTS_PER_SWEEP

    def sample(rules: list[Rule], labels: Splitter) -> tuple[Lists, NDArray[np.bool_], Floats]:
        examples, chosen = to_positions(labels.examples), np.array([rule.number for rule in rules])
        width = labels.examples.bit_length()
        covers, group_of = _groups(to_matrix([rule.cover for rule in rules], width)[:, examples])
        counts = np.zeros((covers.shape[1], n_classes))
        np.add.at(counts, group_of, labels.weights(examples).T)
        affordable = max(_FEWEST_CHAINS, int(products / (per_product * covers.size)))
        return likeliest_lists(covers, priors, chosen, counts, min(n_chains, affordable), rng), covers, counts

    affordable = products / (per_product * min(len(members), 1000) * _FEWEST_CHAINS)
    rules = listed.shortlist(int(max(_FEWEST_CANDIDATES, min(budget * _CANDIDATES, affordable))))
    lists, covers, counts = sample(rules, among)
    if among is not splitter:
        uses = Counter(lists.rules[lists.rules >= 0].tolist())
        picked = [rules[number] for number, _ in uses.most_common(2 * count_slots(n_classes))]
        rules = listed.verified(picked or rules[:1], coverage, splitter, _RUNNERS_UP + n_classes)
        lists, covers, counts = sample(rules, splitter)

    paths = [*(rule.path for rule in rules), ()]
    covers = np.vstack([covers, np.ones(len(counts), dtype=np.bool_)])
    best = _representative(lists, covers, np.array([len(path) for path in paths]), counts)
    slots = np.column_stack([lists.rules, np.full(len(lists.rules), len(rules))])
    used = np.unique(slots[slots >= 0])
    return RulePosterior(
        best=replace(constant, paths=[paths[rule] for rule in best], counts=_decided(covers[best], counts)),
        paths=[paths[rule] for rule in used],
        rules=np.where(slots < 0, -1, used.searchsorted(slots)),
        classes=lists.classes,
        noise=lists.noise,
        noise_rate=float(1 - lists.confusion(counts).trace() / counts.sum()),
        log_bayes_factor=lists.log_evidence - log_evidence_of_chance(totals),
        searched_share=float(priors.sum()),
    )


def chance_of_all_rules(searched_share: float, n_classes: int) -> float:
    """That a search has met each rule of a concept, which is taken to have one more than there are classes."""
    return searched_share ** (n_classes + 1)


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
