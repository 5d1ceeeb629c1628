"""A new video from some frames of another, with the sound that goes with them."""

import heapq
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.io.files import PathLike, check_output, replacing
from submodsum.parallel import Progress, no_progress
from submodsum.video.decode import av, opened
from submodsum.video.frames import read_ranges
from submodsum.video.pictures import Upright
from submodsum.video.probe import Video
from submodsum.video.sound import read_sound


class _Codecs(NamedTuple):
    video: str
    options: dict[str, str]
    audio: str


_H264 = "libx264", {"crf": "18", "preset": "veryfast"}
_VP9 = "libvpx-vp9", {"crf": "28", "b": "0", "deadline": "realtime", "cpu-used": "6"}
CODECS = {
    **dict.fromkeys((".mp4", ".m4v", ".mov"), _Codecs(*_H264, "aac")),
    ".mkv": _Codecs(*_H264, "flac"),
    ".webm": _Codecs(*_VP9, "libopus"),
}
_LAYOUTS = ("mono", "stereo", "3.0", "quad", "5.0", "5.1", "6.1", "7.1")
_VARIABLE_TICK = Fraction(1, 90_000)
_BITS_PER_CHANNEL = 80_000
_THREADS = 4  # fixed, since the encoder's output depends on it

_Timed = Iterator[tuple[float, list[Any]]]


def write_video(
    video: Video,
    ranges: Sequence[tuple[int, int]],
    path: PathLike,
    *,
    audio_tracks: Sequence[int] | None = None,
    max_height: int | None = None,
    progress: Progress = no_progress,
) -> None:
    """Encode exactly the frames of the half-open ranges, upright, each for as long as it lasts.

    Every audio track is kept, unless `audio_tracks` lists some, counted from 0.
    """
    check_output(path, [video.path])
    if (suffix := Path(path).suffix.lower()) not in CODECS:
        raise unknown_choice("kind of video file", suffix, CODECS)
    ranges = video.checked(ranges)
    tracks = range(video.audio_tracks) if audio_tracks is None else audio_tracks
    if missing := [track for track in tracks if not 0 <= track < video.audio_tracks]:
        raise SubmodsumError(
            f"{video.path} has no audio track {missing[0]}. "
            f"It has {video.audio_tracks}, and they count from 0."
        )
    codecs = CODECS[suffix]
    options = {"fflags": "+bitexact"} | (
        {"movflags": "+faststart"} if codecs.audio == "aac" else {}
    )
    try:
        with replacing(path) as scratch, av.open(str(scratch), "w", options=options) as output:
            parts = [_pictures(video, ranges, output, codecs, max_height, progress)]
            parts += [_sound(video, ranges, output, codecs.audio, track) for track in tracks]
            # The merge starts every part, and so adds its stream, before it yields a packet.
            for _, packets in heapq.merge(*parts, key=lambda timed: timed[0]):
                output.mux(packets)
    except av.FFmpegError as error:
        raise SubmodsumError(f"{path}: cannot encode it: {error.strerror}.") from error


def _pictures(
    video: Video,
    ranges: Sequence[tuple[int, int]],
    output: Any,
    codecs: _Codecs,
    max_height: int | None,
    progress: Progress,
) -> _Timed:
    scale = min((max_height or video.height) / video.height, 1)
    width, height = (2 * max(round(side * scale / 2), 1) for side in (video.width, video.height))
    tick = 1 / video.fps if video.clock.edges is None else _VARIABLE_TICK
    lengths = [np.diff(video.clock.seconds(np.arange(start, end + 1))) for start, end in ranges]
    stamps = (np.concatenate([[0], *lengths]).cumsum() / float(tick)).round().astype(np.int64)

    stream = output.add_stream(codecs.video, video.fps, codecs.options, time_base=tick)
    encoder = stream.codec_context
    encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuv420p"
    encoder.thread_type, encoder.thread_count = "FRAME", _THREADS
    if video.clock.edges is not None:
        encoder.max_b_frames = 0  # with reordered frames, MP4 loses the last one's length

    def encode(frame: Any) -> list[Any]:
        packets = stream.encode(frame)
        for packet in packets:
            packet.duration = int(stamps[stamps.searchsorted(packet.pts) + 1]) - packet.pts
        return packets

    upright = None
    for done, (_, source) in enumerate(read_ranges(video, ranges)):
        if upright is None:
            matrix = "ITU601" if source.format.is_rgb or source.format.has_palette else None
            colours = {"dst_colorspace": matrix, "dst_color_range": "MPEG"}
            upright = Upright(source, width, height, "yuv420p", **colours)
        frame = upright(source)
        if not done:
            for tag in ("colorspace", "color_range", "color_primaries", "color_trc"):
                setattr(encoder, tag, getattr(frame, tag))
        frame.pts, frame.time_base = int(stamps[done]), tick
        frame.pict_type = av.video.frame.PictureType.NONE  # else the source's would be forced
        yield float(frame.pts * tick), encode(frame)
        progress(done + 1, len(stamps) - 1)
    yield np.inf, encode(None)


def _sound(
    video: Video, ranges: Sequence[tuple[int, int]], output: Any, codec: str, track: int
) -> _Timed:
    with opened(video.path) as (container, _):
        source = container.streams.audio[track]
        if source.codec_context is None or not 0 < source.channels <= len(_LAYOUTS):
            raise SubmodsumError(
                f"{video.path}: audio track {track} has an unknown codec, or more than "
                f"{len(_LAYOUTS)} channels. Choose another with --audio-track, or give --no-audio."
            )
        rate, layout, channels = source.rate, source.layout.name, source.channels
        about = {
            key: source.metadata[key] for key in ("language", "title") if key in source.metadata
        }
    if rate not in (av.Codec(codec, "w").audio_rates or [rate]):
        rate = 48_000
    standard = _LAYOUTS[channels - 1]  # encoders take few layouts; the resampler maps to these
    layout = standard if layout.endswith("channels") else layout
    stream = output.add_stream(codec, rate, layout=standard, time_base=Fraction(1, rate))
    stream.bit_rate = _BITS_PER_CHANNEL * channels
    stream.metadata.update(about)
    written = 0
    for chunk in read_sound(video, track, video.clock.seconds(ranges).tolist(), rate):
        frame = av.AudioFrame.from_ndarray(chunk, "dblp", layout)
        frame.rate, frame.pts, frame.time_base = rate, written, Fraction(1, rate)
        yield written / rate, stream.encode(frame)
        written += frame.samples
    yield np.inf, stream.encode(None)
