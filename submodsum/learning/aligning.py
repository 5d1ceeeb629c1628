"""Put a video's features, annotation and references on one time scale, or refuse them."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.evaluation.summary import Summary
from submodsum.evaluation.units import unit_intervals
from submodsum.features import Clock, Features
from submodsum.references.model import References
from submodsum.timeline import Timeline

LENGTH_TOLERANCE = 0.02  # share by which two sources may differ on a video's length
FRAMES_PER_UNIT = 10  # a coarser clock is subdivided, so that units begin where they should


def on_timeline(features: Features, timeline: Timeline, name: str) -> Features:
    """The features on a clock that has the units' time scale, and enough frames for each."""
    end = float(timeline.ends[-1])
    if features.fps is not None and timeline.timed:
        _check_length(name, features, "annotation", end, timeline.durations[-1])
        clock = features.clock
        finer = math.ceil(FRAMES_PER_UNIT * len(timeline) / clock.n_frames)
        if finer == 1:
            return features
        clock = Clock(clock.n_frames * finer, features.fps * finer)
        return replace(features, picks=features.picks * finer, clock=clock, cuts=None, motion=None)
    if len(features) != len(timeline):
        raise SubmodsumError(
            f"{name} has {len(timeline)} units, but {len(features)} rows of features, and they "
            "have no times in common. Give a row for each unit, or times for both: "
            "--fps for the rows, --unit-seconds for the units."
        )
    n = len(timeline)
    clock = Clock(n)
    if timeline.timed:
        edges = np.concatenate([[0], timeline.starts[1:], [end]])
        clock = Clock(n, Fraction(n / end).limit_denominator(10**6), edges)
    return replace(features, picks=np.arange(n), clock=clock, cuts=np.arange(1, n), motion=None)


def _check_length(name: str, features: Features, what: str, end: float, slack: float) -> None:
    duration = features.clock.duration
    if abs(end - duration) > max(LENGTH_TOLERANCE * duration, slack):
        raise SubmodsumError(
            f"The features of {name} span {duration:g} s, but its {what} {end:g} s. "
            "Give those of the same video. If it runs on after the last interval, read or convert "
            "its table with --duration or --video-info."
        )


def intervals_on_features(
    references: References, features: Features, name: str
) -> list[np.ndarray]:
    """By their times, or else by their units, which must be the features' rows or frames."""
    has_times = references.time_unit == "seconds" and all(
        r.segments or not r.units for r in references
    )
    if features.fps is not None and has_times:
        if references.duration is not None:
            unit = references.duration / max(references.n_units, 1)
            _check_length(name, features, "references", references.duration, unit)
        source = f"A reference of {name}"
        return [Summary.of(r.segments, "intervals", source=source).values for r in references]
    for cuts in (features.picks[1:], np.arange(1, features.n_frames)):
        if references.n_units == len(cuts) + 1:
            timeline = features.clock.timeline(cuts)
            return [unit_intervals(reference.units, timeline) for reference in references]
    raise SubmodsumError(
        f"The references of {name} count {references.n_units} units, but it has "
        f"{len(features)} rows of features, and they have no times in common. Give a row for each "
        "unit, or the rows per second with --fps."
    )
