"""`submodsum gen-gt`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.generating import generating_options
from submodsum.cli.options import FILE, json_option
from submodsum.cli.reading import reading_options


@click.command("gen-gt")
@click.argument("annotation", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=FILE,
    default="references.json",
    show_default=True,
    help="The file to write.",
)
@generating_options
@reading_options
@json_option
def command(
    annotation: Path,
    output: Path,
    generating: dict[str, Any],
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    """Generate good and different reference summaries from an annotation."""
    from submodsum.cli.overview import print_overview
    from submodsum.cli.terminal import note, print_json, progress_bar
    from submodsum.io.annotations.read import read_annotation
    from submodsum.io.files import check_output
    from submodsum.io.references import references_document, write_references

    check_output(output, [annotation, reading["keywords"], reading["ratings"]])
    video = read_annotation(annotation, **reading)

    from submodsum.references.generate import generate_references
    from submodsum.references.overview import overview

    if not video.is_rated:
        note("The concepts have no ratings, so none counts for more. Give them with --ratings.")
    if not video.timeline.timed:
        note("The units have no durations, so times are in units. Give them with --unit-seconds.")
    with progress_bar("Generating references") as progress:
        references = generate_references(video, progress=progress, **generating)
    write_references(references, output)
    rows = overview(references, video)
    if as_json:
        print_json(references_document(references) | {"output": str(output), "overview": rows})
    else:
        title = (
            f"Wrote {len(references)} references of {video.video} to {output}. Means, in percent:"
        )
        print_overview(rows, title, references.time_unit)
