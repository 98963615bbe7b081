"""Tilde in the plainest way: a Prolog call per test, with the whole query, and no cache.

It is the tests' oracle and the benchmarks' baseline. With pyilp it shares the refinement operator and the
error estimate, but no coverage, scoring or growing.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from pyilp import Dataset, Examples
from pyilp.engine import session
from pyilp.language.query import Query
from pyilp.language.refinements import Refinement, Test
from pyilp.language.settings import Settings
from pyilp.learners.tree.pruning import leaf_estimate
from pyilp.learners.tree.thresholds import threshold_between
from pyilp.logic.terms import Term, arguments, conjunction
from pyilp.logic.writing import format_term, quote_atom

TOLERANCE = 1e-10

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class WholeQuery:
    """Every literal on a node's path. `offer` says which variables the refinement operator may use."""

    offer: Query
    text: str = "true"
    length: int = 0

    def literals_of(self, test: Test) -> list[Term]:
        return test.literals(len(self.offer.types), self.length)

    def followed_by(self, literals: list[Term]) -> str:
        return f"{self.text},({format_term(conjunction(literals))})"

    def extend(self, test: Test) -> "WholeQuery":
        return WholeQuery(self.offer.extend(test), self.followed_by(self.literals_of(test)), self.length + 1)


class PlainEvaluator:
    def __init__(self, data: Dataset):
        self.data = data
        session.ask(f"findall(x, user:use_module({quote_atom(str(Path(__file__).with_suffix('.pl')))}, []))")

    def root(self) -> WholeQuery:
        query = WholeQuery(Query(self.data.language.key_types, self.data.language.links))
        for test in self.data.language.start:
            query = query.extend(test)
        return query

    def look_at(self, indices: NDArray[np.intp]) -> None:
        session.ask(f"plain_coverage:set_examples([{','.join(self.data.keys[indices])}])")

    def covered(self, query: WholeQuery, test: Test) -> Mask:
        goal = query.followed_by(query.literals_of(test))
        flags = str(self._call("covered", f"{self.data.store.module}:({goal})"))
        return np.frombuffer(flags.encode(), dtype=np.uint8) == ord("y")

    def candidates(self, query: WholeQuery) -> list[Test]:
        """In ACE's order, with every constant but no threshold."""
        refinements = self.data.language.refinements(query.offer)
        tests = [test for refinement in refinements for test in self._instances(query, refinement)]
        return sorted(tests, key=lambda test: test.order)

    def values(self, query: WholeQuery, test: Test) -> list[float]:
        """The numbers that the test's comparison can meet."""
        assert test.refinement.comparison is not None
        found = self._answers(query, test, [test.refinement.comparison.measured])
        return [value for (value,) in found if isinstance(value, int | float)]

    def _instances(self, query: WholeQuery, refinement: Refinement) -> Iterator[Test]:
        slots = refinement.slots
        if refinement.generator:
            filled, source = refinement.generating
            for found in self._constants(query, source, refinement.generator.max_examples):
                if instance := refinement.instantiate(filled, found[: len(filled)]):
                    yield from self._instances(query, instance)
        elif all(slot.listed is not None for slot in slots):
            for constants in itertools.product(*(slot.listed or () for slot in slots)):
                yield Test(refinement, constants)
        else:
            for constants in self._constants(query, refinement):
                if refinement.order_of(constants) is not None:
                    yield Test(refinement, constants)

    def _constants(
        self, query: WholeQuery, refinement: Refinement, examples: int | None = None
    ) -> list[tuple[str, ...]]:
        places = [slot.variable for slot in refinement.slots]
        open_test = Test(replace(refinement, slots=(), comparison=None))
        return [tuple(map(format_term, found)) for found in self._answers(query, open_test, places, examples)]

    def _answers(
        self, query: WholeQuery, test: Test, wanted: list[Any], examples: int | None = None
    ) -> list[tuple[Term, ...]]:
        # As a last literal, the template gets the names that the test's variables take in the query.
        refinement = test.refinement
        marked = replace(refinement, literals=(*refinement.literals, conjunction(["true", *wanted])))
        *literals, template = query.literals_of(Test(marked, test.constants))
        goal = f"{self.data.store.module}:({query.followed_by(literals)})"
        limits = [str(limit or "infinite") for limit in (examples, refinement.max_answers)]
        found = self._call("answers", *limits, f"({format_term(template)})", goal)
        return [_members(answer, len(wanted) + 1)[1:] for answer in arguments(found)]

    def _call(self, name: str, *texts: str) -> Term:
        return session.ask(f"plain_coverage:{name}({self.data.target.key_pattern},{','.join(texts)})")


def _members(term: Term, count: int) -> tuple[Term, ...]:
    return (term,) if count == 1 else (arguments(term)[0], *_members(arguments(term)[1], count - 1))


@dataclass
class PlainNode:
    counts: tuple[float, ...]
    estimate: float
    test: Test | None = None
    branches: "tuple[PlainNode, ...]" = ()

    def walk(self) -> "Iterator[PlainNode]":
        """Depth first, yes before no."""
        yield self
        for branch in self.branches:
            yield from branch.walk()


def fit_plain(
    X: Examples, y: ArrayLike, settings: Settings | None = None, sample_weight: ArrayLike | None = None
) -> PlainNode:
    classes, codes = np.unique(np.asarray(y), return_inverse=True)
    weights = np.eye(len(classes))[codes]
    if sample_weight is not None:
        weights *= np.asarray(sample_weight)[:, None]
    evaluator = PlainEvaluator(X.dataset)
    return _grow(evaluator, settings or X.dataset.settings, evaluator.root(), X.indices, weights, 0)


