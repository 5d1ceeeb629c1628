"""Values against formulas that are written out here, for what the peers do not offer."""

import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import submodsum as ss
from tests.functions.catalogue import FUNCTIONS

rng = np.random.default_rng(0)
X, CHOSEN = rng.normal(size=(30, 4)), [1, 2, 5, 20, 24]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_three_forms_are_their_definitions_closed_or_not(name):
    f = FUNCTIONS[name](np.random.default_rng(0), 9)
    x, q, p = [0, 2, 7], [3, 8], [4]
    assert ss.MutualInformation(f, q)(x) == pytest.approx(f(x) + f(q) - f(x + q) - f([]), abs=1e-6)
    assert ss.ConditionalGain(f, p)(x) == pytest.approx(f(x + p) - f(p), abs=1e-6)
    both = ss.ConditionalMutualInformation(f, q, p)
    assert both(x) == pytest.approx(f(x + p) + f(q + p) - f(x + q + p) - f(p), abs=1e-6)
    assert {*q, *p}.isdisjoint(ss.maximize(both, 9, method="lazy").items)


def test_weights_scale_a_log_determinants_ties_to_the_private_set():
    kernel, x, p = np.exp(-cdist(X, X)) + np.eye(30), CHOSEN, [7, 8]
    ties = kernel[np.ix_(x, p)]
    schur = kernel[np.ix_(x, x)] - 0.25 * ties @ np.linalg.inv(kernel[np.ix_(p, p)]) @ ties.T
    f = ss.ConditionalGain(ss.LogDeterminant(kernel, ridge=0), p, private_weight=0.5)
    assert f(x) == pytest.approx(np.linalg.slogdet(schur)[1])


def test_a_log_determinant_goes_on_past_one_panel_of_its_factor():
    f = ss.LogDeterminant.from_features(rng.normal(size=(280, 9)), "rbf")
    best = ss.maximize(f, 270, method="lazy")
    assert sum(best.gains) == pytest.approx(best.value)


@pytest.mark.parametrize("times", [None, rng.uniform(0, 30, 30)])
@pytest.mark.parametrize("window", [4, None])
def test_the_diversity_reward(window, times):
    at, apart = np.arange(30) if times is None else times, cdist(X, X, "cosine")
    pairs = itertools.permutations(CHOSEN, 2)
    each = [1 if abs(at[i] - at[j]) > (window or 99) else apart[i, j] for i, j in pairs]
    assert ss.DiversityReward(X, window, times)(CHOSEN) == pytest.approx(np.mean(each))


def test_the_representativeness_reward():
    nearest = cdist(X, X[CHOSEN], "sqeuclidean").min(axis=1)
    assert ss.RepresentativenessReward(X)(CHOSEN) == pytest.approx(np.exp(-nearest.mean()))


def test_uniformity_is_best_at_even_spacing():
    assert sorted(ss.maximize(ss.TemporalUniformity(range(15)), 3).items) == [2, 7, 12]


def test_a_function_per_cluster_is_that_of_a_block_kernel():
    clusters = np.arange(30) % 3
    blocks = ss.similarity_kernel(X) * (clusters[:, None] == clusters)
    f = ss.PerCluster(ss.GraphCut.from_features, X, clusters)
    assert f(CHOSEN) == pytest.approx(ss.GraphCut(blocks)(CHOSEN))
