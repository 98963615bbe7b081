import numpy as np
import pandas as pd

from pyilp.evaluation.folds import assign_folds


def test_folds_are_stratified_even_with_a_class_of_one():
    labels = np.repeat(["a", "b", "c"], [264, 128, 1])
    folds = assign_folds(labels, np.arange(393), 10, seed=0)
    counts = pd.crosstab(folds, labels, margins=True).iloc[:-1]
    assert (counts.max() - counts.min()).max() == 1
    assert (folds != assign_folds(labels, np.arange(393), 10, seed=1)).any()


def test_a_group_stays_in_one_fold_and_folds_stay_even():
    rng = np.random.default_rng(0)
    groups = pd.factorize(rng.integers(0, 40, 200))[0]
    folds = assign_folds(rng.integers(0, 2, 200), groups, 5, seed=0)
    assert pd.Series(folds).groupby(groups).nunique().max() == 1
    assert np.ptp(np.bincount(folds, minlength=5)) <= 2
