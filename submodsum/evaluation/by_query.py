"""The protocol of QVHighlights: highlight detection and moment retrieval."""

from collections.abc import Mapping, Sequence

import numpy as np

from submodsum.errors import warn
from submodsum.evaluation.datasets import Dataset, HighlightPrediction, HighlightQuery
from submodsum.evaluation.judging import Baselines, Judgement, Scores, Settings, video_rng
from submodsum.metrics.highlights import LEVELS, highlight_scores
from submodsum.metrics.moments import IOU_THRESHOLDS, MAX_WINDOWS, moment_scores


def describe(
    dataset: Dataset, queries: Sequence[HighlightQuery], settings: Settings, has_scores: bool
) -> str:
    return (
        'QVHighlights, in percent. HL-mAP and HIT@1 count clips rated "very good"; HIT@1 counts a '
        "hit for any rater. MR-mAP is the mean over IoU thresholds from 0.5 to 0.95. Random and "
        "uniform windows are as long as the method's own, and uniform clip scores are all equal. "
        "The human row holds each rater against the others, and raters knew the true windows."
    )


def warn_of_padding(
    method: str,
    queries: Sequence[HighlightQuery],
    given: Mapping[str, Sequence[HighlightPrediction]],
) -> None:
    misfits = [
        f"{len(prediction.clip_scores)} for the {query.ratings.shape[1]} clips of {query.name}"
        for query in queries
        for prediction in given[query.name]
        if prediction.clip_scores is not None
        and len(prediction.clip_scores) != query.ratings.shape[1]
    ]
    if misfits:
        warn(
            f"{method}: {len(misfits)} queries have too many or too few clip scores, such as "
            f"{misfits[0]}. The protocol cuts them, or pads them with 0."
        )


def judge(
    query: HighlightQuery, methods: Mapping[str, Sequence[HighlightPrediction]], settings: Settings
) -> Judgement:
    positive, n_clips = query.ratings >= LEVELS["VeryGood"], query.ratings.shape[1]
    rng = video_rng(settings.seed, query.name)
    noise, places = (
        rng.random((settings.trials, n_clips)),
        rng.random((settings.trials, MAX_WINDOWS)),
    )
    scores, baselines = {}, {}
    for name, ((windows, clip_scores), *_) in methods.items():
        ours: Scores = {}
        random: Scores = {}
        uniform: Scores = {}
        if clip_scores is not None:
            ours |= _highlights(clip_scores[None], positive)
            random |= _highlights(noise, positive)
            uniform |= _highlights(np.zeros((1, n_clips)), positive)
        if windows is not None:
            windows = windows[:MAX_WINDOWS]
            ours |= _moments(windows[None], query)
            random |= _moments(_moved(windows, places[:, : len(windows)], query.duration), query)
            evenly = np.linspace(0, 1, len(windows))[None]
            uniform |= _moments(_moved(windows, evenly, query.duration), query)
        key = None if windows is None else windows.tobytes()
        scores[name], baselines[name] = ours, Baselines(key, random, uniform)

    human: Scores = {}
    if len(positive) > 1 and any("HIT@1" in ours for ours in scores.values()):
        raters = [
            _highlights(own[None], np.delete(positive, r, 0)) for r, own in enumerate(query.ratings)
        ]
        human = {measure: np.concatenate([r[measure] for r in raters]) for measure in raters[0]}
    return Judgement(scores, baselines, human)


def _moved(windows: np.ndarray, places: np.ndarray, duration: float) -> np.ndarray:
    """The windows once for each row of `places`, which run from 0 (the start) to 1 (the end)."""
    lengths = np.minimum(windows[:, 1] - windows[:, 0], duration)
    starts = places * (duration - lengths)
    return np.stack(np.broadcast_arrays(starts, starts + lengths, windows[:, 2]), axis=-1)


def _highlights(scores: np.ndarray, positive: np.ndarray) -> Scores:
    precision, hit = highlight_scores(scores, positive)
    return {"HL-mAP": 100 * precision, "HIT@1": 100 * hit}


def _moments(windows: np.ndarray, query: HighlightQuery) -> Scores:
    precision, recall = moment_scores(windows, query.windows)
    recalls = {f"R1@{t}": 100 * recall[:, IOU_THRESHOLDS.index(t)] for t in (0.5, 0.7)}
    return {"MR-mAP": 100 * precision.mean(axis=1), **recalls}
