"""Tiny inputs on which other libraries go wrong, and requests that must be refused."""

import numpy as np
import pytest

import submodsum as ss

GREEDY = ["auto", "greedy", "lazy", "groups", "swap", "local"]


@pytest.mark.parametrize("method", GREEDY)
def test_o1_no_item_is_picked_twice_once_gains_are_zero(method):
    f = ss.FacilityLocation([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]])
    best = ss.maximize(f, 4, method=method)
    assert (best.items, best.gains) == ([0, 2, 1, 3], [2, 2, 0, 0])


@pytest.mark.parametrize(
    "method", [*GREEDY, "exact", "knapsack", "stochastic", "lazier", "sieve", "two-round"]
)
def test_o2_a_cheap_item_does_not_block_a_far_better_one(method):
    best = ss.maximize(ss.Modular([2, 10]), 10, costs=[1, 10], method=method)
    assert (best.items, best.value) == ([1], 10)


@pytest.mark.parametrize("method", GREEDY)
def test_o3_gains_that_grow_are_not_taken_for_bounds(method):
    points = np.array([0, 1, 9, 10])
    best = ss.maximize(ss.DisparitySum(abs(points[:, None] - points) / 10), 2, method=method)
    assert (sorted(best.items), best.value) == ([0, 3], 1.0)


def test_o4_positions_count_from_the_start_of_the_stream():
    stream = ss.Stream(ss.Modular, 2)
    for batch in [1, 5], [2, 9], [3, 0]:
        stream.add(batch)
    assert (sorted(stream.selection().items), stream.selection().value) == ([1, 3], 14)


def test_f2_a_kernel_beyond_memory_is_refused_with_the_way_out(monkeypatch):
    monkeypatch.setattr("submodsum.functions.memory.available_bytes", lambda: 64e9)
    with pytest.raises(ss.SubmodsumError, match=r"320 GB.*n_neighbors.*10 neighbours take 24 MB"):
        ss.FacilityLocation.from_features(np.ones((200_000, 2)))


@pytest.mark.parametrize("method", GREEDY)
def test_f1_a_score_adds_to_a_similarity_function(method):
    coverage = ss.FacilityLocation([[1, 0.8, 0], [0.8, 1, 0.1], [0, 0.1, 1]])
    assert ss.maximize(coverage, 1, method=method).items == [1]
    best = ss.maximize(coverage + ss.Modular([0.5, 0, 0]), 2, method=method)
    assert best.items == [0, 2]
    assert (best.gains[0], best.value) == pytest.approx((2.3, 3.3))


def test_group_moves_see_an_event_whose_first_item_looks_poor():
    f = ss.MegaEventContinuity([0, 0, 0, -1, -1, -1], [1]) + ss.Modular([0, 0, 0, 2, 2, 2])
    assert ss.maximize(f, 3, method="lazy").value == 6
    assert ss.maximize(f, 3, method="groups").value == 9


def test_group_moves_serve_a_function_in_plain_python():
    pair = ss.Custom(lambda items: 10 * ({0, 1} <= set(items)), n=4) + ss.Modular([0, 0, 1, 1])
    assert ss.maximize(pair, 2, method="groups", groups=[[0, 1]]).value == 10


def test_costs_that_sum_to_the_budget_on_paper_fit():
    assert len(ss.maximize(ss.Modular([1, 1, 1]), 0.3, costs=[0.1] * 3).items) == 3


def test_normalized_terms_each_reach_one_and_empty_terms_go():
    terms = [ss.Modular([1, 5, 3]), ss.FacilityLocation(np.eye(3) * 7), ss.Modular([0, 0, 0])]
    mixture = sum(terms).normalized(2)
    assert mixture.terms == tuple(terms[:2])
    assert mixture.weights == pytest.approx((1 / 8, 1 / 14))


