"""The sound of some stretches of a video, cut to the sample and joined."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from submodsum.video.decode import av, decoded, opened, packets
from submodsum.video.probe import Video

_LEAD_IN = 1  # seconds: a decoder needs what comes before, and a seek may land late
_WORTH_SEEKING = 5  # seconds
_JITTER = 0.02  # seconds: a timestamp that is off by less was rounded, and marks no gap
_CHUNK = 4096  # samples


def read_sound(
    video: Video, track: int, spans: Sequence[tuple[float, float]], rate: int
) -> Iterator[np.ndarray]:
    """Chunks of channels by samples. Where the track has nothing, they are silent.

    Each span ends where the summed lengths say, so that rounding to samples never adds up.
    """
    with opened(video.path) as (container, _):
        stream = container.streams.audio[track]
        pieces = _pieces(container, stream, video.start, rate)
        at, piece = 0, np.zeros((stream.channels, 0))
        shown, written = 0.0, 0
        for start, end in spans:
            if start - at / rate > _WORTH_SEEKING:
                container.seek(int((video.start + start - _LEAD_IN) * av.time_base))
                pieces = _pieces(container, stream, video.start, rate)
            shown += end - start
            first = round(start * rate)
            last = first + round(shown * rate) - written
            written += last - first
            for left in range(first, last, _CHUNK):
                right = min(left + _CHUNK, last)
                chunk = np.zeros((stream.channels, right - left))
                while True:
                    low, high = max(left, at), min(right, at + piece.shape[1])
                    if low < high:
                        chunk[:, low - left : high - left] = piece[:, low - at : high - at]
                    if at + piece.shape[1] >= right or (following := next(pieces, None)) is None:
                        break
                    at, piece = following
                yield chunk


def _pieces(
    container: Any, stream: Any, origin: Fraction, rate: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Decoded samples, each piece with its place in samples from the video's first frame."""
    layout, form, resampler, expected = stream.layout, None, None, None
    for frame in chain(decoded(packets(container, stream)), [None]):
        if frame and form != (form := (frame.format.name, frame.layout.name, frame.rate)):
            resampler = av.AudioResampler("dblp", layout, rate)  # broadcasts change form midway
        for piece in resampler.resample(frame) if resampler else []:
            at = expected or 0
            if piece.pts is not None:
                stated = round((piece.pts * piece.time_base - origin) * rate)
                if expected is None or abs(stated - expected) > _JITTER * rate:
                    at = stated
            expected = at + piece.samples
            yield at, piece.to_ndarray()
