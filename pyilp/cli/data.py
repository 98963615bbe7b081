"""Loading DATA for a command."""

from typing import TYPE_CHECKING, Any

import click

from pyilp.engine.session import warm_up

if TYPE_CHECKING:
    from pyilp.dataset import Dataset


def load_data(path: str, reading: dict[str, Any]) -> "Dataset":
    """Load a task, and say on stderr what was inferred or left out."""
    warm_up()
    from pyilp.readers.loading import load

    data = load(path, **reading)
    show_notes(data)
    return data


def show_notes(data: "Dataset") -> None:
    for note in data.notes:
        show_note(note)


def show_note(note: str) -> None:
    click.echo(f"note: {note}", err=True)
