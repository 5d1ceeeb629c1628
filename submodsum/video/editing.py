"""A summary as a timeline for a video editor, which points into the source file."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from submodsum.errors import require
from submodsum.io.files import PathLike, check_output, write_text
from submodsum.video.probe import Video


class _Timecodes:
    """Counts frames at the video's rate from its first timecode, as editors do.

    Frames of a video whose rate varies are placed by their times, at the mean rate.
    """

    def __init__(self, video: Video) -> None:
        self._video, self._base = video, max(round(video.fps), 1)
        stated = re.fullmatch(r"(\d\d):(\d\d):(\d\d)([:;])(\d{1,3})", video.timecode or "")
        hours, minutes, seconds, mark, frames = stated.groups() if stated else "000:0"
        # Drop-frame timecode skips the first labels of nine minutes in ten.
        self.skipped = self._base // 15 if mark == ";" else 0
        minute = 60 * int(hours) + int(minutes)
        self.first = (60 * minute + int(seconds)) * self._base + int(frames)
        self.first -= self.skipped * (minute - minute // 10)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The count at which a range of frames starts, and its length."""
        times = self._video.clock.seconds([start, end])
        start, end = (round(time * self._video.fps) for time in times.tolist())
        return self.first + start, max(end - start, 1)

    def label(self, count: int) -> str:
        per_minute = 60 * self._base - self.skipped
        tens, rest = divmod(count, 10 * per_minute + self.skipped)
        count += self.skipped * (9 * tens + max(rest - self.skipped, 0) // per_minute)
        seconds, frames = divmod(count, self._base)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return f"{clock}{';' if self.skipped else ':'}{frames:02}"


def write_otio(video: Video, ranges: Sequence[tuple[int, int]], path: PathLike) -> None:
    """An OpenTimelineIO file with a clip for each range, on a video track and each audio track."""
    otio = require("opentimelineio", "video")
    check_output(path, [video.path])
    timecodes, name = _Timecodes(video), os.fsencode(video.path.name).decode(errors="replace")

    def span(start: int, end: int) -> object:
        counts = timecodes.span(start, end)
        return otio.opentime.TimeRange(
            *(otio.opentime.from_frames(n, float(video.fps)) for n in counts)
        )

    timeline = otio.schema.Timeline(f"{Path(name).stem} summary")
    whole = span(0, video.clock.n_frames)
    for kind in ["Video"] + ["Audio"] * video.audio_tracks:
        track = otio.schema.Track(kind, kind=kind)
        for start, end in video.checked(ranges):
            media = otio.schema.ExternalReference(video.path.resolve().as_uri(), whole)
            track.append(otio.schema.Clip(name, media, span(start, end)))
        timeline.tracks.append(track)
    write_text(path, timeline.to_json_string() + "\n")


def write_edl(video: Video, ranges: Sequence[tuple[int, int]], path: PathLike) -> None:
    """A CMX 3600 edit decision list. It holds no frame rate: open it at the video's."""
    check_output(path, [video.path])
    timecodes, name = _Timecodes(video), " ".join(video.path.name.splitlines())
    lines = [f"TITLE: {name[:60]} summary", f"FCM: {'' if timecodes.skipped else 'NON-'}DROP FRAME"]
    channels, at = "AA/V" if video.audio_tracks else "V", 0
    for number, (start, end) in enumerate(video.checked(ranges), 1):
        first, length = timecodes.span(start, end)
        times = " ".join(map(timecodes.label, (first, first + length, at, at + length)))
        lines += ["", f"{number:03}  AX       {channels:5} C        {times}"]
        lines += [f"* FROM CLIP NAME: {name}"]
        at += length
    write_text(path, "\n".join(lines) + "\n")
