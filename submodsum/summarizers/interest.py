"""Interestingness (Gygli et al., 2014): a regression on cues and on their products in pairs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.features import Features
from submodsum.summarizers.interface import Task

_PICTURE_CUES = ("motion", "saliency", "colourfulness", "contrast", "edges")
_HIGHEST = 4  # times its mean, so that one wild frame does not flatten a cue


def interest_cues(features: Features) -> dict[str, np.ndarray]:
    """Each cue as a multiple of its mean over the video. Bare rows give motion and novelty."""
    cues = {
        "motion": features.steps,
        "novelty": np.linalg.norm(features.rows - features.rows.mean(axis=0), axis=1),
        **{name: features.cues[name] for name in _PICTURE_CUES if name in features.cues},
    }
    return {name: (cue / (cue.mean() or 1)).clip(0, _HIGHEST) for name, cue in cues.items()}


@dataclass(frozen=True, eq=False)
class Interestingness:
    """A frame scores w0 + sum of w_i u_i + sum over i < j of w_ij u_i u_j, for its cues u.

    Unless it was fitted, it scores the mean of the cues. A segment is worth its summed scores.
    """

    cues: tuple[str, ...] = ()
    weights: np.ndarray | None = None

    @classmethod
    def fit(cls, examples: Iterable[tuple[Features, ArrayLike]]) -> Interestingness:
        """Least squares, to the share of people who chose each row, on the cues that all have."""
        videos = [(interest_cues(features), np.asarray(s, float)) for features, s in examples]
        if not videos:
            raise SubmodsumError("Give at least one video with its scores to learn from.")
        for number, (cues, scores) in enumerate(videos):
            if scores.shape != cues["motion"].shape or not np.isfinite(scores).all():
                n = len(cues["motion"])
                raise SubmodsumError(f"Example {number} needs a score for each of its {n} rows.")
        names = tuple(name for name in videos[0][0] if all(name in cues for cues, _ in videos))
        design = np.vstack([_with_pairs(cues, names) for cues, _ in videos])
        return cls(names, np.linalg.lstsq(design, np.concatenate([s for _, s in videos]))[0])

    def score(self, features: Features) -> np.ndarray:
        cues = interest_cues(features)
        if self.weights is None:
            return np.mean(list(cues.values()), axis=0)
        if missing := [name for name in self.cues if name not in cues]:
            raise SubmodsumError(
                f"The model was fitted with {missing[0]}, which these features lack. "
                "Give the video itself, or its .npz file."
            )
        return _with_pairs(cues, self.cues) @ self.weights

    def __call__(self, task: Task) -> list[int]:
        scores = self.score(task.need_features("Interestingness"))
        return task.best_by_scores(scores, brevity=0)


def _with_pairs(cues: dict[str, np.ndarray], names: Sequence[str]) -> np.ndarray:
    table = np.column_stack([np.ones(len(cues["motion"])), *(cues[name] for name in names)])
    first, second = np.triu_indices(table.shape[1], 1)
    return np.column_stack([table[:, 0], table[:, first] * table[:, second]])
