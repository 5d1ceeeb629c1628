"""`submodsum render`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.judging import SUMMARY_OPTIONS
from submodsum.cli.options import FILE
from submodsum.cli.reading import reading_files, reading_options
from submodsum.cli.terminal import progress_bar
from submodsum.cli.videos import RENDERED, check_outputs, write_rendered
from submodsum.defaults import ANNOTATION_BUDGET, SUMMARY_BUDGET

if TYPE_CHECKING:
    from submodsum.references.model import References

_INDEX = click.IntRange(min=0)


@click.command()
@click.argument("source", metavar="VIDEO", type=FILE)
@click.argument("summary_file", metavar="SUMMARY", type=FILE)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=FILE,
    multiple=True,
    help="A video (.mp4, .mov, .mkv, .webm), a storyboard (.png, .jpg) or a timeline (.otio, "
    ".edl). May be repeated.  [default: NAME.summary.mp4]",
)
@click.option(
    "--index", type=_INDEX, default=0, show_default=True, help="Which summary of the file, from 0."
)
@click.option("--annotation", type=FILE, help="Gives the times of a summary that lists only units.")
@SUMMARY_OPTIONS["form"]
@SUMMARY_OPTIONS["stride"]
@click.option(
    "--budget", help="The length, if given scores.  [default: 15%, or 5% of an annotation]"
)
@click.option(
    "--audio-track",
    "audio_tracks",
    type=_INDEX,
    multiple=True,
    help="Keep only this track, counted from 0. May be repeated.  [default: all]",
)
@click.option("--no-audio", is_flag=True, help="Leave the sound out.")
@click.option("--max-height", type=click.IntRange(min=2), help="Shrink the video to this height.")
@click.option("--any-name", is_flag=True, help="Accept a summary made under another video's name.")
@reading_options
def command(
    source: Path,
    summary_file: Path,
    outputs: tuple[Path, ...],
    index: int,
    annotation: Path | None,
    form: str | None,
    stride: int | None,
    budget: str | None,
    audio_tracks: tuple[int, ...],
    no_audio: bool,
    max_height: int | None,
    any_name: bool,
    reading: dict[str, Any],
) -> None:
    """Turn a summary or a reference into a video, a storyboard or an editing timeline."""
    from submodsum.io.summaries import read_summary
    from submodsum.video.pairing import check_same_video, frame_ranges, stated_keyframes
    from submodsum.video.probe import probe_video

    if no_audio and audio_tracks:
        raise click.UsageError("Give --audio-track or --no-audio, not both.")
    outputs = outputs or (Path(f"{source.stem}.summary.mp4"),)
    check_outputs(outputs, RENDERED, [source, summary_file, annotation, *reading_files(reading)])
    video = probe_video(source)
    name = reading["video"] or source.stem
    summary = read_summary(summary_file, name, index, form=form, stride=stride, fps=reading["fps"])
    references, timeline = _as_references(summary_file), None
    if annotation is not None:
        from submodsum.io.annotations.read import read_annotation

        timeline = read_annotation(annotation, **reading).timeline
    if references is not None and (timeline is None or references.time_unit == "seconds"):
        check_same_video(video, references, any_name)
    budget = budget or (SUMMARY_BUDGET if timeline is None else ANNOTATION_BUDGET)
    with progress_bar("Reading frames") as progress:
        ranges = frame_ranges(video, summary, timeline, budget, progress)

    keyframes = stated_keyframes(video, references, str(summary_file)) if references else []
    tracks = audio_tracks if audio_tracks or no_audio else None
    for output in outputs:
        write_rendered(video, ranges, output, keyframes, audio_tracks=tracks, max_height=max_height)


def _as_references(path: Path) -> References | None:
    """Our own summary files say more about their video than others do."""
    from submodsum.io.files import read_json
    from submodsum.io.references import parse_references

    document = read_json(path) if path.suffix.lower() == ".json" else None
    is_ours = isinstance(document, dict) and "format" in document
    return parse_references(document, path) if is_ours else None
