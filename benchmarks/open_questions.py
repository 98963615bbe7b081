"""The questions that Verbaeten and Cardoen (2002) leave open: other filters, relabelling, ensembles, data size.

Run as `python -m benchmarks.open_questions`. Every row has the same folds and flips.
"""

import warnings

import pandas as pd

import pyilp
from benchmarks.reproductions import show
from pyilp.bongard import generate_bongard
from pyilp.evaluation import study
from pyilp.filters import make_filter
from pyilp.readers.loading import load_text

SIZES = (200, 400, 2000)
NOISE_PERCENT = 30
DROPPING = ["none", "R", "C(6)", "IM(6)", "IS(10)", "boosting", "bagging", "saturation"]


def main() -> None:
    warnings.simplefilter("ignore")
    data = {str(size): load_text(generate_bongard(size).text, "drawings") for size in SIZES}
    by_tilde = {"none": "none", "IM(6)": make_filter("IM(6)", pyilp.TildeClassifier())}
    parts = {
        "drop": {"filters": DROPPING},
        "relabel": {"filters": ["IM(6)", "bagging"], "relabel": True},
        "drop, by Tilde": {"learners": ["forest"], "filters": by_tilde},
        "": {"learners": ["rules"], "filters": ["none"]},
    }
    summary = pd.concat(
        study(data, noise=[NOISE_PERCENT], folds=10, repeats=5, **settings).summary.assign(action=action)
        for action, settings in parts.items()
    )
    for measure in ("accuracy", "nodes", "p_e1", "p_e2"):
        print(f"{measure} at {NOISE_PERCENT} % noise, by the number of drawings:")
        show(summary.pivot_table(measure, ["learner", "action", "filter"], "dataset", sort=False))


if __name__ == "__main__":
    main()
