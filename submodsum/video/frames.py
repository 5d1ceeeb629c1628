"""Exactly the frames that are asked for, reached by seeking where that saves decoding."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.video.decode import decoded, opened, packets
from submodsum.video.pictures import Upright
from submodsum.video.probe import Video

_WORTH_SEEKING = 48  # frames


def read_ranges(video: Video, ranges: Sequence[tuple[int, int]]) -> Iterator[tuple[int, Any]]:
    """Each frame of the ranges, with its number, as PyAV decodes it."""
    with opened(video.path) as (container, stream):
        frames, at = _numbered(video, decoded(packets(container, stream))), -1
        for start, end in ranges:
            if video.ticks is not None and _skips_enough(stream, video.ticks, at, start):
                frames = _seek(video, container, stream, start)
            for wanted in range(start, end):
                at, frame = next(((i, f) for i, f in frames if i >= wanted), (-1, None))
                if at != wanted:
                    raise SubmodsumError(f"{video.path}: frame {wanted} is damaged or missing.")
                yield at, frame


def grab_frames(
    video: Video, frames: Iterable[int], width: int | None = None
) -> Iterator[np.ndarray]:
    """Upright RGB arrays of the frames, which must be in rising order."""
    width = width or video.width
    height = max(round(video.height * width / video.width), 1)
    upright = None
    for _, frame in read_ranges(video, video.checked([(i, i + 1) for i in frames])):
        upright = upright or Upright(frame, width, height, "rgb24", interpolation="AREA")
        yield upright(frame).to_ndarray()


def _numbered(video: Video, frames: Iterator[Any]) -> Iterator[tuple[int, Any]]:
    if (ticks := video.ticks) is None:
        return enumerate(frames)
    return ((int(ticks.searchsorted(frame.pts)), frame) for frame in frames)


def _skips_enough(stream: Any, ticks: np.ndarray, at: int, wanted: int) -> bool:
    """Whether seeking pays: it goes back to a keyframe, which may lie before where we are."""
    if wanted - at <= _WORTH_SEEKING:
        return False
    index = stream.index_entries
    entry = index.search_timestamp(int(ticks[wanted]))
    indexed = 0 <= entry < len(index) - 1
    return not indexed or index[entry].timestamp > ticks[max(at, 0)]


def _seek(video: Video, container: Any, stream: Any, wanted: int) -> Iterator[tuple[int, Any]]:
    """Frames from `wanted` or earlier. Some formats land late, so aim further and further back."""
    assert video.ticks is not None
    back = 0
    while True:
        before_the_start = int(video.ticks[0] - 10 / stream.time_base)
        aim = int(video.ticks[wanted - back]) if back <= wanted else before_the_start
        container.seek(aim, stream=stream)
        frames = _numbered(video, decoded(packets(container, stream)))
        first = next(((i, frame) for i, frame in frames if frame.key_frame or i == 0), None)
        if first and first[0] <= wanted:
            return chain([first], frames)
        if back > wanted:
            return frames
        back = 4 * back or 16
