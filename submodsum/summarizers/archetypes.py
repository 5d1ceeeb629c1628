"""Co-archetypal analysis (Song et al., 2015): frames count if they look like images of a topic."""

from dataclasses import dataclass

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.features import Features
from submodsum.summarizers.interface import Task

_ROUNDS, _STEPS = 20, 10


@dataclass(frozen=True, eq=False)
class CoArchetypes:
    """`topic` has a row for each image, made like the video's rows X. With Y for it, minimize

        mean |X - A B X|^2  +  mean |Y - C D Y|^2  +  gamma * sum |B X - D Y|^2

    over A, B, C and D, whose rows are convex weights. B X and D Y are the archetypes. A frame's
    score is its total part in rebuilding the video: its column sum in A B.
    """

    topic: np.ndarray
    n_archetypes: int = 50
    gamma: float = 3.0

    def score(self, rows: np.ndarray, seed: int = 0) -> np.ndarray:
        sides = [np.array(Features.of(side).rows, float) for side in (rows, self.topic)]
        if (ours := sides[0].shape[1]) != (theirs := sides[1].shape[1]):
            raise SubmodsumError(
                f"The video's rows have {ours} numbers, and the topic's {theirs}. "
                "Describe both the same way, with the same --network."
            )
        centre, p, rng = sides[0].mean(axis=0), self.n_archetypes, np.random.default_rng(seed)
        sides = [side - centre for side in sides]
        makes = [_one_each(rng.choice(len(s), p, replace=len(s) < p), len(s)) for s in sides]
        uses = [np.full((len(side), p), 1 / p) for side in sides]
        spreads = [_top_eigenvalue(side) for side in sides]
        for _ in range(_ROUNDS):
            for i, side in enumerate(sides):
                own, other = makes[i] @ side, makes[1 - i] @ sides[1 - i]
                uses[i] = _descend(uses[i], own, _top_eigenvalue(own), np.ones(1), side)
                pull = uses[i].T @ uses[i] / len(side) + self.gamma * np.eye(p)
                aim = uses[i].T @ side / len(side) + self.gamma * other
                makes[i] = _descend(makes[i], side, spreads[i], pull, aim)
        return uses[0].sum(axis=0) @ makes[0]

    def __call__(self, task: Task) -> list[int]:
        rows = task.need_features("Co-archetypal analysis").rows
        return task.best_by_scores(self.score(rows, task.seed), brevity=0)


def _one_each(columns: np.ndarray, width: int) -> np.ndarray:
    return (columns[:, None] == np.arange(width)).astype(float)


def _top_eigenvalue(rows: np.ndarray) -> float:
    gram = rows @ rows.T if len(rows) < rows.shape[1] else rows.T @ rows
    return float(np.linalg.eigvalsh(gram)[-1]) or 1.0


def _descend(
    weights: np.ndarray, basis: np.ndarray, spread: float, pull: np.ndarray, aim: np.ndarray
) -> np.ndarray:
    """Accelerated projected gradient steps over convex weights W, towards pull W basis = aim."""
    step = 1 / (spread * pull.sum(axis=-1).max())
    ahead = weights
    for done in range(_STEPS):
        built = ahead @ basis
        slope = ((pull @ built if pull.ndim == 2 else built) - aim) @ basis.T
        previous, weights = weights, onto_simplex(ahead - step * slope)
        ahead = weights + done / (done + 3) * (weights - previous)
    return weights


def onto_simplex(points: np.ndarray) -> np.ndarray:
    """The nearest rows that are not negative and sum to 1.

    >>> onto_simplex(np.array([[1.0, 0.5, -2.0]])).tolist()
    [[0.75, 0.25, 0.0]]
    """
    shifts = (np.sort(points)[:, ::-1].cumsum(axis=1) - 1) / np.arange(1, points.shape[1] + 1)
    return np.maximum(points - shifts.max(axis=1, keepdims=True), 0)
