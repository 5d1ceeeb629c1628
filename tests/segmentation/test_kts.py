import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from submodsum.errors import SubmodsumError, SubmodsumWarning
from submodsum.segmentation import kts

seeds = st.integers(0, 10**6)


def steps(rng, n, d, levels, noise):
    level_of = np.sort(rng.integers(0, levels, n))
    return rng.normal(size=(levels, d))[level_of] + noise * rng.normal(size=(n, d))


def scatter(x, cuts):
    return sum(((part - part.mean(axis=0)) ** 2).sum() for part in np.split(x, cuts))


def penalty(m, n, vmax, desc_rate):
    return vmax * m / (2 * n * desc_rate) * (np.log(n * desc_rate / m) + 1) if m else 0


@given(seeds, st.integers(1, 11), st.integers(1, 3), st.data())
def test_a_count_gives_the_brute_force_optimum(seed, n, min_length, data):
    n = max(n, min_length)
    m = data.draw(st.integers(0, n // min_length - 1))
    x = np.random.default_rng(seed).integers(0, 3, (n, 2))
    allowed = [c for c in combinations(range(1, n), m) if min(np.diff([0, *c, n])) >= min_length]
    cuts = kts(x, m, min_length)
    assert tuple(cuts) in allowed
    assert scatter(x, cuts) == pytest.approx(min(scatter(x, c) for c in allowed))


@pytest.mark.parametrize("min_length", [1, 2, 9, 170])
@pytest.mark.parametrize("noise", [0.1, 1, 30])
def test_the_cuts_are_those_of_ruptures(min_length, noise):
    ruptures = pytest.importorskip("ruptures")
    x = steps(np.random.default_rng([min_length, int(noise)]), 803, 12, 25, noise) + 100
    peer = ruptures.KernelCPD("linear", min_size=min_length).fit(x)
    for m in [60, 24, 3, 1][2 * (min_length > 9) :]:
        assert kts(x, m, min_length) == peer.predict(m)[:-1]


@pytest.mark.filterwarnings("ignore:KTS made")
@pytest.mark.parametrize("seed", range(8))
def test_the_penalty_picks_the_best_of_all_counts(seed):
    rng = np.random.default_rng(seed)
    n, min_length = int(rng.integers(135, 200)), int(rng.choice([1, 1, 3]))
    x = steps(rng, n, 3, 20, rng.uniform(0.1, 1))
    by_count = [kts(x, m, min_length) for m in range(n // min_length)]
    scatters = np.array([scatter(x, cuts) for cuts in by_count])
    for vmax in np.geomspace(0.01, 100, 9):
        for desc_rate, cap in [(1, None), (15, None), (1, 7)]:
            costs = scatters / n + [penalty(m, n, vmax, desc_rate) for m in range(len(scatters))]
            found = kts(x, None, min_length, vmax=vmax, desc_rate=desc_rate, max_cuts=cap)
            assert found == by_count[np.argmin(costs[: cap and cap + 1])]


def test_a_mean_length_sets_the_count():
    assert len(kts(np.random.default_rng(0).random((100, 2)), mean_length=10)) == 9


def test_the_published_parameters():
    x = [0, 0, 0, 1, 1, 1, 0, 0, 0]
    assert kts(x, vmax=1) == []
    assert kts(x, vmax=0.5) == kts(x, vmax=1, desc_rate=15) == [3, 6]


def test_unscaled_features_reach_the_cap_and_warn():
    x = np.array([0, 0.1, 0, 2, 2.1, 2, 0, 0.1, 0])
    assert kts(x, max_cuts=8) == [3, 6]
    with pytest.warns(SubmodsumWarning, match="8 cuts, the most allowed"):
        assert kts(10 * x, max_cuts=8) == list(range(1, 9))


def test_two_hours_need_no_square_table():
    kts([0, 1], 1)
    tracemalloc.start()
    cuts = kts(np.repeat(np.eye(3), 4800, axis=0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cuts == [4800, 9600]
    assert peak < 100 * 2**20


def test_a_minimum_length_that_cannot_be_met():
    with pytest.raises(SubmodsumError, match="minimum length is 6, but there are only 4"):
        kts([1, 1, 5, 5], min_length=6)
    with pytest.raises(SubmodsumError, match="need 6 rows, but there are 4"):
        kts([1, 1, 5, 5], n_cuts=2, min_length=2)
    assert kts([1, 1, 5, 5], n_cuts=1, min_length=2) == [2]


def test_one_row_and_equal_rows_have_no_cuts():
    assert kts([[1, 2]]) == kts(np.full((300, 2), 0.1)) == []


@pytest.mark.parametrize(
    ("features", "options"),
    [
        ([], {}),
        ([1, np.nan], {}),
        ([1e200, 0], {}),
        ([1, 2], {"n_cuts": -1}),
        ([1, 2], {"n_cuts": 0.5}),
        ([1, 2], {"min_length": 0}),
        ([1, 2], {"vmax": 0}),
        ([1, 2], {"n_cuts": 1, "mean_length": 1}),
        (np.zeros(100_000), {"n_cuts": 50_000}),
    ],
)
def test_bad_requests_are_refused(features, options):
    with pytest.raises(SubmodsumError):
        kts(features, **options)
