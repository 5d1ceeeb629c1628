"""BORIS exports: tabular (a row for each START, STOP or POINT) and aggregated (for each event)."""

from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Finding
from submodsum.annotations.intervals import Intervals, Tag
from submodsum.annotations.model import fold
from submodsum.errors import AnnotationError
from submodsum.io.annotations.interval_table import (
    NOT_GIVEN,
    by_video,
    checked_times,
    optional,
    stated_duration,
    stated_fps,
)
from submodsum.io.annotations.lists import split_list
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.tables import Table, column_key

_STATUS = ("Status", "Behavior type")
_LENGTH = ("Total length", "Media duration (s)", "Total duration")


def is_boris(table: Table) -> bool:
    keys = set(map(column_key, table.header))
    return {"behavior", "subject"} <= keys and not keys.isdisjoint(map(column_key, _STATUS))


def read_boris(table: Table, name: str, options: ReadOptions) -> list[Intervals]:
    """Each observation is a video, even if it runs on through several media files."""
    table = replace(table, separator=table.separator and ";")  # so that 1,800 is 1.8 seconds
    preamble = {column_key(row[0]): row[1].strip() for row in table.preamble if len(row) > 1}
    observations = by_video(
        table, table.find("Observation id"), preamble.get("observationid") or name
    )
    return [_observation(rows, video, options) for video, rows in observations]


def _observation(table: Table, video: str, options: ReadOptions) -> Intervals:
    findings: list[Finding] = []
    subjects = _texts(table, "Subject").map(lambda name: name * (fold(name) != "no focal subject"))
    several = (
        len(set(map(fold, subjects.values))) > 1
    )  # a lone subject tells no moment from another

    def make(category: str, behavior: str, subject: str, *modifiers: str) -> tuple[Tag, ...]:
        tags = [("" if fold(category) == "not defined" else category, behavior)]
        tags += [("subject", subject)] * several
        tags += (("modifier", m) for cell in modifiers for m in split_list(cell))
        return tuple(tag for tag in tags if tag[1].lower() not in NOT_GIVEN)

    behaviors = table.coded(table.need("Behavior"))
    modifiers = [
        table.coded(column)
        for column, heading in enumerate(table.header)
        if column_key(heading).startswith("modifier")
    ]
    categories = _texts(table, "Behavioral category")
    tags = list(Coded.combine(make, categories, behaviors, subjects, *modifiers))
    if (start := table.find("Start (s)", "Start")) is not None:
        columns = [start, table.need("Stop (s)", "Stop")]
        (starts, ends), _ = checked_times(table, columns, options, findings)
        rows = list(range(len(table)))
    else:
        (starts,), _ = checked_times(table, [table.need("Time")], options, findings)
        rows, stops = _pair(
            table, starts, list(zip(subjects, behaviors, strict=True)), tags, findings
        )
        starts, ends = starts[rows], starts[stops]
    comments = _texts(table, "Comment", "Comment start")
    return Intervals(
        table.source,
        video,
        starts,
        ends,
        Coded.of(tags[row] for row in rows),
        table.select(rows).place,
        captions=Coded.of(comments[row] for row in rows),
        duration=stated_duration(table, table.find(*_LENGTH)),
        fps=stated_fps(table, table.find("FPS", "FPS (frame/s)")),
        findings=findings,
    )


def _texts(table: Table, *names: str) -> Coded[str]:
    return optional(table, table.find(*names))


def _pair(
    table: Table,
    times: np.ndarray,
    states: list[tuple[str, str]],
    tags: list[tuple[Tag, ...]],
    findings: list[Finding],
) -> tuple[list[int], list[int]]:
    """The row that opens each event, and the row that closes it. A point does both."""
    statuses = list(table.coded(table.need(*_STATUS)).map(lambda status: fold(status).upper()))
    if "STATE" in statuses:
        raise AnnotationError(f"{table.source}: it has states, but no column Start (s).")
    pairs = []
    marks: dict[object, dict[str, list[int]]] = defaultdict(lambda: {"START": [], "STOP": []})
    for row in np.argsort(times, kind="stable")[: np.isfinite(times).sum()].tolist():
        if statuses[row] == "POINT":
            pairs.append((row, row))
        elif statuses[row] in ("START", "STOP"):
            marks[tuple(map(fold, states[row]))][statuses[row]].append(row)
        else:
            message = f"the status is {statuses[row]!r}. It must be POINT, START or STOP."
            findings.append(Finding("error", table.place(row), message))
    for state in marks.values():
        opening, closing = state["START"], state["STOP"]
        if len(opening) == len(closing) and (times[opening] <= times[closing]).all():
            pairs += _matched(opening, closing, tags)
        else:
            findings += _unpaired(opening, closing, times, states, table)
    return [first for first, _ in pairs], [last for _, last in pairs]


def _matched(
    opening: list[int], closing: list[int], tags: list[tuple[Tag, ...]]
) -> list[tuple[int, int]]:
    """In order of time, and by modifier too if the stops repeat the modifiers of the starts."""
    by_tags = [sorted(rows, key=tags.__getitem__) for rows in (opening, closing)]
    pairs = list(zip(*by_tags, strict=True))
    return (
        pairs
        if all(tags[a] == tags[b] for a, b in pairs)
        else list(zip(opening, closing, strict=True))
    )


def _unpaired(
    opening: list[int],
    closing: list[int],
    times: np.ndarray,
    states: list[tuple[str, str]],
    table: Table,
) -> list[Finding]:
    stray, stops = [], closing[::-1]
    for row, following in zip_longest(opening, opening[1:]):
        while stops and times[stops[-1]] < times[row]:
            stray.append((stops.pop(), "stops here, but never starts. Add its START"))
        if stops and (following is None or times[stops[-1]] <= times[following]):
            stops.pop()
        else:
            stray.append((row, "starts here, but never stops. Add its STOP"))
    stray += ((row, "stops here, but never starts. Add its START") for row in stops)
    return [
        Finding("error", table.place(row), f"{states[row][1]!r} {fault}, or remove the row.")
        for row, fault in stray
    ]
