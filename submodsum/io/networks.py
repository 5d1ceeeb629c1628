"""Trained networks and their checkpoints: safetensors, with a description in its metadata."""

from __future__ import annotations

import contextlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from submodsum import __version__
from submodsum.errors import SubmodsumError, require, warn
from submodsum.io.files import PathLike, check_format, conform, replacing

if TYPE_CHECKING:
    from submodsum.neural.scorer import Description, NeuralScorer
    from submodsum.neural.training import Tensors

FORMAT = "submodsum.network"
CHECKPOINT_FORMAT = "submodsum.checkpoint"
VERSION = 1
SUFFIX = ".safetensors"


def write_network(scorer: NeuralScorer, path: PathLike) -> None:
    _write(path, FORMAT, scorer.description, scorer.network.state_dict())


def read_network(path: PathLike, device: str = "auto") -> NeuralScorer:
    """Read what `write_network` wrote. The file holds numbers and JSON, and no code."""
    description, tensors = _read(path, FORMAT)
    import torch

    from submodsum.neural.scorer import NeuralScorer, choose_device

    with torch.device("meta"):  # so that no memory goes to sizes that the file only claims
        network = description.build()
    expected = {name: (t.shape, t.dtype) for name, t in network.state_dict().items()}
    found = {name: (t.shape, t.dtype) for name, t in tensors.items()}
    if found != expected or not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise SubmodsumError(
            f"{path}: these are not the weights of a {description.settings.network} of the size "
            "described, or they hold NaN. Train the model again."
        )
    network.load_state_dict(tensors, assign=True)
    return NeuralScorer(network.to(choose_device(device)).eval(), description)


def is_network(path: PathLike) -> bool:
    """Whether a file begins as safetensors do, whatever its name: with a length, and then JSON."""
    with contextlib.suppress(OSError), Path(path).open("rb") as file:
        return file.read(9)[4:] == b"\0\0\0\0{"
    return False


class CheckpointFolder:
    """A file for each run, so that an interrupted cross-validation repeats no finished fold."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        self._used: set[Path] = set()

    def load(self, key: str) -> tuple[Description, Tensors] | None:
        if not (path := self._path(key)).exists():
            return None
        try:
            return _read(path, CHECKPOINT_FORMAT)
        except SubmodsumError:
            warn(f"{path} is damaged, so this run starts afresh.")
            return None

    def save(self, key: str, description: Description, tensors: Tensors) -> None:
        self.folder.mkdir(exist_ok=True)
        _write(self._path(key), CHECKPOINT_FORMAT, description, tensors)

    def clear(self) -> None:
        """Remove the checkpoints of these runs. Those of other settings or videos stay."""
        for path in self._used:
            for file in (path, *self.folder.glob(f".{path.stem}.*")):  # and writes cut short
                file.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self.folder.rmdir()

    def _path(self, key: str) -> Path:
        self._used.add(path := self.folder / (key + SUFFIX))
        return path


def _write(path: PathLike, format_name: str, description: Description, tensors: Tensors) -> None:
    header = {"format": format_name, "version": VERSION, "submodsum_version": __version__}
    metadata = {"submodsum": json.dumps(header | asdict(description))}
    # A copy, since on a GPU the weights of an LSTM share one block of memory.
    apart = {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    with replacing(path) as scratch:
        scratch.write_bytes(require("safetensors.torch", "torch").save(apart, metadata))


def _read(path: PathLike, format_name: str) -> tuple[Description, Tensors]:
    require("torch", "torch")
    safetensors = require("safetensors", "torch")
    from submodsum.neural.scorer import Description

    if not Path(path).is_file():
        raise SubmodsumError(f"{path}: there is no such file.")
    try:
        with safetensors.safe_open(path, "pt") as file:
            document: Any = json.loads((file.metadata() or {}).get("submodsum", "null"))
            check_format(document, format_name, VERSION, path)
            tensors = {name: file.get_tensor(name).clone() for name in file.offset_keys()}
    except (safetensors.SafetensorError, OSError, json.JSONDecodeError, RecursionError) as error:
        raise SubmodsumError(
            f"{path}: not a whole safetensors file: {error}. Name one that `submodsum train` wrote."
        ) from error
    return conform(document, Description, path), tensors
