"""What `submodsum train` needs of each kind of model."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

from submodsum import neural
from submodsum.cli.mixture_trainer import MixtureTrainer
from submodsum.errors import SubmodsumError
from submodsum.io import networks
from submodsum.learning.folds import Fold, Videos
from submodsum.learning.training import ON_ANNOTATIONS
from submodsum.learning.videos import TrainingVideo
from submodsum.neural.settings import Settings
from submodsum.parallel import Progress


class Trainer(Protocol):
    name: str
    suffix: str

    def adapt(self, videos: Videos) -> Videos:
        """The videos as the model is to see them, in training and in tests."""

    def has_seen(self, video: TrainingVideo) -> bool:
        """Whether a part that came ready trained has learned from this video."""

    def prepare(self, videos: Videos, output: Path) -> None:
        """Refuse videos that do not fit, before any training."""

    def learn(self, fold: Fold, progress: Progress) -> Any: ...

    def outcome(self, model: Any) -> str:
        """A line on how one training went."""

    def write(self, model: Any, output: Path) -> None: ...

    def document(self, model: Any) -> dict[str, Any]:
        """What `--json` says of the final model."""


class NetworkTrainer:
    suffix = networks.SUFFIX

    def __init__(self, name: str, device: str = "auto", **options: Any) -> None:
        self.name, self.device, self.options = name, device, options
        self.settings = Settings(name, **options)

    def adapt(self, videos: Videos) -> Videos:
        return videos

    def has_seen(self, video: TrainingVideo) -> bool:
        return False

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
