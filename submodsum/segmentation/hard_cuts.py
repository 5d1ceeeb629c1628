"""Hard cuts, found in a stream of small pictures."""

from array import array
from collections import deque
from functools import cache

import numpy as np

_REACH = 6  # the frames on each side that show what change is usual
_OTHER_CUTS = 2  # how many of them may be cuts themselves
_FLASH = 2  # the longest flash, in frames
_NOISE, _CLEAR = 6.0, 20.0  # changes that never count, and that count at any contrast


class CutDetector:
    """Takes the frames of a video in order, as small RGB arrays of bytes, and keeps only a few.

    A frame's change is its mean absolute difference from the one before, from 0 to 255. A cut is
    a change of at least twice what is usual nearby, which stands out against the pictures' own
    contrast, and which is not undone at once, as a flash is.

    >>> detector = CutDetector()
    >>> for grey in [10] * 5 + [200] * 5:
    ...     detector.add(np.full((36, 64, 3), grey, np.uint8))
    >>> detector.finish()
    [5]
    """

    def __init__(self) -> None:
        self.changes = array("f")
        self._recent: deque[np.ndarray] = deque(maxlen=_REACH + _FLASH + 2)
        self._cuts: list[int] = []

    def add(self, picture: np.ndarray) -> None:
        picture = picture.astype(np.float32).ravel()
        self.changes.append(_difference(self._recent[-1], picture) if self._recent else 0)
        self._recent.append(picture)
        if (frame := len(self.changes) - 1 - _REACH) > 0 and self._is_cut(frame):
            self._cuts.append(frame)

    def finish(self) -> list[int]:
        n = len(self.changes)
        return self._cuts + [frame for frame in range(max(n - _REACH, 1), n) if self._is_cut(frame)]

    def _is_cut(self, frame: int) -> bool:
        changes, n = self.changes, len(self.changes)
        if (change := changes[frame]) < _NOISE:
            return False
        nearby = changes[max(frame - _REACH, 1) : frame] + changes[frame + 1 : frame + _REACH + 1]
        usual = min(sorted(nearby)[-_OTHER_CUTS - 1 :], default=0)
        if change < 2 * usual:
            return False
        contrast = (_contrast(self._recent[frame - 1 - n]) + _contrast(self._recent[frame - n])) / 2
        if change - usual < min(max(contrast * 2 / 3, _NOISE), _CLEAR):
            return False
        return all(
            _difference(self._recent[before - n], self._recent[after - n]) > change / 2
            for before in range(max(frame - 1 - _FLASH, 0), frame)
            for after in range(frame, min(before + _FLASH + 2, n))
        )


def _difference(a: np.ndarray, b: np.ndarray) -> float:
    """As a dot product, which for so few numbers takes half the time of a sum."""
    gaps = a - b
    return float(np.abs(gaps, out=gaps).dot(_ones(len(gaps)))) / len(gaps)


def _contrast(picture: np.ndarray) -> float:
    pixels = picture.reshape(-1, 3)
    return float(np.abs(pixels - pixels.mean(axis=0)).mean())


@cache
def _ones(size: int) -> np.ndarray:
    return np.ones(size, np.float32)
