"""Compiled states trust `capacity`, and write past their arrays if an optimizer exceeds it."""

import numpy as np
import pytest

import submodsum as ss
from submodsum.functions.state import EvaluatingState, link_python
from submodsum.optimize.maximize import METHODS
from submodsum.optimize.reweighting import Reweighting

N = 24
GROUPS = [range(12), range(12, 16)]


class Watched(ss.SetFunction):
    n, is_submodular, is_monotone = N, True, True

    def __call__(self, items):
        return sum(1 + item % 5 for item in items) ** 0.5

    def link(self, capacity):
        class Bounded(EvaluatingState):
            def add(self, item):
                super().add(item)
                assert len(self._chosen) <= capacity

        return link_python(N, lambda: Bounded(self), "Watched")


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"knapsack", "exact", "double-greedy"}))
def test_no_method_holds_more_items_than_it_announced(method):
    best = ss.maximize(Watched(), 3, method=method, groups=GROUPS, initial=[20], effort=5)
    assert 0 < len(best.items) <= 3


def test_nor_does_a_repeated_search():
    items, _ = Reweighting([Watched()], 3, groups=GROUPS).solve(np.ones(1), effort=5)
    assert len(items) == 3
