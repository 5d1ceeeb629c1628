"""SoccerNet's action spotting, whose events are instants, in the newer and the older layout."""

import re
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.intervals import Intervals, Tag
from submodsum.errors import AnnotationError
from submodsum.io.annotations.interval_table import video_name
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import conform
from submodsum.timeline import parse_fps


class _Spot(msgspec.Struct):
    label: str
    position_ms: float
    head: str = ""


class _Input(msgspec.Struct):
    path: str = ""
    fps: float | None = None


class _Match(msgspec.Struct):
    events: list[_Spot] = []
    inputs: list[_Input] = []
    id: str | int = ""


class _Matches(msgspec.Struct):
    data: list[_Match]


class _OlderSpot(msgspec.Struct, rename="camel"):
    game_time: str
    label: str
    position: float
    visibility: str = ""


class _OlderMatch(msgspec.Struct):
    annotations: list[_OlderSpot]
    url: str = msgspec.field(name="UrlLocal", default="")


def is_soccernet(document: dict[str, Any]) -> bool:
    def some_have(key: str, field: str) -> bool:
        items = document.get(key)
        return isinstance(items, list) and any(isinstance(i, dict) and field in i for i in items)

    return some_have("data", "events") or some_have("annotations", "gameTime")


def read_soccernet(document: Any, path: Path, options: ReadOptions) -> list[Intervals]:
    if isinstance(document, dict) and "annotations" in document:
        return _read_halves(conform(document, _OlderMatch, path), path)
    found = []
    for index, match in enumerate(conform(document, _Matches, path).data):
        source = match.inputs[0] if match.inputs else _Input()
        seconds = np.array([spot.position_ms for spot in match.events]) / 1000
        intervals = Intervals(
            str(path),
            str(match.id) or _match_name(source.path) or f"{path.stem} {index + 1}",
            np.nan_to_num(seconds, nan=np.inf),
            np.nan_to_num(seconds, nan=np.inf),
            Coded.of(((spot.head, spot.label),) for spot in match.events),
            f"data[{index}].events[{{}}]".format,
            fps=parse_fps(source.fps) if source.fps else None,
        )
        found.append(intervals)
    return found


def _match_name(video_path: str) -> str:
    """The folder names the match; the file only gives the half and the resolution."""
    video = PurePosixPath(video_name(video_path))
    if generic := re.fullmatch(r"(?:([12])_?)??(?:(?:224|720|1080)p|HQ)?", video.name):
        return f"{video.parent.name} half {generic[1]}" if generic[1] else video.parent.name
    return video.name


def _read_halves(match: _OlderMatch, path: Path) -> list[Intervals]:
    """Each half is a video of its own, and positions count from its start."""
    halves: dict[str, list[int]] = {}
    for index, spot in enumerate(match.annotations):
        if not (half := re.match(r"\s*(\d)\s*-", spot.game_time)):
            raise AnnotationError(
                f"{path}: annotations[{index}]: gameTime must be written like '1 - 07:30'."
            )
        if spot.visibility.lower() != "not shown":
            halves.setdefault(half[1], []).append(index)
    name = PurePosixPath(match.url).name or path.stem
    found = []
    for number, rows in halves.items():
        spots = [match.annotations[row] for row in rows]
        seconds = np.nan_to_num(np.array([spot.position for spot in spots]) / 1000, nan=np.inf)
        video = f"{name} half {number}" if len(halves) > 1 else name
        tags: Coded[tuple[Tag, ...]] = Coded.of((("", spot.label),) for spot in spots)
        places = [f"annotations[{row}]" for row in rows]
        found.append(Intervals(str(path), video, seconds, seconds, tags, places.__getitem__))
    return found
