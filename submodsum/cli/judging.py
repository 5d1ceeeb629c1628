"""The options of the commands that read summaries and judge them."""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import Command, bundle, seed_option

PATH = click.Path(exists=True, path_type=Path)

SUMMARY_OPTIONS = {
    "form": click.option(
        "--form",
        type=click.Choice(["units", "intervals", "frames", "mask", "scores"]),
        help="What a summary's numbers are.  [default: by content]",
    ),
    "stride": click.option(
        "--stride", type=click.IntRange(min=1), help="Scores or a mask are for every N-th frame."
    ),
}
_JUDGING_OPTIONS = {
    "budget": click.option(
        "--budget",
        help="The length to judge at.  [default: the summary's own; scores get 5%, or on a "
        "data set of frames 15% or the length of its generated references]",
    ),
    "pooling": click.option(
        "--pooling",
        type=click.Choice(["mean", "sum"]),
        default="mean",
        show_default=True,
        help="How frame scores make a segment's value.",
    ),
    "solver": click.option(
        "--solver",
        type=click.Choice(["knapsack", "greedy"]),
        default="knapsack",
        show_default=True,
        help="How segments are chosen by their values.",
    ),
    "concept_matching": click.option(
        "--concept-matching/--no-concept-matching",
        default=None,
        help="Add CM.  [default: without ratings, for up to 10 references]",
    ),
    "trials": click.option(
        "--trials", type=int, default=100, show_default=True, help="Draws of the random baseline."
    ),
    "seed": seed_option,
}


def judging_options(command: Command) -> Command:
    """Hand over `parsing`, keywords for `read_summaries`, and `judging`, those for `evaluate`."""

    def with_fps(values: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
        return values | {"fps": others["reading"]["fps"]}

    with_judging = bundle("judging", _JUDGING_OPTIONS)(command)
    return bundle("parsing", SUMMARY_OPTIONS, with_fps)(with_judging)


def check_new_output(output: Path, inputs: list[Path | None]) -> None:
    """Refuse an output that would replace an input, a file in an input folder, or handwork."""
    from submodsum.io.files import check_output
    from submodsum.io.handwork import spare_handwork

    check_output(output, inputs)
    spare_handwork(output)
    for folder in filter(None, inputs):
        if output.exists() and output.resolve().is_relative_to(folder.resolve()):
            raise click.ClickException(f"{output} is among the inputs. Name another output.")
