"""SUM-GAN (Mahasseni, Lam and Todorovic, 2017): a good summary lets the video be rebuilt."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, mse_loss, softplus

from submodsum.neural.dpp import Dpp
from submodsum.neural.examples import Example
from submodsum.neural.network import BiLstm, Network, selection_loss

SHARE = 0.3  # of the rows, near which the mean score is held
CLIP = 16  # rows that are rebuilt and judged together
MINOR = 0.1  # the weight of the prior, the discriminator and the DPP, beside the features' error


class Pass(NamedTuple):
    """`clips` and `rebuilt` have the shape (step, clip, feature); `states` has a row per row."""

    logits: Tensor
    states: Tensor
    clips: Tensor
    rebuilt: Tensor
    divergence: Tensor


class SumGan(Network):
    """A selector weights the rows, a variational autoencoder rebuilds the video from them, and a
    discriminator learns to tell that from the original, and from one rebuilt from random weights.
    """

    supervised = False
    criterion = "share rebuilt"

    def __init__(self, n_features: int, width: int) -> None:
        super().__init__(n_features)
        self.selector = nn.Sequential(BiLstm(n_features, width), nn.Linear(2 * width, 1))
        self.encoder = nn.LSTM(n_features, width)
        self.norm, self.code = nn.LayerNorm(width), nn.Linear(width, 2 * width)
        self.decoder, self.output = nn.LSTM(width, width), nn.Linear(width, n_features)
        self.discriminator = Discriminator(n_features, width)
        nn.init.constant_(self.code.bias[width:], -4)  # little noise, until the code says something

    def logits(self, inputs: Tensor) -> Tensor:
        return self.selector(inputs)[:, 0]

    def loss(self, example: Example) -> Tensor:
        run = self.run(example.rows)
        with torch.no_grad():
            from_random = self.rebuild(run.clips * torch.rand_like(run.clips[..., :1]))[0]
        self.discriminator.requires_grad_(False)  # here it only judges the others
        view, verdict = self.discriminator(run.rebuilt)
        self.discriminator.requires_grad_(True)
        views, verdicts = self.discriminator(
            torch.cat([run.clips, run.rebuilt.detach(), from_random], 1)
        )
        real, fake = verdicts.tensor_split([len(view)])
        fooling = mse_loss(view, views[: len(view)].detach()) + softplus(-verdict).mean()
        telling = softplus(-real).mean() + softplus(fake).mean()
        minor = MINOR * (run.divergence + fooling + telling)
        return mse_loss(run.rebuilt, run.clips) + minor + self.regularizer(run, example)

    def regularizer(self, run: Pass, example: Example) -> Tensor:
        return _sparsity(run)

    def merit(self, example: Example) -> float:
        """The share of the features' variance that the weighted rows rebuild."""
        run = self.run(example.rows)
        return float(1 - mse_loss(run.rebuilt, run.clips) / run.clips.square().mean().clamp(1e-9))

    def run(self, rows: Tensor) -> Pass:
        inputs = self.standardize(rows)
        logits, n = self.logits(inputs), len(inputs)
        steps = torch.arange(n + -n % CLIP, device=inputs.device).clamp(max=n - 1).view(-1, CLIP).T
        clips = inputs[steps]
        rebuilt, states, divergence = self.rebuild(clips * logits.sigmoid()[steps, None])
        return Pass(logits, states.transpose(0, 1).flatten(0, 1)[:n], clips, rebuilt, divergence)

    def rebuild(self, weighted: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The decoded clips, the encoder's states, and the codes' divergence from the prior."""
        # Without noise the encoder could undo any weight, and the selector would learn nothing.
        states = self.encoder(weighted + SHARE * torch.randn_like(weighted))[0]
        mean, log_variance = self.code(self.norm(states)).chunk(2, dim=2)
        code = mean + torch.randn_like(mean) * (log_variance / 2).exp() if self.training else mean
        backwards = self.output(self.decoder(code.flip(0))[0])
        divergence = (mean**2 + log_variance.exp() - log_variance - 1).sum() / 2
        return backwards.flip(0), states, divergence / weighted.numel()


class DppSumGan(SumGan):
    """Also makes the rows that score highest a likely set of a DPP on the encoder's states."""

    def regularizer(self, run: Pass, example: Example) -> Tensor:
        n = len(run.logits)
        chosen = run.logits.topk(max(round(SHARE * n), 1)).indices
        process = Dpp(logsigmoid(run.logits), run.states)
        return _sparsity(run) - MINOR * process.log_likelihood(chosen) / n


class SupervisedSumGan(SumGan):
    """The rows of a reference take the place of the sparsity term."""

    supervised = True
    criterion = Network.criterion
    merit = Network.merit

    def regularizer(self, run: Pass, example: Example) -> Tensor:
        return selection_loss(run.logits, example.target(run.logits).chosen)


class Discriminator(nn.Module):
    def __init__(self, n_features: int, width: int) -> None:
        super().__init__()
        self.lstm, self.verdict = nn.LSTM(n_features, width), nn.Linear(width, 1)

    def forward(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        """Its last state for each clip, and the logit that the clip is an original."""
        view = self.lstm(clips)[0][-1]
        return view, self.verdict(view)[:, 0]


def _sparsity(run: Pass) -> Tensor:
    return (run.logits.sigmoid().mean() - SHARE).abs()
