"""Every method on every function, against brute force."""

import itertools

import numpy as np
import pytest

import submodsum as ss
from submodsum.optimize.best_value import best_values
from submodsum.optimize.maximize import METHODS
from tests.functions.catalogue import FUNCTIONS, LINEAR

N = 8
every_function = pytest.mark.parametrize("name", FUNCTIONS)


def requests(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(1, 9, N) / 4
    return [
        {"budget": 3},
        {"budget": 3.5, "costs": costs},
        {"budget": 2.5, "costs": costs * (rng.random(N) < 0.8), "initial": [2, 5]},
        {"budget": 4, "limits": ss.GroupLimits([[0, 1, 2, 3], [3, 4, 5]], [1, 2])},
        {"budget": 3, "costs": costs, "candidates": [0, 2, 3, 4, 7]},
    ]


def is_allowed(items, budget, costs=None, initial=(), limits=None, candidates=range(N)):
    spent = len(items) if costs is None else costs[list(items)].sum()
    caps = zip(limits.groups, limits.at_most, strict=True) if limits else ()
    return (
        spent <= budget
        and set(items) <= set(candidates) - set(initial)
        and all(len(set(items) & set(group)) <= cap for group, cap in caps)
    )


def optimum(f, request):
    subsets = (s for k in range(N + 1) for s in itertools.combinations(range(N), k))
    allowed = (s for s in subsets if is_allowed(s, **request) and f.excluded.isdisjoint(s))
    return max(f([*request.get("initial", ()), *s]) for s in allowed)


@every_function
@pytest.mark.parametrize("method", ["auto", *METHODS])
def test_answers_are_allowed_and_truly_reported(name, method):
    f = FUNCTIONS[name](np.random.default_rng(1), N)
    if method == "exact" and name not in LINEAR:
        with pytest.raises(ss.SubmodsumError, match="no linear form"):
            ss.maximize(f, 3, method=method)
        return
    for request in requests(1):
        best = ss.maximize(f, method=method, **request)
        initial = request.get("initial", [])
        values = [f([*initial, *best.items[:k]]) for k in range(len(best.items) + 1)]
        assert len(set(best.items)) == len(best.items)
        assert is_allowed(best.items, **request)
        assert best.value == pytest.approx(values[-1])
        assert best.gains == pytest.approx(np.diff(values), abs=1e-7)
        assert best.cost == pytest.approx(request.get("costs", np.ones(N))[best.items].sum())
        assert best == ss.maximize(f, method=method, **request)


@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.parametrize("seed", range(2))
def test_the_exact_method_agrees_with_brute_force(name, seed):
    f = LINEAR[name](np.random.default_rng(seed), N)
    for request in requests(seed):
        best, truth = ss.maximize(f, method="exact", **request), optimum(f, request)
        assert best.value == pytest.approx(truth)
        assert best.upper_bound == pytest.approx(truth, abs=1e-6)


@every_function
def test_local_search_finds_the_optimum_of_tiny_problems(name):
    f = FUNCTIONS[name](np.random.default_rng(2), N)
    if not getattr(f, "fills_budget", False):
        for request in requests(2):
            found = ss.maximize(f, method="local", effort=1 if f.is_compiled else 5, **request)
            assert found.value == pytest.approx(optimum(f, request))


@every_function
@pytest.mark.parametrize("seed", range(3))
def test_greedy_and_lazy_make_the_textbook_choices(name, seed):
    f = FUNCTIONS[name](np.random.default_rng(seed), 14)
    chosen = []
    while len(chosen) < 6:
        gains = [
            -np.inf if i in {*chosen, *f.excluded} else f([*chosen, i]) - f(chosen)
            for i in range(f.n)
        ]
        if max(gains) < 0 and not f.fills_budget:
            break
        chosen.append(int(np.argmax(np.round(gains, 9))))
    assert ss.maximize(f, 6, method="greedy").items == chosen
    assert ss.maximize(f, 6, method="lazy").items == chosen


@every_function
def test_no_single_swap_improves_on_the_swap_method(name):
    f = FUNCTIONS[name](np.random.default_rng(3), 14)
    best = ss.maximize(f, 4, method="swap")
    for out, new in itertools.product(best.items, set(range(f.n)) - {*best.items, *f.excluded}):
        assert f([new, *(set(best.items) - {out})]) <= best.value + 1e-9


@pytest.mark.parametrize("name", ["modular", "clusters", "events", "facility"])
@pytest.mark.parametrize("seed", range(4))
def test_best_values_agree_with_brute_force(name, seed):
    rng = np.random.default_rng(seed)
    f, costs, budgets = FUNCTIONS[name](rng, N), rng.uniform(0.2, 2, N), [0.1, 1, 2.5, 5]
    truth = [optimum(f, {"budget": budget, "costs": costs}) for budget in budgets]
    assert best_values(f, budgets, costs) == pytest.approx(truth)
