"""Model files. A mixture is JSON that a person can read and edit; a network is safetensors."""

from __future__ import annotations

import contextlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from submodsum import __version__
from submodsum.errors import SubmodsumError
from submodsum.features import Features
from submodsum.io.files import PathLike, check_format, conform, read_bytes, read_json, write_text
from submodsum.io.networks import is_network, read_network
from submodsum.io.summaries import read_summary
from submodsum.learning.model import AnnotationMixture, FeatureMixture, MixtureModel
from submodsum.learning.regression import with_scores

if TYPE_CHECKING:
    from submodsum.neural.scorer import NeuralScorer

FORMAT = "submodsum.mixture"
VERSION = 1
SUFFIX = ".model.json"
_INPUTS: dict[str, type[MixtureModel]] = {
    "features": FeatureMixture,
    "annotation": AnnotationMixture,
}


def read_model(path: PathLike) -> MixtureModel | NeuralScorer:
    """Open any model that `submodsum train` wrote. Each is a summarizer."""
    if is_network(path):
        return read_network(path)
    if b"\0" in read_bytes(path):
        raise SubmodsumError(
            f"{path} is neither JSON nor safetensors. Name a model that `submodsum train` wrote."
        )
    document = read_json(path)
    check_format(document, FORMAT, VERSION, path)
    if str(document.get("input")) not in _INPUTS:
        raise SubmodsumError(f'{path}: "input" must be "features" or "annotation".')
    try:
        return conform(document, _INPUTS[document["input"]], path)
    except SubmodsumError as error:  # the model's own checks end their sentences themselves
        raise SubmodsumError(str(error).rstrip(".") + ".") from error


def write_model(model: MixtureModel, path: PathLike) -> None:
    write_text(path, json.dumps(model_document(model), indent=1, ensure_ascii=False) + "\n")


def model_document(model: MixtureModel) -> dict[str, Any]:
    fields = {name: value for name, value in asdict(model).items() if value not in (None, {})}
    return {
        "format": FORMAT,
        "version": VERSION,
        "submodsum_version": __version__,
        "input": next(name for name, kind in _INPUTS.items() if isinstance(model, kind)),
        **dict(sorted(fields.items(), key=lambda field: field[0] in ("seen", "training"))),
    }


def is_model(path: PathLike) -> bool:
    with contextlib.suppress(SubmodsumError):
        check_format(read_json(path), FORMAT, VERSION, path)
        return True
    return is_network(path)


class OwnScores:
    """A user's importance: a trained network, a file of scores, or a folder with one per video."""

    def __init__(self, source: PathLike) -> None:
        self.source = Path(source)
        self.network = read_network(source) if is_network(source) else None

    def attach(self, features: Features, name: str) -> Features:
        if self.network is not None:
            return with_scores(features, self.network.score(features))
        summary = read_summary(self._file(name), name, form="scores")
        frames = summary.frame_scores(features.n_frames, picks=features.picks)
        return with_scores(features, frames[features.picks])

    def _file(self, name: str) -> Path:
        if not self.source.is_dir():
            return self.source
        folder, stem = (self.source / name).parent, Path(name).name
        files = [path for path in folder.glob("*.*") if path.stem.removesuffix(".scores") == stem]
        if len(files) != 1:
            raise SubmodsumError(
                f"{self.source} has {len(files)} files of scores for {name}. "
                f"Give it one, such as {name}.npy or {name}.csv."
            )
        return files[0]
