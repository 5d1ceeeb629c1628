"""dppLSTM (Zhang, Chao, Sha and Grauman, 2016): vsLSTM's scores as the qualities of a DPP."""

import numpy as np
import torch
from torch import Tensor, nn

from submodsum.neural.dpp import Dpp
from submodsum.neural.examples import Example
from submodsum.neural.vslstm import VsLstm, perceptron


class DppLstm(VsLstm):
    """The first half of the epochs fits the scores, and the second adds the keyframes' likelihood.

    A summary takes the DPP's keyframes first, and is topped up to the budget by the scores.
    """

    def __init__(self, n_features: int, width: int) -> None:
        super().__init__(n_features, width)
        self.similarity = perceptron(n_features + 2 * width, width, width)
        self.log_gain = nn.Parameter(torch.zeros(()))  # sets the DPP's size apart from the scores
        self.fits_dpp = True

    def begin_epoch(self, done: int, epochs: int) -> bool:
        self.fits_dpp = done >= epochs // 2
        return self.fits_dpp

    def scores_and_process(self, rows: Tensor) -> tuple[Tensor, Dpp]:
        context = self.in_context(self.standardize(rows))
        logits = self.importance(context)[:, 0]
        log_quality = nn.functional.logsigmoid(logits) + self.log_gain
        return logits.sigmoid(), Dpp(log_quality, self.similarity(context))

    def loss(self, example: Example) -> Tensor:
        if not self.fits_dpp:
            return super().loss(example)
        scores, process = self.scores_and_process(example.rows)
        target = example.target(scores)
        surprise = -process.log_likelihood(target.keyframes) / len(scores)
        return nn.functional.mse_loss(scores, target.scores) + surprise

    def priorities(self, rows: Tensor) -> np.ndarray:
        scores, process = self.scores_and_process(rows)
        values = scores.double().cpu().numpy()
        values[process.likeliest()] += len(values) ** 2  # outweighs all scores, even in a mean
        return values
