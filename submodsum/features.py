"""What is known of a video's pictures: when each frame shows, and a row for each sampled frame."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.timeline import DECIMALS, Timeline

MAX_FRAMES = 100_000_000  # over a month of video
HISTOGRAMS = "histograms"  # the kind of features that needs no model


@dataclass(frozen=True, eq=False)
class Clock:
    """Converts between a video's frames and seconds. The first frame starts at 0 s.

    If the rate varies, `edges` holds the start of each frame and the end of the last, and `fps`
    is the mean rate. Without `fps` the clock is untimed, and counts in frames.

    >>> float(Clock(100_000, Fraction(24000, 1001)).seconds(86_400))
    3603.6
    """

    n_frames: int
    fps: Fraction | None = None
    edges: np.ndarray | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not 0 < self.n_frames <= MAX_FRAMES:
            raise SubmodsumError(f"{self.n_frames} frames: expected from 1 to {MAX_FRAMES:,}.")
        if self.edges is not None and not (
            self.edges.shape == (self.n_frames + 1,)
            and self.edges.dtype.kind in "fi"
            and np.isfinite(self.edges).all()
            and (np.diff(self.edges) > 0).all()
        ):
            raise SubmodsumError(
                f"The {self.n_frames} frames need one rising time each, and an end."
            )

    @property
    def duration(self) -> float:
        return float(self.seconds(self.n_frames))

    def seconds(self, frames: ArrayLike) -> np.ndarray:
        """When each frame starts. Frame `n_frames` stands for the end of the video."""
        frames = np.asarray(frames, np.int64)
        if self.edges is not None:
            return self.edges[frames].round(DECIMALS)
        fps = self.fps or Fraction(1)
        return (frames * float(fps.denominator) / fps.numerator).round(DECIMALS)

    def frames(self, seconds: ArrayLike) -> np.ndarray:
        """The frames that start nearest to these times, so that a rounded time finds its frame.

        >>> Clock(100, Fraction(24000, 1001)).frames([0.041, 0.042]).tolist()
        [1, 1]
        """
        if self.edges is None:
            position = np.asarray(seconds, float) * float(self.fps or 1)
        else:
            position = np.interp(np.asarray(seconds, float), self.edges, np.arange(len(self.edges)))
        return np.floor(position + 0.5).clip(0, self.n_frames).astype(np.int64)

    def timeline(self, cuts: ArrayLike) -> Timeline:
        """The segments between the cuts, as units."""
        edges = self.seconds(np.concatenate([[0], np.asarray(cuts), [self.n_frames]]))
        return Timeline(edges[:-1], edges[1:], timed=self.fps is not None, fps=self.fps)


@dataclass(frozen=True, eq=False, repr=False)
class Features:
    """One row for each sampled frame of a video. Row i stands for frames picks[i] to picks[i+1].

    `cuts` are the first frames of the segments after the first, if the video was segmented.
    `kind` names what made the rows, `cues` holds named measurements with one entry per row
    (such as `hue` and `contrast`), and `settings` says how to make it all again. `motion` has a
    value for every frame of the video, sampled or not.

    >>> features = Features(np.eye(3), np.array([0, 3, 6]), Clock(8, Fraction(2)), np.array([4]))
    >>> features.times.tolist(), features.change_points.tolist()
    ([0.0, 1.5, 3.0], [[0, 3], [4, 7]])
    """

    rows: np.ndarray
    picks: np.ndarray
    clock: Clock
    cuts: np.ndarray | None = None
    video: str = ""
    kind: str = ""
    cues: dict[str, np.ndarray] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    motion: np.ndarray | None = None

    def __post_init__(self) -> None:
        if self.rows.ndim != 2 or not self.rows.size or self.rows.dtype.kind != "f":
            raise SubmodsumError(
                "Features must be a table of numbers with one row per frame, "
                f"but these have the shape {self.rows.shape} and the type {self.rows.dtype}."
            )
        if self.rows.dtype.itemsize < 4:  # sums of half-precision numbers overflow
            object.__setattr__(self, "rows", self.rows.astype(np.float32))
        for name, values in {"features": self.rows, "picks": self.picks, **self.cues}.items():
            if values.shape[:1] != (len(self),):
                raise SubmodsumError(f"There are {len(self)} rows, but {name} is {values.shape}.")
            if values.dtype.kind not in "fiu":
                raise SubmodsumError(f"{name} must hold numbers, not {values.dtype}.")
            if not (finite := np.isfinite(values)).all():
                row = np.argwhere(~finite)[0, 0]
                raise SubmodsumError(f"Row {row} of {name} has NaN or infinity. Mend or drop it.")
        _check_frames("picks", self.picks, 0, self.n_frames)
        if self.cuts is not None:
            _check_frames("cuts", self.cuts, 1, self.n_frames)
        if self.motion is not None and self.motion.shape != (self.n_frames,):
            raise SubmodsumError(f"motion needs a value for each of the {self.n_frames} frames.")

    @classmethod
    def of(cls, rows: ArrayLike, fps: Fraction | None = None, video: str = "") -> Features:
        """A bare table, in which each row counts as one frame."""
        table = np.asarray(rows)
        if table.dtype.kind in "biu":
            table = table.astype(float)
        if table.ndim < 2:
            table = table.reshape(-1, 1)
        return cls(table, np.arange(len(table)), Clock(max(len(table), 1), fps), video=video)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        n, d = self.rows.shape
        return f"<Features of {self.video!r}: {n} x {d}, from {self.n_frames} frames>"

    @property
    def n_frames(self) -> int:
        return self.clock.n_frames

    @property
    def fps(self) -> Fraction | None:
        return self.clock.fps

    @property
    def times(self) -> np.ndarray:
        """When each row's frame shows."""
        return self.clock.seconds(self.picks)

    @property
    def steps(self) -> np.ndarray:
        """How far each row is from the one before: what stands in for motion without pictures."""
        steps = np.linalg.norm(np.diff(self.rows, axis=0), axis=1)
        return np.append(steps[:1], steps) if len(steps) else np.zeros(1)

    @property
    def change_points(self) -> np.ndarray:
        """The first and the last frame of each segment, both inclusive, as h5 files have them."""
        cuts = [] if self.cuts is None else self.cuts.tolist()
        return np.column_stack([[0, *cuts], [*cuts, self.n_frames]]) - [0, 1]


def unit_length(rows: np.ndarray) -> np.ndarray:
    """Each row divided by its length. Rows of zeros stay."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


def _check_frames(name: str, frames: np.ndarray, first: int, n_frames: int) -> None:
    if frames.ndim != 1 or frames.dtype.kind != "i":
        raise SubmodsumError(f"{name} must be a list of whole frame numbers.")
    if (np.diff(frames, prepend=first - 1, append=n_frames) <= 0).any():
        raise SubmodsumError(f"{name} must rise, and lie from frame {first} to {n_frames - 1}.")


def even_picks(n_rows: int, n_frames: int) -> np.ndarray:
    """The frames that rows stand for, where nothing says which were sampled."""
    return np.arange(n_rows) * n_frames // n_rows
