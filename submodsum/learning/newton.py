"""Newton's method for the likelihoods here, which are smooth and convex and have few weights."""

from collections.abc import Callable

import numpy as np

MAX_STEPS = 200


def minimize_convex(
    cost: Callable[[np.ndarray], float],
    derivatives: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    penalties: np.ndarray,
    start: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    """Minimize cost(w) + penalties . w^2 / 2. `derivatives` gives the gradient and the Hessian.

    Once a step promises less than `tolerance`, it is the last: that leaves about its square.
    """
    weights = start
    for _ in range(MAX_STEPS):
        slope, curvature = derivatives(weights)
        slope = slope + penalties * weights
        step = np.linalg.solve(curvature + np.diag(penalties), slope)
        if step @ slope < tolerance:
            return weights - step
        before = cost(weights) + penalties @ weights**2 / 2
        for _ in range(MAX_STEPS):
            trial = weights - step
            if cost(trial) + penalties @ trial**2 / 2 <= before - step @ slope / 4:
                break
            step /= 2
        weights = trial
    return weights
