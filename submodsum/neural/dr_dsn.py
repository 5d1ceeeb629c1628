"""DR-DSN (Zhou, Qiao and Xiang, 2018): a policy that is rewarded for diverse, typical rows."""

import torch
from torch import Tensor, nn

from submodsum.neural.examples import Example
from submodsum.neural.network import BiLstm, Network, selection_loss

EPISODES = 32
SHARE = 0.5  # of the rows, near which the mean probability is held


class DrDsn(Network):
    """Trained without labels, by REINFORCE. An episode's baseline is the others' mean reward."""

    supervised = False
    criterion = "reward"

    def __init__(self, n_features: int, width: int) -> None:
        super().__init__(n_features)
        self.policy = nn.Sequential(BiLstm(n_features, width), nn.Linear(2 * width, 1))

    def logits(self, inputs: Tensor) -> Tensor:
        return self.policy(inputs)[:, 0]

    def loss(self, example: Example) -> Tensor:
        return policy_loss(self.logits(self.standardize(example.rows)), example)

    def merit(self, example: Example) -> float:
        scores = self(example.rows)
        return float(example.reward(_episodes(scores)).mean() - _size_penalty(scores))


class SupervisedDrDsn(DrDsn):
    """Also makes the rows of a reference likely."""

    supervised = True
    criterion = Network.criterion
    merit = Network.merit

    def loss(self, example: Example) -> Tensor:
        logits = self.logits(self.standardize(example.rows))
        return policy_loss(logits, example) + selection_loss(logits, example.target(logits).chosen)


def policy_loss(logits: Tensor, example: Example) -> Tensor:
    """Its gradient is an unbiased estimate of that of the size penalty less the mean reward."""
    scores = logits.sigmoid()
    chosen = _episodes(scores)
    rewards = example.reward(chosen)
    advantages = (rewards - rewards.mean()) * EPISODES / (EPISODES - 1)
    surprise = nn.functional.softplus(torch.where(chosen, -logits, logits)).sum(1)
    return (advantages * surprise).mean() + _size_penalty(scores)


def _episodes(scores: Tensor) -> Tensor:
    return torch.rand(EPISODES, len(scores), device=scores.device) < scores


def _size_penalty(scores: Tensor) -> Tensor:
    return (scores.mean() - SHARE) ** 2
