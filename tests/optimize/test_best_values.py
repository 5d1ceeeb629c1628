import numpy as np

import submodsum as ss
from submodsum.optimize import best_value


def test_many_budgets_get_the_optimum_from_few_searches(monkeypatch):
    rng = np.random.default_rng(0)
    f, costs = ss.SetCover(rng.random((30, 12)) < 0.15), rng.uniform(1, 2, 30)
    budgets = rng.uniform(1, 12, 100)
    searches = []
    monkeypatch.setattr(
        best_value, "maximize", lambda *a, **k: searches.append(a) or ss.maximize(*a, **k)
    )
    bests = best_value.best_values(f, budgets, costs)
    assert bests[:20].tolist() == [ss.maximize(f, b, costs, "exact").value for b in budgets[:20]]
    assert len(searches) < 50
