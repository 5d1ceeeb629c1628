"""From the timestamps in a file to a clock."""

from array import array
from fractions import Fraction
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.features import Clock
from submodsum.io.files import PathLike
from submodsum.timeline import parse_fps

_FALLBACK_RATE = Fraction(25)  # FFmpeg's own, for a stream that states none
LONGEST_REORDERING = 32  # frames
_SHORTEST_FRAME = 1e-3  # seconds; frames that share a timestamp are set this far apart


class Stamps:
    """Collects the timestamps of a stream's frames or packets, in ticks of its time base."""

    def __init__(self, stream: Any, path: PathLike) -> None:
        self.ticks = array("q")
        self.tick = stream.time_base
        self.stated = True  # whether the file gave every timestamp
        self._path = path
        rates = [r for r in (stream.guessed_rate, stream.average_rate) if r and r < 100_000]
        self._rates = [each for r in rates for each in (parse_fps(r), r)] or [_FALLBACK_RATE]
        self._period = max(round(1 / (self._rates[0] * self.tick)), 1)
        self._seconds_per_tick = float(self.tick)
        self._latest, self._latest_lasts = -(2**62), 0

    def add(self, item: Any) -> float:
        """Note a frame or a packet, and return its time from the first one's."""
        if (stamp := item.pts) is None:
            self.stated = False
            stamp = self.ticks[-1] + self._period if self.ticks else 0
        if stamp >= self._latest:
            self._latest, self._latest_lasts = stamp, item.duration
        self.ticks.append(stamp)
        return (stamp - self.ticks[0]) * self._seconds_per_tick

    def clock(self) -> Clock:
        """A constant rate if all frames keep to it within rounding, and else their own times."""
        if not (n := len(self.ticks)):
            raise SubmodsumError(f"{self._path}: none of its frames can be decoded.")
        ticks = np.sort(self.ticks)
        if np.abs(np.argsort(self.ticks, kind="stable") - np.arange(n)).max() > LONGEST_REORDERING:
            raise SubmodsumError(
                f"{self._path}: its timestamps jump back, as when files are joined byte by byte. "
                "Convert it to MP4 or MKV first."
            )
        starts = (ticks - ticks[0]) * self._seconds_per_tick
        last = (self._latest_lasts or self._period) * self._seconds_per_tick
        for rate in self._rates:
            rounding = min(self._seconds_per_tick * 1.01, float(1 / rate) / 4)
            if np.abs(starts - np.arange(n) / float(rate)).max() <= rounding and last * rate < 1.5:
                return Clock(n, rate)
        apart = np.arange(n + 1) * _SHORTEST_FRAME
        edges = np.maximum.accumulate(np.append(starts, starts[-1] + last) - apart) + apart
        return Clock(n, Fraction(n / edges[-1]).limit_denominator(100_000), edges)
