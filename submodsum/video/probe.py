"""What a video file holds, found without decoding more than a few frames."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from pathlib import Path

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.features import Clock
from submodsum.io.files import PathLike
from submodsum.video.decode import all_packets, decoded, opened, packets
from submodsum.video.pictures import shown_size
from submodsum.video.stamps import LONGEST_REORDERING, Stamps

_FRAMES_CHECKED = 8


@dataclass(frozen=True, eq=False)
class Video:
    """A video file. Its size is as a player shows it: upright, and with square pixels.

    `start` is when the first frame shows in the file's own time, which its sound shares. `ticks`
    are the frames' timestamps, if a frame can be sought by them.
    """

    path: Path
    clock: Clock
    width: int
    height: int
    audio_tracks: int
    codec: str
    start: Fraction
    timecode: str | None
    ticks: np.ndarray | None = field(repr=False)

    @property
    def fps(self) -> Fraction:
        assert self.clock.fps is not None
        return self.clock.fps

    def checked(self, ranges: object) -> list[tuple[int, int]]:
        """Half-open frame ranges, which must be in order, apart and within the video."""
        edges = np.asarray(ranges).reshape(-1, 2)
        if not len(edges):
            raise SubmodsumError(f"{self.path}: the summary is empty, so there is nothing to show.")
        gaps = np.diff(edges.ravel(), prepend=0, append=self.clock.n_frames)
        if edges.dtype.kind not in "iu" or (gaps < 0).any() or not gaps[1::2].all():
            raise SubmodsumError(
                f"{self.path}: give ranges of whole frames, in order and without overlap, "
                f"from 0 to {self.clock.n_frames}."
            )
        return [(start, end) for start, end in edges.tolist()]


def probe_video(path: PathLike) -> Video:
    """Read the packets' timestamps. Only where those are not the frames' is all of it decoded."""
    with opened(path) as (container, stream):
        first = list(islice(decoded(packets(container, stream)), _FRAMES_CHECKED))
        if not first:
            raise SubmodsumError(f"{path}: none of its frames can be decoded.")
        size = shown_size(first[0], stream)
        about = len(container.streams.audio), stream.codec_context.codec.canonical_name
        # In an MPEG program stream most timestamps are inferred, and wrongly after a seek.
        inferred = container.format.name == "mpeg"
        timecode = stream.metadata.get("timecode", container.metadata.get("timecode"))
    with opened(path) as (container, stream):
        stamps = Stamps(stream, path)
        for packet in all_packets(container, stream, path):
            # Leading packets that precede the first frame refer to pictures that are not there.
            early = None not in (packet.pts, first[0].pts) and packet.pts < first[0].pts
            if (
                packet.size
                and not packet.is_discard
                and not (early and len(stamps.ticks) < LONGEST_REORDERING)
            ):
                stamps.add(packet)
    ticks = np.sort(stamps.ticks)
    seekable = (
        stamps.stated
        and not inferred
        and ticks[:_FRAMES_CHECKED].tolist() == [frame.pts for frame in first]
        and bool(np.diff(ticks).all())
    )
    if not seekable:
        with opened(path) as (container, stream):
            stamps = Stamps(stream, path)
            for frame in decoded(packets(container, stream)):
                stamps.add(frame)
    start = min(stamps.ticks) * stamps.tick
    return Video(
        Path(path), stamps.clock(), *size, *about, start, timecode, ticks if seekable else None
    )
