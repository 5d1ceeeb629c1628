"""Which videos a model learns from, which choose its epoch, and which judge it."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from submodsum.defaults import FOLDS
from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.evaluation.datasets import Dataset, name_key
from submodsum.evaluation.splits import VALIDATION_SHARE, Split, make_folds, set_aside
from submodsum.learning.videos import TrainingVideo

SETTINGS = ("canonical", "augmented", "transfer")

Videos = Sequence[TrainingVideo]
log = logging.getLogger("submodsum")


class Fold(NamedTuple):
    train: tuple[TrainingVideo, ...]
    validation: tuple[TrainingVideo, ...]
    test: tuple[TrainingVideo, ...] = ()


class Plan(NamedTuple):
    """The folds to test in, what the model that is kept learns from, and the setting's name."""

    folds: list[Fold]
    final: Fold
    setting: str


def plan_training(
    datasets: Mapping[str, Videos],
    n_folds: int | None = None,
    splits: Sequence[Split] | None = None,
    setting: str = "",
    seed: int = 0,
) -> Plan:
    """True folds, or those of `splits`. The first of `datasets` is the one to test on."""
    videos, *others = datasets.values()
    extra = [video for more in others for video in more]
    setting, folds = choose_setting(setting, extra), []
    if splits is not None:
        if n_folds is not None:
            raise SubmodsumError("Give --folds or --splits, but not both.")
        folds = folds_of_splits(splits, datasets, setting, seed)
        setting = "transfer" if set(videos).isdisjoint(folds[0].train) else setting
    elif n_folds == 1:
        raise SubmodsumError(
            "One fold leaves nothing to train on. Give 2 or more, or 0 for no test."
        )
    elif n_folds == 0:
        pass
    elif not any(map(_can_be_tested, videos)):
        log.info("The videos have no references or annotations, so the model is not tested.")
    elif len(videos) == 1 and setting != "transfer":
        log.info("There is only one video, so the model is not tested.")
    else:
        folds = plan_folds(videos, n_folds or FOLDS, extra=extra, setting=setting, seed=seed)
    folds = [fold._replace(test=tuple(filter(_can_be_tested, fold.test))) for fold in folds]
    return Plan(
        [fold for fold in folds if fold.test], make_fold(videos, (), extra, setting, seed), setting
    )


def plan_folds(
    videos: Videos, n_folds: int = FOLDS, *, extra: Videos = (), setting: str = "", seed: int = 0
) -> list[Fold]:
    """True folds: each of `videos` is tested once, by a model that never saw it.

    The `canonical` setting trains on the other folds, `augmented` on those and on `extra`, and
    `transfer` on `extra` alone, so that one fold tests all. The default follows from `extra`.

    >>> [tuple(map(len, fold)) for fold in plan_folds([TrainingVideo(n) for n in "abcdef"], 2)]
    [(2, 1, 3), (2, 1, 3)]
    """
    if choose_setting(setting, extra) == "transfer":
        return [make_fold((), videos, extra, "transfer", seed)]
    numbered = {str(number): video for number, video in enumerate(videos)}
    return [
        make_fold([numbered[n] for n in train], [numbered[n] for n in test], extra, setting, seed)
        for train, test, _ in make_folds(numbered, min(n_folds, len(videos)), 0, seed)
    ]


def make_fold(
    train: Videos, test: Videos = (), extra: Videos = (), setting: str = "", seed: int = 0
) -> Fold:
    """Set a fifth of `train` aside for validation; in the transfer setting, a fifth of `extra`."""
    if choose_setting(setting, extra) == "transfer":
        train, extra = extra, ()
    kept, held = set_aside(train, VALIDATION_SHARE, np.random.default_rng(seed))
    return _checked(Fold((*kept, *extra), held, tuple(test)))


def choose_setting(setting: str, extra: Videos) -> str:
    if setting not in ("", *SETTINGS):
        raise unknown_choice("setting", setting, SETTINGS)
    if setting == "canonical" and extra:
        raise SubmodsumError("The canonical setting uses one data set. Leave out --extra.")
    if setting in ("augmented", "transfer") and not extra:
        raise SubmodsumError(f"The {setting} setting needs other data sets. Add them with --extra.")
    return setting or ("augmented" if extra else "canonical")


def folds_of_splits(
    splits: Sequence[Split], datasets: Mapping[str, Videos], setting: str = "", seed: int = 0
) -> list[Fold]:
    """The folds that a split file lists. The first of `datasets` is the one to test on.

    A key such as `tvsum/video_7` names its data set, and a file of such keys is followed as it
    stands. To a file of plain keys, the other data sets are added as `setting` says.
    """
    indexes: dict[str, Dataset[Any]] = {n: Dataset(n, list[Any](v)) for n, v in datasets.items()}
    main, *others = datasets.values()
    extra = [video for videos in others for video in videos]
    folds = []
    for split in splits:
        train, test, validation = ([_find(key, indexes) for key in part] for part in split)
        if not train or not test:
            raise SubmodsumError("Each split needs both train_keys and test_keys.")
        if listed := [video for video in train if video not in main]:
            train = [video for video in train if video in main]
            fold = make_fold(train, test, listed, "augmented" if train else "transfer", seed)
        else:
            fold = make_fold(train, test, extra, setting, seed)
        if validation:
            kept = (video for video in fold.train + fold.validation if video not in validation)
            fold = _checked(Fold(tuple(kept), tuple(validation), fold.test))
        folds.append(fold)
    return folds


def _can_be_tested(video: TrainingVideo) -> bool:
    return bool(len(video.references) or video.annotation)


def _find(key: str, datasets: dict[str, Dataset[Any]]) -> TrainingVideo:
    first = next(iter(datasets.values()))
    source, _, name = key.rpartition("/")
    if not source or key in first:
        return first[key]
    fitting = [n for n in datasets if n == source] or [
        n for n in datasets if name_key(n) in name_key(source)
    ]
    if len(fitting) != 1:
        raise SubmodsumError(
            f"The split file names {key}, but the data sets are {', '.join(datasets)}. "
            f"Add {source}.h5 with --extra."
        )
    return datasets[fitting[0]][name]


def _checked(fold: Fold) -> Fold:
    """A copy of a test video under another name would make the result look better than it is."""
    if not fold.train:
        raise SubmodsumError("There is no video to train on.")
    for tested in fold.test:
        for seen in fold.train + fold.validation:
            if tested is seen or set(tested.digests[:1]) & set(seen.digests[:1]):
                raise SubmodsumError(
                    f"{tested.name} is tested, but {seen.name} is trained on and has the same "
                    f"{'annotation' if seen.features is None else 'features'}. "
                    "Leave one of them out, or give --folds 0 for no test."
                )
    return fold
