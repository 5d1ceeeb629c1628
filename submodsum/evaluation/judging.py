"""What the protocols share: their settings, and the scores that each gives for one video."""

import zlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from submodsum.defaults import TRIALS
from submodsum.errors import SubmodsumError
from submodsum.evaluation.selection import Selector
from submodsum.timeline import Budget

Scores = dict[str, np.ndarray]
"""For each measure, a value per summary, per person or per random trial."""

ALLOWED_TRIALS = range(20, 10_001)  # with fewer than 20, no result could be significant at 5%


@dataclass(frozen=True)
class Settings:
    budget: Budget | None = None
    selector: Selector = field(default_factory=Selector)
    segments: str | None = None
    concept_matching: bool | None = None
    trials: int = TRIALS
    seed: int = 0

    def __post_init__(self) -> None:
        if self.trials not in ALLOWED_TRIALS:
            raise SubmodsumError(
                f"Give from {ALLOWED_TRIALS[0]} to {ALLOWED_TRIALS[-1]} trials, not {self.trials}."
            )


class Baselines(NamedTuple):
    """Methods whose baselines have the same `key` on every video share their rows."""

    key: Hashable
    random: Scores
    uniform: Scores


class Judgement(NamedTuple):
    """By method: its scores and its baselines. `people` are each against the others.

    `shuffled` are the trials of a method that gives scores, with those dealt to the segments at
    random. The spread of scores alone decides how far the knapsack favours short segments.
    """

    scores: dict[str, Scores]
    baselines: dict[str, Baselines]
    people: Scores
    shuffled: Mapping[str, Scores] = {}


def shuffle(means: list[np.ndarray], settings: Settings, video: str) -> np.ndarray:
    """For each trial, one of these rows of segment scores in a random order."""
    rng = video_rng(settings.seed, video, stream=2)
    return rng.permuted(np.array(means)[rng.integers(len(means), size=settings.trials)], axis=1)


def video_rng(seed: int, video: str, stream: int = 0) -> np.random.Generator:
    """Draws that do not depend on which other videos are there, or on their order."""
    return np.random.default_rng([seed, zlib.crc32(video.encode(errors="replace")), stream])
