import numpy as np

from recipes.random_scores_rival_people import compare


def test_random_scores_rival_people_only_under_kts():
    rng = np.random.default_rng(1)
    kts, equal, tau = np.mean([compare(rng) for _ in range(4)], axis=0)
    assert kts[0] > 0.9 * kts[1]
    assert equal[0] < 0.65 * equal[1]
    assert abs(tau[0]) < 0.02 < 0.15 < tau[1]
