"""Which videos to train on and to test on, and how to state a result over splits and epochs."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from submodsum.defaults import FOLDS
from submodsum.errors import SubmodsumError
from submodsum.metrics.checks import rows

VALIDATION_SHARE = 0.2

Video = TypeVar("Video")


class Split(NamedTuple):
    """Names or keys of videos. A key from a file of several data sets is `dataset/video_7`."""

    train: tuple[str, ...]
    test: tuple[str, ...]
    validation: tuple[str, ...] = ()


def make_folds(
    names: Iterable[str], n_folds: int = FOLDS, validation: float = VALIDATION_SHARE, seed: int = 0
) -> list[Split]:
    """True folds: each video is tested once. `validation` is a share of the remaining videos.

    >>> [tuple(map(len, split)) for split in make_folds("abcdefghij", 2)]
    [(4, 5, 1), (4, 5, 1)]
    """
    videos = list(names)
    if not 2 <= n_folds <= len(videos) or not 0 <= validation < 1:
        raise SubmodsumError(
            f"Cannot make {n_folds} folds of {len(videos)} videos with a validation share of "
            f"{validation}. Use from 2 folds to one per video, and a share from 0 to below 1."
        )
    rng = np.random.default_rng(seed)
    splits = []
    for test in np.array_split(rng.permutation(len(videos)), n_folds):
        train, held = set_aside([v for i, v in enumerate(videos) if i not in test], validation, rng)
        splits.append(Split(train, tuple(videos[i] for i in sorted(test)), held))
    return splits


def set_aside(
    videos: Sequence[Video], share: float, rng: np.random.Generator
) -> tuple[tuple[Video, ...], tuple[Video, ...]]:
    """The videos that stay, which are one or more, and a random share of them, rounded up."""
    count = min(math.ceil(round(share * len(videos), 9)), len(videos) - 1)
    held = set(rng.permutation(len(videos))[:count].tolist())
    kept = tuple(video for index, video in enumerate(videos) if index not in held)
    return kept, tuple(videos[index] for index in sorted(held))


def describe_splits(splits: Sequence[Split]) -> str:
    """How many videos the test sets reach. The usual five splits overlap, and miss a third.

    >>> describe_splits([Split(("a", "b"), ("c",)), Split(("a", "b"), ("c",))])
    '2 splits with 2 tests of 1 distinct videos, out of 3'
    """
    tested = [video for split in splits for video in split.test]
    everything = {video for split in splits for part in split for video in part}
    return (
        f"{len(splits)} split{'s' * (len(splits) > 1)} with {len(tested)} tests of "
        f"{len(set(tested))} distinct videos, out of {len(everything)}"
    )


class EpochScores(NamedTuple):
    """The mean test score over splits, by how the epoch was chosen.

    `best_on_test` is what many papers print. It is optimistic, since the test videos chose it.
    """

    last_epoch: float
    best_on_validation: float | None
    best_on_test: float


def epoch_scores(test: ArrayLike, validation: ArrayLike | None = None) -> EpochScores:
    """Scores have a row for each split and a column for each epoch.

    >>> epoch_scores([[0.4, 0.6, 0.5], [0.5, 0.3, 0.4]])
    EpochScores(last_epoch=0.45, best_on_validation=None, best_on_test=0.55)
    """
    table, chosen = rows(test, "the test scores"), None
    if validation is not None:
        guide = rows(validation, "the validation scores")
        if guide.shape != table.shape:
            raise SubmodsumError(
                f"The test scores have shape {table.shape}, the validation scores {guide.shape}."
            )
        chosen = float(table[np.arange(len(table)), guide.argmax(axis=1)].mean())
    return EpochScores(float(table[:, -1].mean()), chosen, float(table.max(axis=1).mean()))
