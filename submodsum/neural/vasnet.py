"""VASNet (Fajtl and others, 2018), trained on the squared error of its scores."""

import torch
from torch import Tensor, nn

from submodsum.neural.network import Network, set_bias

DROPOUT = 0.5


class VasNet(Network):
    """Self-attention over the whole video, a residual connection, and a two-layer regressor."""

    def __init__(self, n_features: int, width: int) -> None:
        super().__init__(n_features)
        self.embed = nn.Identity() if width == n_features else nn.Linear(n_features, width)
        self.queries_keys_values = nn.Linear(width, 3 * width, bias=False)
        self.dropout = nn.Dropout(DROPOUT)
        self.mix = nn.Linear(width, width, bias=False)
        self.regressor = nn.Sequential(
            nn.Dropout(DROPOUT),
            nn.LayerNorm(width),
            nn.Linear(width, width),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.LayerNorm(width),
            nn.Linear(width, 1),
        )

    def start_near(self, score: float) -> None:
        set_bias(self.regressor[-1], score)

    def logits(self, inputs: Tensor) -> Tensor:
        steps = self.embed(inputs)
        queries, keys, values = self.queries_keys_values(steps)[None, None].chunk(3, dim=-1)
        # Dropping whole steps, not single weights, allows the kernel that stores no n x n table.
        values = values * self.dropout(torch.ones_like(values[..., :1]))
        context = nn.functional.scaled_dot_product_attention(queries, keys, values)[0, 0]
        return self.regressor(steps + self.mix(context))[:, 0]
