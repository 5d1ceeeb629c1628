"""vsLSTM (Zhang, Chao, Sha and Grauman, 2016), trained on the squared error of its scores."""

import torch
from torch import Tensor, nn

from submodsum.neural.network import BiLstm, Network, set_bias

DROPOUT = 0.5


class VsLstm(Network):
    """A bidirectional LSTM, whose states go into a perceptron together with the features."""

    def __init__(self, n_features: int, width: int) -> None:
        super().__init__(n_features)
        self.reader = nn.Sequential(BiLstm(n_features, width), nn.Dropout(DROPOUT))
        self.importance = perceptron(n_features + 2 * width, width, 1)

    def start_near(self, score: float) -> None:
        set_bias(self.importance[-1], score)

    def in_context(self, inputs: Tensor) -> Tensor:
        return torch.cat([inputs, self.reader(inputs)], dim=1)

    def logits(self, inputs: Tensor) -> Tensor:
        return self.importance(self.in_context(inputs))[:, 0]


def perceptron(n_inputs: int, width: int, n_outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(n_inputs, width), nn.ReLU(), nn.Linear(width, n_outputs))
