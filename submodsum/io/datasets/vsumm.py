"""VSUMM (de Avila and others, 2011): a folder of keyframe images for each summary of a video."""

from pathlib import Path

import numpy as np

from submodsum.errors import SubmodsumError, require
from submodsum.io.datasets.folders import need
from submodsum.io.files import PathLike
from submodsum.metrics.keyframes import hue_histogram

SUFFIXES = (".jpeg", ".jpg", ".png")


def read_vsumm(folder: PathLike) -> dict[str, dict[str, np.ndarray]]:
    """By video and author (`user1`, `VSUMM1`, ...): the hue histogram of each keyframe."""
    videos = dict.fromkeys(p.parent for p in need(folder, "*/user[0-9]*", "the VSUMM keyframes"))
    return {
        video.resolve().name: {
            a.name: read_keyframes(a) for a in sorted(video.iterdir()) if a.is_dir()
        }
        for video in videos
    }


def read_keyframes(folder: PathLike) -> np.ndarray:
    """The hue histograms of a folder's images, in text order of their names, as CUS takes them."""
    image = require("PIL.Image", "video")
    histograms = []
    for path in sorted(Path(folder).glob("[!.]*")):
        if path.suffix.lower() in SUFFIXES:
            try:
                with image.open(path) as keyframe:
                    histograms.append(hue_histogram(keyframe.convert("RGB")))
            except (OSError, image.DecompressionBombError) as error:
                raise SubmodsumError(f"{path}: cannot read the image: {error}.") from error
    if not histograms:
        raise SubmodsumError(f"{folder} holds no keyframes ({', '.join(SUFFIXES)}).")
    return np.array(histograms)
