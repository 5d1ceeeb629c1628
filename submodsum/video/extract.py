"""The features of a video file, in the same pass that finds its cuts."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, require
from submodsum.features import HISTOGRAMS, Features, unit_length
from submodsum.io.files import PathLike
from submodsum.io.folders import visible_files
from submodsum.parallel import Progress, no_progress
from submodsum.video.cues import measure_cues
from submodsum.video.decode import fingerprint
from submodsum.video.network import Network, load_network
from submodsum.video.pictures import Upright
from submodsum.video.scan import scan_video

_BATCH = 16
_CUE_SIZE = 64, 36
_IMAGE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
_ROUNDING = 1e-3  # Matroska keeps times in milliseconds


def extract_features(
    path: PathLike,
    *,
    rate: float = 2,
    stride: int | None = None,
    network: str | None = None,
    progress: Progress = no_progress,
) -> Features:
    """Describe `rate` frames a second, by their true times, or else one frame in `stride`.

    A row has the square roots of 64 colour bins and 16 hue bins, and the motion up to the next
    row, unless a `network` makes it. Rows have unit length. The record also has the hard cuts,
    and the cues, which include the plain histograms.
    """
    if not 0 < rate < math.inf or (stride is not None and stride < 1):
        raise SubmodsumError("Sample at a rate above 0, or every so many frames, from 1.")
    model = load_network(network) if network else None
    sampler = _Sampler(min(rate, 1e6), stride, model)
    scan = scan_video(path, visit=sampler.visit, progress=progress)
    cues, picks = sampler.finish(), np.array(sampler.picks)
    spans = np.diff(picks, append=scan.clock.n_frames)
    cues["motion"] = (np.add.reduceat(scan.motion, picks) / spans / 255).astype(np.float32)
    return Features(
        unit_length(cues.pop("network")) if model else _histogram_rows(cues),
        picks,
        scan.clock,
        np.array(scan.cuts, np.int64),
        scan.video,
        model.name if model else HISTOGRAMS,
        cues,
        {**({"stride": stride} if stride else {"rate": rate}), "digest": fingerprint(path)},
        scan.motion,
    )


def describe_images(folder: PathLike, network: str | None = None) -> np.ndarray:
    """A row for each image in a folder, as `extract_features` would make for a still frame."""
    image, operations = (require(f"PIL.{name}", "video") for name in ("Image", "ImageOps"))
    readable = {s for s, kind in image.registered_extensions().items() if kind in _IMAGE_FORMATS}
    model, rows = load_network(network) if network else None, []
    for path in visible_files(folder, readable):
        try:
            with image.open(path, formats=_IMAGE_FORMATS) as file:
                picture = operations.exif_transpose(file).convert("RGB")
        except (OSError, ValueError, image.DecompressionBombError) as error:
            raise SubmodsumError(f"{path}: not a readable image. Mend or remove it.") from error
        if model:
            rows.append(model(np.array([picture.resize((model.width, model.height))])))
        else:
            cues = measure_cues(np.array([picture.resize(_CUE_SIZE, image.Resampling.NEAREST)]))
            rows.append(_histogram_rows(cues | {"motion": np.zeros(1, np.float32)}))
    if not rows:
        raise SubmodsumError(f"{folder}: it holds no images, such as .jpg or .png files.")
    return unit_length(np.vstack(rows))


def _histogram_rows(cues: dict[str, np.ndarray]) -> np.ndarray:
    # With square roots, a few large bins do not drown the rest: distances are Hellinger's.
    return unit_length(np.column_stack([cues["colour"] ** 0.5, cues["hue"] ** 0.5, cues["motion"]]))


class _Sampler:
    """Picks frames as they pass, and describes them a batch at a time."""

    def __init__(self, rate: float, stride: int | None, network: Network | None) -> None:
        self.picks: list[int] = []
        self._rate, self._stride, self._network = rate, stride, network
        self._due = 0.0
        self._resizers: list[Upright] = []
        self._waiting: list[list[np.ndarray]] = []
        self._batches: dict[str, list[np.ndarray]] = defaultdict(list)

    def visit(self, number: int, time: float, frame: Any) -> None:
        if number % self._stride if self._stride else time + _ROUNDING < self._due:
            return
        self._due = (math.floor((time + _ROUNDING) * self._rate) + 1) / self._rate
        if not self.picks:
            self._resizers.append(Upright(frame, *_CUE_SIZE, "rgb24", interpolation="POINT"))
            if network := self._network:
                size = network.width, network.height
                self._resizers.append(Upright(frame, *size, "rgb24", interpolation="BICUBIC"))
        self.picks.append(number)
        self._waiting.append([resize(frame).to_ndarray() for resize in self._resizers])
        if len(self._waiting) == _BATCH:
            self._describe()

    def finish(self) -> dict[str, np.ndarray]:
        if self._waiting:
            self._describe()
        return {name: np.concatenate(batches) for name, batches in self._batches.items()}

    def _describe(self) -> None:
        small, *large = map(np.array, zip(*self._waiting, strict=True))
        for name, values in measure_cues(small).items():
            self._batches[name].append(values)
        if self._network:
            self._batches["network"].append(self._network(*large))
        self._waiting = []
