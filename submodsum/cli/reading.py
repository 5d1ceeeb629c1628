"""The options of every command that reads an annotation."""

import functools
from collections.abc import Callable
from typing import Any

import click

from submodsum.cli.options import FILE

_OPTIONS = {
    "format": click.option("--format", help="The annotation's format.  [default: by content]"),
    "keywords": click.option(
        "--keywords", type=FILE, help="The VISIOCITY keyword file.  [default: the one beside it]"
    ),
    "ratings": click.option("--ratings", type=FILE, help="Ratings of the concepts, from 0 to 10."),
    "unit_seconds": click.option(
        "--unit-seconds", type=float, help="The length of a unit, where the file gives none."
    ),
}


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them over as `reading`: keywords for `read_annotation`."""

    @functools.wraps(command)
    def with_reading(**arguments: Any) -> None:
        command(reading={name: arguments.pop(name) for name in _OPTIONS}, **arguments)

    for option in reversed(_OPTIONS.values()):
        option(with_reading)
    return with_reading
