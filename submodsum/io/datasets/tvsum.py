"""TVSum (Song and others, 2015): 50 videos, each scored from 1 to 5 by 20 people."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, require
from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.io.datasets.folders import need
from submodsum.io.files import PathLike
from submodsum.metrics.checks import finite

PATTERN = "*tvsum*.mat"


def read_tvsum(folder: PathLike) -> Dataset[LabelledVideo]:
    """Read `ydata-tvsum50.mat`. The key `video_i` is its i-th video, as in the h5 files."""
    h5py = require("h5py", "h5py")
    path = Path(folder) if Path(folder).is_file() else need(folder, PATTERN, "TVSum")[0]
    try:
        with h5py.File(path, "r") as file:  # MATLAB 7.3 files are HDF5
            videos = [_video(file, i, path) for i in range(len(file["tvsum50/video"]))]
    except (OSError, KeyError, RuntimeError) as error:
        raise SubmodsumError(f"{path}: not TVSum's annotation file, or a damaged one.") from error
    return Dataset("TVSum", videos, usual_f_score="mean")


def _video(file: Any, index: int, path: Path) -> LabelledVideo:
    def field(name: str) -> np.ndarray:
        return file[file["tvsum50"][name][index, 0]][()]

    name, category = (
        field(f).astype("<u2").tobytes().decode("utf-16-le") for f in ("video", "category")
    )
    n_frames, seconds = int(field("nframes").item()), float(field("length").item())
    return LabelledVideo(
        name,
        n_frames,
        key=f"video_{index + 1}",
        fps=Fraction(n_frames / seconds).limit_denominator(1001) if seconds > 0 else None,
        category=category,
        user_scores=finite(field("user_anno"), f"{path}: {name}"),
    )
