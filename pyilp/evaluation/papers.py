"""The figures that the two papers print, to stand beside a preset's own."""

from importlib.resources import files

import pandas as pd

CITATIONS = {
    "verbaeten2002": "Verbaeten and Cardoen, Techniques for Identifying Mislabeled Training Examples in ILP "
    "Classification Problems, report CW 347, K.U. Leuven, 2002",
    "nazari2018": "Nazari, Nazari, Danish and Kang, Evaluation of Class Noise Impact on Performance of "
    "Machine Learning Algorithms, 2018",
}
PREFIX = "paper_"


def printed_figures(preset: str) -> pd.DataFrame:
    """A column per measure, indexed by learner, filter, data set (if the paper has several) and noise."""
    with files(__package__).joinpath(f"{preset}.csv").open(encoding="utf-8") as file:
        wide = pd.read_csv(file, comment="#")
    keys = [name for name in ("learner", "filter", "dataset") if name in wide]
    long = wide.melt([*keys, "measure"], var_name="noise").astype({"noise": int})
    return long.pivot(index=[*keys, "noise"], columns="measure", values="value")


def with_printed_figures(summary: pd.DataFrame, preset: str) -> pd.DataFrame:
    """Add a `paper_` column for each measure that the preset's paper prints."""
    printed = printed_figures(preset)
    measures = [name for name in summary if name in printed]
    return summary.join(printed[measures].add_prefix(PREFIX), on=printed.index.names)


def differences(summary: pd.DataFrame) -> pd.DataFrame:
    """Mean absolute difference from the paper: a row per measure, a column per level and one for "all"."""
    measures = [name.removeprefix(PREFIX) for name in summary if name.startswith(PREFIX)]
    gaps = pd.DataFrame(
        {name: (summary[name] - summary[PREFIX + name]).abs() for name in measures}, summary.index
    )
    return gaps.groupby(summary["noise"]).mean().T.assign(all=gaps.mean()).dropna(how="all")
