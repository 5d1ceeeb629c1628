"""Times that can be read, but that do not look like a video's. The user is asked, or told."""

import numpy as np

from submodsum.annotations.findings import Finding
from submodsum.errors import AnnotationError
from submodsum.io.annotations.options import ReadOptions
from submodsum.timeline import format_clock

HOUR = 3600


def check_bare_numbers(
    starts: np.ndarray, ends: np.ndarray, source: str, options: ReadOptions
) -> list[Finding]:
    """Bare numbers count as seconds, unless they look more like another unit."""
    read = np.isfinite(ends - starts)
    starts, ends = starts[read], ends[read]
    lengths = (ends - starts)[ends > starts]
    steps = lengths if len(lengths) else np.diff(np.union1d(starts, [0]))
    if not len(steps):
        return []
    usual, last = np.partition(steps, len(steps) // 2)[len(steps) // 2], ends.max()
    whole = (starts == np.rint(starts)).all() and (ends == np.rint(ends)).all()
    as_seconds = (
        f"the times have no unit. As seconds, the usual row takes {usual:g} s "
        f"and the video {format_clock(last) if last < 100 * HOUR else 'many days'}."
    )
    if (
        last < 1
        or (usual >= 1000 and (whole or last > 24 * HOUR))
        or (whole and usual >= 50 and last > 3 * HOUR)
        or (whole and usual >= 25 and options.fps is not None)
    ):
        raise AnnotationError(
            f"{source}: {as_seconds} Give --time-unit seconds, ms, frames (with --fps), minutes "
            "or days."
        )
    if last < 300 and _are_minutes_point_seconds(np.append(starts, ends)):
        raise AnnotationError(
            f"{source}: no time has decimals above .59, so 1.30 may mean 1:30. If it does, write "
            "the times with colons. If not, give --time-unit seconds."
        )
    if whole and len(lengths) > 1 and usual >= 100:
        return [Finding("warning", "", f"{as_seconds} If they are frames or ms, give --time-unit.")]
    return []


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
