from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import submodsum as ss
from submodsum.errors import SubmodsumError, SubmodsumWarning
from submodsum.features import Clock, Features
from submodsum.segmentation import Segmenter
from submodsum.summarizers import (
    METHODS,
    CoArchetypes,
    Interestingness,
    Task,
    WeightedTerms,
    summarize,
)
from submodsum.summarizers.interest import interest_cues

FPS, STRIDE = 10, 5


def scenes(looks, seconds, seed=0, noise=0.02):
    """Features of shots that each show one of 16 looks, which is also its hue."""
    rng = np.random.default_rng(seed)
    look_of = np.repeat(looks, np.multiply(seconds, 2))
    hue = np.eye(16)[look_of]
    cues = {"hue": hue, "contrast": np.full(len(hue), 0.2), "motion": rng.uniform(1, 2, len(hue))}
    picks = STRIDE * np.arange(len(hue))
    cuts = picks[np.flatnonzero(np.diff(look_of)) + 1]
    clock = Clock(STRIDE * len(hue), Fraction(FPS))
    return Features(hue + rng.normal(0, noise, hue.shape), picks, clock, cuts, "scenes", cues=cues)


def looks_at(features, frames):
    return features.cues["hue"].argmax(axis=1)[np.array(frames) // STRIDE].tolist()


def looks_shown(features, summary):
    return set(looks_at(features, [f for r in summary.settings["frames"] for f in range(*r)]))


@pytest.mark.filterwarnings("ignore:The budget")
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(
    seconds=st.lists(st.integers(1, 20), min_size=1, max_size=5),
    budget=st.sampled_from(["0.01%", "3%", "15%", "100%", "1s", "1h", "2units"]),
    noise=st.sampled_from([0, 0.1]),
)
def test_a_summary_fits_is_never_empty_and_repeats(method, seconds, budget, noise):
    features = scenes(range(len(seconds)), seconds, noise=noise)
    summary = summarize(features, method, budget, seed=3)
    [chosen] = summary
    room = {"1s": 1, "1h": 3600, "2units": 10}.get(budget) or float(budget[:-1]) * sum(
        seconds
    ) / 100
    assert 0 < chosen.length <= max(room, 1 / FPS) + 1e-8
    assert np.array(summary.settings["frames"]) / FPS == pytest.approx(np.array(chosen.segments))
    assert summarize(features, method, budget, seed=3) == summary


@pytest.mark.parametrize("method", ["mixture", "k-means", "k-medoids", "vsumm1", "dr-dsn", "dpp"])
def test_every_scene_is_shown_although_one_dominates(method):
    features = scenes([1, 0, 2, 0, 3], [5, 30, 5, 30, 5])
    assert looks_shown(features, summarize(features, method, "4units")) == {0, 1, 2, 3}


def test_segments_longer_than_the_budget_are_split():
    features = Features(np.eye(10), np.arange(0, 100, 10), Clock(100), np.array([40]))
    assert 0 < len(summarize(features)[0].units) <= 15


def test_stored_segments_that_fit_stay_as_they_are():
    features = Features(np.eye(40), np.arange(40), Clock(40), np.array([6, 9, 12]))
    scores = np.repeat([0.9, 0.5, 0.5, 0.1], [6, 3, 3, 28])
    summary = summarize(features, lambda task: task.best_by_scores(scores))
    assert (summary.n_units, summary[0].units) == (40, (6, 7, 8, 9, 10, 11))


def test_a_budget_below_one_frame_gives_one_frame():
    with pytest.warns(SubmodsumWarning, match="less than a frame"):
        assert summarize(scenes([0], [1]), budget="1%")[0].length == pytest.approx(0.1)


def test_negative_scores_still_choose_the_best():
    task = Task.of(Features.of(np.eye(4)), "50%")
    assert task.best_by_scores([-3, -1, -9, -2]) == [1, 3]


def test_splitting_a_shot_does_not_raise_its_worth():
    features = scenes([0, 1, 2], [2, 3, 35])
    task = Task.of(features, "4s")  # so clips last up to 1.5 s
    values = task.unit_values(np.ones(len(features)))
    assert np.add.reduceat(values, [0, 2, 4]) == pytest.approx(1)
    scores = np.repeat([0.5, 0.1, 0.9], [4, 6, 70])
    assert task.best_by_scores(scores)[:2] == [0, 1]  # the benchmarks' rule favours short shots
    assert 1 not in task.best_by_scores(scores, brevity=0)


def test_half_precision_features_give_the_same_summary():
    rows = np.random.default_rng(0).uniform(0, 200, (60, 5)).astype(np.float16)
    assert summarize(Features.of(rows)) == summarize(Features.of(rows.astype(np.float32)))


def test_a_summarizer_may_not_overspend():
    with pytest.raises(SubmodsumError, match="over the budget"):
        summarize(Features.of(np.eye(10)), lambda task: range(5))


def test_k_medoids_matches_brute_force():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(12, 2)) + 6 * rng.normal(size=(3, 2)).repeat(4, axis=0)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    best = min(combinations(range(12), 3), key=lambda c: distances[:, c].min(axis=1).sum())
    assert summarize(Features.of(points), "k-medoids", "3units")[0].units == best


