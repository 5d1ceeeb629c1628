import itertools

import numpy as np
import pytest

from submodsum.objectives.matching import ExpectedMatching


def brute_force(overlap, items, size):
    totals = []
    for table in np.hsplit(overlap[items], overlap.shape[1] // size):
        table = table if len(table) <= size else table.T
        orders = itertools.permutations(range(table.shape[1]), len(table))
        totals.append(max(table[np.arange(len(table)), list(order)].sum() for order in orders))
    return np.mean(totals)


@pytest.mark.parametrize("seed", range(12))
def test_gains_follow_the_best_matchings_through_additions_and_removals(seed):
    rng = np.random.default_rng(seed)
    size, kind_of = int(rng.integers(1, 9)), rng.integers(0, 9, 14)
    overlap = rng.integers(0, 7, (9, 3 * size)) * (rng.random((9, 3 * size)) < 0.7) / 6
    function = ExpectedMatching(overlap, kind_of, size)
    assert function([1, 4, 5, 9]) == pytest.approx(
        brute_force(overlap, kind_of[[1, 4, 5, 9]], size)
    )

    state, chosen = function.start(), set()
    steps = rng.integers(0, 14, (10, 3))
    for item in np.hstack([steps, steps[:, :0:-1]]).ravel().tolist():  # some are taken back at once
        (state.remove if item in chosen else state.add)(item)
        chosen ^= {item}
        gains = [function(chosen | {other}) - function(chosen) for other in range(14)]
        assert state.gains(range(14)) == pytest.approx(gains)
