"""A search near given weights for a lower loss of the summaries themselves.

The hinge takes each reference for the exact maximum of some mixture. Those of people, or of a
greedy method, are not, which biases it. Each trial here costs one summary per example.
"""

from collections.abc import Callable

import numpy as np

MOST_DIRECTIONS = 6  # in a round, which tries each both ways
FIRST_RADIUS = 0.25
SHRINKING = 0.8


def refined(
    start: np.ndarray,
    losses_of: Callable[[np.ndarray], np.ndarray],
    is_open: np.ndarray,
    rounds: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Draw weights around the mean of the best so far, in a shrinking radius.

    The loss is a step function. The mean of several good points lies inside a low step, where the
    single best lies on its edge.
    """
    centre = start / start.sum()
    directions = min(2 * (int(is_open.sum()) - 1), MOST_DIRECTIONS)
    kept = directions // 2 + 1
    points, losses = centre[None], losses_of(centre[None])
    for radius in FIRST_RADIUS * SHRINKING ** np.arange(rounds):
        steps = rng.normal(0, radius, (directions, len(centre))) * is_open
        # Steps in square roots are small near 0, where a little weight already matters.
        drawn = np.maximum(np.sqrt(centre) + np.vstack([steps, -steps]) / 2, 0) ** 2
        drawn = drawn[drawn.any(axis=1)]
        drawn /= drawn.sum(axis=1, keepdims=True)
        points, losses = np.vstack([points, drawn]), np.append(losses, losses_of(drawn))
        centre = points[losses <= np.sort(losses)[kept - 1] + 1e-12].mean(axis=0)
    return centre
