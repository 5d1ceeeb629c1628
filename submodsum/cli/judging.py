"""The options and the table of the commands that judge summaries."""

import shutil
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.options import Command, bundle, seed_option
from submodsum.cli.terminal import print_table
from submodsum.defaults import TRIALS

if TYPE_CHECKING:
    from submodsum.evaluation.result import Evaluation

EXISTING = click.Path(exists=True, path_type=Path)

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
        "--trials",
        type=int,
        default=TRIALS,
        show_default=True,
        help="Draws of the random baseline.",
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


def print_evaluation(result: "Evaluation") -> None:
    """A table too wide for the terminal goes on below, since folded figures cannot be read."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 1000
    header, rows = result.table()
    columns = list(zip(header, *rows, strict=True))
    sizes = [
        3 + max(len(line) for cell in column for line in cell.split("\n")) for column in columns
    ]
    parts = [[0]]
    for index in range(1, len(columns)):
        if len(parts[-1]) > 1 and sum(sizes[k] for k in (*parts[-1], index)) > width:
            parts.append([0])
        parts[-1].append(index)
    for part in parts:
        print_table([header[k] for k in part], ([row[k] for k in part] for row in rows))
        click.echo()
    stars = not all(beats for row in result.rows for beats in row.beats_random.values())
    for line in ["* does not beat random"] * stars + result.verdicts:
        click.echo(line)
    click.echo(f"\n{textwrap.fill(f'Protocol: {result.protocol}', min(width, 100))}")
