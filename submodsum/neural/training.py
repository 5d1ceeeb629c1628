"""The one training loop: a step for each video, with the epoch chosen on validation videos."""

import hashlib
import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.optim.adamw import adamw

from submodsum import __version__
from submodsum.errors import SubmodsumError
from submodsum.learning.brevity import learn_brevity
from submodsum.learning.folds import make_fold
from submodsum.learning.videos import TrainingVideo, digest_of, usual_budget
from submodsum.neural.examples import Example
from submodsum.neural.network import Network, network_class
from submodsum.neural.scorer import (
    Description,
    Epoch,
    NeuralScorer,
    choose_device,
    threads_for,
)
from submodsum.neural.settings import Settings
from submodsum.parallel import Progress, no_progress

WEIGHT_DECAY = 0.01
MAX_GRADIENT = 5.0
SAVING_SHARE = 0.05  # of the time, at most, goes into checkpoints

Tensors = dict[str, Tensor]
log = logging.getLogger("submodsum")


class Checkpoints(Protocol):
    """Keeps the state of each run under a digest of its videos and settings."""

    def load(self, key: str) -> tuple[Description, Tensors] | None: ...
    def save(self, key: str, description: Description, tensors: Tensors) -> None: ...


def train_network(
    network: str,
    videos: Sequence[TrainingVideo],
    validation: Sequence[TrainingVideo] | None = None,
    *,
    device: str = "auto",
    checkpoints: Checkpoints | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> NeuralScorer:
    """Train, and keep the epoch that does best on `validation`: by default a fifth of `videos`.

    With no validation videos, the last epoch is kept. `options` are those of `Settings`.
    A run that finds its checkpoint goes on from there, to the same result.
    """
    settings, place = Settings(network, **options), choose_device(device)
    if validation is None or not videos:
        videos, validation, _ = make_fold(videos, seed=settings.seed)
    description = check_videos(settings, [*videos, *validation])
    description.trained_on = [video.name for video in videos]
    description.validated_on = [video.name for video in validation]
    description.seen = [digest_of(video.need_features()) for video in (*videos, *validation)]
    description.budget = usual_budget(videos)
    size = max(video.need_features().rows.size for video in videos)
    with threads_for(size), _own_random_numbers(place):
        run = _Run(description, videos, validation, place)
        run.finish(checkpoints, progress)
    run.network.load_state_dict(run.best)
    scorer, judges = NeuralScorer(run.network.eval(), run.description), validation or videos
    if run.network.supervised:
        scores = (scorer.score(video.need_features()) for video in judges)
        run.description.brevity = learn_brevity(judges, scores)
    return scorer


def check_videos(settings: Settings, videos: Sequence[TrainingVideo]) -> Description:
    """Refuse videos that this network cannot learn from, or describe one that fits them."""
    kind = next((v.need_features().kind for v in videos if v.need_features().kind), "")
    n_features, network = videos[0].need_features().rows.shape[1], network_class(settings.network)
    description = Description(settings.fitted_to(n_features), n_features, kind, network.criterion)
    for video in videos:
        description.check(video.need_features(), f"{videos[0].name} has")
    if network.supervised and np.ptp(_span(videos)) == 0:
        raise SubmodsumError("All frames have the same score, so there is nothing to learn.")
    return description


class _Run:
    def __init__(
        self,
        description: Description,
        videos: Sequence[TrainingVideo],
        validation: Sequence[TrainingVideo],
        device: torch.device,
    ) -> None:
        self.description, self.settings = description, description.settings
        self._seed(0)
        self.network = description.build()
        span = _span(videos) if self.network.supervised else (0, 1)
        self.examples = [Example(video, self.settings.against, span) for video in videos]
        self.validation = [Example(video, self.settings.against, span) for video in validation]
        _fit_standardization(self.network, self.examples)
        if self.network.supervised:
            self.network.start_near(float(np.mean([e.mean_scores.mean() for e in self.examples])))
        self.network.to(device)
        self.optimizer = _AdamW(self.network, self.settings.learning_rate or 0)
        self.best = self._weights()

    def finish(self, checkpoints: Checkpoints | None, progress: Progress) -> None:
        epochs, count = self.settings.epochs, len(self.examples)
        key = self._digest() if checkpoints else ""
        if checkpoints and (stored := checkpoints.load(key)):
            self._restore(*stored)
        else:
            self.description.history.append(Epoch(0, merit=self._merit()))
        next_save = 0.0
        for epoch in range(len(self.description.history), epochs + 1):
            eligible, total = self.network.begin_epoch(epoch - 1, epochs), 0.0
            self._seed(epoch)
            self.network.train()
            for step, index in enumerate(torch.randperm(count).tolist(), 1):
                total += self._step(self.examples[index])
                progress((epoch - 1) * count + step, epochs * count)
            self._record(Epoch(epoch, total / count, self._merit()), eligible)
            if checkpoints and ((now := time.monotonic()) >= next_save or epoch == epochs):
                checkpoints.save(key, self.description, self._state())
                next_save = now + (time.monotonic() - now) / SAVING_SHARE

    def _step(self, example: Example) -> float:
        self.network.zero_grad()
        loss = self.network.loss(example)
        loss.backward()
        length = torch.nn.utils.clip_grad_norm_(
            self.network.parameters(), MAX_GRADIENT, foreach=True
        )
        if not math.isfinite(loss.item() + length.item()):
            raise SubmodsumError(
                f"Training broke down on {example.video.name}. Lower --learning-rate."
            )
        self.optimizer.step()
        return loss.item()

    def _merit(self) -> float | None:
        if not self.validation:
            return None
        self._seed(0)  # every epoch is judged on the same draws
        self.network.eval()
        with torch.no_grad():
            return float(np.mean([self.network.merit(example) for example in self.validation]))

    def _record(self, epoch: Epoch, eligible: bool) -> None:
        record = self.description
        record.history.append(epoch)
        best = record.history[record.chosen_epoch].merit if record.chosen_epoch else None
        if eligible and (best is None or epoch.merit is None or epoch.merit > best):
            record.chosen_epoch, self.best = epoch.epoch, self._weights()

    def _seed(self, epoch: int) -> None:
        """Each epoch has its own seed, so a checkpoint needs no state of the random numbers."""
        torch.manual_seed(np.random.SeedSequence([self.settings.seed, epoch]).generate_state(1)[0])

    def _weights(self) -> Tensors:
        return {name: tensor.clone() for name, tensor in self.network.state_dict().items()}

    def _state(self) -> Tensors:
        parts = {"now": self.network.state_dict(), "best": self.best, **self.optimizer.state}
        return {
            f"{part}/{name}": t for part, tensors in parts.items() for name, t in tensors.items()
        }

    def _restore(self, description: Description, tensors: Tensors) -> None:
        self.description = description
        for name, tensor in self._state().items():
            tensor.copy_(tensors[name])
        done, epochs = len(description.history) - 1, self.settings.epochs
        log.info(f"Resuming from a checkpoint, after epoch {done} of {epochs}.")

    def _digest(self) -> str:
        digest = hashlib.sha256(repr((__version__, self.description)).encode())
        for example in self.examples + self.validation:
            video = example.video
            labels = (video.row_scores, video.row_shares) if self.network.supervised else ()
            for array in (video.timeline.starts, *labels):
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:32]


