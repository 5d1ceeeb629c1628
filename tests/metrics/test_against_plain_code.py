"""Each metric against SciPy, or against its definition written the slow way."""

import colorsys

import numpy as np
import pytest
from scipy import stats

from submodsum import SubmodsumError, metrics
from submodsum.metrics.highlights import highlight_scores

SEEDS = range(8)


@pytest.mark.parametrize("seed", SEEDS)
def test_rank_correlations_equal_scipy_with_ties_and_runs(seed):
    rng = np.random.default_rng(seed)
    people = rng.integers(rng.choice([2, 5, 500]), size=(3, 40)).repeat(rng.integers(1, 6, 40), 1)
    scores = rng.normal(size=people.shape[1]).round(rng.choice([0, 1, 9]))
    tau = np.mean([stats.kendalltau(scores, row)[0] for row in people])
    rho = np.mean([stats.spearmanr(scores, row)[0] for row in people])
    assert metrics.kendall_tau(scores, people) == pytest.approx(tau)
    assert metrics.spearman_rho(scores, people) == pytest.approx(rho)
    pairs = [stats.kendalltau(people[a], people[b])[0] for a, b in ((0, 1), (0, 2), (1, 2))]
    assert metrics.human_rank_correlation(people).tau == pytest.approx(np.mean(pairs))


def test_equal_scores_correlate_with_nothing():
    assert metrics.rank_correlation([2, 2, 2], [1, 2, 3]) == (0, 0)


@pytest.mark.parametrize("seed", SEEDS)
def test_f1_of_units_intervals_and_masks_equals_counting_frames(seed):
    rng = np.random.default_rng(seed)
    frames = rng.integers(1, 9, 30)
    units = [rng.choice(30, size) for size in (0, 5, 9, 0, 1, 12, 20)]  # unsorted, with repeats
    masks = np.array([np.isin(np.arange(30), chosen).repeat(frames) for chosen in units])
    expected = [
        [2 * (a & b).sum() / max(a.sum() + b.sum(), 1) for b in masks[3:]] for a in masks[:3]
    ]
    bounds = np.column_stack([frames.cumsum() - frames, frames.cumsum()]) / 25
    intervals = [bounds[chosen] for chosen in units]
    for table in (
        metrics.f1_table(units[:3], units[3:], frames / 25),
        metrics.interval_f1_table(intervals[:3], intervals[3:]),
        metrics.f_score_table(masks[:3], 7 * masks[3:]),
    ):
        np.testing.assert_allclose(table, expected, atol=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_uniformity_follows_the_earth_movers_distance(seed):
    edges = np.sort(np.random.default_rng(seed).choice(2000, 8, replace=False)).reshape(-1, 2)
    frames = np.concatenate([np.arange(*pair) for pair in edges])
    distance = stats.wasserstein_distance(frames, np.arange(2000)) / 2000
    assert metrics.uniformity(edges, 2000) == pytest.approx(1 - 2 * distance, abs=1e-3)


def test_visual_continuity_counts_touching_clips_as_one():
    assert metrics.visual_continuity([[9, 10], [0, 2], [2, 3]]) == (9 + 1) / 16


def test_the_accumulation_curve_lies_between_its_bounds_and_ignores_the_order_of_ties():
    rng = np.random.default_rng(0)
    people, scores = rng.integers(1, 6, (4, 50)), rng.random(50)
    mean = people.mean(axis=0)
    curve = metrics.accumulation_curve(scores, people)
    np.testing.assert_allclose(curve, mean[np.argsort(-scores)].cumsum() / mean.sum())
    assert (curve <= metrics.accumulation_curve(mean, people) + 1e-12).all()
    np.testing.assert_allclose(
        metrics.accumulation_curve(np.ones(50), people), np.arange(1, 51) / 50
    )


def test_hue_equals_colorsys():
    image = np.random.default_rng(0).integers(256, size=(20, 20, 3))
    hues = [colorsys.rgb_to_hsv(*pixel)[0] for pixel in image.reshape(-1, 3) / 255]
    expected = np.bincount((np.array(hues) * 16 + 1e-9).astype(int), minlength=16) / 400
    np.testing.assert_allclose(metrics.hue_histogram(image), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_highlight_precision_equals_its_definition(seed):
    rng = np.random.default_rng(seed)
    scores, positive = rng.integers(6, size=12) * 1.0, rng.random(12) < rng.choice([0, 0.3, 1])
    thresholds = sorted(set(scores), reverse=True)
    precision = [positive[scores >= t].mean() for t in thresholds]
    best = [max(precision[k:]) for k, t in enumerate(thresholds) if positive[scores == t].any()]
    found, _ = highlight_scores(scores[None], positive[None])
    assert found[0] == pytest.approx(np.mean(best) if best else 0)


def test_concept_matching_takes_the_best_one_to_one_match():
    # Taking the best single pair first would leave the other two with nothing in common.
    match = metrics.concept_matching([{1, 2, 3}, {1}], [{1, 2}, {2, 3, 4}])
    assert match.f1 == pytest.approx(0.5)
    assert metrics.concept_matching([set()], [set()]) == (0, 0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: metrics.f_score([1, 0], [[1, 0, 0]]),
            "2 values in the summary, but 3 in the users",
        ),
        (lambda: metrics.kendall_tau([1, np.nan], [1, 2]), "the scores: .* position 1 is nan"),
        (lambda: metrics.f_score([1], [[1], [1, 0]]), "rows of equal length"),
        (lambda: metrics.human_f_score([[1, 0]]), "two or more"),
        (lambda: metrics.cronbach_alpha([[1, 2], [2, 1]]), "sum varies"),
        (lambda: metrics.moment_score([[5, 2, 1]], [[0, 1]]), "start <= end"),
        (lambda: metrics.uniformity([[5, 20]], 10), "5 to 20, but the video from 0 to 10"),
        (
            lambda: metrics.f1_table([[0]], [[5]], np.ones(3)),
            "has 5, but the items run from 0 to 2",
        ),
    ],
)
def test_bad_input_names_both_sides(call, message):
    with pytest.raises(SubmodsumError, match=message):
        call()
