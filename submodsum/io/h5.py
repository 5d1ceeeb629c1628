"""The h5 layout of the SumMe and TVSum community: a group `video_<i>` for each video."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, did_you_mean, require
from submodsum.io.files import PathLike, check_format, natural_key, replacing
from submodsum.timeline import parse_fps

FORMAT = "submodsum.h5"
VERSION = 1
SUFFIXES = (".h5", ".hdf5")
MAX_VALUES = 2**31  # in one array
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
        sampled = {name: getattr(self, name) for name in ("picks", "features", *_LABELS)}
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
    def change_points(self) -> np.ndarray | None:
        """The segments as the file has them: first and last frame, both inclusive."""
        return None if self.segments is None else self.segments - [0, 1]

    @property
    def n_frame_per_seg(self) -> np.ndarray | None:
        return None if self.segments is None else self.segments[:, 1] - self.segments[:, 0]


_LABELS = ("gtscore", "gtsummary")
_STORED_AS = {
    "picks": np.int64,
    "features": np.float32,
    "gtscore": np.float32,
    "gtsummary": np.float32,
    "user_summary": np.uint8,
    "change_points": np.int64,
    "n_frame_per_seg": np.int64,
}


def segments_between(cuts: ArrayLike, n_frames: int) -> np.ndarray:
    """The ranges that tile a video, given the first frame of each new segment."""
    edges = np.union1d(np.asarray(cuts, np.int64), [0, n_frames])
    return np.column_stack([edges[:-1], edges[1:]])


def h5_names(path: PathLike) -> dict[str, str]:
    """Each group's key, in natural order, with its video's name: the key, if it has no other."""
    with _opened(path) as groups:
        return {key: _name(group, key) for key, group in groups.items()}


def read_h5(path: PathLike, *, features: bool = True) -> dict[str, VideoRecord]:
    """Every video by its key, in natural order. Features are large, and can be left unread."""
    with _opened(path) as groups:
        return {key: _record(group, key, path, features) for key, group in groups.items()}


def read_h5_video(
    path: PathLike, video: str | None = None, *, n_frames: int | None = None, features: bool = True
) -> VideoRecord:
    """One video, by key or by name and never by position. A file of one video needs neither.

    Give `n_frames` to refuse a record of another length, which must be another video's.
    """
    with _opened(path) as groups:
        names = {key: _name(group, key) for key, group in groups.items()}
        keys = [k for k in names if k == video] or [k for k in names if video in (None, names[k])]
        if len(keys) != 1:
            hint = did_you_mean(str(video), [*names, *names.values()])
            cause = f"{len(keys)} videos fit" if keys else f"there is no video {video!r}"
            raise SubmodsumError(
                f"{path}: {cause}.{hint} Choose one by its name or key, such as {min(names)}."
            )
        record = _record(groups[keys[0]], keys[0], path, features)
    if n_frames not in (None, record.n_frames):
        raise SubmodsumError(
            f"{path}: {keys[0]} has {record.n_frames} frames, but the video has {n_frames}. "
            "They are not the same video: choose another by its name or key."
        )
    return record


def write_h5(records: Iterable[VideoRecord], path: PathLike) -> None:
    """Write `video_1`, `video_2` and so on, one at a time. The file appears only when whole."""
    with _written(path) as add_video:
        for record in records:
            group = add_video()
            group["n_frames"] = record.n_frames
            if record.name:
                group["video_name"] = _stored(record.name)
            if record.fps is not None:
                group.attrs["fps"] = str(record.fps)
            if record.picks is not None:
                group["n_steps"] = len(record.picks)
            for name, dtype in _STORED_AS.items():
                if (array := getattr(record, name)) is not None:
                    packing = {"compression": 1} if name == "user_summary" else {}
                    group.create_dataset(name, data=np.asarray(array, dtype), **packing)


def join_h5(parts: Mapping[str, PathLike], path: PathLike) -> None:
    """Copy files of one video each into one file, under these names and without unpacking them."""
    with _written(path) as add_video:
        for name, part in parts.items():
            with _opened(part) as groups:
                group = add_video()
                group.attrs.update(groups["video_1"].attrs)
                group["video_name"] = _stored(name)
                for member in sorted(groups["video_1"].keys() - {"video_name"}):
                    group.copy(groups["video_1"][member], member)


def is_ours(path: PathLike) -> bool:
    with _opened(path) as groups:
        return str(next(iter(groups.values())).file.attrs.get("format")) == FORMAT


class _Disk(io.FileIO):
    """HDF5 can crash the process once a write has failed. So the failure is kept from it."""

    failure: OSError | None = None

    def write(self, content: Any) -> int:
        rest = memoryview(content)
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        return len(content)

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.failure = error
            return 0


@contextmanager
def _written(path: PathLike) -> Iterator[Callable[[], Any]]:
    """Yield a function that adds the group of the next video."""
    h5py = require("h5py", "h5py")

    def add_video() -> Any:
        if disk.failure:
            raise disk.failure
        return file.create_group(f"video_{len(file) + 1}")

    with replacing(path) as scratch, _Disk(scratch, "w+") as disk:
        try:
            with h5py.File(disk, "w") as file:
                file.attrs.update(format=FORMAT, version=VERSION)
                yield add_video
                if not len(file):
                    raise SubmodsumError(f"{path}: there is no video to write.")
        finally:
            if disk.failure:
                raise disk.failure


def _stored(name: str) -> bytes:
    return name.replace("\0", "").encode(errors="replace")


@contextmanager
def _opened(path: PathLike) -> Iterator[dict[str, Any]]:
    h5py = require("h5py", "h5py")
    if not Path(path).is_file():
        raise SubmodsumError(f"{path}: there is no such file.")
    try:
        with h5py.File(path, "r") as file:
            if str(file.attrs.get("format")) == FORMAT:
                check_format(dict(file.attrs), FORMAT, VERSION, path)
            members = {key: file[key] for key in sorted(file, key=natural_key)}
            groups = {key: m for key, m in members.items() if isinstance(m, h5py.Group)}
            if not groups:
                raise SubmodsumError(f"{path}: it holds no videos. Each needs a group, as video_1.")
            yield groups
    except (OSError, KeyError, RuntimeError) as error:
        raise SubmodsumError(f"{path}: not an h5 file, or a damaged one: {error}.") from error


def _name(group: Any, key: str) -> str:
    if getattr(group.get("video_name"), "size", None) != 1:
        return key
    name = np.asarray(group["video_name"][()]).item()
    return name.decode(errors="replace") if isinstance(name, bytes) else str(name)


def _array(group: Any, name: str, dimensions: int) -> np.ndarray | None:
    if (stored := group.get(name)) is None:
        return None
    if not hasattr(stored, "dtype") or stored.dtype.kind not in "biuf" or not stored.size:
        raise SubmodsumError(f"{name} does not hold numbers.")
    if stored.size > MAX_VALUES:
        raise SubmodsumError(f"{name} holds more than {MAX_VALUES:,} values, which is the limit.")
    array = np.asarray(stored[()])
    array = np.atleast_2d(array) if dimensions == 2 else np.array(array.squeeze(), ndmin=dimensions)
    if array.ndim != dimensions:
        raise SubmodsumError(f"{name} has the shape {stored.shape}: expected {dimensions} axes.")
    if not np.isfinite(array).all():
        raise SubmodsumError(f"{name} holds NaN or infinity.")
    return array


def _frames(group: Any, name: str, dimensions: int) -> np.ndarray | None:
    array = _array(group, name, dimensions)
    if array is not None and ((array != np.floor(array)).any() or (np.abs(array) > 2.0**62).any()):
        raise SubmodsumError(f"{name} must hold whole numbers of frames.")
    return None if array is None else array.astype(np.int64)


def _record(group: Any, key: str, path: PathLike, features: bool) -> VideoRecord:
    try:
        users, segments = _array(group, "user_summary", 2), _frames(group, "change_points", 2)
        n_frames: Any = _frames(group, "n_frames", 0)
        gtscore, gtsummary = (_array(group, name, 1) for name in _LABELS)
        if n_frames is None and users is not None:
            n_frames = users.shape[1]
        if n_frames is None and gtscore is not None and "picks" not in group:
            n_frames = len(gtscore)  # the OVP and YouTube files know only the sampled frames
        if n_frames is None:
            raise SubmodsumError("n_frames is missing.")
        n_frames = int(n_frames)
        if segments is not None:
            segments[:, 1:] += 1
            if segments[-1, -1] == n_frames + 1:  # some programs end the last one on the count
                segments[-1, -1] = n_frames
        return VideoRecord(
            n_frames,
            _name(group, key),
            parse_fps(group.attrs["fps"]) if "fps" in group.attrs else None,
            picks=_frames(group, "picks", 1),
            features=_array(group, "features", 2) if features else None,
            segments=segments,
            gtscore=None if gtscore is None else gtscore.astype(float),
            gtsummary=None if gtsummary is None else gtsummary > 0,
            user_summary=None if users is None else users > 0,
        )
    except SubmodsumError as error:
        raise SubmodsumError(f"{path}: {key}: {error}") from error


def read_h5_arrays(path: PathLike, names: Iterable[str]) -> dict[str, dict[str, np.ndarray]]:
    """Each group's arrays of these names, unchecked against each other, as in a file of results."""
    found: dict[str, dict[str, np.ndarray]] = {}
    with _opened(path) as groups:
        for key, group in groups.items():
            try:
                arrays = {name: _array(group, name, 2) for name in names}
            except SubmodsumError as error:
                raise SubmodsumError(f"{path}: {key}: {error}") from error
            found[key] = {name: a.squeeze() for name, a in arrays.items() if a is not None}
    return found
