"""The selection protocol, the randomization test and the statistics, against plain versions."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

from submodsum import SubmodsumError, evaluation, example_annotation, metrics
from submodsum.evaluation import Dataset, LabelledVideo, Selector, randomization_test
from submodsum.evaluation.judging import video_rng
from submodsum.evaluation.randomization import SEGMENTATIONS, draw_segments
from submodsum.evaluation.statistics import Bootstrap


def scored_video(name="v", seed=0, whole=True):
    rng = np.random.default_rng(seed)
    scores = (rng.integers(1, 6, (4, 30)) if whole else rng.random((4, 30))).repeat(50, axis=1)
    lengths = rng.multinomial(1480, rng.dirichlet(np.full(20, 3))) + 1
    return LabelledVideo(name, 1500, user_scores=scores * 1.0, lengths=lengths)


def test_the_three_forms_convert_into_each_other():
    scores, lengths = [0.5, 0.9, 0.1, 0.2, 0.7, 0.8], [2, 2, 2]
    keyshots = evaluation.scores_to_keyshots(scores, lengths, "5units")
    assert evaluation.keyshots_to_intervals(keyshots).tolist() == [[0, 2], [4, 6]]
    assert evaluation.scores_to_keyframes(scores, lengths, "5units").tolist() == [1, 5]
    assert evaluation.keyframes_to_keyshots([1, 5], lengths, "5units").tolist() == keyshots.tolist()
    assert evaluation.keyshots_to_scores([[3, 1, 0], [0, 1, 0]]).tolist() == [0.5, 1, 0]
    spread = evaluation.spread_scores([0.2, 0.8, 0.5], [0, 3, 6], 8)
    assert evaluation.segment_means(spread, [4, 4]) == pytest.approx([0.35, 0.65])


@pytest.mark.parametrize("seed", range(6))
def test_the_training_summary_equals_greedy_frame_by_frame(seed):
    users = (np.random.default_rng(seed).random((4, 12)) < 0.35).repeat(np.arange(12) % 3 + 1, 1)
    chosen, reached = np.zeros(users.shape[1], bool), 0
    while True:
        options = chosen | np.eye(len(chosen), dtype=bool)
        values = metrics.f_score_table(options, users).mean(axis=1).round(12)
        if values.max() <= reached:
            break
        chosen, reached = options[values.argmax()], values.max()
    assert evaluation.training_summary(users).tolist() == chosen.tolist()


@pytest.mark.parametrize(
    ("segmentation", "whole", "selector"),
    [
        *((name, True, Selector()) for name in SEGMENTATIONS),
        ("two-peak", False, Selector("sum", "greedy")),
    ],
)
def test_the_randomization_test_equals_one_done_on_frames(segmentation, whole, selector):
    video = scored_video(whole=whole)
    method = video.importance
    result = randomization_test(
        [video], segmentation, scores={"v": method}, trials=4, selector=selector
    )
    rng = video_rng(0, "v")
    for trial, lengths in zip(
        range(4), itertools.cycle(draw_segments(video, segmentation, rng, 4))
    ):
        assert lengths.sum() == 1500
        table = np.vstack([rng.random(1500), method, video.user_scores])
        random, ours, *people = evaluation.scores_to_keyshots(
            table, lengths[lengths > 0], **vars(selector)
        )
        expected = {
            "random": metrics.f_score(random, people),
            "method": metrics.f_score(ours, people),
            "human": metrics.human_f_score(people),
        }
        for name, score in expected.items():
            found = result.f_mean[name][0, trial], result.f_max[name][0, trial]
            assert found == pytest.approx(score[:2])


def test_summaries_that_people_made_stay_fixed():
    users = np.random.default_rng(0).random((3, 100)).repeat(13, axis=1) < 0.15
    video = LabelledVideo("v", 1300, user_summaries=users)
    result = randomization_test([video], trials=3)
    assert result.f_max["human"][0] == pytest.approx([metrics.human_f_score(users).max] * 3)
    rng = video_rng(0, "v")
    lengths = draw_segments(video, "two-peak", rng, 3)[0]
    random = evaluation.scores_to_keyshots(rng.random(1300), lengths[lengths > 0])
    assert result.f_mean["random"][0, 0] == pytest.approx(metrics.f_score(random, users).mean)


def test_drawn_lengths_have_their_peaks():
    video, rng = LabelledVideo("v", 600_000), np.random.default_rng(0)
    [one], [two] = (draw_segments(video, name, rng)[:, :-1] for name in ("one-peak", "two-peak"))
    assert (one.mean(), one.var()) == pytest.approx((60, 60), rel=0.05)
    found = two[two < 55].mean(), two[two >= 55].mean(), (two < 55).mean()
    assert found == pytest.approx((30, 90, 0.5), rel=0.03)


def test_results_do_not_depend_on_workers_or_on_the_other_videos():
    videos = [scored_video(name, seed) for seed, name in enumerate("abc")]
    together = randomization_test(videos, trials=3, workers=2).f_mean["random"]
    alone = randomization_test(videos[2:], trials=3, workers=1).f_mean["random"]
    assert together[2].tolist() == alone[0].tolist()
    scores, dataset = {v.name: v.importance for v in videos}, Dataset("d", videos)
    one, two = (evaluation.evaluate(scores, dataset, workers=w).to_dict(True) for w in (1, 2))
    assert one == two


def test_random_methods_rarely_beat_random_and_a_real_lead_does():
    rng, bootstrap = np.random.default_rng(0), Bootstrap(np.ones(3), seed=0)
    verdicts = [
        bootstrap.beats(rng.normal(size=3), rng.normal(size=(3, 100)))[0] for _ in range(300)
    ]
    assert np.mean(verdicts) < 0.06
    assert bootstrap.beats(np.full(3, 3.0), rng.normal(size=(3, 100))) == (True, 1 / 101)
    assert not bootstrap.beats(np.array([30.0, 0, -1]), rng.normal(size=(3, 100)))[0]


def test_bootstrap_intervals_are_those_of_the_normal_approximation():
    values = np.random.default_rng(0).normal(size=400)
    expected = values.mean() + np.array([-1.96, 1.96]) * values.std() / 20
    assert Bootstrap(np.ones(400), seed=1).interval(values) == pytest.approx(expected, abs=0.01)


def test_folds_test_each_video_once_and_keep_validation_apart():
    names = [f"v{k}" for k in range(23)]
    folds = evaluation.make_folds(names, seed=3)
    assert sorted(name for fold in folds for name in fold.test) == sorted(names)
    assert all(sorted(sum(fold, ())) == sorted(names) and fold.validation for fold in folds)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluation.scores_to_keyshots(np.ones(9), [5, 5]), "10 frames.* for 9"),
        (lambda: evaluation.spread_scores([1, 2], [0, 9], 8), "0 to 9, and the video has 8"),
        (lambda: evaluation.frame_capacity("9s", 100), "needs a frame rate"),
        (lambda: Selector("max"), "Unknown pooling 'max'"),
        (lambda: randomization_test([LabelledVideo("v", 99)]), "v has no user_summary"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(SubmodsumError, match=message):
        call()


def test_scores_that_know_nothing_do_not_beat_random_on_shots_of_unequal_length():
    annotation = example_annotation()
    rng, n_frames = np.random.default_rng(0), round(annotation.timeline.ends[-1] * 10)
    methods = {
        "level": np.full(len(annotation), 0.5),
        "noise per frame": evaluation.Summary.of(rng.random(n_frames), fps=Fraction(10)),
        "noise per unit": rng.random(len(annotation)),
        "ratings": annotation.ratings,
    }
    result = evaluation.evaluate(methods, annotation)
    assert [name for name in methods if result[name].beats_random["IMP"]] == ["ratings"]
