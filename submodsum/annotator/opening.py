"""The annotation that work starts from: the one saved before, an imported one, or an empty one."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from submodsum.annotations.cutting import OVERRUN_SECONDS
from submodsum.annotations.draft import Draft
from submodsum.annotations.findings import ERRORS_SHOWN
from submodsum.annotations.model import Annotation, Unit
from submodsum.errors import SubmodsumError, warn
from submodsum.io.annotations.options import ReadOptions
from submodsum.io.annotations.ratings import THE_REST, apply_ratings, read_ratings
from submodsum.io.annotations.read import read_draft, read_drafts
from submodsum.io.annotations.visiocity import declare_keywords
from submodsum.io.segments import read_cuts
from submodsum.parallel import Progress
from submodsum.segmentation.lengths import uniform
from submodsum.segmentation.methods import Segmenter
from submodsum.video.probe import Video
from submodsum.video.scan import scan_video

SHOTS = Segmenter("cuts", shortest=0.25, longest=10)
_LENGTH_TOLERANCE = 0.02
_NO_LENGTH = 1e-5  # seconds

log = logging.getLogger(__name__)


def open_annotation(
    video: Video, source: Path | None, output: Path, options: ReadOptions, progress: Progress
) -> tuple[Annotation, dict[str, float]]:
    """The annotation, and the names of events that a keyword file rates.

    An output that exists always comes first, so that the same command goes on where it stopped.
    """
    if output.exists():
        draft = _resumed(output, options)
        if source is not None and not (source.exists() and source.samefile(output)):
            log.info(
                f"{source} is not read, since {output} exists. To start anew, give another -o."
            )
        elif options.segments is not None or options.unit_seconds is not None:
            log.info(f"The units are those of {output}. For others, give another -o.")
    elif source is not None:
        draft = _imported(source, video, options)
    else:
        draft = _empty(video, options, progress)
    annotation = draft.build()
    for finding in draft.findings[:ERRORS_SHOWN]:  # what the reader saw, and the page cannot
        warn(f"{draft.source}: {finding}")
    _check_fit(annotation, draft.source, video, was_named=source is not None)
    return annotation, draft.event_ratings


def _resumed(path: Path, options: ReadOptions) -> Draft:
    """Keywords and ratings add what the file lacks, and change nothing that it has."""
    own = ReadOptions(format="submodsum")
    draft = read_draft(path, own)
    if not draft.timed or draft.typed_freely or draft.findings:  # it relies on the options
        own = replace(own, keywords=options.keywords, unit_seconds=options.unit_seconds)
        draft = read_draft(path, own)
    if options.keywords is not None:
        declare_keywords(options.keywords, offered := Draft(str(path), ""))
        draft.event_ratings = offered.event_ratings
        for name, category, rating in offered.concepts:
            if not draft.named(name, category):
                draft.declare(name, category, rating, place="--keywords")
    if options.ratings is not None:
        rated = {c: own for c, own in enumerate(draft.concepts) if own.rating is not None}
        apply_ratings(read_ratings(options.ratings), draft)
        draft.concepts = [rated.get(c, concept) for c, concept in enumerate(draft.concepts)]
    return draft


def _imported(source: Path, video: Video, options: ReadOptions) -> Draft:
    """The video supplies what the file leaves out or rounds: its name, length and frame rate."""
    duration = options.duration or video.clock.duration
    glance = replace(options, duration=duration)  # which tells seconds from frames
    try:
        first, *others = read_drafts(source, glance)
    except SubmodsumError:  # it may only lack the frame rate
        options = replace(options, fps=options.fps or video.fps)
        first, *others = read_drafts(source, replace(glance, fps=options.fps))
    if others:
        options = replace(options, video=video.path.stem)
        first = read_draft(source, replace(options, duration=duration))
    if options.fps is None and first.fps == round(video.fps):
        options = replace(options, fps=video.fps)
    if first.n_intervals is not None:
        options = replace(options, duration=duration)
    draft = read_draft(source, options)
    draft.fps = draft.fps or video.fps
    _admit_missing_units(draft, duration)
    return draft


def _admit_missing_units(draft: Draft, duration: float) -> None:
    """A half-finished VISIOCITY file lacks units. Shots that it lacks share the time left free."""
    findings = [f for f in draft.findings if not (f.place == "num_snippets" and f.unit is not None)]
    if findings == draft.findings:
        return
    draft.findings = findings
    missing = np.subtract(draft.ends, draft.starts) < _NO_LENGTH
    for first, last in np.flatnonzero(np.diff(missing, prepend=0, append=0)).reshape(-1, 2):
        until = draft.starts[last] if last < len(missing) else duration
        if until > draft.ends[last - 1]:
            edges = np.linspace(draft.starts[first], until, last - first + 1).tolist()
            for unit in range(first, last):
                draft.starts[unit], draft.ends[unit] = edges[unit - first : unit - first + 2]


def _empty(video: Video, options: ReadOptions, progress: Progress) -> Draft:
    draft = Draft(str(video.path), video.path.stem, fps=video.fps)
    if options.keywords is not None:
        declare_keywords(options.keywords, draft)
    if options.ratings is not None:
        entries = read_ratings(options.ratings)
        for entry in entries if options.keywords is None else ():  # then they are the vocabulary
            if entry.name != THE_REST:
                draft.declare(entry.name, entry.category, place=entry.place)
        apply_ratings(entries, draft)
    cuts = _cuts(video, options, progress)
    edges = video.clock.seconds(np.union1d(cuts, [0, video.clock.n_frames]))
    draft.add_units(edges, [Unit()] * (len(edges) - 1))
    return draft


def _cuts(video: Video, options: ReadOptions, progress: Progress) -> list[int]:
    if options.unit_seconds is not None:
        return uniform(video.clock, options.unit_seconds)
    if options.segments is None:
        return SHOTS(scan_video(video.path, progress=progress))
    return read_cuts(options.segments, video.clock, options.video or video.path.stem, options)


def _check_fit(annotation: Annotation, source: str, video: Video, was_named: bool) -> None:
    timeline, duration = annotation.timeline, video.clock.duration
    if not timeline.timed:
        raise SubmodsumError(
            f"{source}: its units have no times. Give their length with --unit-seconds: "
            f"{duration / len(timeline):.6g} would cover the video."
        )
    end, slack = timeline.ends[-1], max(OVERRUN_SECONDS, _LENGTH_TOLERANCE * duration)
    lengths = f"{source} ends at {end:g} s, but {video.path} at {duration:g} s."
    if timeline.starts[-1] > duration + slack:
        raise SubmodsumError(f"{lengths} It is of another video. Give another file, or another -o.")
    if end < duration - slack and was_named:
        warn(f"{lengths} The rest has no units.")
    elif end < duration - slack:
        raise SubmodsumError(
            f"{lengths} If it is of this video, name it with --annotation. Else give another -o."
        )
