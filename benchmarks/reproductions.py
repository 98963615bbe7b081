"""How far the two presets land from their papers, and whether the papers' findings show.

Run as `python -m benchmarks.reproductions [verbaeten2002] [nazari2018] [tilde]`.
"""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd

from pyilp.evaluation import study
from pyilp.evaluation.papers import differences

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def verbaeten2002(**running: Any) -> None:
    result = study(DATA / "ace" / "bongard-keys", preset="verbaeten2002", repeats=3, **running)
    print(f"{result.runs['fits'].sum()} fits. Mean absolute difference from the paper:")
    show(differences(result.summary)["all"])
    measures = ["pct_filtered", "p_e1", "p_e2", "nodes", "accuracy"]
    paired = [column for name in measures for column in (name, f"paper_{name}")]
    means = result.summary.groupby("filter", sort=False)[paired].mean()
    print("Means over the noise levels:")
    show(means)
    print(f"drops most: {means['pct_filtered'].idxmax()}; smallest trees: {means['nodes'].idxmin()}")
    print(f"lowest P(E1): {means['p_e1'].idxmin()}; highest P(E2): {means['p_e2'].idxmax()}")


def nazari2018(**running: Any) -> None:
    summary = study(uci_tables(), preset="nazari2018", repeats=10, **running).summary
    print("Mean absolute difference from the paper in points of accuracy, by noise level:")
    show(100 * differences(summary).loc["accuracy"])
    for column in ("accuracy", "paper_accuracy"):
        print(f"{column} in percent:")
        show(100 * summary.pivot_table(column, "dataset", ["learner", "noise"], sort=False), 1)
    for column in ("ela", "paper_ela"):
        losses = summary[summary["noise"] > 0].pivot_table(column, ["noise", "dataset"], "learner")
        print(f"Data sets on which each learner has the best {column}:")
        show(losses.idxmin(axis=1).groupby("noise").value_counts().unstack(fill_value=0))


def tilde(**running: Any) -> None:
    result = study(
        uci_tables(), preset="nazari2018", learners=["tilde", "tree"], noise=[0], repeats=10, **running
    )
    accuracies = 100 * result.summary.pivot_table("accuracy", "dataset", "learner")
    print("Accuracy in percent at 0 % noise:")
    show(pd.concat([accuracies, accuracies.mean().to_frame("mean").T]), 1)


def uci_tables() -> list[Path]:
    return sorted((DATA / "uci").glob("*.csv"))


def show(table: pd.DataFrame | pd.Series, decimals: int = 3) -> None:
    print(table.round(decimals).to_string(), end="\n\n")


def main() -> None:
    parts = {part.__name__: part for part in (verbaeten2002, nazari2018, tilde)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; default all")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the studies' folders here, and resume them"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part {unknown.pop()}")
    for name in arguments.parts or parts:
        print(f"== {name}")
        parts[name](n_jobs=arguments.jobs, folder=arguments.keep and arguments.keep / name)


if __name__ == "__main__":
    main()
