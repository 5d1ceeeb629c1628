"""What the training loop needs of a network, and the layers that several of them share."""

import importlib
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from submodsum.neural.examples import Example
from submodsum.neural.settings import NETWORKS

OUTLIER = 6  # standard deviations, at which a feature is cut off


class Network(nn.Module):
    """Gives each row of a video's features a score from 0 to 1.

    A subclass has `logits` and `loss`. `merit` chooses the epoch, and is named by `criterion`.
    """

    supervised: ClassVar[bool] = True
    criterion: ClassVar[str] = "correlation"
    mean: Tensor
    scale: Tensor

    def __init__(self, n_features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(n_features))
        self.register_buffer("scale", torch.ones(n_features))

    def forward(self, rows: Tensor) -> Tensor:
        return self.logits(self.standardize(rows)).sigmoid()

    def standardize(self, rows: Tensor) -> Tensor:
        return ((rows.to(self.mean) - self.mean) / self.scale).clamp(-OUTLIER, OUTLIER)

    def logits(self, inputs: Tensor) -> Tensor:
        """The scores before the sigmoid, from standardized rows."""
        raise NotImplementedError

    def loss(self, example: Example) -> Tensor:
        """What one step of training lowers: by default the squared error of the scores."""
        scores = self(example.rows)
        return nn.functional.mse_loss(scores, example.target(scores).scores)

    def merit(self, example: Example) -> float:
        """How well a video is done, where higher is better."""
        scores = self(example.rows)
        ours, theirs = (x - x.mean() for x in (scores, example.target(scores).scores))
        return float(nn.functional.cosine_similarity(ours, theirs, dim=0))

    def start_near(self, score: float) -> None:
        """Begin at the targets' mean. On the way down to a low one, the sigmoid would saturate."""

    def begin_epoch(self, done: int, epochs: int) -> bool:
        """Prepare for an epoch, and say whether its weights may be the ones that are kept."""
        return True

    def priorities(self, rows: Tensor) -> np.ndarray:
        """What a summary is chosen by: the scores, unless the network has more to say."""
        return self(rows).double().cpu().numpy()


def network_class(name: str) -> type[Network]:
    module, _, attribute = NETWORKS[name].partition(".")
    return getattr(importlib.import_module(f"{__package__}.{module}"), attribute)


class BiLstm(nn.Module):
    """Reads a video forwards and backwards, and gives both states at each step."""

    def __init__(self, n_inputs: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(n_inputs, width, bidirectional=True)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.lstm(inputs)[0]


def set_bias(layer: Any, score: float) -> None:
    nn.init.constant_(layer.bias, torch.tensor(score).logit(eps=1e-4).item())


def selection_loss(logits: Tensor, chosen: Tensor) -> Tensor:
    """Cross-entropy, in which the few chosen rows weigh as much as all the others."""
    weights = torch.where(chosen, 1 / chosen.sum().clamp(1), 1 / (~chosen).sum().clamp(1))
    losses = nn.functional.softplus(torch.where(chosen, -logits, logits))
    return losses @ weights / 2
