"""`submodsum features`"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.options import PATH, json_option, workers_option
from submodsum.cli.segmenting import sampling_options, segmenting_options
from submodsum.cli.terminal import note, print_json, progress_bar
from submodsum.cli.videos import FEATURE_FILES, check_outputs
from submodsum.errors import SubmodsumError

if TYPE_CHECKING:
    from submodsum.features import Features


@click.command()
@click.argument("source", metavar="VIDEO_OR_FOLDER", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="A .npz, .npy or .h5 file, or a folder of .npz files.  [default: NAME.npz or features]",
)
@sampling_options
@segmenting_options
@workers_option
@json_option
def command(
    source: Path,
    output: Path | None,
    sampling: dict[str, Any],
    segmenter: Any,
    workers: int | None,
    as_json: bool,
) -> None:
    """Describe a video's frames, and find its change points.

    In a folder, a video that cannot be read is named and left out, and the exit status is 1.
    """
    from submodsum.io.features import SUFFIXES, record_of_features, write_features
    from submodsum.io.folders import named_videos
    from submodsum.io.h5 import write_h5

    if not (videos := named_videos(source)):
        raise click.ClickException(f"{source}: it holds no videos, such as .mp4 or .mkv files.")
    output = output or Path("features" if source.is_dir() else f"{source.stem}.npz")
    if to_folder := output.is_dir() or not output.suffix:
        if output.is_file():
            raise click.ClickException(f"{output} is a file. Name a folder, or a .npz or .h5 file.")
    else:
        check_outputs([output], FEATURE_FILES, list(videos.values()))
        if len(videos) > 1 and output.suffix.lower() in SUFFIXES:
            raise click.ClickException(f"{output} holds one video. Name a folder or a .h5 file.")

    report: dict[str, list[Any]] = {"videos": [], "unreadable": []}
    described = _described(videos, sampling, segmenter, workers, report)
    if not to_folder and output.suffix.lower() not in SUFFIXES:
        write_h5(map(record_of_features, described), output)
    else:
        for features in described:
            file = output / f"{features.video}.npz" if to_folder else output
            file.parent.mkdir(parents=True, exist_ok=True)
            write_features(features, file)
    note(f"Wrote {output}.")
    if as_json:
        print_json({"output": str(output), **report})
    if unreadable := report["unreadable"]:
        raise click.ClickException("\n".join([f"{len(unreadable)} left out.", *unreadable]))


def _described(
    videos: dict[str, Path],
    sampling: dict[str, Any],
    segmenter: Any,
    workers: int | None,
    report: dict[str, list[Any]],
) -> Iterator[Features]:
    """The features of each video that can be read. All are noted in the report."""
    from dataclasses import replace

    import numpy as np

    from submodsum.parallel import no_progress, parallel_map
    from submodsum.video.extract import extract_features
    from submodsum.video.network import load_network

    if "network" in sampling:
        load_network(sampling["network"])  # now, so that its faults are not laid on each video
    alone = len(videos) == 1
    with progress_bar("Reading frames" if alone else "Reading videos") as progress:
        by_frames, by_videos = (progress, no_progress) if alone else (no_progress, progress)

        def describe(name: str) -> Features | str:
            try:
                features = extract_features(videos[name], progress=by_frames, **sampling)
            except SubmodsumError as error:
                return str(error)
            return replace(features, video=name)

        for made in parallel_map(
            describe, videos, workers=workers, threads=True, progress=by_videos
        ):
            if isinstance(made, str):
                report["unreadable"].append(made)
                continue
            if segmenter:
                settings = made.settings | {"segments": segmenter.settings}
                made = replace(made, cuts=np.array(segmenter(made), np.int64), settings=settings)
            (rows, columns), segments = made.rows.shape, len(made.change_points)
            about = {"rows": rows, "columns": columns, "segments": segments}
            report["videos"].append({"video": made.video, "n_frames": made.n_frames, **about})
            yield made
    if not report["videos"]:
        raise SubmodsumError("\n".join(report["unreadable"]))
