"""A checked request to maximize, and its answer."""

from __future__ import annotations

import math
import numbers
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.base import Mixture
from submodsum.functions.checks import as_numbers, as_set
from submodsum.functions.groups import NO_GROUPS, Groups
from submodsum.optimize.constraints import GroupLimits

Stop = Literal["zero", "negative", "never"]
ROUNDING = 1e-10  # costs that sum to the budget on paper must fit
_LEAST_GAIN = {"zero": math.ulp(0), "negative": 0.0, "never": -np.finfo(float).max}


@dataclass(frozen=True)
class Selection:
    """`items` are in the order chosen, each with its gain at the time, and without `initial`.

    `value` is that of the whole set, with `initial`. `method` is what ran. `upper_bound`, where a
    method proves one, is a value that no allowed set exceeds.
    """

    items: list[int]
    gains: list[float]
    value: float
    cost: float
    method: str
    upper_bound: float | None = None


class Found(NamedTuple):
    """What a method returns."""

    items: np.ndarray
    gains: np.ndarray
    upper_bound: float | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    function: Mixture
    budget: float
    costs: np.ndarray
    initial: np.ndarray
    is_candidate: np.ndarray
    groups: Groups
    limit_groups: Groups
    limit_capacities: np.ndarray
    limit_amounts: np.ndarray
    least_gain: float
    seed: int
    effort: float
    good_enough: float

    @classmethod
    def of(
        cls,
        function: Any,
        budget: float,
        costs: ArrayLike | None = None,
        initial: Any = None,
        seed: int = 0,
        *,
        candidates: Any = None,
        groups: Any = None,
        limits: GroupLimits | None = None,
        stop: Stop | None = None,
        effort: float = 1.0,
        good_enough: float = math.inf,
    ) -> Problem:
        """Check the arguments of `maximize`, which describes them."""
        mixture = function if isinstance(function, Mixture) else Mixture([function])
        n = mixture.n
        _check_budget(budget, is_count=costs is None)
        if not 0 <= effort < math.inf:
            raise SubmodsumError(f"effort is {effort}, but must be finite and not negative.")
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise SubmodsumError(f"seed is {seed!r}, but must be a whole number from 0.")
        stop = stop or _natural_stop(mixture, is_count=costs is None)
        if stop not in _LEAST_GAIN:
            raise unknown_choice("stop", stop, _LEAST_GAIN)

        is_candidate = np.full(n, candidates is None)
        if candidates is not None:
            is_candidate[as_set(candidates, n, "candidates")] = True
        held = np.zeros(0, np.int64) if initial is None else as_set(initial, n, "initial")
        is_candidate[held] = False
        limit_groups, capacities, amounts = (
            (NO_GROUPS, np.zeros(0), np.zeros(n)) if limits is None else limits.checked(n)
        )
        return cls(
            function=mixture,
            budget=budget * (1 + ROUNDING),
            costs=np.ones(n) if costs is None else as_numbers(costs, "costs", n).copy(),
            initial=held,
            is_candidate=is_candidate,
            groups=mixture.all_synergies if groups is None else Groups.of(groups, n),
            limit_groups=limit_groups,
            limit_capacities=capacities * (1 + ROUNDING),
            limit_amounts=amounts.copy(),
            least_gain=_LEAST_GAIN[stop],
            seed=int(seed),
            effort=effort,
            good_enough=good_enough,
        )

    @property
    def n(self) -> int:
        return self.function.n

    @cached_property
    def has_equal_costs(self) -> bool:
        return not self.n or bool(self.costs.min() == self.costs.max())

    @cached_property
    def capacity(self) -> int:
        """The most items that a set can hold, with the initial ones."""
        cheapest_first = self.costs if self.has_equal_costs else np.sort(self.costs)
        return int(np.searchsorted(cheapest_first.cumsum(), self.budget, "right")) + len(
            self.initial
        )

    def selection(self, found: Found, method: str) -> Selection:
        value = self.function.value(np.sort(np.concatenate([self.initial, found.items])))
        return Selection(
            items=found.items.tolist(),
            gains=found.gains.tolist(),
            value=float(value),
            cost=float(self.costs[found.items].sum()),
            method=method,
            upper_bound=None if found.upper_bound is None else max(found.upper_bound, float(value)),
        )


def _check_budget(budget: float, is_count: bool) -> None:
    if not isinstance(budget, numbers.Real) or not 0 < float(budget) < math.inf:
        raise SubmodsumError(f"The budget is {budget!r}, but must be a finite number above 0.")
    if is_count and budget % 1:
        raise SubmodsumError(
            f"The budget is {budget}, but without costs it counts items. Give a whole number."
        )


def _natural_stop(mixture: Mixture, is_count: bool) -> Stop:
    if mixture.fills_budget:
        return "never"
    # A gain of 0 is not worth paying for, unless it may lead to others.
    can_lead_on = any(not term.is_submodular and term.synergies is None for term in mixture.terms)
    return "negative" if is_count or can_lead_on else "zero"
