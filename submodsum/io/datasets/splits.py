"""Split files, in JSON or YAML: a list of `train_keys`, `test_keys` and optional `val_keys`."""

from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from submodsum.errors import SubmodsumError
from submodsum.evaluation.splits import Split
from submodsum.io.files import PathLike, conform, read_json, read_text


class _Split(msgspec.Struct):
    train_keys: list[str]
    test_keys: list[str]
    val_keys: list[str] = []


def read_splits(path: PathLike) -> list[Split]:
    """Keys are `video_7`; in a file that mixes data sets, `<its h5 file's stem>/video_7`."""
    is_yaml = Path(path).suffix.lower() in (".yml", ".yaml")
    stored = conform(_read_yaml(path) if is_yaml else read_json(path), list[_Split], path)
    parts = [
        [
            [PurePosixPath(key.replace("\\", "/")) for key in keys]
            for keys in msgspec.structs.astuple(s)
        ]
        for s in stored
    ]
    mixed = len({key.parent.stem for split in parts for keys in split for key in keys}) > 1

    def short(key: PurePosixPath) -> str:
        return f"{key.parent.stem}/{key.name}" if mixed and key.parent.stem else key.name

    splits = [Split(*(tuple(map(short, keys)) for keys in split)) for split in parts]
    if not splits:
        raise SubmodsumError(f"{path}: it lists no splits.")
    for index, split in enumerate(splits):
        if leaked := sorted(set(split.test) & {*split.train, *split.validation}):
            raise SubmodsumError(
                f"{path}: split {index} tests on {leaked[0]}, and trains on it too."
            )
    return splits


def _read_yaml(path: PathLike) -> Any:
    import yaml

    try:
        return yaml.safe_load(read_text(path))
    except (yaml.YAMLError, RecursionError) as error:
        raise SubmodsumError(f"{path}: broken YAML: {' '.join(str(error).split())}.") from error
