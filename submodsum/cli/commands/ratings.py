"""`submodsum ratings`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import FILE, PATH, json_option
from submodsum.cli.reading import reading_files, reading_options
from submodsum.cli.terminal import note, print_json


@click.command()
@click.argument("annotation", type=PATH)
@click.option(
    "-o", "--output", type=FILE, help="A new .csv, .tsv or .xlsx file.  [default: ratings.csv]"
)
@json_option
@reading_options
def command(annotation: Path, output: Path | None, as_json: bool, reading: dict[str, Any]) -> None:
    """Write a table of the concepts, to rate in a spreadsheet and pass back as --ratings.

    ANNOTATION may be a folder: the table then serves all its videos. With --json, a file is
    written only if -o names one.
    """
    from submodsum.io.annotations.folders import read_annotations
    from submodsum.io.annotations.ratings import ratings_table
    from submodsum.io.files import check_output
    from submodsum.io.tables import write_table

    output = output or (None if as_json else Path("ratings.csv"))
    if output is not None:
        check_output(output, [annotation, *reading_files(reading)])
        if output.suffix.lower() not in ("", ".txt", ".csv", ".tsv", ".xlsx"):
            raise click.UsageError(f"{output}: name a .csv, .tsv or .xlsx file.")
        if output.exists():
            raise click.ClickException(
                f"{output} exists, and may hold your ratings. Name another file with -o, "
                f"and add --ratings {output} to carry them over."
            )
    header, rows = ratings_table(read_annotations(annotation, **reading).values())
    if output is not None:
        write_table(output, header, rows)
        note(
            f"Wrote {len(rows)} concepts to {output}. Rate each from 0 (keep it out) to 10, "
            f"then add --ratings {output} to your command."
        )
    if as_json:
        print_json({"concepts": [dict(zip(header, row, strict=True)) for row in rows]})
