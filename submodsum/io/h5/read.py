"""Read files of the layout, ours and others', and check what they hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, did_you_mean, require
from submodsum.io.files import PathLike, check_format, natural_key
from submodsum.io.h5.record import FORMAT, MAX_BYTES, VERSION, VideoRecord
from submodsum.timeline import parse_fps


def h5_names(path: PathLike) -> dict[str, str]:
    """Each group's key, in natural order, with its video's name: the key, if it has no other."""
    with opened(path) as groups:
        return {key: _name(group, key) for key, group in groups.items()}


def read_h5(path: PathLike, *, features: bool = True) -> dict[str, VideoRecord]:
    """Every video by its key, in natural order. Features are large, and can be left unread."""
    with opened(path) as groups:
        return {key: _record(group, key, path, features) for key, group in groups.items()}


def read_h5_video(
    path: PathLike, video: str | None = None, *, n_frames: int | None = None, features: bool = True
) -> VideoRecord:
    """One video, by key or by name and never by position. A file of one video needs neither.

    Give `n_frames` to refuse a record of another length, which must be another video's.
    """
    with opened(path) as groups:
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


def read_h5_arrays(path: PathLike, names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Each group's arrays of these names, and any `fps`: unchecked, as in a file of results."""
    found: dict[str, dict[str, Any]] = {}
    with opened(path) as groups:
        for key, group in groups.items():
            try:
                arrays = {name: _array(group, name, 2) for name in names}
            except SubmodsumError as error:
                raise SubmodsumError(f"{path}: {key}: {error}") from error
            found[key] = {name: a.squeeze() for name, a in arrays.items() if a is not None}
            if "fps" in group.attrs:
                found[key]["fps"] = group.attrs["fps"]
    return found


def is_ours(path: PathLike) -> bool:
    with opened(path) as groups:
        return str(next(iter(groups.values())).file.attrs.get("format")) == FORMAT


@contextmanager
def opened(path: PathLike) -> Iterator[dict[str, Any]]:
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
    if stored.nbytes > MAX_BYTES:
        raise SubmodsumError(f"{name} takes more than {MAX_BYTES >> 30} GiB, which is the limit.")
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
        gtscore, gtsummary = _array(group, "gtscore", 1), _array(group, "gtsummary", 1)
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
