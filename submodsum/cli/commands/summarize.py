"""`submodsum summarize`"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.options import PATH, json_option, seed_option
from submodsum.cli.reading import reading_files, reading_options_but_segments
from submodsum.cli.segmenting import sampling_options, segment_file, segmenting_options
from submodsum.cli.sources import find_many, is_annotation, load_one
from submodsum.cli.summarizing import Choice, method_options
from submodsum.cli.terminal import note, print_json, print_table, progress_bar
from submodsum.cli.videos import RENDERED, check_outputs, is_feature_file, write_rendered
from submodsum.defaults import SUMMARY_BUDGET

if TYPE_CHECKING:
    from submodsum.cli.sources import Loader
    from submodsum.references.model import References


@click.command()
@click.argument("source", metavar="INPUT", type=PATH)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    help="The summary (.json), a video (.mp4, .mov, .mkv, .webm), a storyboard (.png, .jpg) or "
    "a timeline (.otio, .edl). May be repeated. For several videos: a folder.  "
    "[default: NAME.summary.json, or summaries/METHOD]",
)
@click.option(
    "--budget", help="The length: 15%, 90s, 2:30 or 10units.  [default: 15%, or the model's]"
)
@sampling_options
@method_options
@segmenting_options
@seed_option
@json_option
@reading_options_but_segments
def command(
    source: Path,
    outputs: tuple[Path, ...],
    budget: str | None,
    choice: Choice,
    segmenter: Any,
    sampling: dict[str, Any],
    seed: int,
    as_json: bool,
    reading: dict[str, Any],
) -> None:
    """Summarize a video, a feature file or an annotation; or all those of a folder or an h5 file.

    With --json, files are written only if -o is given.
    """
    from submodsum.features import Features
    from submodsum.io.annotations.folders import file_name
    from submodsum.io.references import references_document, write_references
    from submodsum.timeline import Budget

    length = Budget.parse(budget or getattr(choice.trained, "budget", SUMMARY_BUDGET))
    reading["segments"] = segment_file(segmenter)
    inputs = [source, *choice.files, *reading_files(reading)]
    load = partial(load_one, sampling=sampling, implied=choice.model_sampling)

    def summary_of(video: Any) -> References:
        # An annotation is cut by a file of segments as it is read.
        by_file = reading["segments"] and len(segmenter.settings) == 1
        is_cut = by_file and not isinstance(video, Features)
        segments = None if is_cut else segmenter
        return choice.summarize(video, budget=length, segments=segments, seed=seed)

    if many := find_many(source, load, reading, choice.needs_concepts):
        name = choice.model.stem.removesuffix(".model") if choice.model else choice.name
        folder = _folder(outputs or (() if as_json else (Path("summaries", name),)), source)
        _summarize_many(many, summary_of, folder, inputs, as_json)
        return

    check_outputs(outputs, (".json", *RENDERED), inputs)
    rendered = [output for output in outputs if output.suffix.lower() in RENDERED]
    if rendered and (is_annotation(source, reading) or is_feature_file(source)):
        raise click.UsageError(
            f"{source} has no pictures. Write a .json summary, and then run: submodsum render"
        )
    content = load(source, reading)
    if not outputs and not as_json:
        stem = source.stem.removesuffix(".annotation")
        outputs = (Path(f"{file_name(content.video) if reading['video'] else stem}.summary.json"),)
        check_outputs(outputs, (".json",), inputs)
    summary = summary_of(content)

    if rendered:
        from submodsum.video.probe import probe_video

        video, settings = probe_video(source), summary.settings
        for output in rendered:
            write_rendered(video, settings["frames"], output, settings.get("keyframes", ()))
    for output in outputs:
        if output not in rendered:
            write_references(summary, output)
            note(f"Wrote {output}.")
    if as_json:
        print_json(references_document(summary))
    else:
        _show(summary)


def _folder(outputs: tuple[Path, ...], source: Path) -> Path | None:
    if outputs[1:] or any(o.is_file() or o.suffix.lower() in (".json", *RENDERED) for o in outputs):
        raise click.UsageError(
            f"{source} holds several videos. Give -o one folder, or choose one video: "
            f"{'name its file' if source.is_dir() else 'add --video NAME'}."
        )
    return next(iter(outputs), None)


def _summarize_many(
    loaders: dict[str, Loader],
    summary_of: Callable[[Any], References],
    folder: Path | None,
    inputs: list[Path | None],
    as_json: bool,
) -> None:
    """Nothing is written until all are made, so that a fault leaves no mix of two runs."""
    from submodsum.io.references import references_document, write_references

    paths = {name: folder / f"{name}.summary.json" for name in loaders} if folder else {}
    check_outputs([path for path in paths.values() if path.exists()], (".json",), inputs)
    summaries: dict[str, References] = {}
    with progress_bar("Summarizing") as progress:
        for name, load in loaders.items():
            summaries[name] = summary_of(load())
            progress(len(summaries), len(loaders))
    for name, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_references(summaries[name], path)
    if folder is not None:
        note(f"Wrote {len(paths)} summaries to {folder}.")
    if as_json:
        print_json({name: references_document(summary) for name, summary in summaries.items()})


def _show(summary: References) -> None:
    from submodsum.timeline import format_clock

    [chosen], unit = summary, summary.time_unit
    spell = format_clock if unit == "seconds" else "{:.0f}".format
    title = f"{summary.video}: {chosen.length:.6g} of {summary.duration:.6g} {unit}"
    print_table(("start", "end"), [(spell(a), spell(b)) for a, b in chosen.segments], title)
