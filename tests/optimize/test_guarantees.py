"""What each method promises, on problems that are too large to be solved by luck."""

import networkx as nx
import numpy as np
import pytest

import submodsum as ss

rng = np.random.default_rng(0)
COVERAGE = ss.FacilityLocation.from_features(rng.normal(size=(150, 4)), "rbf")
CUT = ss.GraphCut(nx.to_numpy_array(nx.gnp_random_graph(14, 0.4, seed=0)))


def test_stochastic_greedy_is_near_greedy_and_lazier_makes_its_choices():
    runs = [ss.maximize(COVERAGE, 15, method="stochastic", seed=seed) for seed in range(5)]
    assert len({tuple(run.items) for run in runs}) == 5
    assert min(run.value for run in runs) > 0.96 * ss.maximize(COVERAGE, 15).value
    assert ss.maximize(COVERAGE, 15, method="lazier", seed=3).items == runs[3].items


def test_stochastic_greedy_asks_for_few_gains_and_lazier_for_fewer():
    def calls(method):
        asked = []
        f = ss.Custom(lambda s: asked.append(s) or np.sqrt(sum(s)), 300, True, True)
        ss.maximize(f, 30, method=method, epsilon=0.1)
        return len(asked)

    assert calls("lazier") < calls("stochastic") < 3 * 300


@pytest.mark.parametrize(
    ("method", "budget", "share"), [("random-greedy", 5, 1 / np.e), ("double-greedy", 14, 1 / 2)]
)
def test_methods_for_negative_gains_keep_their_share_and_beat_chance(method, budget, share):
    runs = [ss.maximize(CUT, budget, method=method, seed=seed) for seed in range(20)]
    by_chance = [CUT(rng.permutation(14)[: len(run.items)]) for run in runs]
    optimum = ss.maximize(CUT, budget, method="exact").value
    assert len({tuple(run.items) for run in runs}) > 5
    assert np.mean([run.value for run in runs]) > max(share * optimum, np.mean(by_chance))


def test_the_bound_is_far_tighter_than_greedys_guarantee():
    best = ss.maximize(COVERAGE, 15)
    assert ss.maximize(COVERAGE, 15, method="local").value <= best.upper_bound < best.value / 0.85


def test_the_bound_heeds_limits_and_initial_items_use_them_up():
    f, limits = ss.Modular([9, 8, 7, 2, 1]), ss.GroupLimits(list("aaabb"), {"a": 2})
    best = ss.maximize(f, 2, method="lazy", limits=limits, initial=[2])
    assert (best.items, best.upper_bound) == ([0, 3], pytest.approx(18))
    assert ss.maximize(f, 1, limits=limits, initial=[0, 1, 2]).items == [3]


def test_auto_says_what_ran():
    scores, costs = ss.Modular(np.arange(150)), 1 + np.arange(150) % 7 / 4
    assert ss.maximize(COVERAGE, 5).method == "lazy"
    assert ss.maximize(COVERAGE, 5, costs, effort=0.01).method == "local"
    assert ss.maximize(scores, 5, costs).method == "knapsack"


def test_auto_does_not_stake_all_on_an_arbitrary_first_item():
    for seed in range(4):
        rows = np.random.default_rng(seed).normal(size=(80, 20))
        for kind in ss.LogDeterminant, ss.DisparitySum, ss.DisparityMin:
            ends = [ss.maximize(kind.from_features(rows[::s]), 8, method="greedy") for s in (1, -1)]
            if kind is ss.LogDeterminant:  # rounding picks its first item
                ends = [ss.maximize(kind.from_features(rows), 7, method="lazy", initial=[79])]
            best = ss.maximize(kind.from_features(rows), 8)
            assert best.value >= max(end.value for end in ends) - 1e-9


def test_the_default_is_near_the_proven_optima_of_real_videos(shared):
    shares = []
    for path in sorted(shared.glob("data/ilssumm/*/*/optimal_total_distance.npy"))[::4]:
        rows, lengths, stored = (
            np.load(path.with_name(f"{name}.npy"))
            for name in ("shots_features", "shots_durations", "optimal_representative_points")
        )
        f = ss.FacilityLocation.from_features(rows, "euclidean")
        best = ss.maximize(f, lengths[stored].sum(), lengths)
        shares.append(np.load(path) / ss.distance_matrix(rows)[best.items].min(axis=0).sum())
    assert np.mean(shares) >= 0.998
    assert 0.98 <= min(shares) <= max(shares) < 1 + 1e-6
