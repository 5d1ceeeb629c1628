"""BORIS exports: tabular (a row for each START, STOP or POINT) and aggregated (for each event)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.intervals import Intervals, Tag, Video
from submodsum.annotations.model import fold
from submodsum.errors import AnnotationError
from submodsum.io.annotations.columns import NOT_GIVEN, checked_times
from submodsum.io.annotations.lists import split_list
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.videos import videos_of
from submodsum.io.tables import Table, column_key

_STATUS = ("Status", "Behavior type")
_LENGTH = ("Total length", "Media duration (s)", "Total duration")


def is_boris(table: Table) -> bool:
    keys = set(map(column_key, table.header))
    return {"behavior", "subject"} <= keys and not keys.isdisjoint(map(column_key, _STATUS))


def read_boris(table: Table, name: str, options: ReadOptions) -> Intervals:
    """Each observation is a video, even if it runs on through several media files."""
    table = replace(table, separator=table.separator and ";")  # so that 1,800 is 1.8 seconds
    preamble = {column_key(row[0]): row[1].strip() for row in table.preamble if len(row) > 1}
    videos = videos_of(
        table,
        table.find("Observation id"),
        preamble.get("observationid") or name,
        duration=table.find(*_LENGTH),
        fps=table.find("FPS", "FPS (frame/s)"),
    )
    subjects = table.coded(table.find("Subject"))
    subjects = subjects.map(lambda name: name * (fold(name) != "no focal subject"))
    behaviors = table.coded(table.need("Behavior"))
    tags = _tags(table, videos, subjects, behaviors)
    if (start := table.find("Start (s)", "Start")) is not None:
        columns = [start, table.need("Stop (s)", "Stop")]
        (starts, ends), _ = checked_times(table, columns, options, videos)
        rows = list(range(len(table)))
    else:
        (times,), _ = checked_times(table, [table.need("Time")], options, videos)
        pairs = list(_pairs(table, times, videos, subjects, behaviors, tags))
        rows = [first for first, _ in pairs]
        starts, ends = times[rows], times[[last for _, last in pairs]]
    return Intervals(
        table.source,
        Coded(videos.values, videos.codes[rows]),
        starts,
        ends,
        tags.select(rows),
        table.places.select(rows),
        captions=table.coded(table.find("Comment", "Comment start")).select(rows),
    )


def _tags(
    table: Table, videos: Coded[Video], subjects: Coded[str], behaviors: Coded[str]
) -> Coded[tuple[Tag, ...]]:
    """A lone subject tells no moment from another, and is left out."""
    seen = Coded.combine(lambda *pair: pair, videos, subjects.map(fold))
    n_subjects = Counter(video for video, _ in seen.values)

    def make(
        several: bool, category: str, behavior: str, subject: str, *modifiers: str
    ) -> tuple[Tag, ...]:
        tags = [("" if fold(category) == "not defined" else category, behavior)]
        tags += [("subject", subject)] * several
        tags += (("modifier", m) for cell in modifiers for m in split_list(cell))
        return tuple(tag for tag in tags if tag[1].lower() not in NOT_GIVEN)

    modifiers = [
        table.coded(column)
        for column, heading in enumerate(table.header)
        if column_key(heading).startswith("modifier")
    ]
    several = videos.map(lambda video: n_subjects[video] > 1)
    categories = table.coded(table.find("Behavioral category"))
    return Coded.combine(make, several, categories, behaviors, subjects, *modifiers)


def _pairs(
    table: Table,
    times: np.ndarray,
    videos: Coded[Video],
    subjects: Coded[str],
    behaviors: Coded[str],
    tags: Coded[tuple[Tag, ...]],
) -> Iterator[tuple[int, int]]:
    """The row that opens each event, and the row that closes it. A point does both."""
    statuses = list(table.coded(table.need(*_STATUS)).map(lambda status: fold(status).upper()))
    if "STATE" in statuses:
        raise AnnotationError(f"{table.source}: it has states, but no column Start (s).")
    states = list(zip(videos, subjects.map(fold), behaviors.map(fold), strict=True))
    marks: dict[object, dict[str, list[int]]] = defaultdict(lambda: {"START": [], "STOP": []})
    for row in np.argsort(times, kind="stable")[: np.isfinite(times).sum()].tolist():
        if statuses[row] == "POINT":
            yield row, row
        elif statuses[row] in ("START", "STOP"):
            marks[states[row]][statuses[row]].append(row)
        else:
            message = f"the status is {statuses[row]!r}. It must be POINT, START or STOP."
            videos[row].error(table.place(row), message)
    for state in marks.values():
        opening, closing = state["START"], state["STOP"]
        if len(opening) == len(closing) and (times[opening] <= times[closing]).all():
            yield from _matched(opening, closing, tags)
        else:
            for row, fault in _unpaired(opening, closing, times):
                message = f"{behaviors[row]!r} {fault}, or remove the row."
                videos[row].error(table.place(row), message)


def _matched(
    opening: list[int], closing: list[int], tags: Coded[tuple[Tag, ...]]
) -> list[tuple[int, int]]:
    """In order of time, and by modifier too if the stops repeat the modifiers of the starts."""
    by_tags = [sorted(rows, key=tags.__getitem__) for rows in (opening, closing)]
    pairs = list(zip(*by_tags, strict=True))
    return (
        pairs
        if all(tags[a] == tags[b] for a, b in pairs)
        else list(zip(opening, closing, strict=True))
    )


def _unpaired(opening: list[int], closing: list[int], times: np.ndarray) -> list[tuple[int, str]]:
    stray, stops = [], closing[::-1]
    for row, following in zip_longest(opening, opening[1:]):
        while stops and times[stops[-1]] < times[row]:
            stray.append((stops.pop(), "stops here, but never starts. Add its START"))
        if stops and (following is None or times[stops[-1]] <= times[following]):
            stops.pop()
        else:
            stray.append((row, "starts here, but never stops. Add its STOP"))
    return stray + [(row, "stops here, but never starts. Add its START") for row in stops]
