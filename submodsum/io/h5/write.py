"""Write files of the layout."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, require
from submodsum.io.files import PathLike, replacing
from submodsum.io.h5.read import opened
from submodsum.io.h5.record import FORMAT, VERSION, VideoRecord

_STORED_AS = {
    "picks": np.int64,
    "features": np.float32,
    "gtscore": np.float32,
    "gtsummary": np.float32,
    "user_summary": np.uint8,
    "change_points": np.int64,
    "n_frame_per_seg": np.int64,
}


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
            with opened(part) as groups:
                group = add_video()
                group.attrs.update(groups["video_1"].attrs)
                group["video_name"] = _stored(name)
                for member in sorted(groups["video_1"].keys() - {"video_name"}):
                    group.copy(groups["video_1"][member], member)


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
