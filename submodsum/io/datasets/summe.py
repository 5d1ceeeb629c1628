"""SumMe (Gygli and others, 2014): 25 videos, each summarized by 15 to 18 people."""

import zlib
from pathlib import Path

from submodsum.errors import SubmodsumError
from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.io.datasets.folders import find, need
from submodsum.io.files import PathLike
from submodsum.timeline import parse_fps


def read_summe(folder: PathLike) -> Dataset[LabelledVideo]:
    """Read `GT/<video>.mat`, or one such file."""
    paths = find(folder, "GT/*.mat") or need(folder, "*.mat", "SumMe", depth=0)
    return Dataset("SumMe", map(_video, paths), usual_f_score="max")


def _video(path: Path) -> LabelledVideo:
    from scipy.io import loadmat
    from scipy.io.matlab import MatReadError

    try:
        content = loadmat(path, variable_names=("user_score", "FPS"))
        # A user's frames carry the number of their segment, not 1.
        users, fps = content["user_score"].T > 0, content["FPS"].item()
    except (
        OSError,
        ValueError,
        TypeError,
        LookupError,
        RuntimeError,
        MatReadError,
        zlib.error,
    ) as error:
        raise SubmodsumError(f"{path}: not a SumMe file with user_score and FPS.") from error
    return LabelledVideo(path.stem, users.shape[1], fps=parse_fps(fps), user_summaries=users.copy())
