"""What the layout holds for one video."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError

FORMAT = "submodsum.h5"
VERSION = 1
SUFFIXES = (".h5", ".hdf5")
MAX_BYTES = 2**31  # in one array
MAX_FRAMES = 10**8


@dataclass(frozen=True, eq=False)
class VideoRecord:
    """One video. Only `n_frames` is needed, and what is given must fit together.

    `picks` are the sampled frames; `features`, `gtscore` and `gtsummary` have a row for each.
    `segments` are half-open frame ranges. `user_summary` is boolean, users by frames.

    >>> record = VideoRecord(8, picks=np.arange(0, 8, 3), segments=segments_between([4], 8))
    >>> record.change_points.tolist(), record.n_frame_per_seg.tolist()
    ([[0, 3], [4, 7]], [4, 4])
    """

    n_frames: int
    name: str = ""
    fps: Fraction | None = None
    picks: np.ndarray | None = None
    features: np.ndarray | None = None
    segments: np.ndarray | None = None
    gtscore: np.ndarray | None = None
    gtsummary: np.ndarray | None = None
    user_summary: np.ndarray | None = None

    def __post_init__(self) -> None:
        n, picks, segments = self.n_frames, self.picks, self.segments
        if not 0 < n <= MAX_FRAMES:
            raise SubmodsumError(f"n_frames is {n}, but must be from 1 to {MAX_FRAMES:,}.")
        if picks is not None and not (
            len(picks) and picks[0] >= 0 and picks[-1] < n and (np.diff(picks) > 0).all()
        ):
            raise SubmodsumError(f"picks must be rising frame numbers from 0 to {n - 1}.")
        sampled = {
            name: getattr(self, name) for name in ("picks", "features", "gtscore", "gtsummary")
        }
        counts = {name: len(array) for name, array in sampled.items() if array is not None}
        if len(set(counts.values())) > 1:
            found = ", ".join(f"{name} has {count}" for name, count in counts.items())
            raise SubmodsumError(f"each sampled frame needs one row, but {found}.")
        if segments is not None and not (
            segments.shape[1:] == (2,)
            and (np.diff(segments.ravel(), prepend=0, append=n) >= 0).all()
            and (segments[:, 0] < segments[:, 1]).all()
        ):
            raise SubmodsumError(
                f"change_points must be pairs of a first and a last frame, from 0 to {n - 1}, "
                "in order and without overlap."
            )
        if self.user_summary is not None and self.user_summary.shape[1:] != (n,):
            raise SubmodsumError(
                f"user_summary has the shape {self.user_summary.shape}, but there are {n} frames. "
                "It needs a row for each user and a column for each frame."
            )

    @property
    def cuts(self) -> np.ndarray | None:
        """The first frame of each new segment. A gap between two segments is one too."""
        return None if self.segments is None else np.setdiff1d(self.segments, [0, self.n_frames])

    @property
    def change_points(self) -> np.ndarray | None:
        """The segments as the file has them: first and last frame, both inclusive."""
        return None if self.segments is None else self.segments - [0, 1]

    @property
    def n_frame_per_seg(self) -> np.ndarray | None:
        return None if self.segments is None else self.segments[:, 1] - self.segments[:, 0]


def segments_between(cuts: ArrayLike, n_frames: int) -> np.ndarray:
    """The ranges that tile a video, given the first frame of each new segment."""
    edges = np.union1d(np.asarray(cuts, np.int64), [0, n_frames])
    return np.column_stack([edges[:-1], edges[1:]])
