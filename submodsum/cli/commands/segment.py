"""`submodsum segment`"""

from pathlib import Path
from typing import Any

import click

from submodsum.cli.options import FILE, json_option
from submodsum.cli.segmenting import sampling_options, segmenting_options
from submodsum.cli.terminal import note, print_json, print_table, progress_bar
from submodsum.cli.videos import check_outputs, is_feature_file, load_features, refuse_for_videos

_COLUMNS = ("segment", "start", "end", "first frame", "frames")


@click.command()
@click.argument("source", metavar="VIDEO", type=FILE)
@segmenting_options("--method")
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
    from submodsum.features import Features
    from submodsum.io.files import format_json, write_text
    from submodsum.segmentation.methods import Segmenter
    from submodsum.timeline import format_clock

    check_outputs([output] if output else [], (".json", ".csv", ".tsv", ".xlsx"), [source])
    segmenter = segmenter or Segmenter()
    scanned: Any
    if is_feature_file(source) or segmenter.needs_features:
        scanned = load_features(source, sampling, video, fps)
    else:
        from submodsum.video.scan import scan_video

        refuse_for_videos(source, video, fps)
        with progress_bar("Reading frames") as progress:
            scanned = scan_video(source, progress=progress)
    with progress_bar("Segmenting") as progress:
        cuts = segmenter(scanned, progress)

    clock, edges = scanned.clock, [0, *cuts, scanned.clock.n_frames]
    times: list[Any] = clock.seconds(edges).tolist() if clock.fps else [None] * len(edges)
    rows = [
        (i, times[i], times[i + 1], edges[i], edges[i + 1] - edges[i]) for i in range(len(cuts) + 1)
    ]
    document = {
        "format": "submodsum.segments",
        "version": 1,
        "video": scanned.video if isinstance(scanned, Features) else source.stem,
        "n_frames": clock.n_frames,
        "fps": clock.fps and str(clock.fps),
        "duration": times[-1],
        "settings": segmenter.settings | sampling,
        "cuts": cuts,
        "cut_seconds": times[1:-1] if clock.fps else None,
    }
    if output and output.suffix.lower() == ".json":
        write_text(output, format_json(document))
    elif output:
        from submodsum.io.tables import write_table

        write_table(output, _COLUMNS, rows)
    if as_json:
        print_json(document)
    elif output:
        note(f"Wrote {output}: {len(rows)} segments.")
    else:
        shown = [format_clock(time) if clock.fps else "" for time in times]
        print_table(_COLUMNS, [(str(i), *shown[i : i + 2], str(a), str(n)) for i, *_, a, n in rows])
