"""Files of segments: what `submodsum segment` writes, and what `--segments` reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from submodsum.annotations.cutting import OVERRUN_SECONDS
from submodsum.annotations.model import fold
from submodsum.errors import SubmodsumError, did_you_mean
from submodsum.features import Clock
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.files import PathLike, check_format, conform, format_json, read_json, write_text
from submodsum.segmentation.methods import METHODS, Scanned, Segmenter

FORMAT = "submodsum.segments"
VERSION = 1
SUFFIXES = (".json", ".csv", ".tsv", ".xlsx")
COLUMNS = ("segment", "start", "end", "first frame", "frames")


def segments_document(video: Scanned, cuts: list[int], settings: dict[str, Any]) -> dict[str, Any]:
    clock = video.clock
    return {
        "format": FORMAT,
        "version": VERSION,
        "video": video.video,
        "n_frames": clock.n_frames,
        "fps": clock.fps and str(clock.fps),
        "duration": clock.fps and clock.duration,
        "settings": settings,
        "cuts": cuts,
        "cut_seconds": clock.fps and clock.seconds(cuts).tolist(),
    }


def segment_rows(clock: Clock, cuts: list[int]) -> list[tuple[Any, ...]]:
    """The `COLUMNS` of each segment. Without a frame rate, start and end are `None`."""
    edges = [0, *cuts, clock.n_frames]
    times = clock.seconds(edges).tolist() if clock.fps else [None] * len(edges)
    return [(i, *times[i : i + 2], a, b - a) for i, (a, b) in enumerate(pairwise(edges))]


def write_segments(
    video: Scanned, cuts: list[int], settings: dict[str, Any], path: PathLike
) -> None:
    if Path(path).suffix.lower() == ".json":
        write_text(path, format_json(segments_document(video, cuts, settings)))
    else:
        from submodsum.io.tables import write_table

        write_table(path, COLUMNS, segment_rows(video.clock, cuts))


@dataclass
class _Stored:
    n_frames: int
    cuts: list[int]


def read_cuts(
    source: PathLike | Sequence[float], clock: Clock, video: str, options: ReadOptions | None = None
) -> list[int]:
    """The frames at which a file, or a list of seconds, cuts this video.

    A folder has a file for each video, and a table may have a column for the video.
    """
    if isinstance(source, str | Path):
        source = _file_of(Path(source), video)
        if stored := _read_frames(source, clock, video):
            if stored.n_frames != clock.n_frames:
                raise SubmodsumError(
                    f"{source} is of a video with {stored.n_frames} frames, but {video} has "
                    f"{clock.n_frames}. Give the segments of this video."
                )
            if not all(a < b for a, b in pairwise([0, *stored.cuts, clock.n_frames])):
                raise SubmodsumError(
                    f"{source}: cuts must rise, and lie from frame 1 to {clock.n_frames - 1}."
                )
            return stored.cuts
    return _cuts_by_time(source, clock, video, options or ReadOptions())


def _read_frames(path: Path, clock: Clock, video: str) -> _Stored | None:
    """Cuts that are stated to the frame. Of a table, times count first: people edit those."""
    from submodsum.io import h5

    if (suffix := path.suffix.lower()) in h5.SUFFIXES:
        names = h5.h5_names(path)
        keys = [key for key, name in names.items() if Path(name).name == video or len(names) == 1]
        record = h5.read_h5_video(path, keys[0] if len(keys) == 1 else video)
        if (cuts := record.cuts) is None:
            raise SubmodsumError(f"{path}: {record.name} has no change_points.")
        return _Stored(record.n_frames, cuts.tolist())
    if suffix == ".json":
        if isinstance(document := read_json(path), dict) and "format" in document:
            check_format(document, FORMAT, VERSION, path)
            return conform(document, _Stored, path)
    elif suffix not in (*SUFFIXES, ".txt"):
        raise SubmodsumError(f"{path}: a file of segments ends in {', '.join(SUFFIXES)} or .h5.")
    elif clock.fps is None:
        from submodsum.io.tables import read_table

        table = read_table(path, {name: (name,) for name in COLUMNS})
        if all(table.find(name) is not None for name in COLUMNS[-2:]):
            firsts, lengths = (table.numbers(table.need(name)).tolist() for name in COLUMNS[-2:])
            return conform({"n_frames": sum(lengths), "cuts": firsts[1:]}, _Stored, path)
    return None


def _file_of(source: Path, video: str) -> Path:
    if not source.is_dir():
        return source
    names = (f"{video}{middle}{suffix}" for middle in (".segments", "") for suffix in SUFFIXES)
    if (found := next((name for name in names if (source / name).is_file()), None)) is None:
        raise SubmodsumError(f"{source} has no {video}.json. Give each video its segments.")
    return source / found


def _cuts_by_time(source: Any, clock: Clock, video: str, options: ReadOptions) -> list[int]:
    from submodsum.io.annotations.shots import read_shots

    if clock.fps is None:
        raise SubmodsumError(f"{source} cuts by time, but {video} has no frame rate. Give --fps.")
    shots = read_shots(source, replace(options, fps=options.fps or clock.fps), clock.duration)
    if (seconds := shots.get(fold(video), shots.get(None))) is None:
        raise SubmodsumError(f"{source} has no rows for {video!r}. Give this video's segments.")
    if seconds[-1] > clock.duration + OVERRUN_SECONDS:
        raise SubmodsumError(
            f"{source} has a cut at {seconds[-1]:g} s, but {video} lasts {clock.duration:g} s. "
            "Give the segments of this video, in seconds or clock times."
        )
    return np.setdiff1d(clock.frames(seconds), [0, clock.n_frames]).tolist()


@dataclass(frozen=True)
class SegmentFile:
    """A method for `Segmenter` that looks the cuts up."""

    path: Path

    def __call__(self, video: Scanned) -> list[int]:
        return read_cuts(self.path, video.clock, video.video)

    def __str__(self) -> str:
        return str(self.path)


def choose_segmenter(segments: PathLike = "cuts", **settings: Any) -> Segmenter:
    """From the name of a method, or else the path of a file or folder of segments."""
    if (name := str(segments).lower().replace("_", "-")) in METHODS:
        return Segmenter(name, **settings)
    if not Path(segments).exists():
        raise SubmodsumError(
            f"{segments} is neither a file of segments nor a method."
            f"{did_you_mean(name, METHODS)} The methods are {', '.join(METHODS)}."
        )
    return Segmenter(SegmentFile(Path(segments)), **settings)
