"""The videos of a table: which rows are whose, how long each lasts, and its frame rate."""

import contextlib
import re
from collections.abc import Iterator, Sequence

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.intervals import Video
from submodsum.annotations.model import fold
from submodsum.errors import AnnotationError, SubmodsumError
from submodsum.io.annotations.columns import NOT_GIVEN, ROLES
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import PathLike
from submodsum.io.numbers import parse_times
from submodsum.io.tables import Table, read_table
from submodsum.timeline import parse_fps

_MEDIA_SUFFIX = re.compile(r"\.(mp4|m4v|mkv|mov|avi|webm|mpe?g|mts|wmv|flv|wav|mp3|eaf)$", re.I)
_INFO = {
    "video": ROLES["video"],
    "duration": (*ROLES["video_duration"], "duration", "duration (s)", "length", "seconds"),
    "fps": ROLES["fps"],
}


def video_name(cell: str) -> str:
    """A video goes by its file's name without the suffix, on any system."""
    return _MEDIA_SUFFIX.sub("", cell.strip().replace("\\", "/"))


def videos_of(
    table: Table, column: int | None, name: str, duration: int | None = None, fps: int | None = None
) -> Coded[Video]:
    """The video of each row. Without a column for it, they are all of the video `name`.

    `duration` and `fps` are columns that say the same on every row of a video.
    """
    if not len(table):
        raise AnnotationError(f"{table.source}: the table has no rows.")
    names = _names(table, column) or Coded.constant(name, len(table))
    videos = Coded(list(map(Video, names.values)), names.codes)
    for video, lengths in _stated(table, duration, videos):
        video.duration = sum(lengths) if sum(lengths) > 0 else None
    for video, rates in _stated(table, fps, videos):
        with contextlib.suppress(SubmodsumError):
            video.fps = parse_fps(rates[0]) if len(set(rates)) == 1 else None
    return videos


def _names(table: Table, column: int | None) -> Coded[str] | None:
    cells = table.coded(column)
    if not any(cells.values):
        return None
    if "" in cells.values:
        place = table.place(cells.where(lambda cell: not cell)[0])
        raise AnnotationError(f"{table.source}: {place} names no video. Fill it in on every row.")
    names = cells.map(video_name)
    short = names.map(lambda path: path.rpartition("/")[2] or path)
    if len(set(map(fold, short.values))) == len(set(map(fold, names.values))):
        names = short
    spelling = {fold(video): video for video in sorted(names.values)}
    return names.map(lambda video: spelling[fold(video)])


def _stated(
    table: Table, column: int | None, videos: Coded[Video]
) -> Iterator[tuple[Video, list[float]]]:
    """The numbers on which a video's rows agree: several, if it has several media files."""
    if column is None:
        return
    cells = table.coded(column).map(fold)
    given: dict[Video, str] = {}
    for video, cell in Coded.combine(lambda *pair: pair, videos, cells).values:
        if cell not in NOT_GIVEN:
            given[video] = "" if video in given else cell
    numbers = {
        cell: parse_times(cell.split(";"), table.source, ";")[0] for cell in {*given.values()}
    }
    for video, cell in given.items():
        if not np.isnan(numbers[cell]).any():
            yield video, numbers[cell].tolist()


def add_known_facts(
    videos: Sequence[Video], options: ReadOptions, info_beside: PathLike | None = None
) -> None:
    """What the options and a table of video info say comes before what the file says."""
    info = options.video_info or info_beside
    listed = {} if info is None else {fold(video.name): video for video in _read_info(info)}
    rate = options.frame_rate
    for video in videos:
        known = listed.get(fold(video.name), video)
        if known is video and options.video_info is not None:
            video.error("--video-info", f"it has no row for the video {video.name!r}. Add one.")
        video.duration = options.duration or known.duration or video.duration
        video.fps = rate or known.fps or video.fps


def _read_info(path: PathLike) -> list[Video]:
    table = read_table(path, _INFO)
    duration, fps = table.need("duration", *_INFO["duration"]), table.find(*_INFO["fps"])
    lengths = table.cells(duration)
    seconds, _bare = parse_times(lengths, table.source, table.separator)
    for row in np.flatnonzero(np.isnan(seconds)).tolist():
        if lengths[row]:
            raise AnnotationError(
                f"{table.source}: {table.place(row)}: {lengths[row][:40]!r} is no length. "
                "Write it like 5400, 90min or 1:30:00."
            )
    return videos_of(table, table.need(*_INFO["video"]), "", duration, fps).values
