"""SoccerNet's action spotting, whose events are instants, in the newer and the older layout."""

import re
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Places
from submodsum.annotations.intervals import Intervals, Tag, Video
from submodsum.errors import AnnotationError
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.videos import video_name
from submodsum.io.files import conform
from submodsum.timeline import parse_fps

_Spots = dict[Video, list[tuple[str, float, Tag]]]
"""For each event: its place in the file, its time in milliseconds, and its label."""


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


def read_soccernet(document: Any, path: Path, options: ReadOptions) -> Intervals:
    if isinstance(document, dict) and "annotations" in document:
        return _read_halves(conform(document, _OlderMatch, path), path)
    spots: _Spots = {}
    for index, match in enumerate(conform(document, _Matches, path).data):
        source = match.inputs[0] if match.inputs else _Input()
        name = str(match.id) or _match_name(source.path) or f"{path.stem} {index + 1}"
        spots[Video(name, fps=parse_fps(source.fps) if source.fps else None)] = [
            (f"data[{index}].events[{k}]", spot.position_ms, (spot.head, spot.label))
            for k, spot in enumerate(match.events)
        ]
    return _instants(spots, path)


def _instants(spots: _Spots, path: Path) -> Intervals:
    if not any(spots.values()):
        raise AnnotationError(f"{path}: it holds no events.")
    places, milliseconds, tags = zip(*chain.from_iterable(spots.values()), strict=True)
    videos = Coded(list(spots), np.repeat(range(len(spots)), list(map(len, spots.values()))))
    seconds = np.nan_to_num(np.divide(milliseconds, 1000), nan=np.inf)
    tagged: Coded[tuple[Tag, ...]] = Coded.of((tag,) for tag in tags)
    return Intervals(str(path), videos, seconds, seconds, tagged, Places("{}", np.array(places)))


def _match_name(video_path: str) -> str:
    """The folder names the match; the file only gives the half and the resolution."""
    video = PurePosixPath(video_name(video_path))
    if generic := re.fullmatch(r"(?:([12])_?)??(?:(?:224|720|1080)p|HQ)?", video.name):
        return f"{video.parent.name} half {generic[1]}" if generic[1] else video.parent.name
    return video.name


def _read_halves(match: _OlderMatch, path: Path) -> Intervals:
    """Each half is a video of its own, and positions count from its start."""
    halves: dict[str, list[tuple[str, float, Tag]]] = {}
    for index, spot in enumerate(match.annotations):
        if not (half := re.match(r"\s*(\d)\s*-", spot.game_time)):
            raise AnnotationError(
                f"{path}: annotations[{index}]: gameTime must be written like '1 - 07:30'."
            )
        if spot.visibility.lower() != "not shown":
            halves.setdefault(half[1], []).append(
                (f"annotations[{index}]", spot.position, ("", spot.label))
            )
    name = PurePosixPath(match.url).name or path.stem
    names = [f"{name} half {number}" if len(halves) > 1 else name for number in halves]
    return _instants(dict(zip(map(Video, names), halves.values(), strict=True)), path)
