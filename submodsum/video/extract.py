"""The features of a video file, in the same pass that finds its cuts."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.features import HISTOGRAMS, Features
from submodsum.io.files import PathLike
from submodsum.parallel import Progress, no_progress
from submodsum.video.cues import measure_cues
from submodsum.video.decode import fingerprint
from submodsum.video.network import Network
from submodsum.video.pictures import Upright
from submodsum.video.scan import scan_video

_BATCH = 16
_ROUNDING = 1e-3  # Matroska keeps times in milliseconds


def extract_features(
    path: PathLike,
    *,
    rate: float = 2,
    every: int | None = None,
    network: Network | str | None = None,
    progress: Progress = no_progress,
) -> Features:
    """Describe `rate` frames a second, by their true times, or else one frame in `every`.

    A row has 64 colour bins, 16 hue bins and the motion up to the next row, unless a `network`
    makes it. Either way the record has the hard cuts and the cues.
    """
    if not 0 < rate < math.inf or (every is not None and every < 1):
        raise SubmodsumError("Sample at a rate above 0, or every so many frames, from 1.")
    model = Network(network) if isinstance(network, str) else network
    sampler = _Sampler(rate, every, model)
    scan = scan_video(path, visit=sampler.visit, progress=progress)
    cues, picks = sampler.finish(), np.array(sampler.picks)
    spans = np.diff(picks, append=scan.clock.n_frames)
    cues["motion"] = (np.add.reduceat(scan.motion, picks) / spans / 255).astype(np.float32)
    colour = cues.pop("colour")
    return Features(
        cues.pop("network") if model else np.column_stack([colour, cues["hue"], cues["motion"]]),
        picks,
        scan.clock,
        np.array(scan.cuts, np.int64),
        Path(path).stem,
        model.name if model else HISTOGRAMS,
        cues,
        {**({"every": every} if every else {"rate": rate}), "digest": fingerprint(path)},
    )


class _Sampler:
    def __init__(self, rate: float, every: int | None, network: Network | None) -> None:
        self.picks: list[int] = []
        self._rate, self._every, self._network = rate, every, network
        self._due = 0.0
        self._enlarge: Upright | None = None
        self._thumbnails: list[np.ndarray] = []
        self._pictures: list[np.ndarray] = []
        self._batches: dict[str, list[np.ndarray]] = defaultdict(list)

    def visit(self, number: int, time: float, frame: Any, thumbnail: np.ndarray) -> None:
        if number % self._every if self._every else time + _ROUNDING < self._due:
            return
        self._due = (math.floor((time + _ROUNDING) * self._rate) + 1) / self._rate
        self.picks.append(number)
        self._thumbnails.append(thumbnail)
        if network := self._network:
            size = network.width, network.height
            self._enlarge = self._enlarge or Upright(frame, *size, "rgb24", interpolation="BICUBIC")
            self._pictures.append(self._enlarge(frame).to_ndarray())
        if len(self._thumbnails) == _BATCH:
            self._describe()

    def finish(self) -> dict[str, np.ndarray]:
        if self._thumbnails:
            self._describe()
        return {name: np.concatenate(batches) for name, batches in self._batches.items()}

    def _describe(self) -> None:
        for name, values in measure_cues(np.array(self._thumbnails)).items():
            self._batches[name].append(values)
        if self._network:
            self._batches["network"].append(self._network(self._pictures))
        self._thumbnails, self._pictures = [], []
