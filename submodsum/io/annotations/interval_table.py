"""A table with a row for each interval or instant: `start,end,concept`, and more if need be."""

import re
import string
from dataclasses import replace

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.intervals import Intervals, Tag, Video
from submodsum.errors import AnnotationError
from submodsum.io.annotations import plausibility
from submodsum.io.annotations.columns import NOT_GIVEN, checked_times, synonyms
from submodsum.io.annotations.lists import marks_between_names, split_at, split_list
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.videos import add_known_facts, videos_of
from submodsum.io.numbers import parse_numbers
from submodsum.io.tables import Table, column_key

MAX_HEADINGS = 1000  # that are searched for columns beyond the known ones
_YES, _NO = {"yes", "y", "true", "1"}, {"no", "n", "false", "0"}
_MAY_NAME_VIDEOS = re.compile(
    r"(source)?(video|file|clip|match|game|half|period|episode|session|url)"
    r"(name|title|u?id|no|nr|num|number|index)?"
)


def read_interval_table(table: Table, name: str, options: ReadOptions) -> Intervals:
    if not table.header and table.width == 3 and re.search(r"\d", "".join(table.flat[:1])):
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

    videos = videos_of(table, column["video"], name, column["video_duration"], column["fps"])
    add_known_facts(videos.values, options)
    starts, ends, sure = _times(table, column, options, videos)
    intervals = Intervals(
        table.source,
        videos,
        starts,
        ends,
        _tags(table, concepts, column, videos),
        table.places,
        ratings=_ratings(table, column["rating"], videos),
        events=_events(table, column["event"]),
        captions=table.coded(column["caption"]),
        typed_freely=True,
    )
    has_length = bool(options.duration or options.video_info)  # a column may count frames too
    if not sure:
        plausibility.check_against_lengths(intervals)
        title = " ".join([name, *(cell[:200] for row in table.preamble for cell in row[:20])])
        has_fps = any(video.fps for video in videos.values)
        if doubt := plausibility.check_bare_numbers(
            starts,
            intervals.ends,
            table.source,
            title=title,
            has_fps=has_fps,
            has_length=has_length,
        ):
            for video in videos.values:
                video.warning("", doubt)
    elif not (options.time_unit or videos.values[0].duration):
        example = table.cell(-1, _start_column(table, column))
        plausibility.check_clock_times(np.append(starts, ends), example, table.source)
    if column["video"] is None and roles["video"]:
        _refuse_mixed_videos(table, intervals)
    return intervals


def _start_column(table: Table, column: dict[str, int | None]) -> int:
    if (start := column["time"] if column["start"] is None else column["start"]) is None:
        raise _missing(table, "start")
    return start


def _times(
    table: Table, column: dict[str, int | None], options: ReadOptions, videos: Coded[Video]
) -> tuple[np.ndarray, np.ndarray, bool]:
    start = _start_column(table, column)
    end = column["duration"] if column["end"] is None else column["end"]
    if end is None and column["start"] is not None:
        raise _missing(
            table, "end", f" If the rows are instants: --column time={table.header[start]}"
        )
    times, sure = checked_times(table, [start] if end is None else [start, end], options, videos)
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
    table: Table, columns: list[int], column: dict[str, int | None], videos: Coded[Video]
) -> Coded[tuple[Tag, ...]]:
    def make(category: str, listed: str, *cells: str) -> tuple[Tag, ...]:
        names = [name for cell in cells for name in split_at(marks, cell)]
        return tuple((category, name) for name in (names + split_list(listed) if listed else names))

    singles = list(map(table.coded, columns))
    marks = marks_between_names([cell for single in singles for cell in single.values])
    tags = Coded.combine(
        make, table.coded(column["category"]), table.coded(column["concepts"]), *singles
    )
    if column["concepts"] is None and column["event"] is None:
        for row in tags.where(lambda some: not some).tolist():
            videos[row].warning(table.place(row), "the row has no concept.")
    return tags


def _events(table: Table, column: int | None) -> Coded[str]:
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


def _ratings(table: Table, column: int | None, videos: Coded[Video]) -> np.ndarray | None:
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
        videos[row].error(table.place(row), message)
    return ratings
