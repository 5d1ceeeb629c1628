"""Whether a summary is of this video, and which of its frames it means."""

from dataclasses import replace

import numpy as np

from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError
from submodsum.evaluation.conversions import keyshots_to_intervals
from submodsum.evaluation.datasets import name_key
from submodsum.evaluation.summary import Summary
from submodsum.features import Features
from submodsum.io.files import conform
from submodsum.parallel import Progress, no_progress
from submodsum.references.model import References
from submodsum.timeline import Timeline, parse_fps
from submodsum.video.decode import fingerprint
from submodsum.video.probe import Video
from submodsum.video.scan import scan_video

_SLACK_SECONDS = 1.0  # an annotation's length is often rounded


def check_same_video(video: Video, references: References, any_name: bool = False) -> None:
    """Refuse references that are longer than the video, or have another name and differ from it.

    An annotation may end before its video does, so a shorter length alone is no fault.
    """
    ours, theirs, n_frames = video.clock.duration, references.duration, video.clock.n_frames
    about = f"The summary is of {references.video!r}"
    if references.time_unit == "units":
        if references.n_units != n_frames:
            raise SubmodsumError(
                f"{about}, with {references.n_units} frames or units and no times, but "
                f"{video.path} has {n_frames} frames. Give that video, or its --annotation."
            )
        return
    if (stated := references.settings.get("n_frames", n_frames)) != n_frames:
        raise SubmodsumError(f"{about}, with {stated} frames, but {video.path} has {n_frames}.")
    if theirs is None:
        return
    is_named = any_name or name_key(references.video) == name_key(video.path.stem)
    if (theirs - ours if is_named else abs(theirs - ours)) > _slack(references):
        way_out = " If it is this video, give --any-name." * (theirs < ours)
        raise SubmodsumError(
            f"{about}, which lasts {theirs:g} s, but {video.path} lasts {ours:g} s.{way_out}"
        )
    from_file = "frames" in references.settings and references.input_digest is not None
    if not is_named and from_file and references.input_digest != fingerprint(video.path):
        raise SubmodsumError(
            f"{about}, but {video.path} is another file. If it is a copy of it, give --any-name."
        )


def frame_ranges(
    video: Video,
    summary: Summary,
    timeline: Timeline | None = None,
    budget: str = SUMMARY_BUDGET,
    progress: Progress = no_progress,
) -> np.ndarray:
    """The half-open ranges that a summary means. Units are those of the `timeline`.

    Scores choose within the budget: among the units, or else among the video's shots.
    """
    clock = video.clock
    names_frames = summary.form == "frames" and summary.n_frames is not None
    if timeline is not None and not names_frames:
        seconds = replace(summary, fps=summary.fps or video.fps).intervals(timeline, budget)
        if not timeline.timed:
            raise SubmodsumError("The annotation's units have no times. Give --unit-seconds.")
        summary = Summary.of(seconds, "intervals", source=summary.source, seconds=seconds)
    if summary.form == "scores":
        from submodsum.summarizers.interface import Task

        scores = summary.frame_scores(clock.n_frames)
        cuts = np.array(scan_video(video.path, progress=progress).cuts, np.int64)
        task = Task.of(Features(scores[:, None], np.arange(len(scores)), clock, cuts), budget)
        return clock.frames(task.timeline.segments(task.best_by_scores(scores, brevity=0)))
    if summary.seconds is not None and (summary.seconds[:, 0] < clock.duration).all():
        # The last unit of an annotation may reach past the last frame.
        summary = replace(summary, seconds=summary.seconds.clip(max=clock.duration))
    return keyshots_to_intervals(summary.keyshots(clock))


def stated_keyframes(video: Video, references: References, source: str) -> list[int]:
    """Those of a bare table count its rows, at its own rate."""
    settings = references.settings
    keyframes = conform(settings.get("keyframes", []), list[int], f"{source}: keyframes")
    if "fps" in settings and "n_frames" not in settings:
        frames = video.clock.frames(np.divide(keyframes, float(parse_fps(settings["fps"]))))
        return np.unique(frames.clip(max=video.clock.n_frames - 1)).tolist()
    return keyframes


def _slack(references: References) -> float:
    """The last of an annotation's equal units may overhang by nearly its length."""
    return max((references.duration or 0) / max(references.n_units, 1), _SLACK_SECONDS)
