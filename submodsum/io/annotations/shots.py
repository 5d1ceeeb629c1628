"""Where the shots of a video begin, as `--segments` gives it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from submodsum.annotations.draft import MAX_SECONDS
from submodsum.annotations.findings import raise_errors
from submodsum.annotations.intervals import Intervals
from submodsum.annotations.model import fold
from submodsum.errors import SubmodsumError
from submodsum.io.annotations.columns import ROLES, checked_times, stated_unit
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.plausibility import TIMES_TOO_LONG, check_bare_numbers
from submodsum.io.annotations.videos import videos_of
from submodsum.io.files import PathLike, conform, read_json
from submodsum.io.tables import read_table

_SHOTS = {
    "start": (*ROLES["start"], *ROLES["time"], "cut", "cuts", "cut seconds", "boundary", "seconds"),
    "end": ROLES["end"],
    "video": ROLES["video"],
}

Shots = dict[str | None, np.ndarray]
"""Boundaries in seconds, by folded video name; under `None` if they name no video."""


def shots_of(
    intervals: Intervals, shots: PathLike | Sequence[float], options: ReadOptions
) -> list[np.ndarray]:
    """The cuts of each video. One that has none gets a finding."""
    videos = intervals.videos.values
    length = np.nanmax(intervals.ends, initial=max(video.duration or 0 for video in videos))
    found = read_shots(shots, options, length)
    if None in found and len(videos) > 1:
        raise SubmodsumError(
            f"--segments names no videos, but {intervals.source} holds {len(videos)}. "
            "Give the segments a column for the video, or choose one with --video."
        )
    for video in videos:
        if fold(video.name) not in found and None not in found:
            video.error("--segments", f"it has no rows for the video {video.name!r}.")
    return [found.get(fold(video.name), found.get(None, np.zeros(1))) for video in videos]


def read_shots(shots: PathLike | Sequence[float], options: ReadOptions, length: float) -> Shots:
    """From a list of seconds, the JSON of `submodsum segment`, or a table of cuts or of shots.

    `length` is about that of the video, and tells seconds from frames.
    """
    if not isinstance(shots, str | os.PathLike):
        return {None: _checked(shots, "shots")}
    if Path(shots).suffix.lower() == ".json":
        document = read_json(shots)
        listed = document.get("cut_seconds") if isinstance(document, dict) else document
        return {None: _checked(conform(listed, list[float], f"{shots}: cut_seconds"), shots)}
    table = read_table(shots, _SHOTS)
    columns = [c for role in ("start", "end") if (c := table.find(*_SHOTS[role])) is not None]
    if not columns and (table.header or table.width > 2):
        raise SubmodsumError(f"{shots}: it needs a column of cuts, or the columns start and end.")
    if columns and (unit := options.time_unit):  # which is for the annotation, if this has its own
        options = replace(options, time_unit=stated_unit(table.header[columns[0]]) or unit)
    videos = videos_of(table, table.find(*_SHOTS["video"]), "")
    times, sure = checked_times(table, columns or range(table.width), options, videos)
    found: Shots = {}
    for video, rows in videos.groups():
        raise_errors(str(shots), video.findings)
        own = times[:, rows]
        cuts = found[fold(video.name) or None] = _checked(own[~np.isnan(own)], shots)
        if not sure and cuts[-1] > TIMES_TOO_LONG * length:
            raise SubmodsumError(
                f"{shots}: the cuts have no unit. They run to {cuts[-1]:g}, but the video to about "
                f"{length:g} s. Give their column the heading seconds, frame or time_ms."
            )
        if not sure:
            check_bare_numbers(cuts, cuts, str(shots), has_length=True)
    return found


def _checked(seconds: Sequence[float] | np.ndarray, source: PathLike) -> np.ndarray:
    cuts = np.union1d(np.asarray(seconds, float), [0])
    if not ((cuts >= 0) & (cuts <= MAX_SECONDS)).all():
        raise SubmodsumError(f"{source}: cuts must lie between 0 and {MAX_SECONDS:.0f} seconds.")
    return cuts
