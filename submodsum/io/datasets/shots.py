"""Give the videos of a data set the segments and features that another source has for them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.evaluation.selection import segment_lengths
from submodsum.features import Features
from submodsum.io.datasets.h5 import read_h5_dataset
from submodsum.io.features import read_features
from submodsum.io.files import PathLike
from submodsum.io.h5 import SUFFIXES as H5_SUFFIXES
from submodsum.io.segments import choose_segmenter
from submodsum.segmentation.methods import Segmenter

DURATIONS = "shots_durations.npy"
SPARE_FRAMES = 2  # decoders disagree by this much on the length of the public videos


def read_shots(folder: PathLike) -> Dataset[LabelledVideo]:
    """Read ILS-SUMM's `<video>/shots_durations.npy` and `shots_features.npy`: a row per shot."""
    if not (found := _find_shots(folder)):
        raise SubmodsumError(f"{folder}: found no <video>/{DURATIONS}.")
    return Dataset(str(folder), map(_shots, found))


def _shots(path: Path) -> LabelledVideo:
    lengths = segment_lengths(read_features(path).rows.ravel())
    rows = read_features(path.with_name("shots_features.npy")).rows
    if len(rows) != len(lengths):
        raise SubmodsumError(f"{path.parent}: {len(lengths)} durations, but {len(rows)} features.")
    picks = lengths.cumsum() - lengths
    return LabelledVideo(
        path.parent.name, int(lengths.sum()), lengths=lengths, picks=picks, rows=rows
    )


def with_segments(
    dataset: Dataset[LabelledVideo], source: PathLike, *, features: bool = True
) -> Dataset[LabelledVideo]:
    """Cut the videos by a method, such as kts, or as a file or a folder of segments says.

    An h5 file and a folder of shots give picks and features too. They are matched by name, and
    frame counts may differ by two, which the last segment takes up.
    """
    if not has_features(source):
        segmenter = choose_segmenter(source)
        cut = [_segmented(video, segmenter) for video in dataset]
        return Dataset(dataset.name, cut, dataset.usual_f_score)
    is_folder = Path(source).is_dir()
    theirs = read_shots(source) if is_folder else read_h5_dataset(source, features=features)
    videos = []
    for video in dataset:
        other = theirs[
            video.key if video.name not in theirs and video.key in theirs else video.name
        ]
        spare = video.n_frames - other.n_frames
        if other.lengths is None:
            raise SubmodsumError(f"{source}: {other.name} has no change_points.")
        if abs(spare) > SPARE_FRAMES or other.lengths[-1] + spare < 1:
            raise SubmodsumError(
                f"{video.name} has {video.n_frames} frames in {dataset.name}, but {other.name} "
                f"has {other.n_frames} in {source}. They are not the same video."
            )
        lengths = np.append(other.lengths[:-1], other.lengths[-1] + spare)
        key = video.key or other.key
        videos.append(replace(video, key=key, lengths=lengths, picks=other.picks, rows=other.rows))
    return Dataset(dataset.name, videos, dataset.usual_f_score)


def has_features(source: PathLike) -> bool:
    """Whether these segments are an h5 file or a folder of shots."""
    return Path(source).suffix.lower() in H5_SUFFIXES or bool(_find_shots(source))


def _find_shots(folder: PathLike) -> list[Path]:
    return sorted(p for depth in (1, 2) for p in Path(folder).glob("*/" * depth + DURATIONS))


def _segmented(video: LabelledVideo, segmenter: Segmenter) -> LabelledVideo:
    if segmenter.needs_features or segmenter.method == "superframes":
        seen = video.features
    else:
        seen = Features(np.zeros((1, 1)), np.zeros(1, int), video.clock, video.cuts, video.name)
    return replace(video, lengths=np.diff([0, *segmenter(seen), video.n_frames]))
