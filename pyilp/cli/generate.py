"""`pyilp generate`: make a data set whose wrong labels are known."""

import click

from pyilp.bongard import CONCEPTS, MAX_DRAWINGS, generate_bongard
from pyilp.cli.options import OUTPUT_FILE, seed_option
from pyilp.errors import warn
from pyilp.files import check_outputs, write_text

_CONCEPT_HELP = "\b\nConcepts:\n" + "\n".join(f"  {name:9} {it.meaning}" for name, it in CONCEPTS.items())


def _as_fraction(ctx: click.Context, parameter: click.Parameter, text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if not 0 <= number <= 100:
        raise click.BadParameter(f"give a percentage from 0 to 100, not {text!r}.")
    if 0 < number < 1 and not text.endswith("%"):
        warn(f"--noise {text} is taken as the fraction {100 * number:g} %. For less than 1 %, write {text}%.")
        return number
    return number / 100


@click.command(epilog=_CONCEPT_HELP)
@click.argument("kind", type=click.Choice(["bongard"]), metavar="bongard")
@click.option(
    "-n", "n", type=click.IntRange(1, MAX_DRAWINGS), default=400, show_default=True, help="How many drawings."
)
@click.option(
    "--noise", default="0", metavar="P", callback=_as_fraction, help="Percentage of labels to flip."
)
@click.option(
    "--concept",
    type=click.Choice(list(CONCEPTS)),
    default="paper",
    show_default=True,
    help="What labels mean.",
)
@seed_option
@click.option("-o", "--output", type=OUTPUT_FILE, help="The knowledge base to write.  [default: stdout]")
@click.option("--flipped", type=OUTPUT_FILE, help="Write the ids of the flipped examples here, one a line.")
def command(
    kind: str, n: int, noise: float, concept: str, seed: int, output: str | None, flipped: str | None
) -> None:
    """Make a knowledge base of Bongard drawings: triangles, squares and circles, some inside others."""
    check_outputs([output, flipped], [])
    made = generate_bongard(n, concept=concept, noise=noise, seed=seed)
    if flipped is not None:
        write_text(flipped, "".join(f"{key}\n" for key in made.flipped))
    if output is None:
        click.echo(made.text, nl=False)
    else:
        write_text(output, made.text)
        click.echo(f"Wrote {n} drawings to {output}, {len(made.flipped)} of them with a flipped label.")
