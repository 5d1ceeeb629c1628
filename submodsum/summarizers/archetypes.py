"""Co-archetypal analysis (Song et al., 2015): frames count if they look like images of a topic."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.features import Features
from submodsum.jit import compiled_in_place, inlined
from submodsum.summarizers.interface import Task

_ROUNDS, _STEPS = 20, 10
_CLOSE = 1e-5  # how near to 1 a row of weights must sum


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
        scale = max(np.abs(side - centre).max() for side in sides) or 1  # to suit float32
        sides = [((side - centre) / scale).astype(np.float32) for side in sides]
        makes = [_one_each(rng.choice(len(s), p, replace=len(s) < p), len(s)) for s in sides]
        uses = [np.full((len(side), p), 1 / p, np.float32) for side in sides]
        spreads = [_top_eigenvalue(side) for side in sides]
        for _ in range(_ROUNDS):
            for i, side in enumerate(sides):
                own, other = makes[i] @ side, makes[1 - i] @ sides[1 - i]
                uses[i] = _fit_uses(uses[i], own, side)
                pull = uses[i].T @ uses[i] / len(side) + self.gamma * np.eye(p, dtype=np.float32)
                aim = uses[i].T @ side / len(side) + self.gamma * other
                makes[i] = _fit_makes(makes[i], side, spreads[i], pull, aim)
        return uses[0].sum(axis=0) @ makes[0]

    def __call__(self, task: Task) -> list[int]:
        rows = task.need_features("Co-archetypal analysis").rows
        return task.best_by_scores(self.score(rows, task.seed), brevity=0)


def _one_each(columns: np.ndarray, width: int) -> np.ndarray:
    return (columns[:, None] == np.arange(width)).astype(np.float32)


def _top_eigenvalue(rows: np.ndarray) -> float:
    gram = rows @ rows.T if len(rows) < rows.shape[1] else rows.T @ rows
    return float(np.linalg.eigvalsh(gram)[-1]) or 1.0


def _fit_uses(uses: np.ndarray, archetypes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Towards uses @ archetypes = rows."""
    step = 1 / _top_eigenvalue(archetypes)
    gram, aim = step * archetypes @ archetypes.T, rows @ (step * archetypes.T)
    return _descend(uses, lambda weights: weights @ gram - aim)


def _fit_makes(
    makes: np.ndarray, rows: np.ndarray, spread: float, pull: np.ndarray, aim: np.ndarray
) -> np.ndarray:
    """Towards pull @ makes @ rows = aim."""
    step = 1 / (spread * float(pull.sum(axis=1).max()))
    return _descend(makes, lambda weights: step * (pull @ (weights @ rows) - aim) @ rows.T)


def _descend(weights: np.ndarray, stride: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Accelerated projected gradient descent. `stride` is the slope times the step."""
    ahead = weights.copy()
    for done in range(_STEPS):
        _step(weights, ahead, stride(ahead), done / (done + 3))
    return weights


@compiled_in_place
def _step(weights: np.ndarray, ahead: np.ndarray, stride: np.ndarray, momentum: float) -> None:
    """Move each row to the nearest one that is not negative and sums to 1 (Michelot, 1986)."""
    zero = np.float32(0)
    for i in range(len(weights)):
        row, point = weights[i], ahead[i]
        shift = zero
        for j in range(len(row)):
            point[j] -= stride[i, j]
            shift += point[j] if row[j] > 0 else zero
        # Any support gives a shift that is too low, and the last step's is nearly right.
        shift = np.float32((shift - 1) / _count_above(row, zero))
        while True:
            excess = zero
            for j in range(len(row)):
                excess += max(point[j] - shift, zero)
            higher = np.float32(shift + (excess - 1) / _count_above(point, shift))
            if excess < 1 + _CLOSE or not higher > shift:
                break
            shift = higher
        for j in range(len(row)):
            moved = max(point[j] - shift, zero)
            point[j] = moved + np.float32(momentum) * (moved - row[j])
            row[j] = moved


@inlined
def _count_above(values: np.ndarray, bar: np.float32) -> int:
    count = 0
    for j in range(len(values)):
        count += 1 if values[j] > bar else 0
    return count
