"""Reading a video or its features, and writing what can be rendered, for several commands."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.terminal import note, progress_bar

if TYPE_CHECKING:
    from submodsum.features import Features
    from submodsum.video.probe import Video

FEATURE_FILES = (".npz", ".npy", ".h5", ".hdf5")
_VIDEOS, _IMAGES = (".mp4", ".m4v", ".mov", ".mkv", ".webm"), (".png", ".jpg", ".jpeg", ".webp")
RENDERED = (*_VIDEOS, *_IMAGES, ".otio", ".edl")


def is_feature_file(path: Path) -> bool:
    return path.suffix.lower() in FEATURE_FILES


def check_outputs(outputs: Sequence[Path], kinds: Sequence[str], inputs: Sequence[Any]) -> None:
    from submodsum.io.files import check_output
    from submodsum.io.handwork import spare_handwork

    for output in outputs:
        check_output(output, inputs)
        if output.suffix.lower() not in kinds:
            raise click.ClickException(f"{output}: its name must end in one of {' '.join(kinds)}.")
        spare_handwork(output)


def load_features(
    path: Path, sampling: dict[str, Any], video: str | None = None, fps: str | None = None
) -> Features:
    """From a video, a feature file, or one video of an h5 file."""
    from dataclasses import replace

    from submodsum.features import Clock
    from submodsum.io.features import SUFFIXES, features_of_record, read_features
    from submodsum.io.h5 import read_h5_video
    from submodsum.timeline import parse_fps

    if not is_feature_file(path):
        from submodsum.video.extract import extract_features

        refuse_for_videos(path, video, fps)
        with progress_bar("Reading frames") as progress:
            return extract_features(path, progress=progress, **sampling)
    if sampling.keys() & {"rate", "stride"}:
        raise click.UsageError(f"{path} is sampled already. --rate and --stride are for videos.")
    if path.suffix.lower() in SUFFIXES:
        features = read_features(path)
    else:
        features = features_of_record(read_h5_video(path, video))
    if fps is not None and features.fps not in (None, parse_fps(fps)):
        raise click.UsageError(f"{path} states its own frame rate, {features.fps}. Drop --fps.")
    if fps is not None and features.fps is None:
        return replace(features, clock=Clock(features.n_frames, parse_fps(fps)))
    return features


def refuse_for_videos(path: Path, video: str | None, fps: str | None) -> None:
    if video is not None or fps is not None:
        raise click.UsageError(f"{path} has its own name and times. Drop --video and --fps.")


def write_rendered(
    video: Video, ranges: Any, output: Path, keyframes: Sequence[int] = (), **encoding: Any
) -> None:
    """A video, a storyboard or a timeline, as the suffix says."""
    from submodsum import video as writers

    ranges, suffix = video.checked(ranges), output.suffix.lower()
    if suffix in _VIDEOS:
        with progress_bar("Writing frames") as progress:
            writers.write_video(video, ranges, output, progress=progress, **encoding)
    elif suffix in _IMAGES:
        writers.write_storyboard(video, keyframes or [(a + b) // 2 for a, b in ranges], output)
    else:
        (writers.write_otio if suffix == ".otio" else writers.write_edl)(video, ranges, output)
    note(f"Wrote {output}.")
