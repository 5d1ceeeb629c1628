"""The weights with the least hinge loss against all rivals found so far. It needs no step size."""

import numpy as np

SHRINKAGE = 1e-4  # on the sum of the weights: of those that separate, it prefers the widest margin
PRECISION = 1e-6
MAX_CUTS = 2000


class CuttingPlanes:
    """Minimizes sum over references r of shares[r] * hinge(r) + SHRINKAGE * sum of weights.

    hinge(r) is the highest of 0 and, over r's rivals, loss + weights . leads. Weights are not
    negative, and sum to 1 or more: references that no mixture explains would shrink them all to 0.
    """

    def __init__(self, n_references: int, is_open: np.ndarray) -> None:
        self._is_open = is_open  # by term: whether it may have a weight
        # A layer for each pass, in which a reference without a rival stands against itself.
        self._losses = np.zeros((1, n_references))
        self._leads = np.zeros((1, n_references, len(is_open)))

    def add(self, references: np.ndarray, losses: np.ndarray, leads: np.ndarray) -> None:
        self._losses = np.concatenate([self._losses, self._losses[:1]])
        self._leads = np.concatenate([self._leads, self._leads[:1]])
        self._losses[-1, references], self._leads[-1, references] = losses, leads

    def objective(self, weights: np.ndarray, shares: np.ndarray) -> float:
        offset, slope = self._tangent(weights, shares)
        return float(offset + (slope + SHRINKAGE) @ weights)

    def solve(self, start: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """A linear programme over the weights and one slack, cut by tangents until it is exact."""
        import highspy

        size = len(start)
        columns = np.arange(size + 1, dtype=np.int32)
        programme = highspy.Highs()
        programme.silent()
        highest = np.where(np.append(self._is_open, True), np.inf, 0)
        programme.addVars(size + 1, np.zeros(size + 1), highest)
        programme.changeColsCost(size + 1, columns, np.append(np.full(size, SHRINKAGE), 1))
        programme.addRow(1, np.inf, size, columns[:-1], np.ones(size))
        best, least, weights, bound = start, np.inf, start, 0.0
        for _ in range(MAX_CUTS):
            offset, slope = self._tangent(weights, shares)
            if (reached := offset + (slope + SHRINKAGE) @ weights) < least:
                best, least = weights, reached
            if least - bound <= PRECISION:
                break
            programme.addRow(offset, np.inf, size + 1, columns, np.append(-slope, 1))
            programme.run()
            weights = np.maximum(programme.getSolution().col_value[:size], 0)
            bound = programme.getObjectiveValue()
        return best

    def _tangent(self, weights: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
        worst = (self._losses + self._leads @ weights).argmax(axis=0), np.arange(len(shares))
        return shares @ self._losses[worst], shares @ self._leads[worst]
