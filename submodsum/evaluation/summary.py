"""A summary in whatever form it came, and how it lies on a video's units or frames."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.defaults import ANNOTATION_BUDGET
from submodsum.errors import SubmodsumError, warn
from submodsum.evaluation.conversions import keyshots_to_intervals
from submodsum.evaluation.forms import Form, formed
from submodsum.evaluation.selection import Selector, spread_scores
from submodsum.evaluation.units import choose_units, unit_intervals
from submodsum.features import Clock
from submodsum.metrics.checks import finite
from submodsum.metrics.layout import join_intervals
from submodsum.references.model import Reference, References
from submodsum.timeline import DECIMALS, Budget, Timeline, parse_fps

SCORE_BUDGET = Budget.parse(ANNOTATION_BUDGET)
TIME_TOLERANCE = 0.05  # seconds by which a typed end may pass the video's, through rounding


def unannotated_tail(timeline: Timeline) -> float:
    """The seconds that a video may run on after its units, since people round their last time."""
    return float(min(max(timeline.durations[-1], 1), 0.05 * timeline.ends[-1]))


@dataclass(frozen=True, eq=False)
class Summary:
    """`values` are unit numbers, rows of (start, end) in seconds or in frames, a mask or scores.

    A mask or scores have a value per unit, per frame, per one of `picks`, or for every `stride`-th
    frame. The other fields are what the source knew besides; they guard against the wrong video.
    `in_training` says that it comes from a model which has learned from this very video.
    """

    form: Form
    values: np.ndarray = field(repr=False)
    source: str = "the summary"
    video: str = ""
    picks: np.ndarray | None = field(default=None, repr=False)
    stride: int | None = None
    fps: Fraction | None = None
    n_frames: int | None = None
    n_units: int | None = None
    seconds: np.ndarray | None = field(default=None, repr=False)
    weights: dict[str, float] = field(default_factory=dict, repr=False)
    annotation_digest: str | None = field(default=None, repr=False)
    in_training: bool = False
    for_query: bool = False

    @classmethod
    def of(cls, values: ArrayLike, form: str | None = None, **details: Any) -> Summary:
        """Check the values, and tell their form if it is not given.

        >>> [Summary.of(v).form for v in ([3, 17], [[0, 2.5]], [0, 1, 1, 0], [0.1, 0.7])]
        ['units', 'intervals', 'mask', 'scores']
        """
        sampled = details.get("picks") is not None or details.get("stride") is not None
        return cls(*formed(values, form, sampled, details.get("source", cls.source)), **details)

    @classmethod
    def of_references(cls, references: References, source: str = "") -> list[Summary]:
        """Summaries of a video file have units of their own, so their frames count instead."""
        settings, summaries = references.settings, []
        source = source or "the references"
        for reference in references:
            timed = references.time_unit == "seconds"
            seconds = join_intervals(reference.segments) if timed and reference.segments else None
            details: dict[str, Any] = {
                "source": source,
                "video": references.video,
                "seconds": seconds,
                "in_training": settings.get("in_training") is True,
                "for_query": bool(settings.get("query")),
            }
            if timed and len(references) == 1 and {"frames", "n_frames", "fps"} <= set(settings):
                n_frames = int(finite(settings["n_frames"], source).sum())
                details |= {"n_frames": n_frames, "fps": parse_fps(settings["fps"])}
                summaries.append(cls.of(settings["frames"], "frames", **details))
            elif seconds is not None and "frames" in settings:  # which are a bare table's rows
                summaries.append(cls.of(seconds, "intervals", **details))
            else:
                details |= {"n_units": references.n_units, "weights": reference.weights}
                details |= {"annotation_digest": references.input_digest}
                summaries.append(cls.of(reference.units, "units", **details))
        return summaries

    def keyshots(
        self, clock: Clock, lengths: np.ndarray | None = None, picks: np.ndarray | None = None
    ) -> np.ndarray:
        """The mask of chosen frames. Units are the segments of these `lengths`."""
        n = clock.n_frames
        if self.form == "scores":
            raise self._error("holds scores. Choose segments by them first.")
        if self.form == "mask":
            return self.frame_scores(n, lengths, picks) > 0
        self._check_frame_count(n)
        if self.form == "frames":
            ranges = self._within(self.values, n, 0, "frame {:.0f}")
        elif self.form == "intervals" or self.seconds is not None:
            if clock.fps is None and self.fps is None:
                raise self._error("is in seconds, but the video has no frame rate. Give --fps.")
            clock = clock if clock.fps else Clock(n, self.fps)
            times = self.values if self.seconds is None else self.seconds
            ranges = clock.frames(self._within(times, clock.duration, TIME_TOLERANCE, "{:g} s"))
        elif lengths is None and self.n_units not in (n, n if picks is None else len(picks)):
            raise self._error("lists units, but the video has none. Give its annotation.")
        else:
            count = self.n_units or len(lengths if lengths is not None else ())
            return self._as_mask(count).keyshots(clock, lengths, picks)
        edges = np.concatenate([[0], ranges.ravel(), [n]]).astype(int)
        return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))

    def frame_scores(
        self, n_frames: int, lengths: np.ndarray | None = None, picks: np.ndarray | None = None
    ) -> np.ndarray:
        """Scores or a mask, spread over the frames. `lengths` and `picks` are the video's own."""
        self._check_frame_count(n_frames)
        if self.picks is not None or self.stride is not None:
            picks = np.arange(0, n_frames, self.stride) if self.picks is None else self.picks
            if len(picks) != len(self.values):
                raise self._miscounted(f"{n_frames} frames, and {len(picks)} picks")
            steps = np.diff(picks)
            # The last score runs to the end, which must not hide scores that stop early.
            if (
                len(steps) > 1
                and np.ptp(steps) <= 1
                and n_frames - picks[-1] >= 2 * steps.max() > 0
            ):
                raise self._error(
                    f"stops at frame {picks[-1]:g}, but the video has {n_frames} frames. "
                    "Give values up to its end."
                )
        elif len(self.values) == n_frames:
            return self.values
        if picks is not None and len(picks) == len(self.values):
            try:
                return spread_scores(self.values, picks, n_frames)
            except SubmodsumError as error:
                raise SubmodsumError(f"{self.source}: {error}") from error
        if lengths is not None and len(lengths) == len(self.values):
            return np.repeat(self.values, lengths)
        sampled = "" if picks is None else f", {len(picks)} picks"
        segments = "" if lengths is None else f" and {len(lengths)} segments"
        raise self._miscounted(f"{n_frames} frames{sampled}{segments}")

    def intervals(
        self,
        timeline: Timeline,
        budget: str | Budget | None = None,
        selector: Selector | None = None,
    ) -> np.ndarray:
        """The chosen time, as sorted rows of (start, end). Only scores need the budget."""
        end = float(timeline.ends[-1])
        if self.form == "scores":
            scores, budget = self.unit_scores(timeline), Budget.parse(budget or SCORE_BUDGET)
            if (scores < 0).any():
                warn(f"{self.source}: units that score below 0 are never chosen.")
            units = choose_units(scores, timeline, budget, selector or Selector())
            if not units.any():
                warn(f"{self.source}: no unit that scores above 0 fits into {budget}.")
            return unit_intervals(np.flatnonzero(units), timeline)
        if self.form == "units":
            if self.n_units not in (None, len(timeline)):
                raise self._error(
                    f"is of a video with {self.n_units} units, but this one has {len(timeline)}. "
                    "Give the annotation that it was made from."
                )
            return unit_intervals(self._units_below(len(timeline)), timeline)
        if self.form == "mask" and self._is_per_unit(timeline):
            return unit_intervals(np.flatnonzero(self.values), timeline)
        if self.form == "mask":
            clock = self._clock(timeline)
            frames = keyshots_to_intervals(self.frame_scores(clock.n_frames))
            return join_intervals(clock.seconds(frames).clip(0, end))
        if not timeline.timed:
            raise self._error("is in time, but the units have no durations. Give --unit-seconds.")
        times = self.values if self.seconds is None else self.seconds
        if self.form == "frames" and self.seconds is None:
            times = (times / float(self._rate(timeline))).round(DECIMALS)
        tail = float(self.n_frames / self.fps) - end if self.n_frames and self.fps else 0
        tolerance = TIME_TOLERANCE + (tail if 0 < tail <= unannotated_tail(timeline) else 0)
        return join_intervals(self._within(times, end, tolerance, "{:g} s"))

    def unit_scores(self, timeline: Timeline) -> np.ndarray:
        """Each unit's mean score."""
        if self._is_per_unit(timeline):
            return self.values
        clock = self._clock(timeline)
        scores = np.append(self.frame_scores(clock.n_frames), 0)
        starts = clock.frames(timeline.starts).clip(max=clock.n_frames - 1)
        ends = np.maximum(clock.frames(timeline.ends), starts + 1)
        return np.add.reduceat(scores, np.column_stack([starts, ends]).ravel())[::2] / (
            ends - starts
        )

    @property
    def _count(self) -> str:
        return f"{len(self.values)} {'scores' if self.form == 'scores' else 'mask values'}"

    def _is_per_unit(self, timeline: Timeline) -> bool:
        return len(self.values) == len(timeline) and self.picks is None and self.stride is None

    def _rate(self, timeline: Timeline) -> Fraction:
        if not timeline.timed or (fps := self.fps or timeline.fps) is None:
            raise self._error(
                f"has {self._count}, but the video has {len(timeline)} units. "
                "If they count frames, give --fps, any --stride, and an annotation with times."
            )
        return fps

    def _clock(self, timeline: Timeline) -> Clock:
        """The frames that the values are for, which must end where the units end."""
        fps, end = self._rate(timeline), float(timeline.ends[-1])
        if self.picks is not None or self.stride is not None:
            return Clock(max(round(end * fps), 1), fps)
        if abs((rate := len(self.values) / end) - fps) * end > 0.99:
            # Annotations round their rates, so a count that is nearly right may be right.
            hint = f"if they do span the video, --fps {rate:.9g}"
            raise self._error(
                f"has {self._count}, but the video has {len(timeline)} units and "
                f"{end * fps:.0f} frames at {float(fps):g} fps. Give a value for each; or, "
                f"{hint if 0.9 < rate / fps < 1.1 else 'if they are sampled, --stride'}."
            )
        return Clock(len(self.values), fps)

    def _units_below(self, count: int) -> np.ndarray:
        if len(self.values) and self.values[-1] >= count:
            raise self._error(
                f"has unit {self.values[-1]}, but the video's {count} units run from 0 to "
                f"{count - 1}. Count from 0; or, if these are scores, give --form scores."
            )
        return self.values

    def _as_mask(self, count: int) -> Summary:
        mask = np.zeros(Clock(count).n_frames)
        mask[self._units_below(count)] = 1
        return replace(self, form="mask", values=mask)

    def _within(self, rows: np.ndarray, end: float, tolerance: float, spelling: str) -> np.ndarray:
        if len(rows) and rows.max() > end + tolerance:
            ours, theirs = spelling.format(rows.max()), spelling.format(end)
            raise self._error(
                f"runs to {ours}, but the video ends at {theirs}. Check that they belong together; "
                "if the video goes on after its annotation, read or convert the table with "
                "--duration or --video-info."
            )
        return rows.clip(0, end)

    def _check_frame_count(self, n_frames: int) -> None:
        if self.n_frames not in (None, n_frames):
            raise self._error(f"is of a video with {self.n_frames} frames, not {n_frames}.")

    def _miscounted(self, theirs: str) -> SubmodsumError:
        return self._error(
            f"has {self._count}, but the video has {theirs}. "
            "Give a value for each; or, if they are sampled, their picks or --stride."
        )

    def _error(self, problem: str) -> SubmodsumError:
        return SubmodsumError(f"{self.source} {problem}")


def as_summaries(given: Any, source: str = "the summary", many: bool = False) -> list[Summary]:
    """What the Python interface takes: values, a `Summary`, `References`, or a list of them.

    A list of lists is one summary's intervals, unless `many` says that each is a summary.
    """
    if isinstance(given, References):
        return Summary.of_references(given, source)
    if isinstance(given, Reference):
        return [Summary.of(given.units, "units", source=source)]
    if isinstance(given, Summary):
        return [given]
    if many or (
        isinstance(given, list | tuple) and given and isinstance(given[0], Summary | Reference)
    ):
        return [summary for part in given for summary in as_summaries(part, source)]
    return [Summary.of(sorted(given) if isinstance(given, set) else given, source=source)]
