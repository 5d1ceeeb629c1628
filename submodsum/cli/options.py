"""Options that mean the same in every command."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    help="The same input and seed give the same output.",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(min=1),
    help="How many processes to use. The result does not depend on it.  [default: one per core]",
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Run on a Dask cluster: a scheduler's address, or 'local'."
)


def bundle(
    name: str,
    options: Mapping[str, Decorator],
    finish: Callable[[dict[str, Any], dict[str, Any]], Any] = lambda values, others: values,
) -> Decorator:
    """Add several options to a command, and hand their values over as the one argument `name`.

    `finish` makes that argument from the values, and may look at the command's other arguments.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_bundle(**arguments: Any) -> None:
            values = {key: arguments.pop(key) for key in options}
            command(**{name: finish(values, arguments)}, **arguments)

        for option in reversed(list(options.values())):
            option(with_bundle)
        return with_bundle

    return decorate
