"""The `Trainer` of mixtures."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from submodsum.errors import warn
from submodsum.io import models
from submodsum.learning.folds import Fold, Videos
from submodsum.learning.model import MixtureModel
from submodsum.learning.training import ON_ANNOTATIONS, check_videos, train_mixture
from submodsum.learning.videos import TrainingVideo
from submodsum.parallel import Progress


class MixtureTrainer:
    suffix = models.SUFFIX

    def __init__(
        self,
        name: str,
        seed: int,
        workers: int | None = None,
        scores: Path | None = None,
        terms: list[str] | None = None,
        **options: Any,
    ) -> None:
        self.name, self.seed, self.workers, self.terms = name, seed, workers, terms
        self.scores = None if scores is None else models.OwnScores(scores)
        self.options = {"passes" if key == "epochs" else key: v for key, v in options.items()}

    def adapt(self, videos: Videos) -> Videos:
        if self.name in ON_ANNOTATIONS:
            videos = [replace(v, features=None) if v.annotation else v for v in videos]
        if all(video.features is None for video in videos):
            return _summarized(videos)
        if self.scores is None or self.name in ON_ANNOTATIONS:
            return videos
        return [replace(v, features=self.scores.attach(v.need_features(), v.name)) for v in videos]

    def has_seen(self, video: TrainingVideo) -> bool:
        network = self.scores and self.scores.network
        return bool(network and video.features is not None and network.has_seen(video.features))

    def prepare(self, videos: Videos, output: Path) -> None:
        check_videos(videos, self.name, self.terms, self.options)

    def learn(self, fold: Fold, progress: Progress) -> MixtureModel:
        return train_mixture(
            fold.train,
            self.name,
            fold.validation,
            terms=self.terms,
            seed=self.seed,
            workers=self.workers,
            progress=progress,
            **self.options,
        )

    def outcome(self, model: MixtureModel) -> str:
        weights = ", ".join(f"{name} {weight:.2f}" for name, weight in model.weights.items())
        return f"{model.name}, with the weights {weights}."

    def write(self, model: MixtureModel, output: Path) -> None:
        models.write_model(model, output)

    def document(self, model: MixtureModel) -> dict[str, Any]:
        return {"preset": model.name, "weights": model.weights, "training": model.training}


def _summarized(videos: Videos) -> Videos:
    """People's taste is learned from the few videos of a folder that they have summarized."""
    others = [video.name for video in videos if not len(video.references)]
    if len(others) in (0, len(videos)):
        return videos
    warn(f"Videos without references are left out: {len(others)}, such as {others[0]}.")
    return [video for video in videos if len(video.references)]