def test_k_means_takes_the_row_nearest_each_centre():
    summary = summarize(Features.of([0, 1, 5, 100, 103, 104]), "k-means", "2units")
    assert summary.settings["keyframes"] == [1, 4]


def test_vsumm_drops_fades_and_repeats_and_vsumm2_small_clusters():
    features = scenes([0, 1, 2, 0, 3], [20, 2, 20, 20, 9])
    features.cues["contrast"][-18:] = 0
    for method, looks in {"vsumm1": [0, 1, 2], "vsumm2": [0, 2]}.items():
        keyframes = summarize(features, method, "50%").settings["keyframes"]
        assert sorted(looks_at(features, keyframes)) == looks


def test_interestingness_learns_a_pairwise_term():
    def example(seed):
        features = scenes([0, 1, 2], [20, 30, 10], seed, noise=0.3)
        cues = interest_cues(features)
        return features, 0.2 + 0.3 * cues["novelty"] - 0.5 * cues["motion"] * cues["novelty"]

    model = Interestingness.fit([example(0), example(1)])
    unseen, truth = example(2)
    assert model.score(unseen) == pytest.approx(truth)


@pytest.mark.parametrize("method", ["interestingness", WeightedTerms({"interest": 1})])
def test_untrained_interest_goes_where_things_move(method):
    features = scenes([0], [60])
    features.cues["motion"][81:90] = 30
    assert summarize(features, method, "5s")[0].segments == ((40.5, 45.0),)


@pytest.mark.parametrize("topic", [1, 3])
def test_co_archetypes_follow_the_topic(topic):
    features = scenes(range(5), [20, 10, 40, 10, 20], noise=0.05)
    rng = np.random.default_rng(topic)
    images = np.eye(16)[[topic] * 8 + [9, 12]] + rng.normal(0, 0.05, (10, 16))
    scores, looks = CoArchetypes(images).score(features.rows), features.cues["hue"].argmax(axis=1)
    assert scores.sum() == pytest.approx(len(scores), rel=1e-4)  # all weights are convex
    assert scores[looks == topic].mean() > 5 * scores[looks != topic].mean()
    assert looks_shown(features, summarize(features, CoArchetypes(images), "1units")) == {topic}


@pytest.mark.parametrize("method", ["mixture", "uniform", "random", "k-means", "dr-dsn", "dpp"])
def test_an_annotation_is_summarized_in_its_own_units(method):
    annotation = ss.example_annotation()
    summary = summarize(annotation, method, "10%")
    assert summary.n_units == len(annotation)
    assert 0 < summary[0].length <= 0.1 * annotation.timeline.total + 1e-8


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("features", {"method": "kmeans"}, "Did you mean 'k-means'"),
        ("features", {"method": "vsumm1"}, "needs hue histograms"),
        ("features", {"budget": "5s"}, "needs a frame rate"),
        ("features", {"method": WeightedTerms({"intrest": 1})}, "Did you mean 'interest'"),
        ("features", {"method": WeightedTerms({"interest": 0})}, "a weight above 0"),
        ("features", {"method": CoArchetypes(np.eye(3))}, "have 20 numbers, and the topic's 3"),
        ("annotation", {"method": "vsumm2"}, "needs a video"),
        ("annotation", {"budget": "0.01s"}, "nothing fits"),
        ("annotation", {"segments": Segmenter("kts")}, "units of its own"),
    ],
)
def test_bad_requests_are_refused(source, options, cause):
    given = Features.of(np.eye(20)) if source == "features" else ss.example_annotation()
    with pytest.raises(SubmodsumError, match=cause):
        summarize(given, **options)


def test_uniformity_alone_spreads_evenly():
    summary = summarize(Features.of(np.ones(15)), WeightedTerms({"uniformity": 1}), "3units")
    assert summary[0].units == (2, 7, 12)


def test_dr_dsn_is_greedy_on_the_published_reward():
    rows = np.random.default_rng(0).normal(size=(40, 3))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)

    def reward(chosen):
        pairs = [
            1 if abs(a - b) > 20 else 1 - rows[a] @ rows[b] for a, b in combinations(chosen, 2)
        ]
        gaps = ((rows[:, None] - rows[chosen]) ** 2).sum(axis=2).min(axis=1)
        return np.mean(pairs or [0]) + np.exp(-gaps.mean())

    chosen = []
    for _ in range(6):
        chosen.append(max(set(range(40)) - set(chosen), key=lambda i: reward([*chosen, i])))
    assert list(summarize(Features.of(rows), "dr-dsn")[0].units) == sorted(chosen)


@pytest.mark.parametrize("source", ["talk.mp4", np.eye(3)])
def test_a_path_or_an_array_is_told_what_to_become(source):
    with pytest.raises(SubmodsumError, match="neither Features nor an Annotation"):
        summarize(source)
