import numba
import numpy as np

import submodsum as ss
from submodsum.jit import NO_ALLOCATION
from submodsum.optimize.greedy import searching_by_groups
from submodsum.optimize.local_search import _promising_block, open_trial
from submodsum.optimize.problem import Problem


@numba.njit(**NO_ALLOCATION)
def draw_newcomers(basket, moves, trial, newcomers):
    for k in range(len(newcomers)):
        newcomers[k] = _promising_block(basket, moves, trial)


def test_without_groups_no_draw_is_kept_for_groups():
    problem, newcomers = Problem.of(ss.Modular(np.arange(100)), 5), np.zeros(50, np.int64)
    with searching_by_groups(problem) as (basket, moves):
        draw_newcomers(basket, moves, open_trial(problem), newcomers)
    assert newcomers.min() >= 0
