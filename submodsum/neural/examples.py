"""A training video as tensors, and which of its references a step learns from."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from submodsum.evaluation.conversions import training_summary
from submodsum.learning.videos import TrainingVideo
from submodsum.neural.reward import Reward


class Target(NamedTuple):
    """A score from 0 to 1 for each row, a mask of the chosen rows, and one row of each keyshot."""

    scores: Tensor
    chosen: Tensor
    keyframes: Tensor


class Example:
    """`span` holds the scores that count as 0 and 1. The rows go to a GPU only for one step."""

    def __init__(
        self, video: TrainingVideo, against: str = "each", span: tuple[float, float] = (0, 1)
    ) -> None:
        self.video, self.against, self.span = video, against, span
        self.rows = as_tensor(video.need_features().rows)

    def target(self, predicted: Tensor) -> Target:
        """With `each`, the reference is drawn at random. Its scores are then the mean of all,
        since the squared error from the mean has the same gradient as the mean squared error.
        """
        scores, chosen = self.mean_scores, self._marks[0]
        if self.against == "each":
            chosen = self._marks[int(torch.randint(len(self._marks), ()))]
        elif self.against == "nearest":
            guess = predicted.detach().cpu().numpy()
            fit = self._marks @ (guess - guess.mean()) / np.sqrt(self._marks.sum(axis=1))
            nearest, own_scores = fit.argmax(), self.video.row_scores
            chosen = self._marks[nearest]
            has_own = len(own_scores) == len(fit)
            scores = self._scaled(own_scores[nearest]) if has_own else chosen.astype(np.float32)
        parts = scores, chosen, self._keyframes(chosen)
        return Target(*(torch.from_numpy(part).to(predicted.device) for part in parts))

    @cached_property
    def reward(self) -> Reward:
        return Reward(self.rows)

    @cached_property
    def mean_scores(self) -> np.ndarray:
        return self._scaled(self.video.importance)

    @cached_property
    def _marks(self) -> np.ndarray:
        """The rows of each reference. One that is shorter than a row gets those that hold most."""
        shares = self.video.row_shares if len(self.video.references) else self.mean_scores[None]
        marks = shares >= shares.max(axis=1, keepdims=True) / 2
        if (filled := shares.any(axis=1)).any():
            marks = marks[filled]
        return training_summary(marks)[None] if self.against == "merged" else marks

    @cached_property
    def _unit_of_row(self) -> np.ndarray:
        return self.video.timeline.starts.searchsorted(self.video.row_timeline.starts, "right")

    def _scaled(self, scores: np.ndarray) -> np.ndarray:
        low, high = self.span
        return ((scores - low) / (high - low or 1)).clip(0, 1).astype(np.float32)

    def _keyframes(self, chosen: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(chosen)
        _, firsts, counts = np.unique(self._unit_of_row[rows], True, return_counts=True)
        return rows[firsts + counts // 2]


def as_tensor(rows: np.ndarray) -> Tensor:
    return torch.from_numpy(np.require(rows, np.float32, ["C", "W"]))
