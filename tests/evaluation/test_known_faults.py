"""Faults that users of other evaluation programs report, each with its right answer."""

import numpy as np
import pytest

from submodsum import SubmodsumError, evaluate, example_annotation, metrics
from submodsum.errors import SubmodsumWarning
from submodsum.evaluation import (
    LabelledVideo,
    Split,
    describe_splits,
    epoch_scores,
    scores_to_keyshots,
    training_summary,
)


def mask(frames, n):
    return np.isin(np.arange(n), frames)


def test_e1_nothing_fits_is_said_and_scores_0():
    with pytest.warns(SubmodsumWarning, match="shortest segment has 40 frames.* budget is 15"):
        summary = scores_to_keyshots(np.ones(100), [40, 60])
    assert not summary.any()
    assert metrics.f_score(summary, [summary, mask([1], 100)])[:2] == (0, 0)

    video = LabelledVideo("v", 100, user_scores=np.ones((2, 100)), lengths=np.array([40, 60]))
    with pytest.warns(SubmodsumWarning, match="v: nothing fits.* 40 .* 15"):
        assert evaluate(np.linspace(0, 1, 100), video)["summary"].measures["F-mean"] == 0


def test_e2_the_knapsack_works_on_means():
    lengths = [6, 3, 3, 28]
    scores = np.repeat([0.9, 0.5, 0.5, 0.1], lengths)
    by_mean = scores_to_keyshots(scores, lengths)
    assert np.flatnonzero(by_mean).tolist() == list(range(6, 12))
    for other in ({"pooling": "sum"}, {"solver": "greedy"}):
        chosen = scores_to_keyshots(scores, lengths, **other)
        assert np.flatnonzero(chosen).tolist() == list(range(6))
        assert metrics.f_score(chosen, by_mean).mean == 0


def test_e3_mean_and_maximum_are_both_given_and_labelled():
    users = np.array([mask(frames, 20) for frames in ([0, 1, 2], [2, 3, 4], [7, 8])])
    score = metrics.f_score(mask([0, 1, 2], 20), users)
    assert score.per_user == pytest.approx([1, 1 / 3, 0])
    assert (score.mean, score.max) == pytest.approx((4 / 9, 1))
    for name in ("summe", "tvsum"):
        video = LabelledVideo(name, 20, user_summaries=users, lengths=np.ones(20, int))
        measures = evaluate(mask([0, 1, 2], 20), video)["summary"].measures
        assert (measures["F-mean"], measures["F-max"]) == pytest.approx((400 / 9, 100))


def test_e4_random_scores_reach_1_where_the_segments_decide():
    rng = np.random.default_rng(0)
    people = rng.uniform(1, 5, (3, 40))
    video = LabelledVideo("v", 40, user_scores=people, lengths=np.array([3, 14, 3, 20]))
    result = evaluate(people.mean(axis=0), video)
    for name in ("summary", "random", "human"):
        assert result[name].measures["F-mean"] == 100
    assert "does not beat random on F-mean, F-max" in result.verdicts[0]


def test_e5_correlate_first_and_never_mix_lengths():
    annotators = np.array([[1, 2, 4, 3], [2, 1, 3, 4]])
    assert metrics.rank_correlation([1, 2, 3, 4], annotators) == pytest.approx((2 / 3, 0.8))
    averaged = metrics.rank_correlation([1, 2, 3, 4], annotators.mean(axis=0))
    assert averaged == pytest.approx((0.8165, 0.8944), abs=5e-5)
    with pytest.raises(SubmodsumError, match=r"2 values in the scores, but 4 .* picks"):
        metrics.rank_correlation([1, 2], annotators)


def test_e6_one_training_summary_from_many():
    users = [mask(frames, 5) for frames in ([0, 1], [0, 2], [0, 1, 3])]
    summary = training_summary(users)
    assert np.flatnonzero(summary).tolist() == [0, 1]
    assert metrics.f_score(summary, users).mean == pytest.approx(0.7667, abs=5e-5)


def test_e7_the_best_epoch_on_the_test_videos_is_named_as_such():
    test = [[0.4, 0.6, 0.5], [0.5, 0.3, 0.4]]
    scores = epoch_scores(test, validation=[[1, 0, 0], [0, 1, 0]])
    assert (scores.best_on_test, scores.last_epoch) == pytest.approx((0.55, 0.45))
    assert scores.best_on_validation == pytest.approx(0.35)
    overlapping = [Split(("c", "d"), ("a", "b")), Split(("b", "d"), ("a", "c"))]
    assert describe_splits(overlapping) == "2 splits with 4 tests of 3 distinct videos, out of 4"


def test_e8_negative_scores_unlabelled_clips_and_padding():
    ratings = np.array([[0, 0, 0], [4, 2, 4], [4, 3, 1], [0, 0, 0]]).T
    assert metrics.highlight_score([-0.5, -0.2, -0.3, -0.9], ratings) == pytest.approx((2 / 3, 1))
    expected = pytest.approx((0.3889, 0), abs=5e-5)
    assert metrics.highlight_score([-0.1, -0.2, -0.3, -0.9], ratings) == expected
    with pytest.warns(SubmodsumWarning, match="3 scores for 4 clips"):
        padded = metrics.highlight_score([-0.5, -0.2, -0.3], ratings)
    assert padded == pytest.approx((0.3889, 1), abs=5e-5)


def test_e9_several_true_windows():
    score = metrics.moment_score([[20, 28, 1]], [[0, 10], [20, 30]])
    assert [t for t, hit in score.recall_at_1.items() if hit] == [
        0.5,
        0.55,
        0.6,
        0.65,
        0.7,
        0.75,
        0.8,
    ]
    assert score.average_precision[0.5] == 0.5
    assert score.mean_average_precision == pytest.approx(0.35)


def test_scores_that_are_all_negative_count_from_the_least():
    marks = np.repeat([0.1, 0.9, 0.1, 0.2], [30, 15, 25, 30])
    video = LabelledVideo("clip", 100, user_scores=marks[None], lengths=np.full(20, 5))
    assert evaluate(np.log(marks), video, trials=20)["summary"].measures["F-mean"] == 100
    annotation = example_annotation()
    result = evaluate(annotation.ratings - 20, annotation, trials=20)
    assert result["summary"].measures["IMP"] > 90


def test_the_protocol_speaks_of_scores_only_where_a_method_gave_them():
    annotation = example_annotation()
    video = LabelledVideo("clip", 600, user_summaries=mask(range(60), 600)[None])
    for against, choice, scores, words in (
        (annotation, [[0, 90]], annotation.ratings, "judged at a length of 5%"),
        (video, mask(range(60), 600), np.linspace(0.1, 0.9, 600), "Kendall"),
    ):
        assert words not in evaluate(choice, against, trials=20).protocol
        assert words in evaluate(scores, against, trials=20).protocol
