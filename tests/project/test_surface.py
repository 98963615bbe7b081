"""surface.txt lists the public names and flags.

What the user docs show keeps working, unless users gain from the break and CHANGELOG.md has the upgrade step.
"""

import inspect
from pathlib import Path

import click

import pyilp
from pyilp.cli.main import cli

LISTED = Path(__file__).with_name("surface.txt")


def described(name, function):
    """A line for the function with its positional order, and one for each keyword, so that more can be added."""
    yield name
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters):
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name}({position}: {parameter.name})"
        elif parameter.kind is parameter.KEYWORD_ONLY:
            yield f"{name}({parameter.name}=)"


def is_ours(item):
    return inspect.isfunction(item) and item.__module__.startswith("pyilp")


def python_surface():
    for module in (pyilp, pyilp.filters, pyilp.evaluation):
        for short in module.__all__:
            name, item = f"{module.__name__}.{short}", getattr(module, short)
            if not inspect.isclass(item):
                yield from described(name, item)
            elif hasattr(item, "fit"):
                yield from described(name, item)
                for member, method in inspect.getmembers(item, is_ours):
                    if not member.startswith("_"):
                        yield from described(f"{name}.{member}", method)
            else:
                yield name


def command_surface(command=cli, name="pyilp"):
    yield name
    for parameter in command.params:
        yield from (
            f"{name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-"
        )
    if isinstance(command, click.Group):
        for sub in command.list_commands(None):
            yield from command_surface(command.get_command(None, sub), f"{name} {sub}")


def test_nothing_public_is_removed_or_added_by_accident():
    listed, offered = set(LISTED.read_text().splitlines()), {*python_surface(), *command_surface()}
    assert sorted(listed - offered) == [], "these were released: keep them, or give the upgrade step"
    assert sorted(offered - listed) == [], "these are new: list them if they are meant to stay"


def test_results_keep_their_documented_members(examples_dir):
    data = pyilp.load(examples_dir / "dishes.pl")
    members = {
        data: "examples labels all_examples classes name notes to_prolog close",
        data.examples: "ids shape to_frame",
        (
            found := pyilp.audit(data, "R")
        ): "table to_csv labels flagged doubtful noise_interval scores suggested decided noise_rate "
        "confusion model data filter_name relabel notes",
        found.model: "classes_ n_nodes_ error_estimate_",
    }
    assert [
        name for item, names in members.items() for name in names.split() if not hasattr(item, name)
    ] == []
