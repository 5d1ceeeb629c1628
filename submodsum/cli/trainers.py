"""What `submodsum train` needs of each kind of model."""

from abc import ABC, abstractmethod
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from submodsum import neural
from submodsum.errors import SubmodsumError, unknown_choice, warn
from submodsum.io import models, networks
from submodsum.learning.folds import Fold, Videos
from submodsum.learning.model import MixtureModel
from submodsum.learning.training import MIXTURES, ON_ANNOTATIONS, check_videos, train_mixture
from submodsum.learning.videos import TrainingVideo
from submodsum.neural.settings import NETWORKS, Settings, network_name
from submodsum.parallel import Progress

_OF_MIXTURES = ("loss", "terms", "scores")
_OF_NETWORKS = ("width", "learning_rate", "device")


class Trainer(ABC):
    name: str
    suffix: str

    def adapt(self, videos: Videos) -> Videos:
        """The videos as the model is to see them, in training and in tests."""
        return videos

    def has_seen(self, video: TrainingVideo) -> bool:
        """Whether a part that came ready trained has learned from this video."""
        return False

    @abstractmethod
    def prepare(self, videos: Videos, output: Path) -> None:
        """Refuse videos that do not fit, before any training."""

    @abstractmethod
    def learn(self, fold: Fold, progress: Progress) -> Any: ...

    @abstractmethod
    def outcome(self, model: Any) -> str:
        """A line on how one training went."""

    @abstractmethod
    def write(self, model: Any, output: Path) -> None: ...

    @abstractmethod
    def document(self, model: Any) -> dict[str, Any]:
        """What `--json` says of the final model."""


def choose_trainer(model: str, workers: int | None = None, **options: Any) -> Trainer:
    network, name = network_name(model), model.lower().replace("_", "-")
    if not network and name not in MIXTURES:
        raise unknown_choice("model", model, [*MIXTURES, *NETWORKS])
    scores = options.get("scores")
    if not network and scores and not scores.exists() and (scorer := network_name(str(scores))):
        del options["scores"]
        return NetworkMixtureTrainer(name, scorer, workers, **options)
    for option in sorted(options.keys() & (_OF_MIXTURES if network else _OF_NETWORKS)):
        raise click.UsageError(f"--{option.replace('_', '-')} does not go with --model {model}.")
    if network:
        return NetworkTrainer(network, **options)
    return MixtureTrainer(name, workers=workers, **options)


class MixtureTrainer(Trainer):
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


class NetworkTrainer(Trainer):
    suffix = networks.SUFFIX

    def __init__(self, name: str, device: str = "auto", **options: Any) -> None:
        self.name, self.device, self.options = name, device, options
        self.settings = Settings(name, **options)

    def prepare(self, videos: Videos, output: Path) -> None:
        neural.check_videos(self.settings, videos)
        self.checkpoints = networks.CheckpointFolder(f"{output}.checkpoints")

    def learn(self, fold: Fold, progress: Progress) -> Any:
        return neural.train_network(
            self.settings.network,
            fold.train,
            fold.validation,
            device=self.device,
            checkpoints=self.checkpoints,
            progress=progress,
            **self.options,
        )

    def outcome(self, model: Any) -> str:
        record = model.description
        before, after = (record.history[epoch].merit for epoch in (0, record.chosen_epoch))
        if after is None:
            return "kept the last epoch, as there are too few videos to set one aside."
        return (
            f"kept epoch {record.chosen_epoch} of {record.settings.epochs}; {record.criterion} on "
            f"the validation videos went from {before:.3f} to {after:.3f}."
        )

    def write(self, model: Any, output: Path) -> None:
        networks.write_network(model, output)
        self.checkpoints.clear()

    def document(self, model: Any) -> dict[str, Any]:
        return {"training": asdict(model.description)}


class NetworkMixtureTrainer(NetworkTrainer):
    """Trains a network in each fold, and then a mixture on its scores of the validation videos."""

    def __init__(self, name: str, network: str, workers: int | None, **options: Any) -> None:
        if name in ON_ANNOTATIONS:
            raise SubmodsumError(f"The {name} model takes no scores. Use visiocity-sum or gygli.")
        own: dict[str, Any] = {k: options.pop(k) for k in ("loss", "terms") if k in options}
        super().__init__(network, **options)
        own |= {"against": self.settings.against, "seed": self.settings.seed, "workers": workers}
        self.mixture = MixtureTrainer("visiocity-sum" if name == "mixture" else name, **own)
        self.name, self.mixture_options = f"{self.mixture.name}-{network}", own

    def prepare(self, videos: Videos, output: Path) -> None:
        self.mixture.prepare(videos, output)
        super().prepare(videos, output)

    def learn(self, fold: Fold, progress: Progress) -> Any:
        scorer, videos = super().learn(fold, progress), fold.validation or fold.train
        return neural.train_mixture_on(scorer, videos, self.mixture.name, **self.mixture_options)

    def outcome(self, model: Any) -> str:
        return f"{super().outcome(model)} Then {self.mixture.outcome(model.description.mixture)}"

    def document(self, model: Any) -> dict[str, Any]:
        return self.mixture.document(model.description.mixture) | super().document(model)


def _summarized(videos: Videos) -> Videos:
    """People's taste is learned from the few videos of a folder that they have summarized."""
    others = [video.name for video in videos if not len(video.references)]
    if len(others) in (0, len(videos)):
        return videos
    warn(f"Videos without references are left out: {len(others)}, such as {others[0]}.")
    return [video for video in videos if len(video.references)]
