"""`submodsum gen-gt`"""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.generating import generating_options
from submodsum.cli.options import PATH, cluster_option, json_option, workers_option
from submodsum.cli.reading import reading_files, reading_options
from submodsum.cli.terminal import note, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from submodsum.annotations.model import Annotation
    from submodsum.io.exports.write import Export


@click.command("gen-gt")
@click.argument("annotation", type=PATH)
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="A .json, .csv, .xlsx, .npy or .h5 file. For several videos: a folder, or one .h5 or "
    ".csv file.  [default: references.json, or the folder references]",
)
@click.option(
    "--to",
    type=click.Choice(["json", "csv", "npy", "h5", "visiocity"], case_sensitive=False),
    help="The format to write.  [default: as the output's suffix says]",
)
@click.option(
    "--features",
    type=PATH,
    help="Features for the h5 file: .npz, .npy or .h5, or a folder with a file for each video.",
)
@click.option("--stride", type=int, help="Frames between the h5 file's picks.  [default: 15]")
@generating_options
@reading_options
@workers_option
@cluster_option
@json_option
def command(
    annotation: Path,
    output: str | None,
    generating: dict[str, Any],
    reading: dict[str, Any],
    workers: int | None,
    cluster: str | None,
    as_json: bool,
    **writing: Any,
) -> None:
    """Generate good and different reference summaries from an annotation.

    ANNOTATION may also be a folder, or a file that holds many videos. They then run in parallel,
    and a second run redoes only what has changed.
    """
    from submodsum.io.annotations.folders import AnnotationFile
    from submodsum.io.annotations.options import ReadOptions
    from submodsum.io.exports.write import SUFFIXES, Export, format_of

    export = Export.for_path(output, **writing)
    drafts = {} if annotation.is_dir() else AnnotationFile(annotation).read(ReadOptions(**reading))
    to_folder = output is not None and (output.endswith(("/", os.sep)) or Path(output).is_dir())
    if len(drafts) == 1 and (not to_folder or export.to == "visiocity"):
        path = Path(output or f"references{SUFFIXES[export.to][0]}")
        if writing["to"] is None and format_of(path) is None and path.suffix[1:2].isalpha():
            raise click.UsageError(f"{path}: name a .json, .csv, .xlsx, .npy or .h5 file.")
        inputs = [annotation, *reading_files(reading)]
        _one_video(drafts.popitem()[1].build(), path, inputs, export, generating, as_json)
        return

    if output is not None and Path(output).is_file():
        export.check(Path(output), [annotation])

    from submodsum.batch.dataset import generate_dataset
    from submodsum.cli.datasets import report_dataset

    with progress_bar("Videos") as progress:
        run = generate_dataset(
            drafts or annotation,
            output or "references",
            reading=reading,
            workers=workers,
            cluster=cluster,
            progress=progress,
            **writing,
            **generating,
        )
    report_dataset(run, as_json)


def _one_video(
    video: Annotation,
    output: Path,
    inputs: list[Any],
    export: Export,
    generating: dict[str, Any],
    as_json: bool,
) -> None:
    from submodsum.io.references import references_document

    export = export.for_video(video.video)
    export.check(output, [*inputs, export.features])
    frames = export.frames(video)

    from submodsum.references.generate import fulfil
    from submodsum.references.overview import overview
    from submodsum.references.request import Request

    if not video.is_rated and generating["model"] is None:
        note("The concepts have no ratings, so none counts for more. Give them with --ratings.")
    if not video.timeline.timed:
        note("The units have no durations, so times are in units. Give them with --unit-seconds.")
    with progress_bar("Generating references") as progress:
        references, terms = fulfil(Request(**generating), video, progress)
    export.write(references, video, frames, output)
    rows = overview(references, terms)
    if as_json:
        print_json(references_document(references) | {"output": str(output), "overview": rows})
    else:
        title = f"Wrote {len(references)} references of {video.video} to {output}."
        _print_overview(rows, f"{title} Means, in percent:", references.time_unit)


def _print_overview(rows: dict[str, dict[str, float]], title: str, time_unit: str) -> None:
    columns = list(rows["random"])
    print_table(
        ["", *(time_unit if column == "length" else column for column in columns)],
        (
            [name, *(f"{row[c]:.1f}" if c in row else "-" for c in columns)]
            for name, row in rows.items()
        ),
        title,
    )
