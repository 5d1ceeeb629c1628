"""How far the references prefer short shots, whatever those show."""

from collections.abc import Iterable

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.evaluation.datasets import LabelledVideo
from submodsum.evaluation.selection import from_zero
from submodsum.learning.folds import Videos
from submodsum.metrics.frames import weighted_f1

CHOICES = (0.0, 0.5, 1.0)


def check_brevity(brevity: float) -> None:
    if not 0 <= brevity <= 1:
        raise SubmodsumError(f"The brevity is {brevity}. Give one from 0 to 1.")


def learn_brevity(videos: Videos, scores: Iterable[np.ndarray]) -> float:
    """The `brevity` of `Task.unit_values` at which these scores agree best with the references.

    Generated references take many short shots, and people's need not. Labels per frame keep the
    benchmarks' rule, so that figures can be compared.
    """
    if any(isinstance(video.labels, LabelledVideo) for video in videos):
        return 1.0
    agreement = np.zeros(len(CHOICES))
    for video, row_scores in zip(videos, scores, strict=True):
        if video.shot_edges is None and np.ptp(video.timeline.durations) < 1e-6:
            continue  # equal units cannot tell
        task = video.task()
        masks = np.zeros((len(CHOICES), len(task)), bool)
        for mask, brevity in zip(masks, CHOICES, strict=True):
            mask[task.best_by_scores(from_zero(row_scores), brevity)] = True
        agreement += weighted_f1(masks, video.unit_shares, task.timeline.durations).mean(axis=1)
    return CHOICES[agreement.round(9).argmax()]
