"""A data set in the h5 layout."""

from pathlib import Path

import numpy as np

from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.io.files import PathLike
from submodsum.io.h5 import VideoRecord, read_h5


def read_h5_dataset(path: PathLike, *, features: bool = True) -> Dataset[LabelledVideo]:
    """Frames that lie between the stored segments become segments too."""
    records = read_h5(path, features=features)
    return Dataset(Path(path).name, (_video(key, record) for key, record in records.items()))


def _video(key: str, record: VideoRecord) -> LabelledVideo:
    n, segments = record.n_frames, record.segments
    return LabelledVideo(
        record.name,
        n,
        key,
        record.fps,
        user_summaries=record.user_summary,
        lengths=None if segments is None else np.diff(np.union1d(segments, [0, n])),
        picks=record.picks,
        rows=record.features,
        gtscore=record.gtscore,
    )
