"""A video to learn from, in the one form that mixtures and networks share."""

from __future__ import annotations

import hashlib
import math
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from submodsum.annotations.model import Annotation
from submodsum.annotations.units import Unit
from submodsum.defaults import ANNOTATION_BUDGET
from submodsum.errors import SubmodsumError
from submodsum.evaluation.conversions import keyshots_to_intervals
from submodsum.evaluation.datasets import AnnotatedVideo, LabelledVideo
from submodsum.evaluation.selection import (
    frame_capacity,
    from_zero,
    scores_to_keyshots,
    segment_means,
)
from submodsum.evaluation.summary import Summary, as_summaries
from submodsum.features import Features
from submodsum.learning.aligning import intervals_on_features, on_timeline
from submodsum.metrics.layout import chosen_before
from submodsum.references.model import References
from submodsum.summarizers.interface import Task
from submodsum.timeline import Budget, Timeline


@dataclass(frozen=True, eq=False)
class TrainingVideo:
    """Features, an annotation or both, with what a good summary of the video looks like.

    Each of `references` is a table of sorted (start, end) rows on the scale of `timeline`.
    `frame_scores` has a row for each person, or one for their mean, and a column for each frame.
    `budget` is the length at which its summaries are judged. `key` is its name in split files.
    `by_query` holds the same video again for each query, with the summaries made for that.
    `labels` is its entry in a public data set. `shot_edges` are as in `Task`.

    >>> video = TrainingVideo("a", Features.of(np.eye(4)), references=[[[0, 2]], [[1, 2]]])
    >>> video.importance.tolist(), [units.tolist() for units in video.reference_units]
    ([0.5, 1.0, 0.0, 0.0], [[0, 1], [1]])
    """

    name: str
    features: Features | None = field(default=None, repr=False)
    annotation: Annotation | None = field(default=None, repr=False)
    references: Sequence[np.ndarray] = field(default=(), repr=False)
    frame_scores: np.ndarray | None = field(default=None, repr=False)
    budget: str = ANNOTATION_BUDGET
    key: str = ""
    by_query: Mapping[tuple[str, ...], TrainingVideo] = field(default_factory=dict, repr=False)
    labels: LabelledVideo | AnnotatedVideo | None = field(default=None, repr=False)
    shot_edges: np.ndarray | None = field(default=None, repr=False)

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
            features = on_timeline(features, annotation.timeline, name)
        video = cls(name, features, annotation)
        if not references:
            return video
        if annotation is None and isinstance(references, References):
            intervals = intervals_on_features(references, video.need_features(), name)
        else:
            summaries = as_summaries(references, f"A reference of {name}")
            intervals = [summary.intervals(video.timeline) for summary in summaries]
        budget = f"{replace(video, references=intervals).longest_percent}%"
        video = replace(video, references=intervals, budget=budget)
        has_shots = annotation is None and features is not None and features.cuts is not None
        return video._in_clips() if has_shots else video

    @classmethod
    def of_labels(cls, labels: LabelledVideo, features: Features | None = None) -> TrainingVideo:
        """From a video of TVSum, SumMe or an h5 file, with its own features or with these.

        Without summaries, each row of scores gives one, by the benchmarks' knapsack.
        """
        features = labels.features if features is None else features
        video = cls(labels.name, features, budget=labels.budget, key=labels.key)
        if np.diff(video._edges).min() > frame_capacity(labels.budget, labels.n_frames):
            video = replace(video._in_clips(), shot_edges=None)  # they stand in for its segments
        lengths, summaries, scores = (
            np.diff(video._edges),
            labels.user_summaries,
            labels.user_scores,
        )
        if summaries is None and scores is not None:
            summaries = scores_to_keyshots(from_zero(scores), lengths, labels.budget)
        if summaries is None:
            return video
        return replace(
            video,
            references=[features.clock.seconds(keyshots_to_intervals(mask)) for mask in summaries],
            frame_scores=labels.annotators,
            labels=replace(labels, lengths=lengths, picks=features.picks, rows=None),
        )

    @classmethod
    def of_frames(
        cls,
        features: Features,
        summaries: np.ndarray | None = None,
        frame_scores: np.ndarray | None = None,
    ) -> TrainingVideo:
        """From labels per frame, with a row for each person."""
        labels = LabelledVideo(
            features.video,
            features.n_frames,
            fps=features.fps,
            user_summaries=summaries,
            user_scores=frame_scores,
        )
        return cls.of_labels(labels, features)

    def _in_clips(self) -> TrainingVideo:
        """With the units that `summarize` would make."""
        task = Task.of(self.need_features(), self.budget)
        features = replace(self.need_features(), cuts=np.asarray(task.edges)[1:-1])
        return replace(self, features=features, shot_edges=task.shot_edges)

    def task(self, budget: str | Budget | None = None, seed: int = 0) -> Task:
        """What a summarizer sees: the units with the features, or else with the annotation."""
        length = Budget.parse(budget or self.budget)
        length = replace(length, low=length.high)
        if self.features is None:
            task = Task(self.timeline, length, seed, annotation=self.annotation)
        else:
            task = Task(
                self.timeline, length, seed, self.features, None, self._edges, self.shot_edges
            )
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
        return features.clock.timeline(
            features.picks[1:] if features.cuts is None else features.cuts
        )

    @property
    def longest_percent(self) -> int:
        """The longest reference's share of the video, rounded up, from 1 to 100."""
        longest = max((np.diff(reference).sum() for reference in self.references), default=0)
        return min(max(math.ceil(round(100 * longest / self.timeline.total, 6)), 1), 100)

    @cached_property
    def judged_by(self) -> LabelledVideo | AnnotatedVideo:
        """The video as `evaluate` takes it. Without an annotation, its units are bare."""
        if self.labels is not None:
            return self.labels
        timeline = self.timeline
        if timeline.timed:
            inside = (np.clip(reference, 0, timeline.ends[-1]) for reference in self.references)
            references = [Summary.of(reference, "intervals") for reference in inside]
        else:
            references = [Summary.of(units, "units") for units in self.reference_units]
        bare: Any = [Unit()] * len(timeline)
        annotation = self.annotation or Annotation(self.name, timeline, (), bare)
        return AnnotatedVideo(self.name, annotation, references)

    @cached_property
    def row_timeline(self) -> Timeline:
        """The time that each row of the features stands for."""
        features = self.need_features()
        return features.clock.timeline(features.picks[1:])

    @cached_property
    def unit_shares(self) -> np.ndarray:
        """How much of each unit (a column) each reference (a row) holds, from 0 to 1."""
        return self._shares(self.timeline)

    @cached_property
    def row_shares(self) -> np.ndarray:
        """The same for each row of the features."""
        return self._shares(self.row_timeline).astype(np.float32)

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

    def _shares(self, timeline: Timeline) -> np.ndarray:
        shares = np.zeros((len(self.references), len(timeline)))
        for row, reference in zip(shares, self.references, strict=True):
            before, after = chosen_before([timeline.starts, timeline.ends], np.asarray(reference))
            row[:] = (after - before) / timeline.durations
        return shares.round(6)


def digest_of(video: Features | Annotation) -> str:
    """What tells a model that it has learned from this video, under whatever name."""
    if isinstance(video, Annotation):
        return video.digest[:16]
    return hashlib.sha256(np.ascontiguousarray(video.rows, np.float32).data).hexdigest()[:16]


def usual_budget(videos: Iterable[TrainingVideo]) -> str:
    """What a model stores: the length that it was trained and tested at, as a share of a video."""
    shares = (v.budget if v.budget.endswith("%") else f"{v.longest_percent}%" for v in videos)
    return statistics.mode(shares)
