"""One pass over the items, with a set for each guess at the optimum (sieve streaming).

A sieve takes an item whose gain per cost reaches its threshold. For a monotone submodular function
the best sieve reaches 1/2 - epsilon of the optimum, or 1/3 - epsilon under costs.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.groups import NO_ITEMS
from submodsum.functions.handles import add, gain
from submodsum.functions.state import python_errors
from submodsum.jit import compiled_in_place
from submodsum.optimize.greedy import lazy_greedy
from submodsum.optimize.problem import Found, Problem

EPSILON = 0.1


def sieve_streaming(problem: Problem) -> Found:
    sieves = Sieves()
    sieves.pour(problem)
    return sieves.best(problem)


@dataclass
class _Sieve:
    items: np.ndarray = field(default_factory=NO_ITEMS.copy)
    value: float = 0.0
    has_overflowed: bool = False


@dataclass
class Sieves:
    """Sieve k has the threshold (1 + epsilon) ** k. Values are over that of the initial items."""

    sieves: dict[int, _Sieve] = field(default_factory=dict)
    best_single: np.ndarray = field(default_factory=NO_ITEMS.copy)
    favourites: np.ndarray = field(default_factory=NO_ITEMS.copy)  # further items to keep
    highest_worth: float = 0.0
    bound: float = 0.0

    def pour(self, problem: Problem) -> None:
        """Show the candidates to every sieve. The items kept so far must not be among them."""
        problem.refuse_limits("sieve")
        if not problem.function.is_submodular or problem.function.fills_budget:
            raise SubmodsumError(
                f"Sieves need gains that are above 0 and never grow, unlike those of "
                f'{problem.function!r}. Use "lazy" or "local".'
            )
        contenders = np.append(self.best_single, problem.free)
        singles, prices = problem.start().gains(contenders), problem.prices
        if singles.max(initial=0) <= 0:
            return
        worths = singles / prices[contenders]
        new = slice(len(self.best_single), None)
        self.best_single = contenders[[singles.argmax()]]
        self.highest_worth = max(self.highest_worth, worths.max())
        self.bound = self.highest_worth * problem.budget

        base = 1 + (problem.epsilon or EPSILON)
        reached = max([singles.max(), *(sieve.value for sieve in self.sieves.values())])
        level, kept = math.floor(math.log(self.highest_worth, base)), {}
        # The optimum is above what is reached, so thresholds far below that are of no use.
        while base ** (level + 1) >= reached / (2 * problem.budget):
            sieve = kept[level] = self.sieves.get(level, _Sieve())
            _fill(sieve, problem, contenders[new][worths[new] >= base**level], prices, base**level)
            reached = max(reached, sieve.value)
            if not sieve.has_overflowed:
                self.bound = min(self.bound, sieve.value + base**level * problem.budget)
            level -= 1
        # A sieve that is dropped may hold the best set so far.
        best = max(self.sieves.items(), key=lambda entry: entry[1].value, default=None)
        self.sieves = kept if best is None else dict([best]) | kept

    def kept(self) -> np.ndarray:
        held = [self.best_single, self.favourites, *(sieve.items for sieve in self.sieves.values())]
        return np.unique(np.concatenate(held))

    def renumber(self) -> None:
        """Number the items by their place among `kept()`."""
        kept = self.kept()
        self.best_single = np.searchsorted(kept, self.best_single)
        self.favourites = np.searchsorted(kept, self.favourites)
        for sieve in self.sieves.values():
            sieve.items = np.searchsorted(kept, sieve.items)

    def best(self, problem: Problem) -> Found:
        """The best sieve, or greedy among all that the sieves kept, which is mostly better."""
        answers = [lazy_greedy(problem.among(self.kept()))]
        answers += [problem.found(sieve.items) for sieve in self.sieves.values()]
        return max(answers, key=lambda found: found.gains.sum())


def _fill(
    sieve: _Sieve, problem: Problem, items: np.ndarray, prices: np.ndarray, threshold: float
) -> None:
    room = problem.budget - problem.costs[sieve.items].sum()
    fitting = items[problem.costs[items] <= room]
    sieve.has_overflowed |= len(fitting) < len(items)
    if len(fitting):
        state, gains = problem.start(), np.zeros(len(fitting))
        held = state.add_all(sieve.items).sum()
        with python_errors():
            sieve.has_overflowed |= _sift(
                state.handle, fitting, problem.costs, prices, threshold, room, gains
            )
        sieve.items, sieve.value = np.append(sieve.items, fitting[gains > 0]), held + gains.sum()


@compiled_in_place
def _sift(
    state: int,
    items: np.ndarray,
    costs: np.ndarray,
    prices: np.ndarray,
    threshold: float,
    room: float,
    gains: np.ndarray,
) -> bool:
    """Leave the gains of the items that are taken, and tell whether any did not fit."""
    has_overflowed = False
    for k, item in enumerate(items):
        if costs[item] > room:
            has_overflowed = True
            continue
        gained = gain(state, item)
        if gained >= threshold * prices[item]:
            add(state, item)
            gains[k] = gained
            room -= costs[item]
    return has_overflowed
