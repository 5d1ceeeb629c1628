"""Choose the reader for a file, and run it."""

import gc
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from submodsum.annotations.cutting import OVERRUN_SECONDS
from submodsum.annotations.draft import Draft
from submodsum.annotations.intervals import Intervals, Video
from submodsum.annotations.labelling import make_drafts
from submodsum.annotations.model import Annotation, fold
from submodsum.errors import AnnotationError, did_you_mean, first_few, unknown_choice
from submodsum.io.annotations.detect import container, json_format
from submodsum.io.annotations.native import read_native
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.ratings import apply_ratings, read_ratings
from submodsum.io.annotations.tag_lines import read_tag_lines
from submodsum.io.annotations.videos import add_known_facts
from submodsum.io.annotations.visiocity import declare_keywords, read_visiocity
from submodsum.io.files import natural_key, read_json

JSON_FORMATS = ("submodsum", "visiocity", "soccernet")
FORMATS = (*JSON_FORMATS, "tags", "table", "elan", "elan-export", "boris", "epic", "captions")
_UNIT_FORMATS = ("submodsum", "visiocity", "tags")

Source = Any
"""A path, or a pandas data frame."""


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Reading makes many small objects and no cycles, so looking for cycles only slows it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read_annotation(source: Source, **options: Any) -> Annotation:
    """Read one video's annotation, in any format that we know. See `ReadOptions` for `options`."""
    return read_draft(source, ReadOptions(**options)).build()


def read_intervals(source: Source, **options: Any) -> Intervals:
    """Read the intervals as the file has them, before they become units."""
    source, kind, document = _open(source, reading := ReadOptions(**options))
    if kind in _UNIT_FORMATS:
        raise AnnotationError(f"{source} holds units, not intervals. Use read_annotation.")
    return _intervals(source, kind, document, reading)


def read_draft(source: Source, options: ReadOptions) -> Draft:
    """Read as much of one video as can be read, with a finding for each fault."""
    first, *others = drafts = read_drafts(source, options)
    if others:
        raise AnnotationError(
            f"{first.source} holds {len(drafts)} videos. Choose one with --video: "
            f"{_listed([draft.video for draft in drafts])}."
        )
    return first


@_without_garbage_collection()
def read_drafts(source: Source, options: ReadOptions) -> list[Draft]:
    """A draft for each video. An error is raised only if the file as a whole cannot be read."""
    source, kind, document = _open(source, options)
    if kind in _UNIT_FORMATS:
        drafts = [_read_units(source, kind, document, options)]
    else:
        drafts = _read_timed(_intervals(source, kind, document, options), options)
    if options.ratings is not None:
        entries = read_ratings(options.ratings)
        for draft in drafts:
            apply_ratings(entries, draft)
    return drafts


def _open(source: Source, options: ReadOptions) -> tuple[Any, str, Any]:
    """The source, its format as far as that is known yet, and its content if it is JSON."""
    if options.format not in (None, *FORMATS):
        raise unknown_choice("format", options.format, FORMATS)
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "to_csv") or options.format not in (None, "table", "boris", "epic"):
            raise AnnotationError(
                "An annotation is read from a file, or from a table's data frame."
            )
        return source, "table", None
    path = Path(source)
    kind = options.format or container(path)
    document = read_json(path) if kind in ("json", *JSON_FORMATS) else None
    return path, json_format(document, path) if kind == "json" else kind, document


def _read_units(path: Path, kind: str, document: Any, options: ReadOptions) -> Draft:
    if options.segments is not None:
        raise AnnotationError(f"{path} has its units already. --segments is for intervals.")
    if kind == "tags":
        draft = read_tag_lines(path, options, _vocabulary(str(path), path.stem, options))
    else:
        draft = (read_native if kind == "submodsum" else read_visiocity)(document, path, options)
    known = Video(draft.video, fps=draft.fps, findings=draft.findings)
    add_known_facts([known], options)
    draft.fps = known.fps
    if known.duration is not None and draft.timed:
        limit = known.duration + OVERRUN_SECONDS
        if late := [unit for unit, end in enumerate(draft.ends) if end > limit]:
            message = f"{len(late)} units, from this one on, run past the video's end at "
            draft.error(draft.place(late[0]), f"{message}{known.duration:g} s.", late[0])
    return draft


def _vocabulary(source: str, video: str, options: ReadOptions) -> Draft:
    draft = Draft(source, video)
    if options.keywords is not None:
        declare_keywords(options.keywords, draft)
    return draft


def _intervals(source: Any, kind: str, document: Any, options: ReadOptions) -> Intervals:
    from submodsum.io.annotations.timed import read_timed  # spares the other formats its imports

    intervals = read_timed(source, kind, document, options)
    videos = intervals.videos.values
    ((name, count),) = Counter(video.name for video in videos).most_common(1)
    if count > 1:
        raise AnnotationError(f"{source}: two videos are named {name!r}. Give each its own name.")
    if options.video is None or (
        len(videos) == 1 and name in ("video", getattr(source, "stem", ""))
    ):
        return intervals
    for wanted in (options.video, Path(options.video).stem):
        for video in videos:
            if fold(video.name) == fold(wanted):
                return intervals.of_video(video)
    names = sorted((video.name for video in videos), key=natural_key)
    raise AnnotationError(
        f"{intervals.source} has no video {options.video!r}."
        f"{did_you_mean(options.video, names)} It has {_listed(names)}."
    )


def _read_timed(intervals: Intervals, options: ReadOptions) -> list[Draft]:
    from submodsum.io.annotations.shots import shots_of

    shots = None if options.segments is None else shots_of(intervals, options.segments, options)
    vocabulary = _vocabulary(intervals.source, "", options)
    drafts = make_drafts(intervals, vocabulary, options.unit_seconds, shots)
    return sorted(drafts, key=lambda draft: natural_key(draft.video))


def _listed(names: list[str]) -> str:
    return first_few([repr(name) for name in names], 5)
