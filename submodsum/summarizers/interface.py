"""What a summarizer is given, and the steps that most of them share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.annotations.model import Annotation
from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError, warn
from submodsum.evaluation.selection import Selector, from_the_least, segment_means, spread_scores
from submodsum.evaluation.units import choose_units
from submodsum.features import Features, unit_length
from submodsum.segmentation.lengths import merge_short, split_long
from submodsum.segmentation.methods import Segmenter
from submodsum.timeline import Budget, Timeline

Summarizer = Callable[["Task"], Iterable[int]]
"""Returns the chosen units, which must fit the budget."""

_GLIMPSE = 0.4  # seconds: a shorter shot joins its neighbour
_CLIP_SECONDS = 1.5, 5.0  # the range of lengths to which longer shots are split
_CLIPS = 4  # how many a summary should have room for, if that range allows
_MAX_SERVED = 2000


def served(n: int) -> np.ndarray:
    """The rows that a summary must stand for: of many, an even sample, so that memory is linear."""
    return np.linspace(0, n - 1, min(n, _MAX_SERVED)).round().astype(int)


@dataclass(frozen=True)
class Keyframes:
    """Chosen units, with the rows that they were chosen for."""

    units: list[int]
    rows: list[int]

    def __iter__(self) -> Iterator[int]:
        return iter(self.units)


@dataclass(frozen=True, eq=False)
class Task:
    """One video as units, and a budget. It has either `features` or an `annotation`.

    With features, `edges` holds the first frame of each unit and the frame count, and
    `shot_edges` the same for the segments from which the units were split.
    """

    timeline: Timeline
    length: Budget
    seed: int = 0
    features: Features | None = None
    annotation: Annotation | None = None
    edges: np.ndarray | None = None
    shot_edges: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        source: Features | Annotation,
        budget: str | Budget = SUMMARY_BUDGET,
        seed: int = 0,
        segments: Segmenter | None = None,
    ) -> Task:
        """Of a range of lengths the longest counts. Segments that exceed it are split."""
        if not isinstance(source, Features | Annotation):
            raise SubmodsumError(
                f"{source!r:.60} is neither Features nor an Annotation. Pass Features.of(rows), "
                "read_features(path), read_annotation(path) or video.extract_features(path)."
            )
        length = Budget.parse(budget)
        length = replace(length, low=length.high)
        if isinstance(source, Annotation):
            if segments is not None:
                raise SubmodsumError(
                    "An annotation has units of its own, and no method segments it. Cut its "
                    "intervals with --unit-seconds, or with a file of --segments alone."
                )
            task = cls(source.timeline, length, seed, annotation=source)
            if task.costs.min() > task.budget:
                raise SubmodsumError(
                    f"{source.video}: nothing fits: the shortest unit takes {task.costs.min():g}, "
                    f"and the budget {length} is {task.budget:g} {source.timeline.time_unit}. "
                    "Give a larger budget, or shorter units with --unit-seconds."
                )
            return task
        if source.fps is None and length.measure == "seconds":
            raise SubmodsumError(f"The budget {length} needs a frame rate. Give --fps, or use 15%.")
        clock = source.clock
        room = np.inf if length.measure == "units" else length.limits(clock.timeline([]))[1]
        if room < (frame := float(clock.timeline(np.arange(1, clock.n_frames)).durations.min())):
            warn(f"The budget {length} is less than a frame, so the summary is one frame.")
            length, room = Budget.parse("1units"), frame
        shots, longest = _segments(source, segments or Segmenter(), room)
        cuts = split_long(shots, clock, longest)
        edges, shot_edges = (np.array([0, *each, clock.n_frames]) for each in (cuts, shots))
        return cls(clock.timeline(cuts), length, seed, source, edges=edges, shot_edges=shot_edges)

    def __len__(self) -> int:
        return len(self.timeline)

    @cached_property
    def costs(self) -> np.ndarray:
        return self.length.costs(self.timeline)

    @cached_property
    def budget(self) -> float:
        """On the scale of `costs`."""
        return self.length.limits(self.timeline)[1]

    @cached_property
    def rows(self) -> np.ndarray:
        """The feature rows; of an annotation, a row for each unit that marks its concepts."""
        if self.annotation is None:
            return self.need_features("This").rows
        marks = np.zeros((len(self), len(self.annotation.concepts) or 1), np.float32)
        for unit, concepts in enumerate(self.annotation.concept_sets):
            marks[unit, list(concepts)] = 1
        return unit_length(marks)

    @cached_property
    def unit_of_row(self) -> np.ndarray:
        if self.features is None or self.edges is None:
            return np.arange(len(self))
        return self.edges.searchsorted(self.features.picks, "right") - 1

    @cached_property
    def vectors(self) -> np.ndarray:
        """The mean of each unit's rows. A unit between two rows takes the earlier."""
        bounds = self.unit_of_row.searchsorted(np.arange(len(self) + 1))
        firsts = np.minimum(bounds[:-1], bounds[1:] - 1).clip(0)
        spans = zip(firsts, bounds[1:].clip(1), strict=True)
        return np.array([self.rows[first:end].mean(axis=0, dtype=float) for first, end in spans])

    @cached_property
    def shot_lengths(self) -> np.ndarray:
        """For each unit, the duration of the segment that it was split from, or else its own."""
        if self.features is None or self.edges is None or self.shot_edges is None:
            return self.timeline.durations
        shots = self.features.clock.timeline(self.shot_edges[1:-1]).durations
        return shots[self.shot_edges.searchsorted(self.edges[:-1], "right") - 1]

    def need_features(self, method: str) -> Features:
        if self.features is None:
            raise SubmodsumError(f"{method} needs a video or its features, not an annotation.")
        return self.features

    def limit_units(self, method: str, most: int = 50_000) -> None:
        if len(self) > most:
            raise SubmodsumError(
                f"{method} takes up to {most:,} units, but there are {len(self):,}. "
                "Make them longer, as with: --segments uniform --length 30"
            )

    def unit_scores(self, scores: ArrayLike) -> np.ndarray:
        """Each unit's mean frame score, given a score for each row."""
        if self.features is None or self.edges is None:
            return np.asarray(scores, float)
        frames = spread_scores(scores, self.features.picks, self.features.n_frames)
        return segment_means(frames, np.diff(self.edges))

    def unit_values(self, scores: ArrayLike, brevity: float = 1.0) -> np.ndarray:
        """What each unit is worth, given a score for each row.

        At brevity 1 a segment is worth its mean score, as in the benchmarks, and at 0 its summed
        score. The units that it was split into share that worth, so splitting gains nothing.
        """
        return self.unit_scores(scores) * self._shares(brevity)

    def best_by_scores(self, scores: ArrayLike, brevity: float = 1.0) -> list[int]:
        """A knapsack on the `unit_values`. If no unit scores above 0, they count from the least."""
        means = self.unit_scores(scores)
        if means[self.costs <= self.budget].max() <= 0:
            means = from_the_least(means)
        return self._knapsack(means * self._shares(brevity))

    def around_keyframes(self, rows: np.ndarray, weights: ArrayLike) -> Keyframes:
        """The units that hold the keyframes, or as many of the weightiest as fit."""
        worth = np.bincount(self.unit_of_row[rows], weights, len(self))
        return Keyframes(self._knapsack(worth), sorted(rows.tolist()))

    def maximize(self, function: Any, **options: Any) -> list[int]:
        """The best units for a set function over them."""
        from submodsum.optimize.maximize import maximize

        return maximize(function, self.budget, self.costs, seed=self.seed, **options).items

    def _shares(self, brevity: float) -> np.ndarray:
        return self.timeline.durations / self.shot_lengths**brevity

    def _knapsack(self, values: np.ndarray) -> list[int]:
        return np.flatnonzero(choose_units(values, self.timeline, self.length, Selector())).tolist()


def _segments(features: Features, segmenter: Segmenter, room: float) -> tuple[list[int], float]:
    """The cuts, and the longest that a unit may be.

    Shots become clips of a length to watch. Other segments change only if they cannot fit.
    """
    clock = features.clock
    by_shots = segmenter.method == "cuts" and not _was_segmented(features)
    if by_shots and features.cuts is None:
        features = replace(features, cuts=features.picks[1 : 0 if clock.fps else None])
    cuts, longest = segmenter(features), min(room, clock.duration)
    if by_shots and clock.fps:
        if segmenter.shortest is None:
            glimpse = min(_GLIMPSE, longest / 2, (segmenter.longest or 1) / 2)
            cuts = merge_short(cuts, clock, glimpse)
        if segmenter.longest is None:
            clip = min(float(np.clip(room / _CLIPS, *_CLIP_SECONDS)), room / 2)
            longest = min(longest, max(clip, float(1 / clock.fps)))
    return cuts, longest


def _was_segmented(features: Features) -> bool:
    """Whether the stored cuts were asked for by another method, and so are not shots."""
    settings = features.settings.get("segments")
    return isinstance(settings, dict) and settings.get("method") != "cuts"
