"""A video to learn from, in the one form that mixtures and networks share."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError
from submodsum.evaluation.selection import (
    BENCHMARK_BUDGET,
    frame_capacity,
    keyshots_to_intervals,
    scores_to_keyshots,
    segment_means,
)
from submodsum.evaluation.summary import Summary, as_summaries
from submodsum.features import Clock, Features
from submodsum.objectives.terms import Terms
from submodsum.references.model import References
from submodsum.summarizers.interface import Task
from submodsum.timeline import Budget, Timeline

USUAL_BUDGET = "5%"
LENGTH_TOLERANCE = 0.02  # share by which two sources may differ on a video's length
FRAMES_PER_UNIT = 10  # a coarser clock is subdivided, so that units begin where they should
AGAINST = ("each", "nearest", "merged")  # the ways to learn from many references


@dataclass(frozen=True, eq=False)
class TrainingVideo:
    """Features, an annotation or both, with what a good summary of the video looks like.

    Each of `references` is a table of sorted (start, end) rows on the scale of `timeline`.
    `frame_scores` has a row for each person, or one for their mean, and a column for each frame.
    `budget` is the length at which its summaries are judged. `key` is its name in split files.
    `by_query` holds the same video again for each query, with the summaries made for that.

    >>> video = TrainingVideo("a", Features.of(np.eye(4)), references=[[[0, 2]], [[1, 2]]])
    >>> video.importance.tolist(), [units.tolist() for units in video.reference_units]
    ([0.5, 1.0, 0.0, 0.0], [[0, 1], [1]])
    """

    name: str
    features: Features | None = field(default=None, repr=False)
    annotation: Annotation | None = field(default=None, repr=False)
    references: Sequence[np.ndarray] = field(default=(), repr=False)
    frame_scores: np.ndarray | None = field(default=None, repr=False)
    budget: str = USUAL_BUDGET
    key: str = ""
    by_query: Mapping[tuple[str, ...], TrainingVideo] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        name: str,
        features: Features | None = None,
        annotation: Annotation | None = None,
        references: References | Sequence[Summary] | None = None,
    ) -> TrainingVideo:
        """Put the parts on one time scale, and refuse parts of different videos.

        Features without times need a row for each unit. The budget is the length of the longest
        reference, rounded up to a whole percent.
        """
        if features is not None and annotation is not None:
            features = _on_timeline(features, annotation.timeline, name)
        video = cls(name, features, annotation)
        if not references:
            return video
        intervals = _intervals(references, video)
        budget = f"{replace(video, references=intervals).longest_percent}%"
        if annotation is None and features is not None and features.cuts is not None:
            features = _segmented(features, budget)
        return cls(name, features, annotation, intervals, budget=budget)

    @classmethod
    def of_frames(
        cls,
        features: Features,
        summaries: np.ndarray | None = None,
        frame_scores: np.ndarray | None = None,
        key: str = "",
    ) -> TrainingVideo:
        """From labels per frame, with a row for each person, as in TVSum and SumMe.

        Without summaries, each row of scores gives one, by the benchmarks' knapsack.
        """
        if _lengths(features).min() > frame_capacity(BENCHMARK_BUDGET, features.n_frames):
            features = _segmented(features, BENCHMARK_BUDGET)
        if summaries is None and frame_scores is not None:
            positive = frame_scores - min(frame_scores.min(), 0)
            summaries = scores_to_keyshots(positive, _lengths(features))
        masks = () if summaries is None else summaries
        intervals = [features.clock.seconds(keyshots_to_intervals(mask)) for mask in masks]
        scores = summaries if frame_scores is None else frame_scores
        return cls(features.video, features, None, intervals, scores, BENCHMARK_BUDGET, key)

    def task(self, budget: str | Budget | None = None, seed: int = 0) -> Task:
        """What a summarizer sees: the units with the features, or else with the annotation."""
        length = Budget.parse(budget or self.budget)
        length = replace(length, low=length.high)
        if self.features is None:
            task = Task(self.timeline, length, seed, annotation=self.annotation)
        else:
            task = Task(self.timeline, length, seed, self.features, edges=self._edges)
        if task.costs.min() > task.budget:
            raise SubmodsumError(f"No unit of {self.name} fits into {length}. Raise --budget.")
        return task

    @cached_property
    def digests(self) -> list[str]:
        """That of what a model learns from comes first."""
        return [digest_of(part) for part in (self.features, self.annotation) if part is not None]

    def need_features(self) -> Features:
        if self.features is None:
            raise SubmodsumError(
                f"{self.name} has no features. Make them with `submodsum features`, and put them "
                "beside the annotations or in the folder that --features names."
            )
        return self.features

    @cached_property
    def timeline(self) -> Timeline:
        """The units to choose from: the annotation's, or the features' segments, or their rows."""
        if self.annotation is not None:
            return self.annotation.timeline
        features = self.need_features()
        return features.clock.timeline(_unit_starts(features))

    @property
    def longest_percent(self) -> int:
        """The longest reference's share of the video, rounded up, from 1 to 100."""
        longest = max((np.diff(reference).sum() for reference in self.references), default=0)
        return min(max(math.ceil(round(100 * longest / self.timeline.total, 6)), 1), 100)

    @cached_property
    def terms(self) -> Terms | None:
        """The annotation's terms, which remember the best that each can reach."""
        return None if self.annotation is None else Terms(self.annotation)

    @cached_property
    def row_timeline(self) -> Timeline:
        """The time that each row of the features stands for."""
        features = self.need_features()
        return features.clock.timeline(features.picks[1:])

    @cached_property
    def unit_shares(self) -> np.ndarray:
        """How much of each unit (a column) each reference (a row) holds, from 0 to 1."""
        return self.shares(self.timeline)

    @cached_property
    def row_shares(self) -> np.ndarray:
        """The same for each row of the features."""
        return self.shares(self.row_timeline).astype(np.float32)

    @cached_property
    def reference_units(self) -> list[np.ndarray]:
        """The units of which each reference holds half or more."""
        return [np.flatnonzero(shares >= 0.5) for shares in self.unit_shares]

    @cached_property
    def row_scores(self) -> np.ndarray:
        """Each person's score for each row of the features: their own, or their reference's."""
        if self.frame_scores is None:
            if not len(self.references):
                raise SubmodsumError(
                    f"{self.name} has no references and no scores to learn from. "
                    "Make references with `submodsum gen-gt`, or take an unsupervised model."
                )
            return self.row_shares
        features = self.need_features()
        lengths = np.diff(features.picks, append=features.n_frames)
        return segment_means(self.frame_scores[:, features.picks[0] :], lengths)

    @property
    def importance(self) -> np.ndarray:
        """The usual training target: the mean of `row_scores`."""
        return self.row_scores.mean(axis=0)

    @cached_property
    def _edges(self) -> np.ndarray:
        """The first frame of each unit, and the frame count. Each unit gets a frame or more."""
        clock, order = self.need_features().clock, np.arange(len(self.timeline))
        firsts = np.append(0, clock.frames(self.timeline.starts[1:]))
        spare = np.maximum.accumulate(firsts - order).clip(max=clock.n_frames - len(order))
        return np.append(spare + order, clock.n_frames)

    def shares(self, timeline: Timeline) -> np.ndarray:
        shares = np.zeros((len(self.references), len(timeline)))
        for row, reference in zip(shares, self.references, strict=True):
            if len(reference):
                held = np.append(0, np.diff(reference).cumsum()).repeat(2)[1:-1]
                before, after = np.interp(
                    [timeline.starts, timeline.ends], np.ravel(reference), held
                )
                row[:] = (after - before) / timeline.durations
        return shares.round(6)


