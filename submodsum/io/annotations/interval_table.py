"""A table with a row for each interval or instant: `start,end,concept`, and more if need be."""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Finding
from submodsum.annotations.intervals import Intervals, Tag
from submodsum.annotations.model import fold
from submodsum.errors import AnnotationError, SubmodsumError
from submodsum.io.annotations.columns import read_times, synonyms
from submodsum.io.annotations.lists import marks_between_names, split_at, split_list
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.plausibility import check_bare_numbers, check_clock_times
from submodsum.io.numbers import parse_numbers, parse_times
from submodsum.io.tables import Table, column_key
from submodsum.timeline import parse_fps

NOT_GIVEN = frozenset(("", "na", "n/a", "nan", "null", "none", "-"))
MAX_HEADINGS = 1000  # that are searched for columns beyond the known ones
_YES, _NO = {"yes", "y", "true", "1"}, {"no", "n", "false", "0"}
_MAY_NAME_VIDEOS = re.compile(
    r"(source)?(video|file|clip|match|game|half|period|episode|session|url)"
    r"(name|title|u?id|no|nr|num|number|index)?"
)
_MEDIA_SUFFIX = re.compile(r"\.(mp4|m4v|mkv|mov|avi|webm|mpe?g|mts|wmv|flv|wav|mp3|eaf)$", re.I)


def read_interval_table(table: Table, name: str, options: ReadOptions) -> list[Intervals]:
    if not table.header and table.width == 3 and re.search(r"\d", "".join(table.rows[:1, 0])):
        table = replace(table, header=["start", "end", "concept"])
    for heading in filter(None, (options.columns or {}).values()):
        table.need(heading)
    roles = synonyms(options)
    column = {role: table.find(*names) for role, names in roles.items()}
    concepts = _concept_columns(table, column, options)
    if not concepts and column["concepts"] is None:
        stand_in = next((r for r in ("event", "category", "caption") if column[r] is not None), "")
        if (index := column.get(stand_in)) is None:
            raise _missing(table, "concept")
        concepts, column[stand_in] = [index], None

    videos, unsure = [], []
    for video, rows in by_video(table, column["video"], name):
        fps = stated_fps(rows, column["fps"])
        findings: list[Finding] = []
        starts, ends, sure = _times(rows, column, options, fps, findings)
        intervals = Intervals(
            table.source,
            video,
            starts,
            ends,
            _tags(rows, concepts, column, findings),
            rows.place,
            ratings=_ratings(rows, column["rating"], findings),
            events=None if column["event"] is None else _events(rows, column["event"]),
            captions=None if column["caption"] is None else rows.coded(column["caption"]),
            duration=stated_duration(rows, column["video_duration"]),
            fps=fps,
            typed_freely=True,
            findings=findings,
        )
        videos.append(intervals)
        unsure += [intervals] * (not sure)
    if unsure:
        starts, ends = _all_times(unsure)
        unsure[0].findings += check_bare_numbers(starts, ends, table.source, options)
    elif not (options.time_unit or options.duration or options.video_info or videos[0].duration):
        start = column["time"] if column["start"] is None else column["start"]
        check_clock_times(_all_times(videos).ravel(), str(table.rows[-1, start]), table.source)
    if column["video"] is None and roles["video"]:
        _refuse_mixed_videos(table, videos[0])
    return videos


def _all_times(videos: list[Intervals]) -> np.ndarray:
    return np.hstack([(video.starts, video.ends) for video in videos])


def video_name(cell: str) -> str:
    """A video goes by its file's name without the suffix, on any system."""
    return _MEDIA_SUFFIX.sub("", cell.strip().replace("\\", "/"))


def by_video(table: Table, column: int | None, name: str) -> Iterator[tuple[str, Table]]:
    """The rows of each video. Without a column for it, they are all of the video `name`."""
    if not len(table):
        raise AnnotationError(f"{table.source}: the table has no rows.")
    cells = optional(table, column)
    if not any(cells.values):
        yield name, table
        return
    if "" in cells.values:
        place = table.place(cells.where(lambda cell: not cell)[0])
        raise AnnotationError(f"{table.source}: {place} names no video. Fill it in on every row.")
    names = cells.map(video_name)
    short = names.map(lambda path: path.rpartition("/")[2] or path)
    if len(set(map(fold, short.values))) == len(set(map(fold, names.values))):
        names = short
    spelling = {fold(video): video for video in sorted(names.values)}
    for video, rows in names.map(lambda video: spelling[fold(video)]).groups():
        yield video, table.select(rows)


def optional(table: Table, column: int | None) -> Coded[str]:
    """A column of names, which are all empty if the table lacks it."""
    return Coded([""], np.zeros(len(table), np.intp)) if column is None else table.coded(column)


def _stated(table: Table, column: int | None) -> list[float]:
    """The numbers of a column that says the same on every row; several if it lists several."""
    cells = [] if column is None else table.coded(column).map(fold).values
    given = [cell for cell in cells if cell not in NOT_GIVEN]
    if len(given) != 1:
        return []
    numbers, _ = parse_times(given[0].split(";"), table.source, ";")
    return [] if np.isnan(numbers).any() else numbers.tolist()


def stated_duration(table: Table, column: int | None) -> float | None:
    seconds = sum(_stated(table, column))
    return seconds if seconds > 0 else None


def stated_fps(table: Table, column: int | None) -> Fraction | None:
    rates = set(_stated(table, column))
    try:
        return parse_fps(rates.pop()) if len(rates) == 1 else None
    except SubmodsumError:
        return None


