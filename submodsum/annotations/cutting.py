"""Where videos of intervals are cut into units. docs/importing.md states the rule for users.

All videos of a file lie end to end on one axis of ticks, so that a thousand short ones take no
longer than one long one. Nothing here depends on the order of the rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from submodsum.annotations.coded import ranges
from submodsum.annotations.draft import MAX_SECONDS, MAX_UNITS
from submodsum.annotations.intervals import Intervals
from submodsum.errors import AnnotationError
from submodsum.timeline import format_clock

TICKS = 10**6  # in a second. Times are whole ticks, so that 83.4 and 1:23.4 are one time.
# The usual unit lasts 5 s, as VISIOCITY's do. A short video takes the longest pace at which even
# a unit of twice that length fits the default budget of 5%.
PACES = np.rint(np.array([0.04, 0.1, 0.2, 0.5, 1, 2, 5]) * TICKS)
PACES_PER_VIDEO = 40
# Units, in paces. A budget buys more concepts in slivers, so slivers would make summaries flicker.
SHORTEST, LONGEST = 0.4, 2
# Rows that mostly start where another ends are the user's own shots, and may be shorter.
SHOT_LIST_SHARE, SHORTEST_SHOT = 0.8, 0.1
OVERRUN_SECONDS = 1.0  # an end this little past the video's is rounding, not a fault
MAX_UNITS_IN_ALL, MAX_SECONDS_IN_ALL = 20_000_000, 1e12


class Layout(NamedTuple):
    """Unit `i` lies between `edges[i]` and `edges[i + 1]`, and video `v` starts at `origins[v]`.

    `rows` are those of the intervals that can be used. Each labels the units from its `first` up
    to its `last`, which is left out.
    """

    edges: np.ndarray
    origins: np.ndarray
    rows: np.ndarray
    first: np.ndarray
    last: np.ndarray

    @property
    def n_units(self) -> int:
        return len(self.edges) - 1

    @property
    def first_units(self) -> np.ndarray:
        """Of each video, and then the number of units."""
        return self.edges.searchsorted(self.origins)

    def select(self, which: np.ndarray) -> "Layout":
        return self._replace(rows=self.rows[which], first=self.first[which], last=self.last[which])


def pace_for(lengths: np.ndarray) -> np.ndarray:
    return PACES[(PACES[1:] * PACES_PER_VIDEO).searchsorted(lengths, "right")]


def cut(
    intervals: Intervals,
    unit_seconds: float | None = None,
    shots: Sequence[np.ndarray] | None = None,
) -> Layout:
    """Units follow the intervals, unless they are snippets, or each video's `shots` in seconds."""
    durations = np.array([video.duration for video in intervals.videos.values], float)
    rows = _usable_rows(intervals, durations)
    starts, ends = _ticks(intervals.starts[rows]), _ticks(intervals.ends[rows])
    videos = intervals.videos.codes[rows]
    last_start, last_end = np.full((2, len(durations)), -1)
    np.maximum.at(last_start, videos, starts)
    np.maximum.at(last_end, videos, ends)
    is_open = np.isnan(durations)
    _warn_of_stray_times(intervals, rows, ends, np.where(is_open, last_end, 0))

    last_cut = 0 if shots is None else np.array([cuts.max() for cuts in shots]) * TICKS
    lengths = np.rint(np.where(is_open, np.maximum(last_end, last_cut), durations * TICKS))
    paces = (
        pace_for(lengths) if unit_seconds is None else np.full_like(lengths, unit_seconds * TICKS)
    )
    ends_in_instant = is_open & (last_start >= lengths)  # which needs a unit too
    lengths = np.where(ends_in_instant, ((lengths + 0.5) // paces + 1) * paces, lengths)
    lengths[last_end < 0] = 0
    lengths = _within_limits(intervals, lengths, paces if shots is None else np.inf)
    if not (kept := lengths[videos] > 0).all():
        rows, starts, ends, videos = rows[kept], starts[kept], ends[kept], videos[kept]

    origins = np.append(0, np.cumsum(lengths))
    origin, end_of_video = origins[videos], origins[1:][videos]
    starts, ends = (
        np.minimum(origin + starts, end_of_video),
        np.minimum(origin + ends, end_of_video),
    )
    if shots is not None:
        cuts = [origins[v] + _ticks(own).clip(0, lengths[v]) for v, own in enumerate(shots)]
        edges = _distinct(np.concatenate([origins, *cuts]))
    elif unit_seconds is not None:
        video, part = ranges(0, np.ceil((lengths - 0.5) / paces).astype(np.intp))
        edges = np.append(origins[video] + _ticks(part * unit_seconds), origins[-1])
    else:
        edges = _evenly_split(_own_cuts(starts, ends, origins, paces), origins, paces)
    return Layout(edges, origins, rows, *_covered(starts, ends, end_of_video, edges))


def _ticks(seconds: np.ndarray) -> np.ndarray:
    return np.rint(seconds * TICKS).astype(np.int64)


def _distinct(numbers: np.ndarray) -> np.ndarray:
    """As `np.unique`, which hashes whole numbers and is far slower for it."""
    numbers = np.sort(numbers)
    return numbers[np.append(True, numbers[1:] > numbers[:-1])]


def _usable_rows(intervals: Intervals, durations: np.ndarray) -> np.ndarray:
    starts, ends, half_tick = intervals.starts, intervals.ends, 0.5 / TICKS
    limits = np.fmin(durations + OVERRUN_SECONDS, MAX_SECONDS)[intervals.videos.codes]
    early, backwards = starts < -half_tick, ends < starts - half_tick
    usable = ~early & ~backwards & (ends <= limits) & ~np.isnan(starts)
    for row in np.flatnonzero(~usable & ~np.isnan(starts)).tolist():
        start, end, duration = starts[row], ends[row], intervals.videos[row].duration
        if early[row]:
            message = f"it starts at {start:g} s, before the video does. Correct the time."
        elif backwards[row]:
            message = f"it ends at {end:g} s, before its start at {start:g} s. Correct the times."
        elif duration is None or end > MAX_SECONDS:
            message = f"it runs to {end:g} s, beyond all limits. Check the time, and --time-unit."
        else:
            message = (
                f"it runs to {end:g} s, but the video ends at {duration:g} s. "
                "Check --duration and --time-unit."
            )
        intervals.error(row, message)
    return np.flatnonzero(usable)


def _warn_of_stray_times(
    intervals: Intervals, rows: np.ndarray, ends: np.ndarray, last_end: np.ndarray
) -> None:
    """One mistyped time makes the video, and so a budget in percent, many times too long."""
    videos = intervals.videos.codes[rows]
    late = 3 * ends >= last_end[videos]
    n_rows, n_late = (np.bincount(v, minlength=len(last_end)) for v in (videos, videos[late]))
    if (has_stray := (n_late == 1) & (n_rows >= 10)).any():
        others_end = np.zeros_like(last_end)
        np.maximum.at(others_end, videos[~late], ends[~late])
        for at in np.flatnonzero(late & has_stray[videos]).tolist():
            intervals.warning(
                rows[at],
                f"it runs to {format_clock(ends[at] / TICKS)}, but all other rows end by "
                f"{format_clock(others_end[videos[at]] / TICKS)}. Is the time mistyped?",
            )


def _within_limits(
    intervals: Intervals, lengths: np.ndarray, paces: np.ndarray | float
) -> np.ndarray:
    """The lengths in whole ticks. A video that is too long gets none, and stops no other."""
    way_out = "which is the limit. Check --time-unit, or give a larger --unit-seconds."
    counts = lengths / paces
    for video in np.flatnonzero(too_long := counts > MAX_UNITS).tolist():
        message = f"{lengths[video] / TICKS:g} s make more than {MAX_UNITS:,} units, {way_out}"
        intervals.videos.values[video].error("", message)
    lengths = np.where(too_long, 0, lengths)
    if counts[~too_long].sum() > MAX_UNITS_IN_ALL or lengths.sum() > MAX_SECONDS_IN_ALL * TICKS:
        raise AnnotationError(
            f"{intervals.source}: its videos together have more than {MAX_UNITS_IN_ALL:,} units "
            f"or {MAX_SECONDS_IN_ALL:g} s, {way_out}"
        )
    return np.rint(lengths).astype(np.int64)


def _own_cuts(
    starts: np.ndarray, ends: np.ndarray, origins: np.ndarray, paces: np.ndarray
) -> np.ndarray:
    """Where videos and intervals start and end, less the cuts that would leave a sliver."""
    lasting = starts < ends
    marks = _distinct(np.concatenate([2 * starts[lasting] + 1, 2 * ends[lasting], 2 * origins]))
    times, is_start = marks >> 1, (marks & 1).astype(bool)
    is_joint = np.append(False, times[1:] == times[:-1])  # a start, just where another ends
    joints, cuts = times[is_joint], times[~is_joint]
    n_joints = joints.searchsorted(origins[1:]) - joints.searchsorted(origins[:-1], "right")
    n_starts = np.diff(times[is_start].searchsorted(origins))
    is_shot_list = n_joints >= SHOT_LIST_SHARE * (n_starts - 1)
    shortest = np.rint(np.where(is_shot_list, SHORTEST_SHOT, SHORTEST) * paces).astype(np.int64)

    n_cuts = np.diff(cuts.searchsorted(origins))
    reach, video_end = cuts[:-1] + shortest.repeat(n_cuts), origins[1:].repeat(n_cuts)
    following = cuts.searchsorted(np.minimum(reach, video_end))
    leaves_sliver = np.append(reach > video_end, False)[following] & (cuts[following] < video_end)
    following[leaves_sliver] = cuts.searchsorted(video_end[leaves_sliver])
    return cuts[_path(np.append(following, len(following)))]


def _path(following: np.ndarray) -> np.ndarray:
    """From 0 to the last index, which follows itself. Each round doubles the steps taken."""
    path, last = np.zeros(1, np.intp), len(following) - 1
    while path[-1] < last:
        path, following = np.append(path, following.take(path)), following.take(following)
    return path[: path.searchsorted(last) + 1]


def _evenly_split(cuts: np.ndarray, origins: np.ndarray, paces: np.ndarray) -> np.ndarray:
    lengths, pace = np.diff(cuts), paces.repeat(np.diff(cuts.searchsorted(origins)))
    parts = np.where(lengths > LONGEST * pace, np.rint(lengths / pace), 1).astype(np.intp)
    piece, part = ranges(0, parts)
    return np.append(
        cuts[piece] + np.rint(part * (lengths / parts)[piece]).astype(np.int64), cuts[-1]
    )


def _covered(
    starts: np.ndarray, ends: np.ndarray, end_of_video: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The units whose middle an interval covers; failing that, the one that holds its middle."""
    middles = (edges[:-1] + edges[1:]) >> 1
    first, last = middles.searchsorted(starts), middles.searchsorted(ends)
    brief = np.flatnonzero(first >= last)
    middle = np.minimum((starts[brief] + ends[brief]) >> 1, end_of_video[brief] - 1)
    first[brief] = edges[1:].searchsorted(middle, "right")
    last[brief] = first[brief] + 1
    return first, last
