"""What a user can tell a reader that the file itself does not say."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from submodsum.annotations.draft import MAX_SECONDS
from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.io.files import PathLike
from submodsum.timeline import parse_fps

TIME_UNITS = ("seconds", "ms", "frames", "minutes", "days")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The keywords of `read_annotation`, and the options of every command that reads one.

    `keywords` is a VISIOCITY keyword file. `ratings` is a file, or a mapping from concept to
    rating; it overrides the annotation's own. `unit_seconds` times units that have no durations,
    and cuts intervals into snippets; `segments` (a file, or seconds) says where to cut instead.
    `video` chooses one video of a file. `columns` maps roles, such as `start`, to headings.
    `video_info` is a table of each video's `duration` and `fps`.
    """

    format: str | None = None
    keywords: PathLike | None = None
    ratings: PathLike | Mapping[str, float] | None = None
    unit_seconds: float | None = None
    segments: PathLike | Sequence[float] | None = None
    video: str | None = None
    columns: Mapping[str, str] | None = None
    sheet: str | None = None
    time_unit: str | None = None
    fps: str | float | Fraction | None = None
    duration: float | None = None
    video_info: PathLike | None = None

    def __post_init__(self) -> None:
        for option, length in (
            ("--unit-seconds", self.unit_seconds),
            ("--duration", self.duration),
        ):
            if length is not None and not 0.001 <= length < MAX_SECONDS:
                raise SubmodsumError(f"{option} is {length:g}. Give a length of 0.001 s or more.")
        if self.unit_seconds is not None and self.segments is not None:
            raise SubmodsumError("Give --unit-seconds or --segments, but not both.")
        if self.time_unit not in (None, *TIME_UNITS):
            raise unknown_choice("time unit", self.time_unit, TIME_UNITS)
        if self.fps is not None:
            parse_fps(self.fps)

    @property
    def files(self) -> list[Path]:
        """The inputs among the options."""
        given = self.keywords, self.ratings, self.segments, self.video_info
        return [Path(path) for path in given if isinstance(path, str | os.PathLike)]

    @property
    def frame_rate(self) -> Fraction | None:
        return None if self.fps is None else parse_fps(self.fps)
