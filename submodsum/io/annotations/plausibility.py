"""Times that can be read, but that do not look like a video's. The user is asked, or told."""

import re

import numpy as np

from submodsum.annotations.cutting import OVERRUN_SECONDS
from submodsum.annotations.intervals import Intervals
from submodsum.errors import AnnotationError
from submodsum.timeline import format_clock

HOUR = 3600
TIMES_TOO_LONG = 5  # than the video, which no slip explains, but a frame rate does
_ASK = "Give --time-unit seconds, ms, frames (with --fps), minutes or days."
_OTHER_UNIT = re.compile(r"(?<![a-z])(frames?(?!.?rate)|ms|msec|millisec[a-z]*)(?![a-z])", re.I)


def check_against_lengths(intervals: Intervals) -> None:
    """Bare numbers that do not suit their video's length are one fault, and not one in each row."""
    videos, codes = intervals.videos.values, intervals.videos.codes
    lengths = np.array([video.duration for video in videos], float)
    n_late = np.bincount(codes, intervals.ends > lengths[codes] + OVERRUN_SECONDS, len(videos))
    n_rows, last = np.bincount(codes, minlength=len(videos)), np.zeros(len(videos))
    np.fmax.at(last, codes, intervals.ends)
    too_late = (2 * n_late > n_rows) & (last > TIMES_TOO_LONG * lengths)
    fit_minutes = (lengths / 2 < 60 * last) & (60 * last < lengths + 60) & (lengths > 600)
    for index in np.flatnonzero(too_late | fit_minutes).tolist():
        videos[index].error(
            "",
            f"the times have no unit. They run to {last[index]:g}, but the video lasts "
            f"{lengths[index]:g} s. {_ASK}",
        )
    intervals.starts[too_late[codes]] = np.nan


def check_bare_numbers(
    starts: np.ndarray,
    ends: np.ndarray,
    source: str,
    *,
    title: str = "",
    has_fps: bool = False,
    has_length: bool = False,
) -> str | None:
    """Bare numbers count as seconds, unless another unit suits them too. Return any doubt left.

    Frames and milliseconds would run past the end of a video whose length is known.
    """
    read = np.isfinite(ends - starts)
    starts, ends = starts[read], ends[read]
    lengths = (ends - starts)[ends > starts]
    steps = lengths if len(lengths) else np.diff(np.union1d(starts, [0]))
    if not len(steps):
        return None
    times = np.append(starts, ends)
    usual, last = np.partition(steps, len(steps) // 2)[len(steps) // 2], ends.max()
    as_seconds = (
        f"the times have no unit. As seconds, the usual row takes {usual:g} s "
        f"and the video {format_clock(max(last, 0)) if last < 100 * HOUR else 'many days'}."
    )
    may_count = not has_length and bool((times == np.rint(times)).all())
    if (
        last < 1
        or (usual >= 1000 and last > 3 * HOUR and not has_length)
        or (may_count and (_OTHER_UNIT.search(title) or (has_fps and usual >= 25)))
        or (may_count and _look_counted(times, steps, usual))
    ):
        raise AnnotationError(f"{source}: {as_seconds} {_ASK}")
    if last < 300 and _are_minutes_point_seconds(times):
        raise AnnotationError(
            f"{source}: no time has decimals above .59, so 1.30 may mean 1:30. If it does, write "
            "the times with colons. If not, give --time-unit seconds."
        )
    if may_count and len(lengths) > 1 and usual >= (12 if last > 2 * HOUR else 50):
        return f"{as_seconds} If they are frames or ms, give --time-unit."
    return None


def _look_counted(times: np.ndarray, steps: np.ndarray, usual: float) -> bool:
    """Whether whole numbers are as likely to be frames or milliseconds as to be seconds."""
    if usual >= 1000 or (usual >= 25 and times.max() > 3 * HOUR):
        return True
    if times.max() < 600 or usual < 40 or (steps < 20).mean() > 0.25:
        return False  # as frames: a video of under 25 s, or many rows of under a second
    grain = np.gcd.reduce(times.clip(0, 2**62).astype(np.int64))
    if grain % 60 == 0 or grain in (5, 10, 15, 20):  # as people round seconds
        return False
    runs_on = np.isin(times + 1, times).mean() > 0.3  # rows start a frame after the last one ends
    return bool(usual > 60 or runs_on or grain % 24 == 0 or grain % 25 == 0)


def _are_minutes_point_seconds(times: np.ndarray) -> bool:
    """By chance, ten different hundredths all lie below 60 in under one table in a hundred."""
    hundredths = np.unique((times * 100 % 100).round(3))
    return len(hundredths) >= 10 and hundredths[-1] < 60 and not (hundredths % 1).any()


def check_clock_times(times: np.ndarray, example: str, source: str) -> None:
    """For a video of unknown length. `example` is one of the times as it is written."""
    if not len(times := times[np.isfinite(times)]) or ":" not in example:
        return
    otherwise = "If they are right as they stand, give --duration."
    is_timecode = example.replace(";", ":").count(":") == 3
    if times.min() >= (1 if is_timecode else 5) * HOUR:
        raise AnnotationError(
            f"{source}: nothing happens before {format_clock(times.min())}, as if the times were "
            f"of the day or of a tape. Count them from the video's start. {otherwise}"
        )
    if times.max() > 3 * HOUR and not (times % 60).any():
        raise AnnotationError(
            f"{source}: all times are whole minutes, up to {format_clock(times.max())}. A "
            f"spreadsheet makes 01:30:00 of a typed 1:30: type it as 0:01:30. {otherwise}"
        )