def digest_of(video: Features | Annotation) -> str:
    """What tells a model that it has learned from this video, under whatever name."""
    if isinstance(video, Annotation):
        return video.digest[:16]
    return hashlib.sha256(np.ascontiguousarray(video.rows, np.float32).data).hexdigest()[:16]


def _unit_starts(features: Features) -> np.ndarray:
    return features.picks[1:] if features.cuts is None else features.cuts


def _lengths(features: Features) -> np.ndarray:
    return np.diff(_unit_starts(features), prepend=0, append=features.n_frames)


def _segmented(features: Features, budget: str) -> Features:
    """With the units that `summarize` would make."""
    return replace(features, cuts=np.asarray(Task.of(features, budget).edges)[1:-1])


def _on_timeline(features: Features, timeline: Timeline, name: str) -> Features:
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
            "Give those of the same video; or, if the annotation stops early, its --duration."
        )


def _intervals(
    references: References | Sequence[Summary], video: TrainingVideo
) -> list[np.ndarray]:
    source = f"A reference of {video.name}"
    if video.annotation is not None or not isinstance(references, References):
        return [s.intervals(video.timeline) for s in as_summaries(references, source)]
    features = video.need_features()
    if features.fps is not None and references.time_unit == "seconds":
        if references.duration is not None:
            unit = references.duration / max(references.n_units, 1)
            _check_length(video.name, features, "references", references.duration, unit)
        return [Summary.of(r.segments, "intervals", source=source).values for r in references]
    frames = features.clock.timeline(np.arange(1, features.n_frames))
    for timeline in (video.row_timeline, frames):
        if references.n_units == len(timeline):
            return [np.reshape(timeline.segments(r.units), (-1, 2)) for r in references]
    raise SubmodsumError(
        f"The references of {video.name} count {references.n_units} units, but it has "
        f"{len(features)} rows of features, and they have no times in common. Give a row for each "
        "unit, or the rows per second with --fps."
    )
