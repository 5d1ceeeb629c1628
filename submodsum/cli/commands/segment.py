"""`submodsum segment`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import FILE, json_option
from submodsum.cli.segmenting import sampling_options, segment_file, segmenting_options
from submodsum.cli.terminal import note, print_json, print_table, progress_bar
from submodsum.cli.videos import check_outputs, is_feature_file, load_features, refuse_for_videos


@click.command()
@click.argument("source", metavar="VIDEO", type=FILE)
@segmenting_options
@sampling_options
@click.option("--video", metavar="NAME", help="Which video to read, of an h5 file.")
@click.option("--fps", metavar="RATE", help="Frames per second, for a feature file without it.")
@click.option("-o", "--output", type=FILE, help="Also write the segments: .json, .csv or .xlsx.")
@json_option
def command(
    source: Path,
    segmenter: Any,
    sampling: dict[str, Any],
    video: str | None,
    fps: str | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Cut a video into shots or other segments.

    VIDEO may also be a feature file. If that has no frame rate, lengths count frames.
    """
    from submodsum.io.segments import (
        COLUMNS,
        SUFFIXES,
        segment_rows,
        segments_document,
        write_segments,
    )
    from submodsum.segmentation.methods import Segmenter
    from submodsum.timeline import format_clock

    check_outputs([output] if output else [], SUFFIXES, [source, segment_file(segmenter)])
    segmenter = segmenter or Segmenter()
    scanned: Any
    if is_feature_file(source) or segmenter.needs_features:
        scanned = load_features(source, sampling, video, fps)
    else:
        from submodsum.video.scan import scan_video

        refuse_for_videos(source, video, fps)
        if sampling:
            raise click.UsageError(f"--{min(sampling)} is for --segments kts or group-lasso.")
        with progress_bar("Reading frames") as progress:
            scanned = scan_video(source, progress=progress)
    with progress_bar("Segmenting") as progress:
        cuts = segmenter(scanned, progress)

    settings = segmenter.settings | sampling
    if output:
        write_segments(scanned, cuts, settings, output)
        note(f"Wrote {output}: {len(cuts) + 1} segment{'s' * bool(cuts)}.")
    if as_json:
        print_json(segments_document(scanned, cuts, settings))
    elif not output:
        spell = format_clock if scanned.clock.fps else lambda _: ""
        rows = segment_rows(scanned.clock, cuts)
        print_table(COLUMNS, [(str(i), spell(a), spell(b), *map(str, n)) for i, a, b, *n in rows])