class PlainTilde(ClassifierMixin, BaseEstimator):
    """The plain tree as an estimator, so that filters can use it."""

    def fit(self, X: Examples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self.classes_ = np.unique(np.asarray(y))
        self.root_ = fit_plain(X, y, sample_weight=sample_weight)
        self.n_nodes_ = sum(node.test is not None for node in self.root_.walk())
        return self

    def predict_proba(self, X: Examples) -> NDArray[np.float64]:
        evaluator = PlainEvaluator(X.dataset)
        shares = np.empty((len(X), len(self.classes_)))
        waiting = [(self.root_, evaluator.root(), np.arange(len(X)))]
        while waiting:
            node, query, rows = waiting.pop()
            if node.test is None:
                shares[rows] = np.array(node.counts) / sum(node.counts)
            elif len(rows):
                evaluator.look_at(X.indices[rows])
                yes = evaluator.covered(query, node.test)
                waiting.append((node.branches[0], query.extend(node.test), rows[yes]))
                waiting.append((node.branches[1], query, rows[~yes]))
        return shares

    def predict(self, X: Examples) -> NDArray[Any]:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def _grow(
    evaluator: PlainEvaluator, settings: Settings, query: WholeQuery, indices: Any, weights: Any, depth: int
) -> PlainNode:
    """`weights` has a row per example and a column per class."""
    counts = weights.sum(axis=0)
    total, most = float(counts.sum()), float(counts.max())
    leaf = PlainNode(tuple(counts.tolist()), leaf_estimate(total, total - most, settings.confidence_level))
    if most >= settings.accuracy * total or total < 2 * settings.minimal_cases or depth == settings.max_depth:
        return leaf
    evaluator.look_at(indices)
    best_score, best = 0.0, None
    for candidate in evaluator.candidates(query):
        scorer = _best_threshold if candidate.refinement.comparison else _plain_score
        score, test, yes = scorer(evaluator, settings, query, candidate, weights)
        if score > best_score + TOLERANCE:
            best_score, best = score, (test, yes)
    if best is None:
        return leaf
    test, yes = best
    branches = (
        _grow(evaluator, settings, query.extend(test), indices[yes], weights[yes], depth + 1),
        _grow(evaluator, settings, query, indices[~yes], weights[~yes], depth + 1),
    )
    estimate = branches[0].estimate + branches[1].estimate
    if settings.prune and leaf.estimate <= estimate + TOLERANCE:
        return leaf
    return PlainNode(leaf.counts, estimate, test, branches)


def _plain_score(
    evaluator: PlainEvaluator, settings: Settings, query: WholeQuery, test: Test, weights: Any
) -> tuple[float, Test, Mask]:
    yes = evaluator.covered(query, test)
    gain, divisor = _gain(weights, yes, settings)
    return gain / divisor, test, yes


def _best_threshold(
    evaluator: PlainEvaluator, settings: Settings, query: WholeQuery, test: Test, weights: Any
) -> tuple[float, Test, Mask]:
    """Proves the test for each value as its threshold. C4.5 charges the best gain for the choice."""
    comparison = test.refinement.comparison
    assert comparison is not None
    sign = -1 if comparison.upward else 1
    values = sorted({sign * value for value in evaluator.values(query, test)})
    covers: dict[bytes, tuple[float, Mask]] = {}
    for value, after in itertools.pairwise([*values, values[-1] + 1] if values else []):
        yes = evaluator.covered(
            query, test._replace(threshold=sign * (after if comparison.strict else value))
        )
        covers.setdefault(yes.tobytes(), (value, yes))
    cuts = [(low, high, yes) for (low, yes), (high, _) in itertools.pairwise(covers.values())]
    cuts = [cut for cut in cuts if _has_enough(weights, cut[2], settings)]
    if not cuts:
        return 0.0, test, np.zeros(0, dtype=np.bool_)
    scored = [_gain(weights, yes, settings) for _, _, yes in cuts]
    best = next(i for i, (gain, _) in enumerate(scored) if gain >= max(scored)[0] - TOLERANCE)
    (gain, divisor), (low, high, yes) = scored[best], cuts[best]
    threshold = threshold_between(float(low), float(high), comparison)
    return (gain - math.log2(len(cuts)) / weights.sum()) / divisor, test._replace(threshold=threshold), yes


def _has_enough(weights: Any, yes: Mask, settings: Settings) -> bool:
    return min(weights[yes].sum(), weights[~yes].sum()) >= settings.minimal_cases


def _gain(weights: Any, yes: Mask, settings: Settings) -> tuple[float, float]:
    """The gain, and what the heuristic divides it by."""
    left, right = (yes @ weights).tolist(), (~yes @ weights).tolist()
    sizes = [sum(left), sum(right)]
    if min(sizes) < settings.minimal_cases:
        return 0.0, 1.0
    after = (sizes[0] * _entropy(left) + sizes[1] * _entropy(right)) / sum(sizes)
    gain = _entropy([a + b for a, b in zip(left, right, strict=True)]) - after
    return gain, _entropy(sizes) if settings.by_ratio else 1.0


def _entropy(counts: list[float]) -> float:
    total = sum(counts)
    return -sum(count / total * math.log2(count / total) for count in counts if count)
