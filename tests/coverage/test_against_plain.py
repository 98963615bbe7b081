"""Every fast path must give what the plain evaluator gives."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.plain import PlainEvaluator, fit_plain
from pyilp.coverage import bitsets, cache, hits, packs
from pyilp.coverage.bitsets import from_positions
from pyilp.learners.tree import refitting
from pyilp.learners.tree.builder import TreeBuilder
from pyilp.learners.tree.fitting import fit_tree
from pyilp.learners.tree.pruning import leaf_estimate, least_for_split


def with_some_threshold(test, rng):
    return test._replace(threshold=rng.choice([0, 1, 2.5, 3])) if test.refinement.comparison else test


@pytest.mark.parametrize("seed", range(25))
def test_coverage_along_random_queries(random_data, seed):
    data, rng = random_data(seed), random.Random(seed)
    plain, coverage = PlainEvaluator(data), cache.coverage_of(data)
    compared = 0
    # Later walks meet what earlier ones left in the cache, for other examples.
    for _ in range(3):
        indices = np.array(sorted(rng.sample(range(len(data)), len(data) * 2 // 3)))
        whole, query, candidates = plain.root(), coverage.root_query(), None
        for _ in range(4):
            plain.look_at(indices)
            examples = from_positions(indices, coverage.width)
            tests = [with_some_threshold(test, rng) for test in plain.candidates(whole)]
            masks = [plain.covered(whole, test) for test in tests]
            expected = [from_positions(indices[mask], coverage.width) for mask in masks]

            candidates = coverage.candidates(query, examples, candidates)
            splits = (
                candidates.splits
                + coverage.generated_candidates(query, candidates.generated, examples).splits
            )
            assert {cover & examples for cover, _ in splits} - {0, examples} == {
                cover for cover, test in zip(expected, tests, strict=True) if test.threshold is None
            } - {0, examples}
            assert [coverage.covered(query, test, examples) for test in tests] == expected
            compared += len(tests)

            possible = [(test, mask) for test, mask in zip(tests, masks, strict=True) if mask.sum() > 1]
            if not possible:
                break
            test, mask = rng.choice(possible)
            whole, query, indices = whole.extend(test), coverage.cache.extend(query, test), indices[mask]
    assert compared > 10


def describe(test):
    return test and test.literals(100, 0)


def assert_same_tree(X, y, settings, weights=None, n_jobs=None):
    tree = fit_tree(X, y, settings, weights, n_jobs).tree
    plain = fit_plain(X, y, settings, weights)
    assert [describe(test) for test in tree.tests] == [describe(node.test) for node in plain.walk()]
    assert np.allclose(tree.counts, [node.counts for node in plain.walk()])
    assert tree.error_estimate == pytest.approx(plain.estimate)
    return tree


def assert_same_trees(data, seed, n_jobs=None):
    """On one cache: other examples, other labels, other settings."""
    rng = np.random.default_rng(seed)
    nodes = 0
    for prune in (False, True):
        chosen = np.flatnonzero(rng.random(len(data)) < 0.85)
        settings = replace(data.settings, prune=prune, minimal_cases=int(rng.integers(1, 4)), max_depth=5)
        labels = rng.permutation(data.labels[chosen])
        nodes += assert_same_tree(data.examples[chosen], labels, settings, n_jobs=n_jobs).n_nodes
    assert nodes


@pytest.mark.parametrize("seed", range(100, 125))
def test_trees(random_data, seed):
    assert_same_trees(random_data(seed), seed)


@pytest.mark.parametrize("seed", range(200, 206))
def test_trees_with_weights(random_data, seed):
    data = random_data(seed)
    weights = np.random.default_rng(seed).integers(4, 13, len(data)) / 4
    settings = replace(data.settings, max_depth=4, prune=bool(seed % 2))
    assert_same_tree(data.examples, data.labels, settings, weights)


@pytest.mark.parametrize("seed", range(300, 306))
def test_trees_as_for_many_examples(random_data, seed, monkeypatch):
    """Narrow coverage tables, calls in several parts, and threads."""
    monkeypatch.setattr(cache, "WIDE", 4)
    monkeypatch.setattr(cache, "NARROWING", 2)
    monkeypatch.setattr(packs, "_MAX_CELLS", 100)
    monkeypatch.setattr(packs, "_MAX_TESTS", 7)
    monkeypatch.setattr(hits, "_DENSE", 0)
    monkeypatch.setattr(packs, "_THREADED_FROM", 1)
    assert_same_trees(random_data(seed), seed, n_jobs=2)


@pytest.mark.parametrize("seed", range(400, 404))
def test_trees_when_the_cache_keeps_overflowing(random_data, seed):
    data = random_data(seed)
    shared = cache.coverage_of(data).cache
    shared.memory_limit = 10_000
    assert_same_trees(data, seed)
    assert shared.size < 200_000


@pytest.mark.parametrize(("seed", "memory"), [(500, 2**20), (501, 2**20), (502, 2**20), (503, 3000)])
def test_trees_that_share_their_subtrees(random_data, seed, memory, monkeypatch):
    monkeypatch.setattr(refitting, "_MEMORY_LIMIT", memory)
    data, rng = random_data(seed), np.random.default_rng(seed)
    X, everyone, settings = (
        data.examples,
        np.arange(len(data)),
        replace(data.settings, max_depth=3 + seed % 2),
    )
    for labels in (data.labels, rng.permutation(data.labels)):
        refit = refitting.Refitter(X, *np.unique(labels, return_inverse=True), TreeBuilder(settings))
        for left_out in (0, 1, 2, 0):
            train = np.delete(everyone, left_out)
            predicted = refit(train, everyone)
            tree = assert_same_tree(X[train], labels[train], settings)
            assert refit.n_nodes == tree.n_nodes
            assert (
                predicted.tolist()
                == np.unique(labels)[tree.predict(cache.coverage_of(data), X.indices)].tolist()
            )


@pytest.mark.parametrize("confidence", [1e-9, 0.001, 0.01, 0.25, 0.9])
def test_no_split_beats_the_bound_that_stops_growth(confidence):
    for least, total in itertools.product((1, 2, 5), (10, 11, 40)):
        lowest = [
            min(leaf_estimate(n, errors, confidence) for errors in range(max(n, 1))) for n in range(total)
        ]
        best = min(lowest[n] + lowest[total - n] for n in range(least, total - least + 1))
        assert least_for_split(total, least, confidence) <= best + 1e-12


@pytest.mark.parametrize("width", [50, 3000])
def test_bitsets_become_numbers(width):
    numbers = np.random.default_rng(0).choice([0, 1, 6, 7, 300], width)
    parts = [(number, bitsets.from_mask(numbers == number)) for number in (300, 7, 1, 6)]
    assert bitsets.to_numbers(parts, width).tolist() == numbers.tolist()
    assert not bitsets.to_numbers([], width).any()
