"""Every method on every function, against brute force."""

import functools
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


@functools.lru_cache(1)
def value_table(f):
    return functools.cache(lambda items: f(sorted(items)))


def optimum(f, request):
    subsets = (s for k in range(N + 1) for s in itertools.combinations(range(N), k))
    allowed = (s for s in subsets if is_allowed(s, **request) and f.excluded.isdisjoint(s))
    return max(value_table(f)(frozenset([*request.get("initial", ()), *s])) for s in allowed)


def refuses(method, name, f, request):
    has_costs, has_limits = "costs" in request, "limits" in request
    return {
        "exact": name not in LINEAR,
        "knapsack": has_limits or not f.is_modular,
        "sieve": has_limits or not f.is_submodular or f.fills_budget,
        "random-greedy": has_limits or has_costs,
        "double-greedy": request["budget"] < N,
    }.get(method, False)


@every_function
def test_every_method_gives_an_allowed_and_truly_reported_answer_or_refuses(name):
    f = FUNCTIONS[name](np.random.default_rng(1), N)
    value_of = functools.cache(f)
    for request in [*requests(1), {"budget": N, "initial": [4]}]:
        truth, initial = optimum(f, request), request.get("initial", [])
        for method in ["auto", *METHODS]:
            ask = functools.partial(ss.maximize, f, method=method, seed=5, effort=0.05, **request)
            if refuses(method, name, f, request):
                with pytest.raises(ss.SubmodsumError, match=r'[Uu]se (method=)?"'):
                    ask()
                continue
            best = ask()
            chain = [(*initial, *best.items[:k]) for k in range(len(best.items) + 1)]
            values = [value_of(items) for items in chain]
            assert len(set(best.items)) == len(best.items), method
            assert is_allowed(best.items, **request), method
            assert f.excluded.isdisjoint(best.items), method
            assert best.value == pytest.approx(values[-1]), method
            assert np.allclose(best.gains, np.diff(values), atol=1e-7), method
            assert best.cost == pytest.approx(request.get("costs", np.ones(N))[best.items].sum())
            if best.method in ("exact", "knapsack"):
                assert (best.value, best.upper_bound) == pytest.approx((truth, truth), abs=1e-6)
            elif not (f.is_monotone and f.is_submodular):
                assert best.upper_bound is None
            elif method in ("lazy", "random-greedy"):  # any chain of sets gives a bound
                assert best.upper_bound >= truth - 1e-9
            if "initial" in request and method != "exact":
                assert best == ask(), method


@every_function
def test_local_search_finds_the_optimum_of_tiny_problems(name):
    f = FUNCTIONS[name](np.random.default_rng(2), N)
    if not getattr(f, "fills_budget", False):
        for request in requests(2):
            found = ss.maximize(f, method="local", effort=0.3 if f.is_compiled else 3, **request)
            assert found.value == pytest.approx(optimum(f, request))


@every_function
def test_greedy_and_lazy_make_the_textbook_choices(name):
    f = FUNCTIONS[name](np.random.default_rng(0), 14)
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


@pytest.mark.parametrize("name", ["sum redundancy", "probabilistic cover", "features, log"])
def test_lazy_greedy_keeps_its_choices_where_it_sweeps_the_queue(name):
    rng = np.random.default_rng(4)
    f, costs = FUNCTIONS[name](rng, 300), rng.uniform(1, 1.1, 300)
    for request in {"budget": 25}, {"budget": 25, "costs": costs}:
        assert (
            ss.maximize(f, method="lazy", **request).items
            == ss.maximize(f, method="greedy", **request).items
        )


@pytest.mark.parametrize("name", ["facility", "set cover", "features, root", "graph cut", "events"])
def test_cover_reaches_the_target_and_exact_cover_is_the_cheapest(name):
    rng = np.random.default_rng(5)
    f, costs = FUNCTIONS[name](rng, N), rng.uniform(0.5, 2, N)
    subsets = [list(s) for k in range(N + 1) for s in itertools.combinations(range(N), k) if 0 in s]
    values = np.array([f(s) for s in subsets])
    for target in 0.8 * values.max(), values.max():
        least = min(
            costs[s[1:]].sum() for s, v in zip(subsets, values, strict=True) if v >= target - 1e-12
        )
        for method in ["auto"] + ["greedy", "lazy"] * f.is_monotone + ["exact"] * (name in LINEAR):
            found = ss.cover(f, target, costs, method, initial=[0])
            assert found.value == pytest.approx(f([0, *found.items]))
            assert found.value >= target * (1 - 1e-9)
            assert found.cost == pytest.approx(least) or method in ("greedy", "lazy")
    with pytest.raises(ss.SubmodsumError, match="Lower it"):
        ss.cover(f, 2 * values.max(), costs)
