"""`pyilp study`"""

from pathlib import Path
from typing import Any

import click

from pyilp.cli.data import show_notes
from pyilp.cli.evaluate import groups_option, relabel_option
from pyilp.cli.options import jobs_option, reading_options, scheduler_option, seed_option
from pyilp.files import check_outputs, write_text
from pyilp.methods import LEARNERS
from pyilp.schema import TableSchema


def _names(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[str] | None:
    return [name.strip() for name in ",".join(texts).split(",") if name.strip()] if texts else None


def _levels(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[float] | None:
    levels = _names(ctx, parameter, texts)
    try:
        return None if levels is None else [float(level.removesuffix("%")) for level in levels]
    except ValueError:
        raise click.BadParameter("give percentages with commas between them, such as 0,10,20.") from None


@click.command("study")
@click.argument("paths", metavar="[DATA]...", nargs=-1)
@click.option("-o", "--output", "folder", required=True, metavar="DIR", help="The study's folder.")
@click.option(
    "--preset", metavar="P", help="A paper's design: verbaeten2002 or nazari2018. Options override it."
)
@click.option(
    "--learners",
    multiple=True,
    callback=_names,
    metavar="A,B",
    help=f"Of {', '.join(LEARNERS)}.  [default: tilde]",
)
@click.option(
    "--filters",
    multiple=True,
    callback=_names,
    metavar="A,B",
    help="Filters to compare.  [default: none,IM6; for quantities, none,auto]",
)
@click.option(
    "--noise",
    multiple=True,
    callback=_levels,
    metavar="X,Y",
    help="Levels in percent.  [default: 0,10,20,30]",
)
@click.option("--folds", type=click.IntRange(min=2), metavar="N", help="Folds.  [default: 10]")
@click.option("--repeats", type=click.IntRange(min=1), metavar="N", help="Cross-validations.  [default: 1]")
@click.option(
    "--confuse", nargs=2, multiple=True, metavar="A B", help="Noise labels class A as B. Repeatable."
)
@click.option(
    "--transitions", metavar="FILE", help="Noise follows this CSV matrix, with true classes as rows."
)
@click.option(
    "--attribute-noise", is_flag=True, help="Noise changes a single table's values, not its labels."
)
@click.option(
    "--bayes-risk", type=float, metavar="E", help="The best possible error rate, for the BRM measure."
)
@relabel_option
@groups_option
@reading_options
@seed_option
@jobs_option(default=-1)
@scheduler_option
def command(
    paths: tuple[str, ...],
    folder: str,
    confuse: tuple[tuple[str, str], ...],
    transitions: str | None,
    attribute_noise: bool,
    groups: str | None,
    reading: dict[str, Any],
    jobs: int,
    **settings: Any,
) -> None:
    """Add noise to the training folds of each DATA, and compare learners and filters.

    Writes runs.csv, summary.csv and report.html to DIR. Run the same command again to resume.
    """
    if groups is not None and not paths:
        raise click.UsageError("--groups needs DATA.")
    from pyilp.evaluation import study
    from pyilp.evaluation.folder import FILES, REPORT, RUNS, SUMMARY, predates_molecules
    from pyilp.evaluation.groups import load_grouped

    noise_model = _noise_model(confuse, transitions, attribute_noise, reading["encoding"])
    if Path(folder).is_dir():
        inputs = [name for name in (*paths, groups, transitions) if name]
        check_outputs([folder, *(Path(folder, name) for name in FILES)], inputs)
    loaded = [load_grouped(path, groups, reading) for path in paths]
    for number, (data, _) in enumerate(loaded):
        if isinstance(data.schema, TableSchema) and data.schema.molecules and predates_molecules(folder):
            loaded[number] = load_grouped(paths[number], groups, reading | {"smiles": ("none",)})
    for data, _ in loaded:
        show_notes(data)
    try:
        result = study(
            [data for data, _ in loaded] or None,
            groups=[example_groups for _, example_groups in loaded] or None,
            noise_model=noise_model,
            folder=folder,
            n_jobs=jobs,
            **settings,
        )
    except KeyboardInterrupt:
        click.echo("\nThe finished folds are kept. Run the same command again to resume.", err=True, nl=False)
        raise
    from pyilp.report.study.page import study_report, study_text

    write_text(Path(folder, REPORT), study_report(result))
    click.echo(f"{study_text(result)}\n\nWrote {REPORT}, {SUMMARY} and {RUNS} to {folder}")


def _noise_model(
    confuse: tuple[tuple[str, str], ...], transitions: str | None, attribute_noise: bool, encoding: str
) -> Any:
    from pyilp.evaluation.design import ATTRIBUTES, FLIP
    from pyilp.evaluation.transitions import read_transitions

    if bool(confuse) + (transitions is not None) + attribute_noise > 1:
        raise click.UsageError("choose one of --confuse, --transitions and --attribute-noise.")
    if len(dict(confuse)) < len(confuse):
        raise click.UsageError("--confuse gives a class one target. For more, use --transitions.")
    if transitions is not None:
        return read_transitions(transitions, encoding)
    return dict(confuse) or (ATTRIBUTES if attribute_noise else FLIP)
