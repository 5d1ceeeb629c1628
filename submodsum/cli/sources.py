"""The videos that `submodsum summarize` is given: one, or those of a folder or an h5 file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from submodsum.cli.videos import is_feature_file, load_features

if TYPE_CHECKING:
    from submodsum.annotations.model import Annotation
    from submodsum.features import Features

    Loader = Callable[[], Features | Annotation]

_FOR_FEATURES = ("video", "fps", "segments")  # of the options for reading an annotation


def is_annotation(source: Path, reading: dict[str, Any]) -> bool:
    from submodsum.io.annotations.detect import SUFFIXES

    return reading["format"] is not None or source.suffix.lower() in SUFFIXES


def load_one(
    source: Path, reading: dict[str, Any], sampling: dict[str, Any], implied: dict[str, Any]
) -> Features | Annotation:
    """`implied` is the sampling that a model asks for, which only a video needs."""
    if is_annotation(source, reading):
        from submodsum.io.annotations.read import read_annotation

        _refuse(sampling, source, "videos")
        return read_annotation(source, **reading)
    _refuse({k: v for k, v in reading.items() if k not in _FOR_FEATURES}, source, "annotations")
    sampling = sampling if is_feature_file(source) else implied | sampling
    return load_features(source, sampling, reading["video"], reading["fps"])


def _refuse(options: dict[str, Any], source: Path, kind: str) -> None:
    for name in (name for name, value in options.items() if value is not None):
        flag = "--column" if name == "columns" else "--" + name.replace("_", "-")
        raise click.UsageError(f"{flag} is for {kind}, and does nothing for {source}. Drop it.")


def find_many(
    source: Path, load: Callable[..., Any], reading: dict[str, Any], by_concepts: bool
) -> dict[str, Loader]:
    """By name, what loads each video; nothing if the source is one video.

    Of a folder come its feature files, or else its videos, or else its annotations.
    """
    from submodsum.io import h5
    from submodsum.io.annotations.folders import file_name, read_annotations
    from submodsum.io.folders import named_videos

    def as_path(name: str) -> str:
        return "/".join(map(file_name, name.split("/")))

    if source.suffix.lower() in h5.SUFFIXES and reading["video"] is None:
        names = h5.h5_names(source)
        taken = Counter(name.casefold() for name in names.values())
        return {
            as_path(name if taken[name.casefold()] == 1 else key): partial(
                load, source, reading | {"video": key}
            )
            for key, name in names.items()
            if len(names) > 1
        }
    if not source.is_dir():
        return {}
    if reading["video"] is not None:
        raise click.UsageError(f"--video chooses within one file, but {source} is a folder.")
    from submodsum.io.training import find_features

    if not by_concepts and (files := find_features(source) or named_videos(source)):
        return {name: partial(load, path, reading) for name, path in files.items()}
    annotations = read_annotations(source, **reading)
    return {name: partial(annotations.__getitem__, name) for name in annotations}
