"""The randomization test of Otani and others (2019): what F-score do random scores reach?"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from submodsum.defaults import SUMMARY_BUDGET, TRIALS
from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.evaluation.datasets import LabelledVideo
from submodsum.evaluation.judging import video_rng
from submodsum.evaluation.selection import Selector, frame_capacity, segment_means
from submodsum.evaluation.summary import Summary
from submodsum.metrics.frames import f_score_table, leave_one_out, weighted_f1
from submodsum.metrics.runs import merge_runs
from submodsum.parallel import Progress, no_progress, parallel_map
from submodsum.timeline import Budget

SEGMENTATIONS = {
    "uniform": "uniform segments of 60 frames",
    "one-peak": "random segments of Poisson(60) frames",
    "two-peak": "random segments of Poisson(30) or Poisson(90) frames",
    "shuffled": "the videos' own segments in random order",
    "own": "the videos' own segments",
}
_MEAN_LENGTH = 60
_FRAMES_AT_ONCE = 1_000_000  # trials go in batches, whose tables stay small
_PEAKS = {"one-peak": (60,), "two-peak": (30, 90)}


def draw_segments(
    video: LabelledVideo, segments: str, rng: np.random.Generator, trials: int = 1
) -> np.ndarray:
    """Rows of lengths that cover the video: one for each trial, or one for all if they are fixed.

    What remains is the last segment. Shorter rows are filled up with segments of length 0.

    >>> draw_segments(LabelledVideo("clip", 130), "uniform", np.random.default_rng()).tolist()
    [[60, 60, 10]]
    """
    if segments not in SEGMENTATIONS:
        raise unknown_choice("segmentation", segments, SEGMENTATIONS)
    if segments in ("own", "shuffled"):
        if video.lengths is None:
            raise SubmodsumError(
                f"{video.name} has no segments. Take them from an h5 file or shots."
            )
        own = video.lengths[None]
        return own if segments == "own" else rng.permuted(own.repeat(trials, axis=0), axis=1)
    peaks = _PEAKS.get(segments)
    shape = trials if peaks else 1, video.n_frames // _MEAN_LENGTH * 5 // 4 + 10
    ends = np.zeros((shape[0], 1), int)
    while ends[:, -1].min() < video.n_frames:
        lengths = rng.poisson(rng.choice(peaks, shape)) if peaks else np.full(shape, _MEAN_LENGTH)
        ends = np.hstack([ends, ends[:, -1:] + lengths.clip(1).cumsum(axis=1)])
    lengths = np.diff(ends.clip(max=video.n_frames))
    return lengths[:, lengths.any(axis=0)]


def random_means(lengths: np.ndarray, rng: np.random.Generator, trials: int) -> np.ndarray:
    """For each trial, the segments' means of frame scores that are uniform on [0, 1)."""
    means = np.zeros((trials, lengths.shape[-1]))
    frames = np.empty(lengths.reshape(-1, means.shape[1])[0].sum())
    starts = np.broadcast_to(lengths.cumsum(axis=-1) - lengths, means.shape)
    for row, begins, count in zip(means, starts, (starts < len(frames)).sum(axis=1), strict=True):
        np.add.reduceat(rng.random(out=frames), begins[:count], out=row[:count])
    return means / lengths.clip(1)


class SegmentMeans:
    """Gives the means of the same rows of frame scores on many segmentations."""

    def __init__(self, table: np.ndarray) -> None:
        self.table = table
        [runs], spans = merge_runs(table)
        # Sums of whole numbers are exact, so running sums give the same means, and the same ties.
        self._is_whole = not (runs % 1).any()
        self._runs, self._starts = runs.T.astype(float), spans.cumsum() - spans
        self._before = np.cumsum(self._runs * spans[:, None], axis=0) - self._runs * spans[:, None]

    def __call__(self, lengths: np.ndarray) -> np.ndarray:
        """For each row of `lengths`, a table of the scores' rows by the segments."""
        if not self._is_whole:
            means = np.zeros((len(lengths), len(self.table), lengths.shape[1]))
            for table, row in zip(means, lengths, strict=True):
                table[:, row > 0] = segment_means(self.table, row[row > 0])
            return means
        ends = lengths.cumsum(axis=1)
        run = np.searchsorted(self._starts, ends, "right") - 1
        sums = self._before[run] + self._runs[run] * (ends - self._starts[run])[..., None]
        return (np.diff(sums, axis=1, prepend=0) / lengths.clip(1)[..., None]).mT


