import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from sklearn.base import clone

import pyilp
from benchmarks.linked_tables import TARGET, write_linked_tables
from pyilp.bongard import generate_bongard
from pyilp.coverage.cache import coverage_of
from pyilp.learners.rules import sampling
from pyilp.learners.rules.patterns import PatternSearch
from pyilp.readers.loading import load_text

LEARNERS = [pyilp.RuleSetClassifier(), pyilp.ForestClassifier(30)]


def drawings(n, **settings):
    return load_text(generate_bongard(n, **settings).text, "drawings")


@pytest.fixture(scope="module")
def noisy():
    return drawings(400, noise=0.2)


@pytest.fixture(scope="module")
def unseen():
    return drawings(300, seed=1)


@pytest.mark.parametrize(("learner", "least"), list(zip(LEARNERS, [0.98, 0.9], strict=True)))
def test_the_concept_is_learned_through_noise_and_survives_pickling(learner, least, noisy, unseen):
    model = pickle.loads(pickle.dumps(clone(learner).fit(noisy.examples, noisy.labels)))
    assert model.score(unseen.examples, unseen.labels) > least
    assert model.predict_proba(unseen.examples).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_warm_cache_changes_nothing(learner):
    cold, warm = drawings(120, noise=0.3), drawings(120, noise=0.3)
    clone(learner).fit(warm.examples[::2], warm.labels[1::2])
    first, second = (clone(learner).fit(data.examples[:100], data.labels[:100]) for data in (cold, warm))
    assert first.to_prolog() == second.to_prolog()


@pytest.mark.parametrize("learner", LEARNERS)
def test_weights_decide_between_two_labellings(learner):
    data = drawings(150)
    X, opposite = data.examples[np.tile(np.arange(150), 2)], np.where(data.labels == "pos", "neg", "pos")
    model = clone(learner).fit(X, [*data.labels, *opposite], sample_weight=np.repeat([1, 9], 150))
    assert model.score(data.examples, opposite) > 0.9


def test_rules_estimate_the_noise_and_spend_less_on_a_small_budget(noisy):
    full, thrifty = (pyilp.RuleSetClassifier(budget=b).fit(noisy.examples, noisy.labels) for b in (1, 0.02))
    assert full.noise_rate_ == pytest.approx(0.2, abs=0.02)
    assert thrifty.searched_share_ < full.searched_share_ <= 1


def test_out_of_bag_votes_have_not_seen_the_label(noisy):
    coins = np.random.default_rng(0).integers(2, size=len(noisy))
    forest = pyilp.ForestClassifier(30, minimal_cases=1).fit(noisy.examples, coins)
    assert forest.oob_score_ < 0.6 and forest.score(noisy.examples, coins) > 0.7


@pytest.mark.parametrize(
    "learner",
    [pyilp.RuleSetClassifier(budget=0), pyilp.ForestClassifier(2.5), pyilp.ForestClassifier(max_features=3)],
)
def test_a_senseless_parameter_is_named(learner, noisy):
    with pytest.raises(pyilp.InputError, match=r"budget|n_estimators|max_features"):
        learner.fit(noisy.examples, noisy.labels)


def test_each_of_many_classes_gets_its_rule(tmp_path):
    write_linked_tables(tmp_path, 8_000, noise=0, orders_each=3, classes=20)
    data = pyilp.load(tmp_path, target=TARGET)
    assert pyilp.RuleSetClassifier().fit(data.examples, data.labels).score(data.examples, data.labels) > 0.97


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_path_may_be_too_long_for_its_chance_to_be_a_float():
    classes = np.repeat(np.arange(160), 2)
    data = pyilp.from_tables(
        pd.get_dummies(classes, prefix="is").assign(label=classes), "label", task="classification"
    )
    coverage = coverage_of(data)
    search = PatternSearch(coverage, (1 << len(classes)) - 1)
    search.widen(1, np.inf)
    others = [child.path[0] for child, _ in search.root.children if child.cover.bit_count() > 2]
    assert len(search.follow(others[:-1])) == 159
    search.widen(1, np.inf)
    assert search.patterns()[1].min() > 0


def test_sampled_lists_follow_the_posterior_that_enumeration_gives(monkeypatch):
    monkeypatch.setattr(sampling, "_SPARE_SLOTS", 0)
    covers = np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]], dtype=bool)
    priors, counts = np.array([0.5, 0.3, 0.2]), np.array([[4.0, 1], [2, 3], [1, 4], [2, 1]])
    rates, log_weights, predictions = sampling._SHARES / 2, [], []
    for length in range(3):
        for rules in itertools.product(range(3), repeat=length):
            for classes in itertools.product(range(2), repeat=length + 1):
                predicted = np.array(classes)[
                    np.vstack([covers[list(rules)], np.ones(4, bool)]).argmax(axis=0)
                ]
                right = counts[np.arange(4), predicted].sum()
                fit = sampling._SHARE_PRIOR @ ((1 - rates) ** right * rates ** (counts.sum() - right))
                prior = (1.5 / 2) ** length * priors[list(rules)].prod()
                log_weights.append(np.log(prior * fit))
                predictions.append(predicted)
    exact = np.exp(log_weights - logsumexp(log_weights)) @ np.array(predictions)
    sampled = sampling.sample_lists(
        covers, sampling.Prior(priors, 1.5), counts, 1500, np.random.default_rng(0)
    )
    assert sampled.predicted.mean(axis=0) == pytest.approx(exact, abs=0.025)


@pytest.mark.parametrize(("learner", "setting"), [("rules", "--max-depth 1"), ("forest", "--no-prune")])
def test_tildes_settings_are_not_silently_ignored(run_cli, examples_dir, learner, setting):
    result = run_cli("learn", examples_dir / "dishes.pl", "--learner", learner, *setting.split(), status=2)
    assert f"{setting.split()[0]} is a setting of tilde" in result.stderr
