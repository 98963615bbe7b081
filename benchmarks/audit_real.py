"""The default audit beside the rival on real tables, with the same flips.

Run as `python -m benchmarks.audit_real [flips] [other-flips] [unflipped] [shuffled] [natural] [uci] [cost]`.
"""

import argparse
import itertools
import warnings

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score, confusion_matrix, f1_score

from benchmarks.audit_fold import calibration_error
from benchmarks.processes import PYILP, rivals_usage, usage_of
from benchmarks.reproductions import DATA, show, uci_tables
from benchmarks.rival import both_sides, rival, source_and_options
from pyilp.methods import resolve_filter

SEEDS = range(5)
NATURAL = ("defects_activemq", "defects_jruby", "music_crowd")


def relational():
    return sorted((DATA / "relational").iterdir())


def flip_pair(matrix, y, seed):
    """A fifth of the labels of the two classes that a forest confuses most trade places."""
    forest = RandomForestClassifier(oob_score=True, random_state=0).fit(matrix, y)
    confused = confusion_matrix(y, forest.oob_decision_function_.argmax(axis=1))
    a, b = np.unravel_index(np.triu(confused + confused.T + 1, 1).argmax(), confused.shape)
    members, noisy = np.flatnonzero(np.isin(y, [a, b])), y.copy()
    chosen = np.random.default_rng(seed).choice(members, len(members) // 5, replace=False)
    noisy[chosen] = a + b - y[chosen]
    return noisy


def labels_for(path, noise, seed):
    """The labels to audit, and which of them are wrong."""
    _, matrix, y = both_sides(path)
    if noise == "natural":
        truth = pd.read_csv(path / "answers" / "truth.csv")["true_label"]
        return y, (truth != pd.read_csv(path / "data.csv")["label"]).to_numpy()
    if noise == "shuffled":
        return np.random.default_rng(seed).permutation(y), np.zeros(len(y), dtype=bool)
    noisy = flip_pair(matrix, y, seed) if noise == "pair" else rival().flip(y, noise / 100, seed)
    return noisy, noisy != y


def one_set(path, noises, seeds):
    warnings.simplefilter("ignore")
    (data, matrix, _), rows = both_sides(path), []
    for noise, seed in itertools.product(noises, seeds):
        labels, wrong = labels_for(path, noise, seed)
        found = resolve_filter("auto", seed=seed).fit(data.examples, labels)
        low, high = found.noise_interval_
        row = {"data": path.stem, "noise": str(noise), "flagged": found.flagged_.mean()}
        row |= {"scores": found.scores_, "wrong": wrong, "top score": found.scores_.max()}
        if noise != "shuffled":
            scores, flagged = rival().audit(matrix, labels, seed)
            row["rival flagged"] = flagged.mean()
        if wrong.any():
            row |= {
                "AP": average_precision_score(wrong, found.scores_),
                "rival AP": average_precision_score(wrong, scores),
            }
            row |= {"F1": f1_score(wrong, found.flagged_), "doubtful F1": f1_score(wrong, found.doubtful_)}
            row |= {"rival F1": f1_score(wrong, flagged), "rate error": abs(found.noise_rate_ - wrong.mean())}
            row |= {
                "in interval": low <= wrong.mean() <= high,
                "ECE of a run": calibration_error(found.scores_, wrong),
            }
        rows.append(row)
    return rows


def compare(paths, noises, jobs, seeds=SEEDS):
    found = Parallel(n_jobs=jobs)(delayed(one_set)(path, noises, seeds) for path in paths)
    runs = pd.DataFrame(itertools.chain.from_iterable(found))
    for noise, some in runs.groupby("noise", sort=False):
        table = some.drop(columns=["noise", "scores", "wrong"]).groupby("data").mean()
        if "AP" in table:
            pooled = some.groupby("data")[["scores", "wrong"]]
            table["ECE"] = pooled.apply(lambda runs: calibration_error(*map(np.hstack, runs.to_numpy().T)))
        print(f"noise: {noise}. Runs with over 2 % flagged: {(some['flagged'] > 0.02).sum()} of {len(some)}")
        show(pd.concat([table, table.mean().to_frame("mean").T]))


def cost():
    """The least of three runs each, taken in turns, since other work on the machine can only add."""
    rows = {}
    for folder in relational():
        source, options = source_and_options(folder)
        flags = ["--target", options["target"], "--key", *options["keys"]]
        flags += [part for link in options["links"] for part in ("--link", link)]
        runs = [(usage_of([*PYILP, "audit", source, *flags]), rivals_usage(folder)) for _ in range(3)]
        ours, theirs = map(min, zip(*runs, strict=True))
        ratio = ours.seconds / theirs.seconds
        rows[folder.name] = {
            "seconds": ours.seconds,
            "rival": theirs.seconds,
            "ratio": ratio,
            "MB": ours.megabytes,
        }
    table = pd.DataFrame(rows).T
    table.loc["geometric mean"] = np.exp(np.log(table).mean())
    show(table, 2)


def main():
    parts = {
        "flips": lambda jobs: compare(relational(), [20], jobs),
        "other-flips": lambda jobs: compare(relational(), [5, 10, "pair"], jobs),
        "unflipped": lambda jobs: compare(relational(), [0], jobs),
        "shuffled": lambda jobs: compare(uci_tables(), ["shuffled"], jobs),
        "natural": lambda jobs: compare([DATA / "natural" / name for name in NATURAL], ["natural"], jobs),
        "uci": lambda jobs: compare(uci_tables(), [20], jobs),
        "cost": lambda jobs: cost(),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    for part in arguments.parts or parts:
        print(f"== {part}", flush=True)
        parts[part](arguments.jobs)


if __name__ == "__main__":
    main()
