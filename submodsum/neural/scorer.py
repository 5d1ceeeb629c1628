"""A trained network as a scorer and a summarizer, with the record of how it was trained."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from submodsum.defaults import SUMMARY_BUDGET
from submodsum.errors import SubmodsumError
from submodsum.features import Features
from submodsum.learning.brevity import check_brevity
from submodsum.learning.model import FeatureMixture, check_features
from submodsum.learning.regression import with_scores
from submodsum.learning.videos import digest_of
from submodsum.neural.examples import as_tensor
from submodsum.neural.network import Network, network_class
from submodsum.neural.settings import MAX_STEPS, Settings
from submodsum.summarizers.interface import Task

SMALL_WORK = 2**16  # values in a video's features, below which threads only get in the way


@dataclass
class Epoch:
    """The mean loss on the training videos, and the mean merit on the validation videos."""

    epoch: int
    loss: float | None = None
    merit: float | None = None


@dataclass
class Description:
    """All but the weights. `history` starts with the untrained network, as epoch 0.

    `seen` has a digest of each video's features, and `budget` is the length of their summaries.
    `brevity` is that of `Task.unit_values`. With a `mixture`, that chooses the summary, and takes
    the scores as its importance term.
    """

    settings: Settings
    n_features: int
    feature_kind: str = ""
    criterion: str = ""
    chosen_epoch: int = 0
    trained_on: list[str] = field(default_factory=list)
    validated_on: list[str] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    history: list[Epoch] = field(default_factory=list)
    budget: str = SUMMARY_BUDGET
    brevity: float = 1.0
    mixture: FeatureMixture | None = None

    def __post_init__(self) -> None:
        check_brevity(self.brevity)

    def build(self) -> Network:
        make: Any = network_class(self.settings.network)
        return make(self.n_features, self.settings.fitted_to(self.n_features).width)

    def check(self, features: Features, source: str) -> None:
        """Refuse features of another kind than those of `source`."""
        name, n = features.video or "This video", len(features)
        check_features(features, self.n_features, self.feature_kind, source)
        if n > MAX_STEPS:
            raise SubmodsumError(
                f"{name} has {n:,} rows, and the limit is {MAX_STEPS:,}. Sample fewer."
            )
        if max(features.rows.max(), -features.rows.min()).item() > 1e18:
            raise SubmodsumError(f"The features of {name} reach beyond 1e18. Scale them down.")


@dataclass(frozen=True, eq=False, repr=False)
class NeuralScorer:
    """`score` rates each row of a video's features. It is also a `method` for `summarize`."""

    network: Network
    description: Description

    @property
    def name(self) -> str:
        network, mixture = self.description.settings.network, self.description.mixture
        return network if mixture is None else f"{mixture.name}-{network}"

    @property
    def budget(self) -> str:
        return self.description.budget

    def has_seen(self, features: Features) -> bool:
        """Whether these features took part in its training, under whatever name."""
        return digest_of(features) in self.description.seen

    def __repr__(self) -> str:
        return f"<{self.name} on {self.description.n_features} features>"

    def score(self, features: Features | ArrayLike) -> np.ndarray:
        """A score from 0 to 1 for each row."""
        with self._inferring(features) as rows:
            return self.network(rows).double().cpu().numpy()

    def __call__(self, task: Task) -> list[int]:
        features, mixture = task.need_features(self.name), self.description.mixture
        if mixture is not None:
            return mixture(replace(task, features=with_scores(features, self.score(features))))
        with self._inferring(features) as rows:
            return task.best_by_scores(self.network.priorities(rows), self.description.brevity)

    @contextmanager
    def _inferring(self, features: Features | ArrayLike) -> Iterator[torch.Tensor]:
        features = features if isinstance(features, Features) else Features.of(features)
        self.description.check(features, "the model was trained on")
        self.network.eval()
        with torch.no_grad(), threads_for(features.rows.size):
            yield as_tensor(features.rows)


@contextmanager
def threads_for(size: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(1 if size < SMALL_WORK else before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def choose_device(name: str = "auto") -> torch.device:
    """`cpu`, `cuda` or `cuda:N`; `auto` is a GPU where there is one."""
    count = 0 if name == "cpu" else torch.cuda.device_count()
    known = ["auto", "cpu", *(["cuda"] if count else []), *(f"cuda:{i}" for i in range(count))]
    if name not in known:
        raise SubmodsumError(f"There is no device {name!r} here. Choose from: {', '.join(known)}.")
    return torch.device(name if name != "auto" else "cuda" if count else "cpu")
