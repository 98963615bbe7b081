"""The default audit on molecules beside cleanlab with a forest on Morgan counts, on the same labels.

Run as `python -m benchmarks.molecules [flips] [natural] [cost]`.
"""

import argparse
import warnings

import numpy as np
import pandas as pd
from rdkit import Chem, rdBase
from rdkit.Chem import rdFingerprintGenerator
from scipy import sparse
from sklearn.metrics import average_precision_score, f1_score

import pyilp
from benchmarks.processes import PYILP, usage_of
from benchmarks.reproductions import DATA, show
from benchmarks.rival import rival
from pyilp.methods import resolve_filter

BBBP = DATA / "smiles" / "bbbp"
NATURAL = [DATA / "natural" / name for name in ("bbbp_b3db", "hts_gpcr3")]


def both_sides(folder):
    """pyilp's Dataset, and for its labelled examples the rival's counts: radius 2, folded to 2,048 columns."""
    data = pyilp.load(folder, target="label")
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    with rdBase.BlockLogs():
        molecules = map(Chem.MolFromSmiles, pd.read_csv(folder / "data.csv")["smiles"][data.labelled])
        counts = np.array([morgan.GetCountFingerprintAsNumPy(each) for each in molecules], dtype=np.float32)
    return data, sparse.csr_matrix(counts)


def audits(data, counts, labels, seed):
    """For each side, the suspicion of each label and whether it is flagged."""
    found = resolve_filter("auto", seed=seed).fit(data.examples, labels)
    return {"pyilp": (found.scores_, found.flagged_), "rival": rival().audit(counts, labels, seed)}


def flips(seeds):
    (data, counts), rows = both_sides(BBBP), []
    for seed in seeds:
        labels = rival().flip(data.labels, 0.2, seed)
        wrong, row = labels != data.labels, {}
        for side, (scores, flagged) in audits(data, counts, labels, seed).items():
            row |= {
                f"{side} AP": average_precision_score(wrong, scores),
                f"{side} F1": f1_score(wrong, flagged),
            }
        rows.append(row)
    table = pd.DataFrame(rows, index=[f"seed {seed}" for seed in seeds])
    show(pd.concat([table, table.mean().to_frame("mean").T]))


def natural(seeds):
    """Only the examples with a later label are scored. In hts_gpcr3, those are the retested hits."""
    rows = []
    for folder in NATURAL:
        data, counts = both_sides(folder)
        truth = pd.read_csv(folder / "answers" / "truth.csv")["true_label"].to_numpy()[data.labelled]
        known = ~np.isnan(truth)
        wrong = (truth != data.labels)[known]
        for seed in seeds:
            for side, (scores, _) in audits(data, counts, data.labels, seed).items():
                tenth = np.argsort(-scores[known], kind="stable")[: len(wrong) // 10]
                row = {"data": folder.name, "side": side, "wrong": wrong.mean()}
                row |= {"AP": average_precision_score(wrong, scores[known]), "top tenth": wrong[tenth].mean()}
                rows.append(row)
    show(pd.DataFrame(rows).groupby(["data", "side"]).mean())


def cost(_):
    command = [*PYILP, "audit", "--target", "label"]
    usages = {folder.name: usage_of([*command, folder])[:2] for folder in (BBBP, NATURAL[1])}
    show(pd.DataFrame(usages, index=["CPU seconds", "MB"]).T, 1)


def main():
    parts = {"flips": flips, "natural": natural, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    warnings.simplefilter("ignore")
    for part in arguments.parts or parts:
        print(f"== {part}", flush=True)
        parts[part](range(arguments.seeds))


if __name__ == "__main__":
    main()
