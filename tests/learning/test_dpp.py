import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import submodsum as ss

N = 5
SUBSETS = [s for size in range(N + 1) for s in itertools.combinations(range(N), size)]


def kernel(seed, n=N, rank=None):
    rows = np.random.default_rng(seed).normal(size=(n, rank or n + 2))
    return rows @ rows.T / rows.shape[1]


def volume(matrix, items):
    return np.linalg.det(matrix[np.ix_(items, items)]) if items else 1.0


def assert_drawn_from(draw, chances):
    rng = np.random.default_rng(0)
    counts = Counter(tuple(draw(rng)) for _ in range(1500))
    assert set(counts) <= set(chances)
    expected = 1500 * np.array(list(chances.values())) / sum(chances.values())
    assert chisquare([counts[s] for s in chances], expected).pvalue > 1e-3


def test_likelihood_and_marginals_are_those_of_the_definition():
    quality = np.arange(1, N + 1) / 2
    whole = kernel(0) * np.outer(quality, quality)
    chances = np.array([volume(whole, s) for s in SUBSETS])
    chances /= chances.sum()
    process = ss.DPP(kernel(0), quality)
    assert np.exp([process.log_likelihood(s) for s in SUBSETS]) == pytest.approx(chances)
    assert process.marginals == pytest.approx(
        [chances @ [item in s for s in SUBSETS] for item in range(N)]
    )


@pytest.mark.parametrize("size", [None, 2])
def test_samples_follow_the_distribution(size):
    process = ss.DPP(kernel(1))
    chances = {s: volume(kernel(1), s) for s in SUBSETS if size in (None, len(s))}
    assert_drawn_from(lambda rng: process.sample(size, rng), chances)


def test_twins_are_never_drawn_together_and_large_sets_stay_finite():
    twins = ss.DPP([[1, 1, 0], [1, 1, 0], [0, 0, 1]], quality=[9, 9, 9])
    assert twins.log_likelihood([0, 1]) == -np.inf
    assert {tuple(twins.sample(2, seed)) for seed in range(20)} == {(0, 2), (1, 2)}
    assert twins.likeliest() == twins.likeliest(2) == [0, 2]
    assert len(set(ss.DPP(1e6 * kernel(2, 200)).sample(150))) == 150


def test_the_sequential_process_has_the_conditionals_of_the_paper():
    matrix, blocks = 2 * kernel(3), [(0, 1), (2, 3), (4,)]
    chances = {}
    for subset in SUBSETS:
        chances[subset], before = 1.0, ()
        for block in blocks:
            now, ground = tuple(i for i in subset if i in block), before + block
            normalizer = matrix[np.ix_(ground, ground)] + np.diag([i in block for i in ground])
            chances[subset] *= volume(matrix, before + now) / np.linalg.det(normalizer)
            before = now
    process = ss.SequentialDPP(matrix, blocks=2)
    assert sum(chances.values()) == pytest.approx(1)
    assert {s: np.exp(process.log_likelihood(s)) for s in SUBSETS} == pytest.approx(chances)
    assert ss.SequentialDPP(matrix, blocks=[2, 4]).sample(5) == process.sample(5)
    assert_drawn_from(process.sample, chances)


@pytest.mark.parametrize("blocks", [None, 10])
def test_planted_quality_is_recovered_whatever_the_units_of_the_features(blocks):
    rng, weights, examples = np.random.default_rng(4), np.array([1.0, -0.02, 0.0]), []
    for seed in range(12):
        features = rng.normal(size=(30, 3)) * [1, 50, 1] + [0, 0, 100]
        similarity, quality = kernel(seed, 30), np.exp((features @ weights - 0.5) / 2)
        process = ss.DPP(similarity, quality)
        if blocks:
            process = ss.SequentialDPP(similarity, quality, blocks)
        examples.append((features, similarity, [process.sample(seed=rng) for _ in range(15)]))
    fitted = ss.fit_quality(examples, blocks)
    assert fitted.weights * [1, 50, 1] == pytest.approx([1, -1, 0], abs=0.12)
    assert np.log(fitted(features) / quality).mean() == pytest.approx(0, abs=0.08)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ss.DPP([[1, 2], [2, 1]]).sample(), "eigenvalue -1"),
        (lambda: ss.DPP([[1, 2], [0, 1]]), "symmetric"),
        (lambda: ss.DPP(kernel(0, rank=2)).sample(3), "0 to 2 items"),
        (lambda: ss.SequentialDPP(np.eye(3), blocks=0), "whole length"),
        (lambda: ss.fit_quality([]), "Give examples"),
        (lambda: ss.fit_quality([(np.eye(3), np.eye(2), [[0]])]), "3 rows of features"),
        (lambda: ss.fit_quality([(np.eye(2), np.ones((2, 2)), [[0, 1]])]), "no volume"),
    ],
)
def test_faults_are_named(call, message):
    with pytest.raises(ss.SubmodsumError, match=message):
        call()
