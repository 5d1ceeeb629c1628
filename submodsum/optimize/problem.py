"""A checked request to maximize, and its answer."""

from __future__ import annotations

import math
import numbers
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.checks import as_amount, as_count, as_numbers, as_set
from submodsum.functions.groups import NO_GROUPS, NO_ITEMS, Groups
from submodsum.functions.mixture import Mixture
from submodsum.functions.state import LinkedState
from submodsum.optimize.bounds import caps_of, least_bound
from submodsum.optimize.constraints import GroupLimits
from submodsum.optimize.selection import Selection

Stop = Literal["zero", "negative", "never"]
ROUNDING = 1e-10  # costs that sum to the budget on paper must fit
_LEAST_GAIN = {"zero": math.ulp(0), "negative": 0.0, "never": -np.finfo(float).max}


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
    epsilon: float | None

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
        epsilon: float | None = None,
    ) -> Problem:
        """Check the arguments of `maximize`, which describes them."""
        mixture = function if isinstance(function, Mixture) else Mixture([function])
        n = mixture.n
        check_budget(budget, is_count=costs is None)
        if epsilon is not None and not 1e-9 <= as_amount(epsilon, "epsilon") < 1:
            raise SubmodsumError(f"epsilon is {epsilon}, but must lie between 0 and 1.")
        stop = stop or _natural_stop(mixture, is_count=costs is None)
        if stop not in _LEAST_GAIN:
            raise unknown_choice("stop", stop, _LEAST_GAIN)

        is_candidate = np.full(n, candidates is None)
        if candidates is not None:
            is_candidate[as_set(candidates, n, "candidates")] = True
        held = NO_ITEMS
        if initial is not None:
            is_candidate[held := as_set(initial, n, "initial")] = False
        if mixture.excluded:
            is_candidate[list(mixture.excluded)] = False
        if not isinstance(limits, GroupLimits | None):
            raise SubmodsumError(
                f"limits is {limits!r:.60}, but must be one GroupLimits(groups, at_most). For "
                "several kinds of group, give it the members of each group."
            )
        limit_groups, capacities, amounts = (
            (NO_GROUPS, np.zeros(0), np.zeros(n))
            if limits is None
            else limits.checked(n, mixture.labels, held)
        )
        if costs is not None:
            costs = as_numbers(costs, "costs", n, labels=mixture.labels).copy()
        return cls(
            function=mixture,
            budget=budget * (1 + ROUNDING),
            costs=np.ones(n) if costs is None else costs,
            initial=held,
            is_candidate=is_candidate,
            groups=mixture.all_synergies
            if groups is None
            else Groups.of(groups, n, labels=mixture.labels),
            limit_groups=limit_groups,
            limit_capacities=capacities * (1 + ROUNDING),
            limit_amounts=amounts,
            least_gain=_LEAST_GAIN[stop],
            seed=as_count(seed, "seed", 0),
            effort=as_amount(effort, "effort"),
            good_enough=float(good_enough),
            epsilon=epsilon,
        )

    @property
    def n(self) -> int:
        return self.function.n

    @cached_property
    def has_equal_costs(self) -> bool:
        return not self.n or not np.count_nonzero(self.costs != self.costs[0])

    @cached_property
    def capacity(self) -> int:
        """The most items that a set can hold, with the initial ones."""
        if self.has_equal_costs and self.n and self.costs[0] == 1:
            return min(int(self.budget), self.n) + len(self.initial)
        cheapest_first = np.sort(self.costs).cumsum()
        return int(np.searchsorted(cheapest_first, self.budget, "right")) + len(self.initial)

    @property
    def capacity_ahead(self) -> int:
        """With room for up to `capacity` more items of a group, which local search tries out."""
        return min(2 * self.capacity, self.n) if len(self.groups) else self.capacity

    @property
    def is_plain(self) -> bool:
        """Whether the budget is a count of items, and the only constraint."""
        return self.has_equal_costs and not len(self.limit_groups)

    @property
    def free(self) -> np.ndarray:
        """The candidates that the budget can pay for."""
        return np.flatnonzero(self.is_candidate & (self.costs <= self.budget))

    @property
    def prices(self) -> np.ndarray:
        """The costs, but above 0, so that gains can be divided by them."""
        return np.maximum(self.costs, 1e-12 * self.budget)

    @property
    def can_lead_on(self) -> bool:
        return _can_lead_on(self.function)

    def among(self, items: np.ndarray) -> Problem:
        """The same problem with these candidates alone."""
        is_candidate = np.zeros(self.n, bool)
        is_candidate[items] = True
        return replace(self, is_candidate=is_candidate)

    def within_limits(self, items: np.ndarray) -> np.ndarray:
        """Those that break no limit on their own."""
        groups = self.limit_groups
        is_over = self.limit_amounts[groups.members] > self.limit_capacities[groups.owners]
        return np.setdiff1d(items, groups.members[is_over])

    def refuse_limits(self, method: str) -> None:
        if len(self.limit_groups):
            raise SubmodsumError(f'The method "{method}" takes no limits. Use "lazy" or "local".')

    def start(self) -> LinkedState:
        """A state that holds the initial items."""
        state = self.function.link(self.capacity)
        state.add_all(self.initial)
        return state

    def found(self, items: np.ndarray) -> Found:
        """Items, with the gain of each in that order."""
        return Found(items, self.start().add_all(items))

    def selection(self, found: Found, method: str) -> Selection:
        function, items = self.function, found.items.tolist()
        whole = np.concatenate([self.initial, found.items])
        whole.sort()
        bound: Any = found.upper_bound
        if bound is None and function.is_monotone and function.is_submodular:
            bound = partial(self._upper_bound, found.items)
        return Selection(
            items=items,
            gains=found.gains.tolist(),
            value=float(function.value(whole)),
            cost=float(self.costs[found.items].sum()),
            method=method,
            labels=items.copy() if function.labels is None else [function.labels[i] for i in items],
            bound=bound,
        )

    def _upper_bound(self, items: np.ndarray) -> float:
        free, groups, caps = self.free, self.limit_groups, None
        budget = self.budget
        if self.has_equal_costs and len(free):
            budget = (self.capacity - len(self.initial)) * self.costs[0]
            if len(groups) and groups.are_disjoint() and (self.limit_amounts == 1).all():
                caps = caps_of(groups, self.limit_capacities, self.n, free)
        added = least_bound(self.start(), items, free, self.costs[free], budget, caps)
        return self.function.value(self.initial) + added


def check_budget(budget: float, is_count: bool) -> None:
    if not isinstance(budget, numbers.Real) or not 0 < float(budget) < math.inf:
        raise SubmodsumError(f"The budget is {budget!r}, but must be a finite number above 0.")
    if is_count and budget % 1:
        raise SubmodsumError(
            f"The budget is {budget}, but without costs it counts items. Give a whole number."
        )


def _natural_stop(mixture: Mixture, is_count: bool) -> Stop:
    if mixture.fills_budget:
        return "never"
    return "negative" if is_count or _can_lead_on(mixture) else "zero"


def _can_lead_on(mixture: Mixture) -> bool:
    """Whether a gain of 0 may be worth paying for, as it can lead to others."""
    return any(not term.is_submodular and term.synergies is None for term in mixture.terms)
