"""The `pyilp` command: finds the subcommand, and turns errors and warnings into plain messages."""

import gc
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any, cast

import click

from pyilp import __version__
from pyilp.cli.passwords import DiscreetGroup
from pyilp.errors import InputError, PyilpError, located

# Each lives in the module of its name, which is imported only when it runs.
COMMANDS = {
    "learn": "Learn a model, print it and write it as a Prolog program.",
    "audit": "Find the mislabeled examples, and learn from the rest.",
    "apply": "Write a copy of the data with labels dropped or corrected.",
    "predict": "Classify examples with a written model.",
    "sql": "Write a model as one SQL query over its tables.",
    "evaluate": "Cross-validate a learner, with or without a filter.",
    "study": "Compare learners and filters under label noise.",
    "check": "Say what was read and what looks wrong.",
    "export": "Write the facts and rules as plain Prolog.",
    "generate": "Make a data set.",
    "demo": "Audit a bundled example from start to finish.",
}


class Commands(DiscreetGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return cast(click.Command, import_module(f"pyilp.cli.{cmd_name}").command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        shown: set[str] = set()

        def show_once(message: Warning | str, *details: object, **more: object) -> None:
            if str(message) not in shown:
                shown.add(str(message))
                click.echo(f"warning: {message}", err=True)

        try:
            with warnings.catch_warnings():
                warnings.showwarning = show_once
                return super().invoke(ctx)
        except PyilpError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        except BrokenPipeError:
            raise
        except OSError as error:
            click.echo(f"error: {located(error.strerror or str(error), error.filename)}.", err=True)
            ctx.exit(1)
        except MemoryError:
            click.echo("error: out of memory. Try a sample of the data, or fewer --jobs.", err=True)
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pyilp")
def cli() -> None:
    """Find mislabeled examples in relational data, and learn a Prolog program from the rest."""


def _reserve_stdout() -> None:
    """Send to stderr whatever bypasses `sys.stdout`, such as the output of a program that a rule starts."""
    results = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = os.fdopen(results, "w")


def main() -> None:
    _reserve_stdout()
    # pyilp spreads its own work. The matrix library's idle threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # Labels may be in any script, whatever the locale.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Imports and loading make many objects and little garbage, so the usual collections only cost time.
    gc.set_threshold(100_000)
    try:
        cli(prog_name="pyilp")
    finally:
        # Python's own last flush would repeat the error of a full disk.
        with suppress(OSError):
            sys.stdout.close()
        gc.freeze()