class _AdamW:
    """PyTorch's update rule without its optimizer class, which takes seconds to import."""

    def __init__(self, network: Network, rate: float) -> None:
        self.weights: Tensors = dict(network.named_parameters())
        self.rate = rate
        self.state: dict[str, Tensors] = {
            "mean": {name: torch.zeros_like(w) for name, w in self.weights.items()},
            "square": {name: torch.zeros_like(w) for name, w in self.weights.items()},
            "steps": {name: w.new_zeros(()) for name, w in self.weights.items()},
        }

    @torch.no_grad()
    def step(self) -> None:
        gradients = {name: w.grad for name, w in self.weights.items() if w.grad is not None}
        weights, means, squares, steps = (
            [part[name] for name in gradients] for part in (self.weights, *self.state.values())
        )
        rule: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "lr": self.rate}
        rule |= {"weight_decay": WEIGHT_DECAY, "amsgrad": False, "maximize": False, "fused": True}
        adamw(weights, list(gradients.values()), means, squares, [], steps, **rule)


def _span(videos: Sequence[TrainingVideo]) -> tuple[float, float]:
    """One scale for all videos, so that like pictures get like targets."""
    scores = np.concatenate([video.importance for video in videos])
    return float(scores.min()), float(scores.max())


def _fit_standardization(network: Network, examples: Sequence[Example]) -> None:
    """From the training videos alone."""
    count = sum(len(example.rows) for example in examples)
    mean = torch.stack([e.rows.sum(0, dtype=torch.double) for e in examples]).sum(0) / count
    squares = torch.stack([(e.rows - mean).square().sum(0) for e in examples]).sum(0)
    deviation = (squares / count).sqrt().float()
    network.mean.copy_(mean)
    network.scale.copy_(torch.where(deviation > 0, deviation, 1))


@contextmanager
def _own_random_numbers(device: torch.device) -> Iterator[None]:
    with torch.random.fork_rng(range(torch.cuda.device_count()) if device.type == "cuda" else []):
        yield
