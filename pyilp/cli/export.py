from typing import Any

import click

from pyilp.cli.data import load_data
from pyilp.cli.options import data_argument, reading_options
from pyilp.files import write_text


@click.command("export")
@data_argument
@click.option("-o", "--output", metavar="FILE", help="Write the program here, not to stdout.")
@reading_options
def command(path: str, output: str | None, reading: dict[str, Any]) -> None:
    """Write the facts and rules of DATA as plain Prolog, beside which a learned model runs.

    Declarations are left out, each predicate's clauses stand together, and models are keyed by their id.
    """
    data = load_data(path, reading)
    from pyilp.auditing.outputs import guard_outputs

    guard_outputs([output], data)
    if output is None:
        click.echo(data.to_prolog(), nl=False)
    else:
        write_text(output, data.to_prolog(), holding=data.files)
