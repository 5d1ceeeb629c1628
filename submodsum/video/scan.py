"""One pass over a video, which finds its clock, its hard cuts and how much each frame changes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.features import Clock
from submodsum.io.files import PathLike
from submodsum.parallel import Progress, no_progress
from submodsum.segmentation.hard_cuts import CutDetector
from submodsum.video.decode import all_packets, av, decoded, opened
from submodsum.video.pictures import Upright
from submodsum.video.stamps import Stamps

_THUMBNAIL = 32, 18
_BURST_PIXELS, _BURST_FRAMES = 2**22, 64

Visitor = Callable[[int, float, Any], None]
"""Called with each frame's number and time, and the frame as PyAV decodes it."""


@dataclass(frozen=True, eq=False)
class Scan:
    """`changes` are each frame's mean absolute difference from the one before, from 0 to 255."""

    video: str
    clock: Clock
    cuts: list[int]
    changes: np.ndarray

    @property
    def motion(self) -> np.ndarray:
        """The changes within shots: the first frame of a shot takes that of the next frame."""
        motion, firsts = self.changes.copy(), np.array([0, *self.cuts])
        motion[firsts] = 0
        motion[firsts] = motion.take(firsts + 1, mode="clip")
        return motion


def scan_video(
    path: PathLike, *, visit: Visitor | None = None, progress: Progress = no_progress
) -> Scan:
    """Decode the video as a stream. Of each frame only its time and its change are kept."""
    detector, shrink = CutDetector(), None
    with opened(path) as (container, stream):
        stamps = Stamps(stream, path)
        seconds = (container.duration or 0) / av.time_base
        expected = stream.frames or round(seconds * (stream.average_rate or 0))
        for number, frame in enumerate(_in_bursts(decoded(all_packets(container, stream, path)))):
            # Pixels are picked, since averaging would read the whole frame.
            shrink = shrink or Upright(frame, *_THUMBNAIL, "rgb24", interpolation="POINT")
            detector.add(shrink(frame).to_ndarray())
            time = stamps.add(frame)
            if visit:
                visit(number, time, frame)
            if not number % 64:
                progress(number, max(expected, number))
    return Scan(Path(path).stem, stamps.clock(), detector.finish(), np.array(detector.changes))


def _in_bursts(frames: Iterator[Any]) -> Iterator[Any]:
    """Decode a few frames ahead. Looking at them in a row finds the processor's caches warm."""
    for first in frames:
        more = min(_BURST_PIXELS // (first.width * first.height), _BURST_FRAMES)
        yield from [first, *islice(frames, more)]
