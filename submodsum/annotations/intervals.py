"""Labelled stretches of time, as tables and annotation tools have them before there are units."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Finding, Places

Tag = tuple[str, str]
"""A category, which may be empty, and a name."""


@dataclass(eq=False)
class Video:
    """What a file of intervals says about one of its videos, and what is wrong in its rows."""

    name: str
    duration: float | None = None
    fps: Fraction | None = None
    findings: list[Finding] = field(default_factory=list)

    def error(self, place: str, message: str) -> None:
        self.findings.append(Finding("error", place, message))

    def warning(self, place: str, message: str, unit: int | None = None) -> None:
        self.findings.append(Finding("warning", place, message, unit))


@dataclass
class Intervals:
    """The rows of a file, in seconds and in any order. A row without an end is an instant.

    A row whose start is NaN could not be read, and its video's findings say why. `ratings` are
    NaN, and `events` and `captions` empty, where a row has none.
    """

    source: str
    videos: Coded[Video]
    starts: np.ndarray
    ends: np.ndarray
    tags: Coded[tuple[Tag, ...]]
    places: Places
    ratings: np.ndarray | None = None
    events: Coded[str] | None = None
    captions: Coded[str] | None = None
    typed_freely: bool = False  # the names came from no list, so they may be misspelt

    def __post_init__(self) -> None:
        self.ends = np.where(np.isnan(self.ends), self.starts, self.ends)

    def __len__(self) -> int:
        return len(self.starts)

    def error(self, row: int, message: str) -> None:
        self.videos[row].error(self.places[row], message)

    def warning(self, row: int, message: str, unit: int | None = None) -> None:
        self.videos[row].warning(self.places[row], message, unit)

    def of_video(self, video: Video) -> Intervals:
        rows = self.videos.where(lambda other: other is video)
        return Intervals(
            self.source,
            Coded.constant(video, len(rows)),
            self.starts[rows],
            self.ends[rows],
            self.tags.select(rows),
            self.places.select(rows),
            None if self.ratings is None else self.ratings[rows],
            None if self.events is None else self.events.select(rows),
            None if self.captions is None else self.captions.select(rows),
            self.typed_freely,
        )
