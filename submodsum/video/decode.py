"""Opening and decoding a video file, with FFmpeg's errors put in words that a user can act on."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from submodsum.errors import SubmodsumError, require
from submodsum.io.files import PathLike

av = require("av", "video")

SUFFIXES = (  # what counts as a video in a folder
    *(".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv"),
    *(".mpg", ".mpeg", ".vob", ".ts", ".mts", ".m2ts", ".mxf", ".dv", ".y4m", ".h264"),
)
_STATE_THEIR_LENGTH = {"mov", "matroska", "avi", "flv"}  # others may guess it from the bit rate
_SLACK_SECONDS = 0.25


@contextmanager
def opened(path: PathLike) -> Iterator[tuple[Any, Any]]:
    """The container and its main video stream."""
    file = Path(path)
    if not file.is_file():
        raise SubmodsumError(
            f"{path}: {'not a plain' if file.exists() else 'there is no such'} file."
        )
    if not file.stat().st_size:
        raise SubmodsumError(f"{path}: the file is empty.")
    try:
        # A playlist or a name with a colon must not send FFmpeg to the network.
        local = {"protocol_whitelist": "file"}
        container = av.open(str(file.resolve()), container_options=local, metadata_errors="replace")
    except av.FFmpegError as error:
        raise SubmodsumError(
            f"{path}: not a video, or one that is cut short or damaged ({error.strerror})."
        ) from error
    with container:
        stream = container.streams.best("video")
        if stream is None or stream.disposition & av.stream.Disposition.attached_pic:
            cause = "only sound" if container.streams.audio else "and may be cut short"
            raise SubmodsumError(f"{path}: it has no video, {cause}. Give a whole video file.")
        if stream.codec_context is None:
            raise SubmodsumError(f"{path}: its codec is not known. Convert it to H.264 first.")
        stream.thread_type = "AUTO"
        try:
            yield container, stream
        except av.FFmpegError as error:
            raise SubmodsumError(
                f"{path}: cannot decode it ({error.strerror}). It may be cut short or damaged."
            ) from error


def all_packets(container: Any, stream: Any, path: PathLike) -> Iterator[Any]:
    """The stream's packets from start to end. A file that ends before it says is refused."""
    ends: dict[int, int] = {}
    broken = False
    for packet in container.demux():
        index = packet.stream.index
        if packet.size:
            broken = packet.is_corrupt
        if packet.pts is not None:
            ends[index] = max(ends.get(index, 0), packet.pts + (packet.duration or 0))
        if index == stream.index:
            yield packet
    if container.format.name.split(",")[0] not in _STATE_THEIR_LENGTH or not ends:
        return
    found = max(float(end * container.streams[i].time_base) for i, end in ends.items())
    found -= min(container.start_time or 0, 0) / av.time_base
    stated = (container.duration or 0) / av.time_base
    if container.format.name == "avi":  # FFmpeg scales its duration down to the bytes it finds
        stated = float(stream.frames * stream.time_base)
    if broken or found < stated - max(_SLACK_SECONDS, 2 / (stream.guessed_rate or 25)):
        raise SubmodsumError(
            f"{path}: the file is cut short at about {found:.1f} s of {stated:.1f} s. "
            "Copy or download it again."
        )


def decoded(packets: Iterable[Any]) -> Iterator[Any]:
    """The frames. A recording may begin between keyframes, so packets before the first may fail."""
    started = False
    for packet in packets:
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            if started:
                raise
            continue
        started = started or bool(frames)
        yield from frames


def fingerprint(path: PathLike) -> str:
    """A digest of the file's size and first MiB, which knows a video again under another name."""
    with Path(path).open("rb") as file:
        return hashlib.sha256(b"%d " % Path(path).stat().st_size + file.read(2**20)).hexdigest()
