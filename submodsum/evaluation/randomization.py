"""The randomization test of Otani and others (2019): what F-score do random scores reach?"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.evaluation.datasets import LabelledVideo
from submodsum.evaluation.judging import video_rng
from submodsum.evaluation.selection import BENCHMARK_BUDGET, Selector, frame_capacity, segment_means
from submodsum.evaluation.summary import Summary
from submodsum.metrics.frames import f_score_table, leave_one_out, weighted_f1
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
_PEAKS = {"one-peak": (60,), "two-peak": (30, 90)}


def draw_segments(video: LabelledVideo, segmentation: str, rng: np.random.Generator) -> np.ndarray:
    """The lengths of segments that cover the video. What remains is the last one.

    >>> draw_segments(LabelledVideo("clip", 130), "uniform", np.random.default_rng()).tolist()
    [60, 60, 10]
    """
    if segmentation not in SEGMENTATIONS:
        raise unknown_choice("segmentation", segmentation, SEGMENTATIONS)
    if segmentation in ("own", "shuffled"):
        if video.lengths is None:
            raise SubmodsumError(
                f"{video.name} has no segments. Take them from an h5 file or shots."
            )
        return video.lengths if segmentation == "own" else rng.permutation(video.lengths)
    count, ends = video.n_frames // _MEAN_LENGTH + 10, np.zeros(1, int)
    while ends[-1] < video.n_frames:
        lengths = np.full(count, _MEAN_LENGTH)
        if peaks := _PEAKS.get(segmentation):
            lengths = rng.poisson(np.take(peaks, rng.integers(len(peaks), size=count)))
        ends = np.append(ends, ends[-1] + lengths[lengths > 0].cumsum())
    return np.diff(ends[ends < video.n_frames], append=video.n_frames)


class Panel:
    """The people of a video, against whom summaries on any segments are scored.

    Where people gave scores, their summaries are made on the same segments as the one judged.
    """

    def __init__(self, video: LabelledVideo, capacity: int, selector: Selector) -> None:
        self.video, self.capacity, self.selector = video, capacity, selector
        labels = video.annotators
        self.is_rebuilt = video.user_scores is not None
        # Sums of whole numbers are exact, so running sums give the same means, and the same ties.
        self._running = None
        if labels.dtype == bool or not (labels % 1).any():
            self._running = np.zeros((video.n_frames + 1, len(labels)))
            np.cumsum(labels.T, axis=0, out=self._running[1:])
        self._kept: tuple[bytes, np.ndarray] = b"", np.empty(0)

    def shares(self, lengths: np.ndarray) -> np.ndarray:
        """The share of each segment that each person chose."""
        if self._kept[0] != lengths.tobytes():
            if self._running is None:
                means = segment_means(self.video.annotators, lengths)
            else:
                means = np.diff(self._running[lengths.cumsum()], axis=0, prepend=0).T / lengths
            if self.is_rebuilt:
                means = self.selector.choose(means, lengths, self.capacity)
            self._kept = lengths.tobytes(), means
        return self._kept[1]

    def summaries(self, lengths: np.ndarray) -> np.ndarray:
        """Each person's mask of frames."""
        if self.is_rebuilt:
            return np.repeat(self.shares(lengths), lengths, axis=1)
        return self.video.annotators

    def f_scores(self, chosen: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """The F-score of each row of chosen segments against each person."""
        return weighted_f1(chosen, self.shares(lengths), lengths)

    def among_themselves(self, lengths: np.ndarray) -> np.ndarray:
        """Each person's F-score against each of the others."""
        if self.is_rebuilt:
            return leave_one_out(self.f_scores(self.shares(lengths), lengths))
        return leave_one_out(f_score_table(self.video.annotators, self.video.annotators))


def random_means(lengths: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The segments' means of frame scores that are uniform on [0, 1)."""
    ends = lengths.cumsum()
    return np.add.reduceat(rng.random(ends[-1]), ends - lengths) / lengths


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
    segmentation: str = "two-peak",
    *,
    scores: Mapping[str, ArrayLike] | None = None,
    trials: int = 100,
    budget: str | Budget = BENCHMARK_BUDGET,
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
    job = partial(_trials, segmentation, scores, trials, budget, selector, seed)
    results = list(parallel_map(job, videos, workers=workers, threads=True, progress=progress))
    tables = {name: np.array([result[name] for result in results]) for name in results[0]}
    return Randomization(
        f"{trials} trials on {SEGMENTATIONS[segmentation]}; {selector}; budget {budget}",
        {name: table[..., 0] for name, table in tables.items()},
        {name: table[..., 1] for name, table in tables.items()},
    )


def _trials(
    segmentation: str,
    scores: Mapping[str, ArrayLike] | None,
    trials: int,
    budget: str | Budget,
    selector: Selector,
    seed: int,
    video: LabelledVideo,
) -> dict[str, np.ndarray]:
    rng = video_rng(seed, video.name)
    panel = Panel(video, frame_capacity(budget, video.n_frames, video.fps), selector)
    given = []
    if scores is not None:
        summary = Summary.of(scores[video.name], "scores", source=f"the scores of {video.name}")
        given.append(summary.frame_scores(video.n_frames, video.lengths, video.picks))
    ours, human = [], []
    for _ in range(trials):
        lengths = draw_segments(video, segmentation, rng)
        means = np.array([random_means(lengths, rng), *(segment_means(g, lengths) for g in given)])
        ours.append(panel.f_scores(selector.choose(means, lengths, panel.capacity), lengths))
        is_fixed = not panel.is_rebuilt or segmentation in ("uniform", "own")
        human.append(human[0] if human and is_fixed else panel.among_themselves(lengths))
    tables = dict(zip(("random", "method"), np.swapaxes(ours, 0, 1)[:, :, None], strict=False))
    return {
        name: np.column_stack([table.mean(axis=(1, 2)), table.max(axis=2).mean(axis=1)])
        for name, table in (tables | {"human": np.array(human)}).items()
    }
