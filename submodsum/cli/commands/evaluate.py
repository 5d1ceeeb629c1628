"""`submodsum evaluate`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.judging import EXISTING, check_new_output, judging_options, print_evaluation
from submodsum.cli.options import FILE, json_option, workers_option
from submodsum.cli.reading import reading_files, reading_options_but_segments
from submodsum.cli.terminal import note, print_json, progress_bar

SEGMENTATIONS = ("uniform", "one-peak", "two-peak", "shuffled")


@click.command()
@click.argument("summaries", metavar="SUMMARY...", nargs=-1, required=True, type=EXISTING)
@click.option("--annotation", type=EXISTING, help="The video's annotation, or a folder of them.")
@click.option("--references", type=EXISTING, help="Summaries to compare with: a file or a folder.")
@click.option("--dataset", type=EXISTING, help="TVSum, SumMe, h5, UT Egocentric or QVHighlights.")
@click.option(
    "--segments",
    metavar="METHOD|FILE",
    help=f"A file of segments. For --dataset also {', '.join(SEGMENTATIONS)}, a method of "
    "`segment`, an h5 file or a folder of shots.  [default: its own, or uniform]",
)
@click.option("--splits", type=FILE, help="Count each video as often as these splits test it.")
@click.option("-o", "--output", type=FILE, help="Also write .json, .csv, .tsv, .xlsx or .tex.")
@click.option("--per-video", is_flag=True, help="Give each video's figures in JSON and tables.")
@json_option
@workers_option
@reading_options_but_segments
@judging_options
def command(
    summaries: tuple[Path, ...],
    annotation: Path | None,
    references: Path | None,
    dataset: Path | None,
    segments: str | None,
    splits: Path | None,
    output: Path | None,
    per_video: bool,
    as_json: bool,
    workers: int | None,
    reading: dict[str, Any],
    parsing: dict[str, Any],
    judging: dict[str, Any],
) -> None:
    """Score summaries by every measure, beside random, uniform and human ones.

    A SUMMARY holds units, time intervals, a frame mask or frame scores. Each is one method: a
    file, or a folder with a file for each video. A folder of those holds several methods.
    """
    from submodsum.evaluation.compare import evaluate
    from submodsum.evaluation.datasets import Dataset
    from submodsum.io import h5
    from submodsum.io.datasets import read_dataset, read_splits
    from submodsum.io.evaluations import check_evaluation_output, write_evaluation
    from submodsum.io.methods import read_annotated, read_methods

    if annotation is not None and dataset is None and annotation.suffix.lower() in h5.SUFFIXES:
        annotation, dataset = None, annotation
    if (annotation is None) == (dataset is None):
        raise click.UsageError("Say what to judge by: give either --annotation or --dataset.")
    if (dataset and references) or (annotation and segments and not Path(segments).is_file()):
        raise click.UsageError(
            "--references goes with --annotation, whose --segments can only be a file."
        )
    drawn = segments.lower() if segments and segments.lower() in SEGMENTATIONS else None
    shots = None if drawn or segments is None else Path(segments)
    if output is not None:
        inputs = [*summaries, annotation, references, dataset, shots, splits]
        check_new_output(output, [*inputs, *reading_files(reading)])
        check_evaluation_output(output)

    videos: Any
    if dataset is not None:
        videos = read_dataset(dataset, shots, features=False)
        if reading["video"] is not None:
            videos = Dataset(videos.name, [videos[reading["video"]]], videos.usual_f_score)
    elif annotation is not None:
        videos = read_annotated(annotation, references, segments=shots, **reading)
    is_own = references is not None and len(summaries) == 1 and references.samefile(summaries[0])
    with progress_bar("Evaluating") as progress:
        result = evaluate(
            None if is_own else read_methods(summaries, videos, **parsing),
            videos,
            segments=drawn,
            splits=None if splits is None else read_splits(splits),
            workers=workers,
            progress=progress,
            **judging,
        )
    if output is not None:
        write_evaluation(result, output, per_video)
        note(f"Wrote {output}.")
    if as_json:
        print_json(result.to_dict(per_video))
    else:
        print_evaluation(result)
