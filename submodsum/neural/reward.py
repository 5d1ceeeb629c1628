"""DR-DSN's reward, for many sampled summaries at once and without a table of all distances."""

import torch
from torch import Tensor, nn

WINDOW = 20  # rows farther apart than this count as wholly unlike
NEIGHBOURS = 32
BLOCK = 2**22  # distances held at once


class Reward:
    """Diversity plus representativeness, on rows scaled to unit length.

    Diversity is the mean of 1 - cosine over the chosen pairs. Representativeness is exp(-d), where
    d is the mean squared distance from a row to the nearest chosen one. A policy chooses about
    half of the rows, so that nearest one is almost always among a row's few stored neighbours.

    >>> Reward(torch.eye(2))(torch.tensor([[True, True], [False, False]])).tolist()
    [2.0, 0.0]
    """

    def __init__(self, rows: Tensor) -> None:
        self.rows = rows
        unit, n = nn.functional.normalize(rows), len(rows)
        self.nearby_cosines = torch.zeros(n, WINDOW)  # with each of the next rows
        for lag in range(1, min(WINDOW + 1, n)):
            self.nearby_cosines[:-lag, lag - 1] = torch.linalg.vecdot(unit[:-lag], unit[lag:])
        nearest = [
            _squared_distances(block, unit).topk(min(NEIGHBOURS, n), largest=False)
            for block in unit.split(BLOCK // n)
        ]
        self.distances, self.neighbours = map(torch.cat, zip(*nearest, strict=True))

    def __call__(self, chosen: Tensor) -> Tensor:
        """The reward of each row of masks."""
        masks = chosen.cpu()
        return (self.diversity(masks) + self.representativeness(masks)).to(chosen.device)

    def diversity(self, chosen: Tensor) -> Tensor:
        marks = chosen.float()
        following = nn.functional.pad(marks, (0, WINDOW)).unfold(1, WINDOW, 1)[:, 1:]
        alike = ((following * self.nearby_cosines).sum(2) * marks).sum(1)
        pairs = marks.sum(1) * (marks.sum(1) - 1) / 2
        return (pairs - alike) / pairs.clamp(1)

    def representativeness(self, chosen: Tensor) -> Tensor:
        nearest = torch.where(chosen[:, self.neighbours], self.distances, torch.inf).amin(2)
        for episode in (nearest.isinf().any(1) & chosen.any(1)).nonzero()[:, 0]:
            far = nearest[episode].isinf()
            rest, picked = (nn.functional.normalize(self.rows[m]) for m in (far, chosen[episode]))
            blocks = rest.split(BLOCK // len(picked))
            nearest[episode, far] = torch.cat(
                [_squared_distances(b, picked).amin(1) for b in blocks]
            )
        return (-nearest.mean(1)).exp()


def _squared_distances(first: Tensor, second: Tensor) -> Tensor:
    lengths = first.square().sum(1)[:, None] + torch.linalg.vecdot(second, second)
    return lengths.addmm_(first, second.T, alpha=-2).clamp_(0)
