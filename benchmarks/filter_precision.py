"""How well each filter finds flipped labels in the real Bongard set, beside the paper's figures.

Run as `python -m benchmarks.filter_precision`. As in the paper, a filter sees nine tenths of the examples.
"""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import pyilp
from benchmarks.reproductions import DATA
from pyilp.evaluation.papers import printed_figures
from pyilp.filters import make_filter

NOISE_PERCENT = 20
SEEDS = 100
NAMES = ("R", "S(10)", "C(6)", "M(6)", "IS(10)", "IC(6)", "IM(6)", "boosting", "bagging", "saturation")


def measure(data: pyilp.Dataset, name: str, seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    train = np.sort(rng.permutation(len(data.labels))[: round(0.9 * len(data.labels))])
    flipped = rng.permutation(len(train)) < round(len(train) * NOISE_PERCENT / 100)
    labels = np.where((data.labels[train] == "pos") != flipped, "pos", "neg")
    learner = pyilp.TildeClassifier(heuristic="gainratio")
    fitted = make_filter(name, learner, random_state=SEEDS + seed).fit(data.examples[train], labels)
    return {
        "flips found": fitted.flagged_[flipped].mean(),
        "correct dropped": fitted.flagged_[~flipped].mean(),
        "average precision": average_precision_score(flipped, fitted.scores_),
        "fits": fitted.n_fits_,
    }


def main() -> None:
    data = pyilp.load(DATA / "ace" / "bongard-keys")
    means = {name: pd.DataFrame(measure(data, name, seed) for seed in range(SEEDS)).mean() for name in NAMES}
    table = pd.DataFrame(means).T
    paper = printed_figures("verbaeten2002").loc["tilde", :, NOISE_PERCENT]
    table["paper: found"], table["paper: dropped"] = 1 - paper["p_e2"], paper["p_e1"]
    print(f"Bongard with {NOISE_PERCENT} % of labels flipped, means over {SEEDS} seeds")
    print(table.round(3).round({"fits": 0}).to_string(na_rep=""))


if __name__ == "__main__":
    main()
