"""A determinantal point process over rows, each with a quality and a direction.

The kernel is L[i, j] = quality[i] * quality[j] * (cosine[i, j] + JITTER * (i == j)). The jitter
gives volume to sets with more rows than the directions have dimensions.
"""

import numpy as np
import torch
from torch import Tensor, nn

JITTER = 1e-2
MAX_CANDIDATES = 2048


class Dpp:
    """Its work grows with the rows times the dimensions squared, since L is never built whole.

    >>> process = Dpp(torch.zeros(2), torch.eye(2))
    >>> round(process.log_likelihood(torch.tensor([0])).exp().item(), 2)
    0.25
    """

    def __init__(self, log_quality: Tensor, directions: Tensor) -> None:
        self.log_quality = log_quality.double()
        self.directions = nn.functional.normalize(directions.double())

    def log_likelihood(self, chosen: Tensor) -> Tensor:
        """log det L[chosen] - log det(L + I)."""
        directions = self.directions[chosen]
        volume = _log_determinant(directions, torch.full_like(directions[:, 0], JITTER))
        return volume + 2 * self.log_quality[chosen].sum() - self._log_normalizer(self.log_quality)

    def kernel(self, rows: Tensor) -> np.ndarray:
        """L, on these rows."""
        directions, quality = self.directions[rows], self.log_quality[rows].exp()
        cosines = directions @ directions.T + JITTER * torch.eye(len(rows), device=rows.device)
        return (cosines * quality.outer(quality)).detach().cpu().numpy()

    def expected_size(self) -> float:
        """The slope of the normalizer's logarithm, as all qualities rise together."""
        with torch.enable_grad():
            shift = torch.zeros_like(self.log_quality[0], requires_grad=True)
            [slope] = torch.autograd.grad(self._log_normalizer(self.log_quality + shift / 2), shift)
        return float(slope)

    def likeliest(self) -> np.ndarray:
        """Greedily, the likeliest set of the expected size, among the rows of highest quality."""
        from submodsum.functions.log_determinant import LogDeterminant
        from submodsum.optimize.maximize import maximize

        rows = self.log_quality.topk(min(MAX_CANDIDATES, len(self.log_quality))).indices
        size = min(max(round(self.expected_size()), 1), len(rows))
        volume = LogDeterminant(self.kernel(rows), ridge=0)
        return rows.cpu().numpy()[maximize(volume, size, method="lazy", stop="never").items]

    def _log_normalizer(self, log_quality: Tensor) -> Tensor:
        quality = log_quality.exp()
        return _log_determinant(self.directions * quality[:, None], 1 + JITTER * quality**2)


def _log_determinant(factor: Tensor, diagonal: Tensor) -> Tensor:
    """Of factor @ factor.T + diag(diagonal), through the smaller of the two Gram matrices."""
    scaled = factor / diagonal.sqrt()[:, None]
    gram = scaled @ scaled.T if len(factor) < factor.shape[1] else scaled.T @ scaled
    return diagonal.log().sum() + (gram + torch.eye(len(gram), device=gram.device)).logdet()
