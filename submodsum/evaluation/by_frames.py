"""The protocol of SumMe and TVSum: F-scores on frames, and rank correlation of frame scores."""

from collections.abc import Mapping, Sequence

import numpy as np

from submodsum.errors import warn
from submodsum.evaluation.datasets import Dataset, LabelledVideo
from submodsum.evaluation.judging import Baselines, Judgement, Scores, Settings, shuffle, video_rng
from submodsum.evaluation.randomization import SEGMENTATIONS, Panel, draw_segments, random_means
from submodsum.evaluation.selection import (
    Selector,
    frame_capacity,
    segment_means,
    warn_if_nothing_fits,
)
from submodsum.evaluation.summary import Summary
from submodsum.metrics.frames import f_score_table, leave_one_out
from submodsum.metrics.ranks import rank_correlation_tables
from submodsum.metrics.runs import merge_runs
from submodsum.references.baselines import uniform_summary


def describe(
    dataset: Dataset, videos: Sequence[LabelledVideo], settings: Settings, has_scores: bool
) -> str:
    segments = " or ".join(sorted({SEGMENTATIONS[_segmentation(v, settings)] for v in videos}))
    first = videos[0]
    is_rebuilt = first.user_summaries is None
    people = "rebuilt from their scores on those segments" if is_rebuilt else "as they made them"
    labels = "summary" if first.user_scores is None else "scores"
    ranked = f"each person's {labels}, and then averaged"
    if first.user_scores is not None and len(first.user_scores) == 1:
        ranked = "the one score that each frame has"
    ranks = f" Kendall's tau-b and Spearman's rho are taken with {ranked}." if has_scores else ""
    usual = dataset.usual_f_score and f" (papers on {dataset.name} give F-{dataset.usual_f_score})"
    generated = "" if first.by_people else ", in which generated references stand for people"
    return (
        f"{dataset.name}{generated}. Scores become summaries by {settings.selector}, within "
        f"{settings.budget or first.budget} of each video, on {segments}. F-mean and F-max are "
        f"the mean and the maximum of the F-score on frames over people's summaries, {people}"
        f"{usual}.{ranks} Random scores go through the same selection on the same segments."
    )


def _segmentation(video: LabelledVideo, settings: Settings) -> str:
    return settings.segments or ("uniform" if video.lengths is None else "own")


def judge(
    video: LabelledVideo, methods: Mapping[str, Sequence[Summary]], settings: Settings
) -> Judgement:
    rng = video_rng(settings.seed, video.name, stream=1)
    [lengths] = draw_segments(video, _segmentation(video, settings), rng)
    fps = video.fps or next((s.fps for given in methods.values() for s in given if s.fps), None)
    capacity = frame_capacity(settings.budget or video.budget, video.n_frames, fps)
    warn_if_nothing_fits(lengths, capacity, video.name)
    panel = Panel(video, lengths[None], capacity, settings.selector)
    people = panel.summaries()

    scores, room, shuffled = {}, {}, {}
    for name, summaries in methods.items():
        ranked = [
            summary.frame_scores(video.n_frames, video.lengths, video.picks)
            for summary in summaries
            if summary.form == "scores"
        ]
        # A method that gives both has made its own choice, and its scores are only correlated.
        if chosen := [summary for summary in summaries if summary.form != "scores"]:
            masks = np.array([s.keyshots(video.clock, video.lengths, video.picks) for s in chosen])
        else:
            means = [segment_means(row, lengths) for row in ranked]
            masks = _select(np.array(means), lengths, capacity, settings, summaries[0].source)
            dealt = shuffle(means, settings, video.name)
            shuffled[name] = _trials(panel, dealt, capacity, False, settings.selector)
        scores[name] = _f_scores(f_score_table(masks, people), masks.mean(axis=1))
        if ranked:
            scores[name] |= _ranks(*rank_correlation_tables(ranked, video.annotators))
        # A summary that is over the budget gains recall, so its baselines get the same room.
        room[name] = max(capacity, int(masks.sum(axis=1).max()))
    with_ranks = any("tau" in method for method in scores.values())
    baselines = {r: _baselines(panel, r, with_ranks, settings) for r in set(room.values())}

    human: Scores = {}
    if len(people) > 1:
        human = _f_scores(panel.among_themselves()[0], people.mean(axis=1))
    if with_ranks and len(video.annotators) > 1:
        tables = rank_correlation_tables(video.annotators, video.annotators)
        human |= _ranks(*map(leave_one_out, tables))
    return Judgement(scores, {name: baselines[room[name]] for name in methods}, human, shuffled)


def _select(
    means: np.ndarray, lengths: np.ndarray, capacity: int, settings: Settings, source: str
) -> np.ndarray:
    """A mask of frames for each row of the segments' scores."""
    chosen = settings.selector.choose(means, lengths, capacity)
    if ((means < 0) & (lengths <= capacity - (chosen @ lengths)[:, None])).any():
        warn(f"{source}: segments that score below 0 stay out, although they fit.")
    return np.repeat(chosen, lengths, axis=1)


def _baselines(panel: Panel, capacity: int, with_ranks: bool, settings: Settings) -> Baselines:
    [lengths] = panel.lengths
    means = random_means(lengths, video_rng(settings.seed, panel.video.name), settings.trials)
    even = np.isin(np.arange(len(lengths)), uniform_summary(lengths.astype(float), capacity))
    random = _trials(panel, means, capacity, with_ranks, settings.selector)
    return Baselines(capacity, random, _measure_segments(panel, even[None]))


def _trials(
    panel: Panel, means: np.ndarray, capacity: int, with_ranks: bool, selector: Selector
) -> Scores:
    [lengths] = panel.lengths
    scores = _measure_segments(panel, selector.choose(means, lengths, capacity))
    if with_ranks:
        # Random scores that are level within a segment stray further from 0 than noise on every
        # frame does, as a method's smooth scores do by chance.
        segment_of = np.repeat(np.arange(len(lengths)), lengths)[None]
        (segments, annotators), runs = merge_runs(segment_of, panel.video.annotators)
        scores |= _ranks(*rank_correlation_tables(means[:, segments[0]], annotators, runs))
    return scores


def _measure_segments(panel: Panel, chosen: np.ndarray) -> Scores:
    return _f_scores(panel.f_scores(chosen), chosen @ panel.lengths[0] / panel.video.n_frames)


def _f_scores(table: np.ndarray, share: np.ndarray) -> Scores:
    return {
        "F-mean": 100 * table.mean(axis=1),
        "F-max": 100 * table.max(axis=1),
        "length%": 100 * share,
    }


def _ranks(tau: np.ndarray, rho: np.ndarray) -> Scores:
    return {"tau": tau.mean(axis=1), "rho": rho.mean(axis=1)}