@pytest.mark.parametrize("method", GREEDY)
@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_in_a_users_function_reaches_the_user(method, error):
    def fragile(items):
        if len(items) == 2:
            raise error
        return len(items)

    with pytest.raises(error):
        ss.maximize(ss.Custom(fragile, 5) + ss.Modular(np.ones(5)), 3, method=method)
    assert ss.maximize(ss.Custom(len, 5), 3, method=method).value == 3


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda f: ss.maximize(f, 0), "above 0"),
        (lambda f: ss.maximize(f, 1.5), "counts items"),
        (lambda f: ss.maximize(f, 2, costs=[1, -1, 1]), r"costs\[1\] is -1"),
        (lambda f: ss.maximize(f, 2, costs=[1, 1]), "must be 3 numbers"),
        (lambda f: ss.maximize(f, 2, initial=[3]), "run from 0 to 2"),
        (lambda f: ss.maximize(f, 2, method="lasy"), "Did you mean 'lazy'"),
        (lambda f: ss.maximize(len, 2), "Custom"),
        (lambda f: ss.maximize(ss.Custom(lambda _: np.nan, 3), 2), "NaN"),
        (lambda f: f + ss.Modular([1]), "same items"),
        (lambda f: -1 * f, "not negative"),
        (lambda f: f([True, False, True]), "flatnonzero"),
        (lambda f: ss.FacilityLocation([[1, np.nan]]), r"similarity\[0, 1\] is nan"),
        (lambda f: ss.DisparitySum([[0, 1], [2, 0]]), "symmetric"),
        (lambda f: ss.DisparityMin([[1, 0.5], [0.5, 1]]), "1 - similarity"),
        (lambda f: ss.FacilityLocation([[0, -1], [-1, 0]]), "For distances"),
        (lambda f: ss.LogDeterminant([[0, 1], [1, 0]]), "For distances"),
        (lambda f: ss.Modular(np.ma.masked_equal([1, 2], 2)), r"scores\[1\] is nan"),
        (lambda f: ss.SetCover([[0, 1, 0], [1, 1, 1]]), "numpy.array"),
        (lambda f: ss.similarity_kernel([[1e200]]), "too large"),
        (lambda f: ss.maximize(f, 2, initial=1), "flat list"),
        (lambda f: ss.maximize(f, 2, limits={"a": 1}), "GroupLimits"),
        (lambda f: ss.Custom(len, 2.5), "whole number"),
        (lambda f: ss.GraphCut(np.ones((3, 2))), "from_features"),
        (lambda f: ss.FeatureBased([[1, -2]]), r"features\[0, 1\] is -2"),
        (lambda f: ss.FeatureBased([[1, 2]], np.square), "concave"),
        (lambda f: ss.FeatureBased([[1, 2]], "root"), "Choose from"),
        (lambda f: ss.ProbabilisticSetCover([[1.5]]), "from 0 to 1"),
        (lambda f: ss.SetCover(["a cake", "a dog"]), "is text"),
        (lambda f: ss.SetCover([{"a"}], weights=[1]), "by name"),
        (lambda f: ss.SetCover(np.array([[0, 7]])), "0 and 1"),
        (lambda f: ss.similarity_kernel([[1]], "cosin"), "Did you mean 'cosine'"),
        (lambda f: ss.similarity_kernel([[1]], served=[[1, 2]]), "2 columns"),
        (lambda f: ss.similarity_kernel([[1e200]], "dot"), "too large"),
        (lambda f: ss.LogDeterminant.from_features([[1]], n_neighbors=1), "no n_neighbors"),
        (lambda f: ss.MutualInformation(ss.FeatureBased([[1]]), [0], 2), "no kernel"),
        (lambda f: ss.maximize(f, 2, method="sieve", epsilon=0), "epsilon"),
        (lambda f: ss.maximize(f, 2, [1, np.pi, 1 / 3], "knapsack"), "decimals"),
        (lambda f: ss.Stream(ss.Modular, 2).selection(), "no rows"),
        (lambda f: ss.Stream(lambda r: ss.FacilityLocation(r @ r.T), 1).add(np.eye(2)), "served"),
        (lambda f: ss.MegaEventContinuity([[0, 1], [1, 2]], [1, 1], n=3), "overlap"),
    ],
)
def test_bad_requests_are_refused_with_the_cause(request_, message):
    with pytest.raises(ss.SubmodsumError, match=message):
        request_(ss.Modular([1, 2, 3]))


@pytest.mark.parametrize("seed", range(8))
def test_local_search_exchanges_whole_events_and_takes_no_item_twice(seed):
    rng = np.random.default_rng(seed)
    labels = np.arange(25).repeat(rng.integers(2, 8, 25))
    f = ss.MegaEventContinuity(labels, rng.integers(4, 11, 25)) + ss.Modular(
        rng.random(len(labels))
    )
    found = ss.maximize(f, 31, method="local", seed=seed)
    assert len(set(found.items)) == len(found.items) == 31
    assert found.value >= 0.995 * ss.maximize(f, 31, method="exact").value
