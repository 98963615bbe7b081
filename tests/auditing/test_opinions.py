"""No opinion has seen the label that it judges, and no test label reaches an audit."""

import gc
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import gammaln

import pyilp
from pyilp.auditing import auto, ridge
from pyilp.auditing.auto import rules_opinion
from pyilp.auditing.opinions import opinions_of
from pyilp.auditing.stumps import left_out_stumps
from pyilp.evaluation import evaluate, study
from pyilp.features.views import Views
from pyilp.methods import resolve_filter


def papers(labels):
    """Each cites itself and some others, and belongs to one of many journals."""
    rng, n = np.random.default_rng(0), len(labels)
    ids = np.array([f"p{number}" for number in range(n)])
    journals = [f"j{number % (n // 3)}" for number in range(n)]
    paper = {"paper_id": ids, "pages": rng.random(n), "journal": journals, "topic": labels}
    cites = {"paper_id": np.tile(ids, 3), "cited_id": np.r_[ids, rng.choice(ids, 2 * n)]}
    links = ["cites.paper_id=paper.paper_id", "cites.cited_id=paper.paper_id"]
    return pyilp.from_tables(
        {"paper": pd.DataFrame(paper), "cites": pd.DataFrame(cites)}, "paper.topic", links=links
    )


def opinions(views, codes):
    with opinions_of(views, codes, 2, 0) as coming:
        return list(coming)


COINS = np.random.default_rng(1).integers(2, size=120)


@pytest.mark.parametrize("exact_examples", [3000, 50])
def test_changing_a_label_changes_the_opinions_of_others_alone(exact_examples, monkeypatch):
    monkeypatch.setattr(ridge, "EXACT_EXAMPLES", exact_examples)
    monkeypatch.setattr(ridge, "CENTRES", 40)
    views = Views.of(papers(COINS).examples)
    assert views.neighbourhoods and views.bags and views.groupings()
    changed = COINS ^ (np.arange(len(COINS)) == 7)
    before, after = (np.array(opinions(views, codes)) for codes in (COINS, changed))
    assert after[:, 7] == pytest.approx(before[:, 7], abs=1e-5)
    assert (abs(after - before).max(axis=(1, 2)) > 1e-4).all()


def test_rule_lists_do_not_vouch_for_the_label_that_they_judge():
    rng = np.random.default_rng(0)
    sizes = rng.integers(10, size=100)
    codes = (sizes > 4).astype(int) ^ (rng.random(100) < 0.15)
    X = pyilp.from_tables(pd.DataFrame({"size": sizes / 2, "class": codes}), "class").examples
    left_out = rules_opinion(X, codes, 0)[0].probabilities[:, 1]
    for example in (3, 4):
        others = np.arange(100) != example
        unseen = pyilp.RuleSetClassifier().fit(X[others], codes[others]).posterior_proba(X[~others])
        assert left_out[example] == pytest.approx(unseen[0, 1], abs=0.1)


def test_stumps_agree_with_a_fit_without_each_example():
    rng = np.random.default_rng(0)
    matrix, codes = rng.integers(4, size=(15, 2)), rng.integers(2, size=15)
    for example, found in enumerate(left_out_stumps(matrix, codes, 2)):
        votes, others = np.zeros(2), np.arange(15) != example
        for column in matrix.T:
            for cut in (cuts := np.unique(column)[:-1]):
                sides = [np.bincount(codes[others & ((column > cut) == s)], minlength=2) + 1 for s in (0, 1)]
                weight = np.exp(sum(gammaln(side).sum() - gammaln(side.sum()) for side in sides)) / len(cuts)
                own = sides[int(column[example] > cut)]
                votes += weight * own / own.sum()
        assert found == pytest.approx(votes / votes.sum())


def test_labels_outside_the_training_examples_change_nothing():
    train = np.arange(len(COINS)) % 3 > 0
    first, second = (
        resolve_filter("auto").fit(papers(labels).examples[train], COINS[train]).scores_
        for labels in (COINS, np.where(train, COINS, 1 - COINS))
    )
    assert first.any() and (first == second).all()


@pytest.mark.slow
def test_a_study_cannot_predict_coin_flips_of_examples_that_cite_themselves():
    found = study(papers(COINS), filters=["auto"], noise=[0], folds=3, n_jobs=1).summary
    assert found["accuracy"].item() < 0.62


