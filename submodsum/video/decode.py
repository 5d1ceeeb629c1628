"""Opening and decoding a video file, with FFmpeg's errors put in words that a user can act on."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from submodsum.errors import SubmodsumError, require
from submodsum.io.files import PathLike
from submodsum.video.truncation import check_whole, ends_early

av = require("av", "video")

# A title that is not UTF-8 is no fault. From version 19, PyAV sees to that and has no such option.
_LENIENT = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
_BROADCAST = ("mpegts", "mpeg")  # a recording of these stops at a packet, but within a frame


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
        container = av.open(str(file.resolve()), container_options=local, **_LENIENT)
    except av.FFmpegError as error:
        raise SubmodsumError(
            f"{path}: not a video, or one that is cut short or damaged ({error.strerror})."
        ) from error
    with container:
        check_whole(file, container)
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


def packets(container: Any, *streams: Any) -> Iterator[Any]:
    """Of these streams, or of all, from where the container stands."""
    with suppress(IndexError):  # PyAV's, as it flushes a stream that appeared in mid-file
        yield from container.demux(*streams)


def all_packets(container: Any, stream: Any, path: PathLike) -> Iterator[Any]:
    """The stream's packets from start to end. A file that ends within a packet is refused."""
    broken = False
    for packet in packets(container):
        if packet.size:
            broken = packet.is_corrupt
        if packet.stream is stream:
            yield packet
    if broken and container.format.name not in _BROADCAST:
        raise ends_early(path)


def decoded(coded: Iterable[Any]) -> Iterator[Any]:
    """The frames. A recording may begin between keyframes, so packets before the first may fail."""
    started = False
    for packet in coded:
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
