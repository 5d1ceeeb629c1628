"""Options that mean the same in every command."""

from pathlib import Path

import click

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
