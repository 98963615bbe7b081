"""Options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from pyilp.cluster.limits import PARTITION_ROWS
from pyilp.engine.limits import INFERENCE_LIMIT
from pyilp.methods import LEARNERS

Command = Callable[..., Any]

OUTPUT_FILE = click.Path(dir_okay=False, readable=False)


def _table_option(flag: str, keyword: str, metavar: str, text: str) -> Callable[[Command], Command]:
    return click.option(flag, keyword, multiple=True, metavar=metavar, help=f"{text} Can be repeated.")


# Keyed by the keyword of `pyilp.load` that each one sets.
_READING = {
    "target": click.option(
        "--target",
        metavar="[TABLE.]COLUMN|NAME/ARITY",
        help="Where the labels are, for tables and for Prolog files without declarations.",
    ),
    "task": click.option(
        "--task",
        type=click.Choice(["classification", "regression"]),
        help="Whether the labels are classes or quantities. Measurements are regression without it.",
    ),
    "extra_files": click.option(
        "--with", "extra_files", multiple=True, metavar="FILE", help="A further Prolog file to load."
    ),
    "encoding": click.option("--encoding", default="utf-8", show_default=True, help="The files' encoding."),
    "sandbox": click.option(
        "--sandbox/--no-sandbox",
        default=True,
        show_default=True,
        help="Keep Prolog code from files and programs. Turn this off only for code that you trust.",
    ),
    "inference_limit": click.option(
        "--inference-limit",
        type=click.IntRange(min=1),
        default=INFERENCE_LIMIT,
        show_default=True,
        metavar="N",
        help="The most inferences that one test may take on one example.",
    ),
    "on_error": click.option(
        "--on-error",
        type=click.Choice(["stop", "fail"]),
        default="stop",
        show_default=True,
        help="What to do when a test loops or throws: stop, or count it as failed.",
    ),
    "schema": click.option("--schema", metavar="NAME", help="The database's schema, if not its default one."),
    "keys": _table_option("--key", "keys", "[TABLE.]COLUMN", "The column that names a table's rows."),
    "links": _table_option("--link", "links", "TABLE.COLUMN=TABLE.KEY", "A column that refers to a row."),
    "ignore": _table_option("--ignore", "ignore", "TABLE|[TABLE.]COLUMN", "A table or column to leave out."),
    "categorical": _table_option(
        "--categorical", "categorical", "[TABLE.]COLUMN", "A column of categories, taken as written."
    ),
    "numeric": _table_option("--numeric", "numeric", "[TABLE.]COLUMN", "A column of numbers."),
    "missing": _table_option(
        "--missing", "missing", "TEXT", "A cell that means no value, in place of ?, NA."
    ),
    "decimal": click.option("--decimal", type=click.Choice([".", ","]), help="The tables' decimal mark."),
    "date_format": click.option("--date-format", metavar="FORMAT", help="How dates are written: %d/%m/%Y."),
    "as_of": click.option(
        "--as-of", metavar="TABLE.COLUMN|none", help="Each example's moment. Only earlier rows count."
    ),
    "times": _table_option("--time", "times", "TABLE.COLUMN|TABLE.none", "When a table's rows became known."),
    "smiles": _table_option("--smiles", "smiles", "[TABLE.]COLUMN", "A column of molecules."),
    "first_year": click.option(
        "--first-year", type=int, metavar="YEAR", help="The earliest year that two digits can stand for."
    ),
}


def reading_options(command: Command) -> Command:
    """Add the options that say how to read DATA. They arrive as `reading`, keywords for `pyilp.load`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> Any:
        reading = {name: arguments.pop(name) for name in _READING}
        return command(reading=reading, **arguments)

    decorated: Command = gathered
    for option in reversed(_READING.values()):
        decorated = option(decorated)
    return decorated


scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler."
)


def cluster_options(command: Command) -> Command:
    """Add those of a run on a cluster. They arrive as `cluster`, keywords for its function, or empty without one."""

    @scheduler_option
    @click.option(
        "--partition-rows",
        type=int,
        metavar="N",
        help=f"On a cluster, about how many rows a worker loads at once.  [default: {PARTITION_ROWS}]",
    )
    @functools.wraps(command)
    def gathered(scheduler: str | None, partition_rows: int | None, **arguments: Any) -> Any:
        if scheduler is None and partition_rows is not None:
            raise click.UsageError("--partition-rows is for a cluster, so give --scheduler too.")
        given = {"scheduler": scheduler, "partition_rows": partition_rows}
        return command(
            cluster={name: value for name, value in given.items() if value is not None}, **arguments
        )

    return gathered


def _nonzero(ctx: click.Context, parameter: click.Parameter, jobs: int) -> int:
    if jobs == 0:
        raise click.BadParameter("give a number of cores, or -1 for all of them.")
    return jobs


def jobs_option(default: int | None = 1) -> Callable[[Command], Command]:
    return click.option(
        "--jobs",
        type=int,
        default=default,
        show_default=True,
        metavar="N",
        callback=_nonzero,
        help="Cores to use; -1 is all. The result is the same.",
    )


data_argument = click.argument("path", metavar="DATA")
learner_option = click.option(
    "--learner", default="tilde", show_default=True, metavar="L", help=f"{', '.join(LEARNERS)}."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
prolog_option = click.option(
    "--prolog", is_flag=True, help="Print a model of tables with Prolog's tests, and not in words."
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    metavar="N",
    help="Seed for every random choice.",
)
by_row_number_option = click.option(
    "--by-row-number",
    is_flag=True,
    help="Vouch that the rows of a table without a key have not moved, for decisions without fingerprints.",
)
