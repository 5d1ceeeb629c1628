"""The cover problem: the cheapest set that reaches a value."""

import math
import numbers
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.base import CompiledFunction
from submodsum.functions.curved import AT_MOST, link_curved
from submodsum.functions.groups import NO_ITEMS
from submodsum.functions.mixture import Mixture
from submodsum.functions.state import LinkedState
from submodsum.optimize.auto import affordable_effort
from submodsum.optimize.exact import exact_cover
from submodsum.optimize.greedy import greedy, group_greedy, lazy_greedy
from submodsum.optimize.local_search import iterated_local_search
from submodsum.optimize.problem import Problem
from submodsum.optimize.selection import Selection

METHODS = ("auto", "greedy", "lazy", "local", "exact")
SHORTFALL = 1e-9  # relative; a value that reaches the target on paper must count
TIGHTENINGS = 12


def cover(
    function: Any,
    target: float,
    costs: ArrayLike | None = None,
    method: str = "auto",
    initial: Any = None,
    seed: int = 0,
    **options: Any,
) -> Selection:
    """Choose a cheap set whose value is at least the target. The arguments are as in `maximize`.

    "greedy" and "lazy" are Wolsey's greedy, less the items that turn out spare. "local" then
    searches for the same value under ever smaller budgets. "exact" finds the cheapest set.

    >>> from submodsum import SetCover
    >>> cover(SetCover([{1, 2}, {3}, {1, 2, 3}]), target=3, costs=[1, 1, 5]).items
    [0, 1]
    """
    if method not in METHODS:
        raise unknown_choice("method for cover", method, METHODS)
    if not isinstance(target, numbers.Real) or not math.isfinite(target):
        raise SubmodsumError(f"The target is {target!r}, but must be a finite number.")
    problem = Problem.of(function, 1, costs, initial, seed, **options)
    problem = replace(problem, budget=2 * problem.costs.sum() + 1e-300)
    needed = target - SHORTFALL * abs(target)
    if method == "auto":
        problem = replace(problem, effort=affordable_effort(problem) / 4)
        method = "local" if problem.effort else "lazy"
    if problem.function.value(problem.initial) >= needed:
        items = NO_ITEMS
    elif method == "exact":
        items = _without_spares(problem, exact_cover(problem, needed).items, needed)
    else:
        items = _search(problem, target, needed, method)
    return replace(problem.selection(problem.found(items), method), bound=None)


def _search(problem: Problem, target: float, needed: float, method: str) -> np.ndarray:
    def value_of(items: np.ndarray) -> float:
        return problem.function.value(np.union1d(problem.initial, items))

    # Capped at the target, a dear item earns nothing for what it has in excess.
    capped = Mixture([_Capped(problem.function, target)])
    smallest = SHORTFALL * abs(target) / max(problem.n, 1) + math.ulp(0)
    least_gain = 0.0 if problem.can_lead_on else smallest
    search = replace(problem, function=capped, least_gain=least_gain, good_enough=needed)
    first = {"greedy": greedy, "lazy": lazy_greedy}.get(method, group_greedy)
    items = first(search).items
    if value_of(items) < needed and method == "local":
        items = iterated_local_search(search).items
    if (reached := value_of(items)) < needed:
        raise SubmodsumError(
            f"The best set found has {reached:.10g}, not the target {target:.10g}. Lower it."
        )
    items = _without_spares(problem, items, needed)
    for _ in range(TIGHTENINGS if method == "local" else 0):
        if not (cost := problem.costs[items].sum()):
            break
        cheaper = iterated_local_search(replace(search, budget=cost * (1 - 1e-6))).items
        if value_of(cheaper) < needed:
            break
        items = _without_spares(problem, cheaper, needed)
    return items


def _without_spares(problem: Problem, items: np.ndarray, needed: float) -> np.ndarray:
    """Drop the items that the target can do without: the dearest first, and then the latest."""
    state = problem.start()
    values = problem.function.value(problem.initial) + np.append(0, state.add_all(items).cumsum())
    length = int(np.argmax(values >= needed)) if values.max() >= needed else len(items)
    for item in items[length:][::-1]:
        state.remove(item)
    items, value, is_kept = items[:length], values[length], np.ones(length, bool)
    for place in np.argsort(problem.costs[items], kind="stable")[::-1]:
        state.remove(items[place])
        loss = state.gains(items[[place]])[0]
        if value - loss >= needed:
            value, is_kept[place] = value - loss, False
        else:
            state.add(items[place])
    return items[is_kept]


class _Capped(CompiledFunction):
    """min(f, level), which is as monotone and submodular as f, if f is both."""

    def __init__(self, function: Mixture, level: float) -> None:
        self.function, self.level, self.n = function, level, function.n
        self.is_monotone = function.is_monotone
        self.is_submodular = function.is_submodular and function.is_monotone

    @property
    def is_compiled(self) -> bool:
        return self.function.is_compiled

    def value(self, chosen: np.ndarray) -> float:
        return min(self.function.value(chosen), self.level)

    def gain_work(self, capacity: int) -> float:
        return self.function.gain_work(capacity)

    def link(self, capacity: int) -> LinkedState:
        room = self.level - self.function.value(NO_ITEMS)
        return link_curved(self.n, self.function.link(capacity), AT_MOST, room)
