"""Labelled stretches of time, as tables and annotation tools have them before there are units."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from submodsum.annotations.coded import Coded
from submodsum.annotations.findings import Finding

Tag = tuple[str, str]
"""A category, which may be empty, and a name."""


@dataclass
class Intervals:
    """The rows of one video, in seconds and in any order. A row without an end is an instant.

    `place` names a row in the file's own terms. A row whose start is NaN could not be read, and
    `findings` says why. `ratings` are NaN, and `events` and `captions` empty, where a row has none.
    """

    source: str
    video: str
    starts: np.ndarray
    ends: np.ndarray
    tags: Coded[tuple[Tag, ...]]
    place: Callable[[int], str]
    ratings: np.ndarray | None = None
    events: Coded[str] | None = None
    captions: Coded[str] | None = None
    duration: float | None = None
    fps: Fraction | None = None
    typed_freely: bool = False  # the names came from no list, so they may be misspelt
    findings: list[Finding] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.ends = np.where(np.isnan(self.ends), self.starts, self.ends)

    def __len__(self) -> int:
        return len(self.starts)
