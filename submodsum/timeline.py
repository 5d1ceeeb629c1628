"""Units in time, and budgets. Indices start at 0, intervals are half-open, rates are fractions."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError

DECIMALS = 9  # times are rounded to nanoseconds, so that equal lengths compare equal


@dataclass(frozen=True, eq=False)
class Timeline:
    """Where each unit starts and ends: in seconds if `timed`, and else counted in units.

    Units are in order and do not overlap. There may be gaps between them.

    >>> Timeline.from_durations([2, 3, 1, 4]).segments([0, 1, 3])
    [(0.0, 5.0), (6.0, 10.0)]
    """

    starts: np.ndarray
    ends: np.ndarray
    timed: bool = True
    fps: Fraction | None = None

    @classmethod
    def from_durations(cls, seconds: ArrayLike, fps: Fraction | None = None) -> Timeline:
        edges = np.cumsum(np.append(0.0, seconds)).round(DECIMALS)
        return cls(edges[:-1], edges[1:], fps=fps)

    @classmethod
    def untimed(cls, n: int) -> Timeline:
        return cls(np.arange(float(n)), np.arange(1.0, n + 1), timed=False)

    def __len__(self) -> int:
        return len(self.starts)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Timeline)
            and (self.timed, self.fps) == (other.timed, other.fps)
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.ends, other.ends)
        )

    @cached_property
    def durations(self) -> np.ndarray:
        return (self.ends - self.starts).round(DECIMALS)

    @cached_property
    def total(self) -> float:
        """The summed length of the units, of which a budget in percent is a share."""
        return round(math.fsum(self.durations), DECIMALS)

    @property
    def time_unit(self) -> Literal["seconds", "units"]:
        return "seconds" if self.timed else "units"

    def segments(self, units: Iterable[int]) -> list[tuple[float, float]]:
        """The intervals that the units cover, with touching ones joined."""
        chosen = np.array(sorted(units), np.intp)
        if not len(chosen):
            return []
        starts, ends = self.starts[chosen], self.ends[chosen]
        apart = starts[1:] > ends[:-1]
        first, last = np.append(True, apart), np.append(apart, True)
        return list(zip(starts[first].tolist(), ends[last].tolist(), strict=True))


@dataclass(frozen=True)
class Budget:
    """The length of a summary, or a range of lengths.

    >>> Budget.parse("1%-5%").limits(Timeline.from_durations([10] * 100))
    (10.0, 50.0)
    >>> Budget.parse("2:30").high
    Fraction(150, 1)
    """

    low: Fraction
    high: Fraction
    measure: Literal["percent", "seconds", "units"]

    @classmethod
    def parse(cls, budget: str | Budget) -> Budget:
        """Read `5%`, `90s`, `2min`, `2:30`, `40units`, or a range such as `1%-5%` or `1-5%`."""
        if isinstance(budget, Budget):
            return budget
        text = re.sub(r"\s", "", str(budget)).lower()
        ends = [_LENGTH.fullmatch(end) for end in re.split("[-\N{EN DASH}]", text, maxsplit=1)]
        first, last = ends[0], ends[-1]
        if first is None or last is None or not (last["suffix"] or ":" in last["number"]):
            raise SubmodsumError(
                f"Cannot read the budget {budget!r}. "
                "Write it like 5%, 90s, 2:30 or 40units, or as a range like 1%-5%."
            )
        (low, low_measure), (high, measure) = (_length(end, last) for end in (first, last))
        if low_measure != measure:
            raise SubmodsumError(f"The budget {budget!r} mixes {low_measure} and {measure}.")
        if low <= 0:
            raise SubmodsumError(f"The budget {budget!r} leaves no room. Give a length above 0.")
        if low > high:
            raise SubmodsumError(f"The budget {budget!r} runs backwards. Put the shorter first.")
        if measure == "percent" and high > 100:
            raise SubmodsumError(f"The budget {budget!r} is above 100% of the video.")
        if measure == "units" and (low.denominator, high.denominator) != (1, 1):
            raise SubmodsumError(f"The budget {budget!r} needs a whole number of units.")
        return cls(low, high, measure)

    def __str__(self) -> str:
        suffix = {"percent": "%", "seconds": "s", "units": "units"}[self.measure]
        ends = dict.fromkeys((self.low, self.high))
        return "-".join(np.format_float_positional(float(end), trim="-") + suffix for end in ends)

    def costs(self, timeline: Timeline) -> np.ndarray:
        """What each unit takes of this budget."""
        return np.ones(len(timeline)) if self.measure == "units" else timeline.durations

    def limits(self, timeline: Timeline) -> tuple[float, float]:
        """The shortest and the longest length, on the scale of `costs`."""
        if self.measure == "seconds" and not timeline.timed:
            raise SubmodsumError(
                f"The budget {self} is in seconds, but the units have no durations. "
                "Give --unit-seconds, or a budget like 5% or 40units."
            )
        scale = Fraction(str(timeline.total)) / 100 if self.measure == "percent" else 1
        return float(self.low * scale), float(self.high * scale)


_SUFFIXES: dict[str, tuple[Literal["percent", "seconds", "units"], int]] = {
    "%": ("percent", 1),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), ("seconds", 1)),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), ("seconds", 60)),
    **dict.fromkeys(("h", "hour", "hours"), ("seconds", 3600)),
    **dict.fromkeys(("unit", "units"), ("units", 1)),
}
_LENGTH = re.compile(
    r"(?P<number>\d{1,12}(:[0-5]?\d){0,2}(\.\d{1,20})?|\.\d{1,20})"
    rf"(?P<suffix>(?<!:\d)(?<!:\d\d)({'|'.join(_SUFFIXES)}))?"
)


def _length(
    end: re.Match[str], last: re.Match[str]
) -> tuple[Fraction, Literal["percent", "seconds", "units"]]:
    fields = end["number"].split(":")
    number = sum((Fraction(f) * 60**i for i, f in enumerate(reversed(fields))), Fraction())
    measure, scale = _SUFFIXES["s" if len(fields) > 1 else end["suffix"] or last["suffix"] or "s"]
    return number * scale, measure


def parse_fps(rate: str | float | Fraction) -> Fraction:
    """A frame rate as an exact fraction. Rounded NTSC rates become the true ones.

    >>> parse_fps(29.97), parse_fps("24000/1001"), parse_fps(25)
    (Fraction(30000, 1001), Fraction(24000, 1001), Fraction(25, 1))
    """
    try:
        text = str(rate)
        fps = Fraction(text if "/" in text else repr(float(text)))
    except (ValueError, ZeroDivisionError):
        fps = Fraction(0)
    if not 0 < fps <= 100_000:
        raise SubmodsumError(f"{rate!r} is not a frame rate. Write it like 25 or 30000/1001.")
    ntsc = Fraction(round(fps) * 1000, 1001)
    return ntsc if round(fps) in (24, 30, 48, 60, 120) and abs(fps - ntsc) < 0.005 else fps


def format_clock(seconds: float | Fraction) -> str:
    """A time to the nearest millisecond. Rounding comes first, so no field ever shows 60.

    >>> format_clock(299.9997)
    '00:05:00.000'
    """
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
