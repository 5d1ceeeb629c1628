"""What the page shows of the video: stills of its units, and a copy that any browser plays."""

import io
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from submodsum.errors import SubmodsumError, require
from submodsum.timeline import Timeline
from submodsum.video.decode import fingerprint
from submodsum.video.encode import write_video
from submodsum.video.frames import grab_frames
from submodsum.video.probe import Video

COPY_HEIGHT = 480
STILL_HEIGHTS = {"small": 120, "large": COPY_HEIGHT}


class Media:
    def __init__(self, video: Video, timeline: Timeline, folder: Path) -> None:
        self.video = video
        self.fingerprint = fingerprint(video.path)[:16]
        self._image = require("PIL.Image", "video")
        self._folder = folder
        middles = video.clock.frames((timeline.starts + timeline.ends) / 2 - 0.5 / float(video.fps))
        self._middles = middles.clip(max=video.clock.n_frames - 1).tolist()
        self._conversions: dict[str, dict[str, Any]] = {}
        self._lock = threading.Lock()
        self.still = lru_cache(maxsize=2048)(self._still)

    def _still(self, unit: int, size: str) -> bytes:
        """A JPEG of the middle of a unit."""
        scale = min(STILL_HEIGHTS[size] / self.video.height, 1)
        width = max(round(self.video.width * scale), 1)
        (picture,) = grab_frames(self.video, [self._middles[unit]], width)
        self._image.fromarray(picture).save(buffer := io.BytesIO(), "JPEG", quality=80)
        return buffer.getvalue()

    def copy(self, kind: str) -> Path:
        """Where the copy of that kind, mp4 or webm, is once it is complete."""
        return self._folder / f"preview-{self.fingerprint}.{kind}"

    def convert(self, kind: str) -> dict[str, Any]:
        """Start making a copy, unless that has begun. Says if it is `ready`, or how far it is."""
        with self._lock:
            if self.copy(kind).exists():
                return {"ready": True}
            if kind not in self._conversions:
                self._conversions[kind] = {"share": 0}
                threading.Thread(target=self._convert, args=[kind], daemon=True).start()
            return self._conversions[kind]

    def _convert(self, kind: str) -> None:
        def progress(done: int, total: int) -> None:
            self._conversions[kind] = {"share": done / total}

        whole = [(0, self.video.clock.n_frames)]
        # Pictures without sound are better than none.
        for tracks in ([0], []) if self.video.audio_tracks else ([],):
            try:
                options: dict[str, Any] = {"audio_tracks": tracks, "max_height": COPY_HEIGHT}
                write_video(self.video, whole, self.copy(kind), progress=progress, **options)
            except SubmodsumError as error:
                failure = str(error)
            else:
                del self._conversions[kind]
                return
        self._conversions[kind] = {"failure": failure}