def checked_times(
    table: Table,
    columns: Sequence[int],
    options: ReadOptions,
    findings: list[Finding],
    fps: Fraction | None = None,
) -> tuple[np.ndarray, bool]:
    """As `read_times`, with a finding for each fault. Only the first column must be filled."""
    times, sure = read_times(table, columns, options, fps)
    for row, which in np.argwhere(np.isnan(times.T)).tolist():
        cell = table.rows[row, columns[which]].strip()
        if which == 0 or cell.lower() not in NOT_GIVEN:
            cause = f"{cell[:40]!r} is not a time" if cell else "the time is missing"
            message = f"{cause}. Write it like 83.5, 1:23.5 or 00:01:23.500."
            findings.append(Finding("error", table.place(row), message))
            times[0, row] = np.nan
    return times, sure


def _times(
    table: Table,
    column: dict[str, int | None],
    options: ReadOptions,
    fps: Fraction | None,
    findings: list[Finding],
) -> tuple[np.ndarray, np.ndarray, bool]:
    start = column["time"] if column["start"] is None else column["start"]
    end = column["duration"] if column["end"] is None else column["end"]
    if start is None:
        raise _missing(table, "start")
    if end is None and column["start"] is not None:
        raise _missing(
            table, "end", f" If the rows are instants: --column time={table.header[start]}"
        )
    times, sure = checked_times(
        table, [start] if end is None else [start, end], options, findings, fps
    )
    starts, ends = times[0], times[-1]
    if end is not None and column["end"] is None:
        ends = starts + ends
    return starts, ends, sure


def _missing(table: Table, role: str, otherwise: str = "") -> AnnotationError:
    if not table.header:
        return AnnotationError(
            f"{table.source}: no row is a header such as start,end,concept. Add one, or name the "
            "columns, as in --column start=Beginn. For a line of tags per unit, give --format tags."
        )
    return AnnotationError(
        f"{table.source}: none of the columns ({', '.join(filter(None, table.header[:30]))}) is "
        f"known as the {role}. Name it with --column {role}=HEADING.{otherwise}"
    )


def _concept_columns(
    table: Table, column: dict[str, int | None], options: ReadOptions
) -> list[int]:
    """The column of concepts, and those that continue it: `concept 2`, `concept 3` and so on."""
    found = [] if column["concept"] is None else [column["concept"]]
    names = [table.header[c] for c in found] or synonyms(options)["concept"]
    stems = {column_key(name).rstrip(string.digits) for name in names}
    for index, key in enumerate(map(column_key, table.header[:MAX_HEADINGS])):
        if key[-1:].isdigit() and key.rstrip(string.digits) in stems:
            found += [index] * (index not in column.values())
    return found


def _tags(
    table: Table, columns: list[int], column: dict[str, int | None], findings: list[Finding]
) -> Coded[tuple[Tag, ...]]:
    def make(category: str, listed: str, *cells: str) -> tuple[Tag, ...]:
        names = [name for cell in cells for name in split_at(marks, cell)]
        return tuple((category, name) for name in (names + split_list(listed) if listed else names))

    singles = list(map(table.coded, columns))
    marks = marks_between_names([cell for single in singles for cell in single.values])
    tags = Coded.combine(
        make, optional(table, column["category"]), optional(table, column["concepts"]), *singles
    )
    if column["concepts"] is None and column["event"] is None:
        blank = map(table.place, tags.where(lambda some: not some))
        findings += (Finding("warning", place, "the row has no concept.") for place in blank)
    return tags


def _events(table: Table, column: int) -> Coded[str]:
    """A column of yes and no names no events, but marks the rows that are in one."""
    names = table.coded(column)
    used = set(map(str.lower, names.values))
    if used & _NO and used <= _YES | _NO:
        return names.map(lambda name: "event" * (name.lower() in _YES))
    none = NOT_GIVEN - {""} | {"no", "false", "-1"}
    return names.map(lambda name: name * (name.lower() not in none)) if used & none else names


def _refuse_mixed_videos(table: Table, intervals: Intervals) -> None:
    """If time starts again with each match or half, the rows cannot be laid on one another."""
    for index, heading in enumerate(table.header[:MAX_HEADINGS]):
        if not _MAY_NAME_VIDEOS.fullmatch(column_key(heading)):
            continue
        groups = sorted((rows for _, rows in table.coded(index).groups()), key=len)[-2:]
        firsts = [intervals.starts[rows].min() for rows in groups]
        lasts = [intervals.ends[rows].max() for rows in groups]
        shared = np.min(lasts) - np.max(firsts)
        if (
            len(groups) > 1
            and len(groups[1]) > 1
            and shared >= np.subtract(lasts, firsts).min() / 2
        ):
            raise AnnotationError(
                f"{table.source}: the times start again with each {heading!r}. If each is a video "
                f"of its own, give --column 'video={heading}'. If not, give --column video="
            )


def _ratings(table: Table, column: int | None, findings: list[Finding]) -> np.ndarray | None:
    if column is None:
        return None
    cells = table.coded(column)
    ratings = parse_numbers(cells.values, table.source, ";")[cells.codes]  # none has thousands
    given = cells.where(lambda cell: cell.lower() not in NOT_GIVEN)
    for row in given[np.isnan(ratings[given])].tolist():
        message = (
            f"the rating {cells[row][:40]!r} is not a number. Give one from 0 to 10; or, if the "
            "column holds no ratings, leave it out with --column rating="
        )
        findings.append(Finding("error", table.place(row), message))
    return ratings