@pytest.mark.slow
def test_memory_grows_with_the_examples_even_where_all_are_linked_to_all(monkeypatch):
    monkeypatch.setattr(ridge, "EXACT_EXAMPLES", 100)
    monkeypatch.setattr(ridge, "CENTRES", 100)

    def peak(n):
        rng = np.random.default_rng(0)
        loans = pd.DataFrame({"bank_id": rng.choice(["b1", "b2"], n), "class": rng.integers(2, size=n)})
        tables = {"loan": loans, "bank": pd.DataFrame({"bank_id": ["b1", "b2"], "size": [1.5, 2.5]})}
        data = pyilp.from_tables(tables, "loan.class", links=["loan.bank_id=bank.bank_id"])
        tracemalloc.start()
        views = Views.of(data.examples)
        assert views.neighbourhoods and opinions(views, loans["class"].to_numpy())
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(6_000) < 5 * peak(1_500)


@pytest.mark.slow
def test_evaluate_scores_the_same_predictions_whatever_the_test_labels_are():
    def predicted(labels):
        forest = pyilp.ForestClassifier(n_estimators=3, random_state=0)
        found = evaluate(papers(COINS), forest, filter="auto", test=papers(labels))
        return found.confusion.sum().tolist()

    assert predicted(COINS) == predicted(1 - COINS)
    assert evaluate(papers(COINS), filter="auto", folds=3, n_jobs=1).accuracy < 0.62


def test_the_tanimoto_kernel_is_the_shared_part_of_two_sets():
    sets = sparse.csr_array(np.array([[1, 1, 1, 0], [0, 1, 1, 1], [0, 0, 0, 0]], dtype=np.float32))
    assert ridge.tanimoto_kernel(sets)(np.arange(3), np.arange(2)).tolist() == [[1, 0.5], [0.5, 1], [0, 0]]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("width", [5, 60])
def test_ridge_on_few_columns_or_in_single_precision_agrees_with_a_fit_without_each_example(form, width):
    rng = np.random.default_rng(0)
    matrix = (rng.random((80, width)) < np.linspace(0.02, 0.5, width)).astype(np.float32)
    targets, gram = rng.random((80, 2)), matrix.astype(float) @ matrix.T
    gram = gram / (gram.diagonal().mean() - gram.mean()) + 10
    found = ridge.left_out(ridge.LinearKernel(form(matrix)), targets, 2.0, rng)
    for example, others in enumerate(~np.eye(80, dtype=bool)):
        fitted = np.linalg.solve(gram[others][:, others] + 2 * np.eye(79), targets[others])
        assert found[example] == pytest.approx(gram[example, others] @ fitted, abs=1e-3)


def test_ridge_predicts_the_examples_that_it_was_not_fitted_on(monkeypatch):
    monkeypatch.setattr(ridge, "FITTED_EXAMPLES", 200)
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(500, 3)).astype(np.float32)
    targets = matrix @ np.array([[1.0], [-2], [0]])
    assert ridge.left_out(ridge.LinearKernel(matrix), targets, 0.01, rng) == pytest.approx(targets, abs=0.01)


@pytest.mark.parametrize(("width", "tolerance"), [(3, 1e-4), (450, 0.02)])
def test_ridge_stays_exact_where_all_examples_but_one_are_alike(width, tolerance):
    rng = np.random.default_rng(0)
    matrix, targets = np.tile(rng.random(width) + 0.5, (800, 1)).astype(np.float32), rng.random((800, 2))
    matrix[0, : width // 2] *= 0.4
    gram = matrix.astype(float) @ matrix.T
    inverse = np.linalg.inv(gram / (gram.diagonal().mean() - gram.mean()) + 10 + 2 * np.eye(800))
    found = ridge.left_out(ridge.LinearKernel(matrix), targets, 2.0, rng)
    assert found == pytest.approx(targets - inverse @ targets / inverse.diagonal()[:, None], abs=tolerance)


def test_many_small_classes_draw_no_warning_from_the_forest():
    data = papers([f"t{number % 20}" for number in range(60)])
    with warnings.catch_warnings(record=True, action="always") as said:
        resolve_filter("auto", n_jobs=2).fit(data.examples, data.labels)
    assert [str(each.message) for each in said] == []


def test_an_interrupted_audit_says_nothing_of_its_threads(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(auto, "rules_opinion", interrupt)
    data = papers(COINS)
    with warnings.catch_warnings(record=True, action="always") as said:
        with pytest.raises(KeyboardInterrupt):
            resolve_filter("auto", n_jobs=2).fit(data.examples, data.labels)
        gc.collect()
    assert [str(each.message) for each in said] == []
