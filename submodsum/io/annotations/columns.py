"""What the columns of an interval table are called, and the times in them."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.intervals import Video
from submodsum.errors import AnnotationError, unknown_choice
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.numbers import parse_times, without_thousands
from submodsum.io.tables import Table, column_key

NOT_GIVEN = frozenset(("", "na", "n/a", "nan", "null", "none", "-"))

# Endings of a heading, by preference. Frames come last: they need a rate, and may count another.
_UNIT_ENDINGS = {
    "seconds": ("seconds", "second", "secs", "sec", "s", "ssmsec", "hhmmssms", "hhmmss", "mmss"),
    "ms": ("milliseconds", "millis", "msec", "ms"),
    "minutes": ("minutes", "minute", "mins", "min"),
    "frames": ("frames", "frame", "framenumber", "frameindex"),
}
_SECONDS_IN: dict[str, int | Fraction] = {
    "seconds": 1,
    "ms": Fraction(1, 1000),
    "minutes": 60,
    "days": 86_400,
}


def _timed(*words: str) -> dict[str, str | None]:
    """Each heading that these words can make, with the unit that it states."""
    forms = ("{}", "{}time", "{}timestamp", "time{}", "t{}", "{}at", "{}timecode", "{}tc")
    stems = [form.format(word) for word in words for form in forms]
    headings: dict[str, str | None] = dict.fromkeys(stems)
    for unit, endings in _UNIT_ENDINGS.items():
        headings |= {s + joint + e: unit for s in stems for joint in ("", "in") for e in endings}
    return headings | {f"frame{word}": "frames" for word in words}


_TIMED = {
    "start": _timed("start", "begin", "onset", "from", "in"),
    "end": _timed("end", "stop", "offset", "finish", "to", "out", "until"),
    "duration": _timed("duration", "length", "dur"),
    "time": _timed("time", "timestamp", "timecode", "position")
    | {"frame": "frames", "minute": "minutes"},
}
_STATED_UNITS = {key: unit for headings in _TIMED.values() for key, unit in headings.items()}
SCALES = ("", "0-10", "1-10", "0-5", "1-5", "0 to 10", "1 to 10", "/10", "out of 10")

ROLES: dict[str, Sequence[str]] = {
    **{role: list(headings) for role, headings in _TIMED.items()},
    "concept": (
        *("concept", "keyword", "label", "tag", "action", "activity", "behavior", "behaviour"),
        *("class", "annotation", "topic", "label name", "class name", "code"),
    ),
    "concepts": ("concepts", "keywords", "labels", "tags", "actions", "activities", "topics"),
    "category": ("category", "categories", "tier", "track", "layer", "group", "type"),
    "rating": [
        f"{word} {scale}"
        for word in ("rating", "ratings", "importance", "score", "priority", "importance score")
        for scale in SCALES
    ],
    "event": ("event", "mega event", "event id", "event name", "events", "mega events"),
    "video": (
        *("video", "video id", "video name", "video file", "file", "file name", "recording"),
        *("media", "media file", "vid", "video path", "file path"),
        *("video uid", "video title", "video url", "youtube id", "ytid", "movie", "film"),
    ),
    "caption": ("caption", "narration", "description", "text", "comment", "note", "notes"),
    "video_duration": ("video duration", "video duration (s)", "video length", "total length"),
    "fps": ("fps", "frame rate"),
}


def synonyms(options: ReadOptions) -> dict[str, Sequence[str]]:
    """`ROLES`, with the user's own headings in place of ours. An empty one turns a role off."""
    mapped = {role.lower(): heading for role, heading in (options.columns or {}).items()}
    for role in mapped.keys() - ROLES.keys():
        raise unknown_choice("role of a column:", role, ROLES)
    if not mapped:
        return ROLES
    taken = set(map(column_key, mapped.values()))
    free = {role: [n for n in names if column_key(n) not in taken] for role, names in ROLES.items()}
    return free | {role: [heading] if heading else [] for role, heading in mapped.items()}


def stated_unit(heading: str) -> str | None:
    if (key := column_key(heading)) in _STATED_UNITS:
        return _STATED_UNITS[key]
    last_word = column_key(heading.replace("_", " ").replace("(", " ").rpartition(" ")[2])
    return next((unit for unit, endings in _UNIT_ENDINGS.items() if last_word in endings), None)


def read_times(
    table: Table, columns: Sequence[int], options: ReadOptions, fps: Fraction | None = None
) -> tuple[np.ndarray, bool]:
    """Seconds, with a row for each column and NaN for what is no time; and whether that is sure.

    It is not sure if all are bare numbers and nothing names their unit.
    """
    fps = options.frame_rate or fps
    stated = [stated_unit(table.header[column]) if table.header else None for column in columns]
    shared = next(filter(None, stated), None)
    cells: list[str] = []
    for column in columns:
        cells += table.column(column)
    if (options.time_unit or shared) in ("ms", "frames"):
        cells = without_thousands(cells)
    times, bare = (
        array.reshape(len(columns), -1)
        for array in parse_times(cells, table.source, table.separator, fps)
    )
    _undo_hours(times, bare, cells)
    for row, own in enumerate(stated):
        if own and not options.time_unit and "m:ss" in table.header[columns[row]].lower():
            for at in np.flatnonzero(bare[row] & (times[row] % 1 > 0))[:1]:
                raise AnnotationError(
                    f"{table.source}: {table.place(at)}: {table.cell(at, columns[row])[:40]!r} is "
                    "no clock time. Write it with a colon, or give --time-unit."
                )
        unit = options.time_unit or own or shared or "seconds"
        if unit == "frames" and fps is None:
            raise AnnotationError(f"{table.source}: its times are in frames. Give --fps.")
        scale = 1 / fps if fps and unit == "frames" else Fraction(_SECONDS_IN[unit])
        times[row] = np.where(
            bare[row], times[row] * scale.numerator / scale.denominator, times[row]
        )
    return times, bool(options.time_unit or shared or (~bare & ~np.isnan(times)).any())


def checked_times(
    table: Table, columns: Sequence[int], options: ReadOptions, videos: Coded[Video]
) -> tuple[np.ndarray, bool]:
    """As `read_times`, at each video's own rate and with a finding for each fault.

    Only the first column must be filled.
    """
    rates = videos.map(lambda video: video.fps)
    if len(rates.values) == 1:
        times, sure = read_times(table, columns, options, rates.values[0])
    else:
        times, sure = np.empty((len(columns), len(table))), True
        for rate, rows in rates.groups():
            times[:, rows], is_sure = read_times(table.select(rows), columns, options, rate)
            sure &= is_sure
    for row, which in np.argwhere(np.isnan(times.T)).tolist():
        cell = table.cell(row, columns[which])
        if which == 0 or cell.lower() not in NOT_GIVEN:
            cause = f"{cell[:40]!r} is not a time" if cell else "the time is missing"
            videos[row].error(
                table.place(row), f"{cause}. Write it like 83.5, 1:23.5 or 00:01:23.500."
            )
            times[0, row] = np.nan
    return times, sure


def _undo_hours(times: np.ndarray, bare: np.ndarray, cells: list[str]) -> None:
    """Excel takes a typed 1:30 for hours, but shows it so. From 24:00 on, it adds `:00`."""
    late = ~bare & (times >= 24 * 3600)
    fits = late.any() and not (times[late] % 60).any() and not (times[~late] >= 24 * 60).any()
    if fits and any(cell.count(":") == 1 for cell in cells):
        times[late] /= 60