class Panel:
    """The people of a video, on rows of segments from `draw_segments`.

    Where they gave only scores, their summaries are made on the same segments as the ones judged.
    """

    def __init__(
        self, video: LabelledVideo, lengths: np.ndarray, capacity: int, selector: Selector
    ) -> None:
        self.video, self.lengths = video, lengths
        self.is_rebuilt = video.user_summaries is None
        self._labels = video.annotators if video.user_summaries is None else video.user_summaries
        means = SegmentMeans(self._labels)(lengths)
        chosen = selector.choose(means, lengths[:, None], capacity) if self.is_rebuilt else means
        self.shares = chosen.astype(float)  # of each segment that each person chose

    def summaries(self) -> np.ndarray:
        """Each person's mask of frames, on the first row of segments."""
        if self.is_rebuilt:
            return np.repeat(self.shares[0] > 0, self.lengths[0], axis=1)
        return self._labels

    def f_scores(self, chosen: np.ndarray) -> np.ndarray:
        """For each trial's row of chosen segments, the F-score against each person."""
        return weighted_f1(chosen[:, None], self.shares, self.lengths)[:, 0]

    def among_themselves(self) -> np.ndarray:
        """For each row of segments, or once for all, each person's F-score against the others."""
        if self.is_rebuilt:
            return leave_one_out(weighted_f1(self.shares, self.shares, self.lengths))
        return leave_one_out(f_score_table(self._labels, self._labels))[None]


@dataclass(frozen=True)
class Randomization:
    """F-scores from 0 to 1, by the mean and by the maximum over people.

    Each maps `random`, `human` and, if scores were given, `method` to a table of videos by trials.
    """

    protocol: str
    f_mean: dict[str, np.ndarray]
    f_max: dict[str, np.ndarray]


def randomization_test(
    videos: Iterable[LabelledVideo],
    segments: str = "two-peak",
    *,
    scores: Mapping[str, ArrayLike] | None = None,
    trials: int = TRIALS,
    budget: str | Budget = SUMMARY_BUDGET,
    selector: Selector | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Randomization:
    """Score random frame scores, and people against each other, on segments drawn in each trial.

    `scores` holds a method's frame scores by the name of each video, to stand beside them.
    """
    videos, selector = list(videos), selector or Selector()
    if not videos or trials < 1:
        raise SubmodsumError(f"Got {len(videos)} videos and {trials} trials. Give at least 1 each.")
    if scores is not None and (missing := [v.name for v in videos if v.name not in scores]):
        raise SubmodsumError(f"The scores are for {list(scores)[:3]}..., and lack {missing[0]!r}.")
    job = partial(_trials, segments, scores, trials, budget, selector, seed)
    results = list(parallel_map(job, videos, workers=workers, threads=True, progress=progress))
    tables = {name: np.array([result[name] for result in results]) for name in results[0]}
    return Randomization(
        f"{trials} trials on {SEGMENTATIONS[segments]}; {selector}; budget {budget}",
        {name: table[..., 0] for name, table in tables.items()},
        {name: table[..., 1] for name, table in tables.items()},
    )


def _trials(
    segments: str,
    scores: Mapping[str, ArrayLike] | None,
    trials: int,
    budget: str | Budget,
    selector: Selector,
    seed: int,
    video: LabelledVideo,
) -> dict[str, np.ndarray]:
    """A table of trials by (mean, maximum), for random scores, people and the method."""
    rng, capacity = video_rng(seed, video.name), frame_capacity(budget, video.n_frames, video.fps)
    found = defaultdict(list)
    batch = max(_FRAMES_AT_ONCE // video.n_frames, 1)
    for count in np.diff([*range(0, trials, batch), trials]):
        lengths = draw_segments(video, segments, rng, count)
        panel = Panel(video, lengths, capacity, selector)
        means = {"random": random_means(lengths, rng, count)}
        if scores is not None:
            given = Summary.of(scores[video.name], "scores", source=f"The method ({video.name})")
            frames = given.frame_scores(video.n_frames, video.lengths, video.picks)
            means["method"] = SegmentMeans(frames[None])(lengths)[:, 0]
        tables = {
            name: panel.f_scores(selector.choose(values, lengths, capacity))[:, None]
            for name, values in means.items()
        }
        for name, table in (tables | {"human": panel.among_themselves()}).items():
            pairs = np.column_stack([table.mean(axis=(1, 2)), table.max(axis=2).mean(axis=1)])
            found[name].append(np.broadcast_to(pairs, (count, 2)))
    return {name: np.concatenate(parts) for name, parts in found.items()}
