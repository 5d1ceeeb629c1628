"""Files that say more about a video of intervals: where its shots begin, its length, its rate."""

import os
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from submodsum.annotations.draft import MAX_SECONDS
from submodsum.annotations.findings import Finding, raise_errors
from submodsum.annotations.model import fold
from submodsum.errors import SubmodsumError
from submodsum.io.annotations.columns import ROLES, stated_unit
from submodsum.io.annotations.interval_table import (
    by_video,
    checked_times,
    stated_duration,
    stated_fps,
)
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.plausibility import check_bare_numbers
from submodsum.io.files import PathLike, conform, read_json
from submodsum.io.tables import read_table

_INFO = {
    "video": ROLES["video"],
    "duration": (*ROLES["video_duration"], "duration", "duration (s)", "length", "seconds"),
    "fps": ROLES["fps"],
}
_SHOTS = {
    "start": (*ROLES["start"], *ROLES["time"], "cut", "cuts", "cut seconds", "boundary", "seconds"),
    "end": ROLES["end"],
    "video": ROLES["video"],
}

Shots = dict[str | None, np.ndarray]
"""Boundaries in seconds, by folded video name; under `None` if they name no video."""


def read_video_info(path: PathLike) -> dict[str, tuple[float | None, Fraction | None]]:
    """The duration and the frame rate, by folded video name."""
    table = read_table(path, _INFO)
    duration, fps = table.need("duration", *_INFO["duration"]), table.find(*_INFO["fps"])
    table.numbers(duration)
    return {
        fold(video): (stated_duration(rows, duration), stated_fps(rows, fps))
        for video, rows in by_video(table, table.need(*_INFO["video"]), "")
    }


def read_shots(shots: PathLike | Sequence[float], options: ReadOptions) -> Shots:
    """From a list of seconds, the JSON of `submodsum segment`, or a table of cuts or of shots."""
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
    found: Shots = {}
    for video, rows in by_video(table, table.find(*_SHOTS["video"]), ""):
        findings: list[Finding] = []
        times, sure = checked_times(rows, columns or range(table.width), options, findings)
        raise_errors(str(shots), findings)
        cuts = found[fold(video) or None] = _checked(times[~np.isnan(times)], shots)
        if not sure:
            check_bare_numbers(cuts, cuts, str(shots), options)
    return found


def _checked(seconds: Sequence[float] | np.ndarray, source: PathLike) -> np.ndarray:
    cuts = np.union1d(np.asarray(seconds, float), [0])
    if not ((cuts >= 0) & (cuts <= MAX_SECONDS)).all():
        raise SubmodsumError(f"{source}: cuts must lie between 0 and {MAX_SECONDS:.0f} seconds.")
    return cuts
