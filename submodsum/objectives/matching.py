"""How well a summary matches, one to one, the summaries that people might make."""

from typing import NamedTuple

import numpy as np

from submodsum.functions.base import CompiledFunction
from submodsum.functions.members import append, discard, empty_list, listed
from submodsum.functions.state import LinkedState, link_compiled
from submodsum.jit import inlined, inner
from submodsum.objectives.terms import Terms

DRAWN_UNITS = 4096  # in all the drawn summaries together, so a gain costs the same at any length
WHOLE = 27720  # an IoU of 1. Whole numbers keep ties exact, and this one divides by 1 to 12
NOBODY = UNKNOWN = -1
UNDO_STEPS = 256


def expected_matching(terms: Terms, chances: np.ndarray, budget: float) -> "ExpectedMatching":
    """Against summaries of this length whose units are drawn in proportion to `chances`.

    Each takes one unit from every stretch of equal chance, as people go through the whole video.
    """
    shares = chances / chances.sum()
    size = int(np.clip(round(budget / (shares @ terms.costs)), 1, DRAWN_UNITS))
    count = DRAWN_UNITS // size
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(count), (size, 1)), axis=1).T
    places = (np.arange(size) + (turns + 0.5) / count) / size
    drawn = np.searchsorted(shares.cumsum(), places).clip(max=len(shares) - 1)
    kind_of = terms.kinds[0]
    overlap = terms.overlap(np.arange(len(terms.kinds[1])), kind_of[drawn.ravel()])
    return ExpectedMatching(overlap, kind_of, size)


class ExpectedMatching(CompiledFunction):
    """f(X) = the mean, over some summaries, of the weight of their best matching with X.

    Item i weighs `overlap[kind_of[i], j]`, from 0 to 1, with unit j. The columns hold one summary
    of `size` units after the other. Unlike facility location, an item serves one unit of each, so
    what people pick three times is worth picking three times.

    >>> ExpectedMatching(np.array([[1, 1, 1, 0], [0, 0, 0, 1]]), np.array([0, 0, 1]), 2)([0, 1])
    1.5
    """

    is_submodular = is_monotone = True

    def __init__(self, overlap: np.ndarray, kind_of: np.ndarray, size: int) -> None:
        self._offers = np.rint(overlap * WHOLE).astype(np.int16)
        self._kind_of, self._size = kind_of.astype(np.int64), size
        self.n, self._n_draws = len(kind_of), overlap.shape[1]

    def value(self, chosen: np.ndarray) -> float:
        from scipy.optimize import linear_sum_assignment

        offers = self._offers[self._kind_of[chosen]]
        tables = np.hsplit(offers, offers.shape[1] // self._size)
        total = sum(int(table[linear_sum_assignment(table, True)].sum()) for table in tables)
        return total / (WHOLE * len(tables))

    def gain_work(self, capacity: int) -> float:
        return self._n_draws

    def link(self, capacity: int) -> LinkedState:
        width = self._offers.shape[1]
        fields = _Market(
            self._offers,
            self._kind_of,
            self._size,
            prices=np.zeros(width, np.int16),
            owners=np.full(width, NOBODY),
            fallbacks=np.full(width, NOBODY),
            chosen=empty_list(capacity),
            is_matched=np.zeros(self.n, bool),
            gains=np.full(len(self._offers), UNKNOWN),
            earlier=np.empty((3 * UNDO_STEPS, width), np.int32),
            n_earlier=np.zeros(1, np.int64),
        )
        return link_compiled(self.n, fields)


class _Market(NamedTuple):
    """A unit's price is what its summary's best matching would lose without it.

    So a newcomer gains the most that its weight exceeds a price by. The owner whom it displaces
    moves to that unit's fallback, and so on, until one takes a free unit or drops out.
    """

    offers: np.ndarray
    kind_of: np.ndarray
    size: int
    prices: np.ndarray
    owners: np.ndarray
    fallbacks: np.ndarray
    chosen: np.ndarray
    is_matched: np.ndarray  # scratch
    gains: np.ndarray  # by kind, since the last change
    earlier: np.ndarray  # rows of prices, owners and fallbacks before the latest additions
    n_earlier: np.ndarray

    def gain(self, item: int) -> float:
        kind = self.kind_of[item]
        if self.gains[kind] == UNKNOWN:
            total = 0
            for first in range(0, len(self.prices), self.size):
                total += _best_profit(self, item, first)
            self.gains[kind] = total
        return self.gains[kind] * self.size / (WHOLE * len(self.prices))

    def add(self, item: int) -> None:
        row = self.chosen[0] % UNDO_STEPS * 3
        for unit in range(len(self.prices)):
            self.earlier[row, unit] = self.prices[unit]
            self.earlier[row + 1, unit] = self.owners[unit]
            self.earlier[row + 2, unit] = self.fallbacks[unit]
        self.n_earlier[0] = min(self.n_earlier[0] + 1, UNDO_STEPS)
        append(self.chosen, item)
        self.gains[:] = UNKNOWN
        for first in range(0, len(self.prices), self.size):
            profit = _best_profit(self, item, first)
            if profit > 0:
                _move_in(self, item, _unit_at(self, item, first, profit), first)

    def remove(self, item: int) -> None:
        can_undo = self.n_earlier[0] > 0 and self.chosen[self.chosen[0]] == item
        discard(self.chosen, item)
        self.gains[:] = UNKNOWN
        self.n_earlier[0] = self.n_earlier[0] - 1 if can_undo else 0
        if can_undo:  # searches mostly take back their last steps
            row = self.chosen[0] % UNDO_STEPS * 3
            for unit in range(len(self.prices)):
                self.prices[unit] = self.earlier[row, unit]
                self.owners[unit] = self.earlier[row + 1, unit]
                self.fallbacks[unit] = self.earlier[row + 2, unit]
            return
        for first in range(0, len(self.prices), self.size):
            for unit in range(first, first + self.size):
                if self.owners[unit] == item:
                    self.owners[unit] = NOBODY
                    _set_prices(self, first)
                    _fill_vacancy(self, first)


@inlined
def _best_profit(market: _Market, item: int, first: int) -> int:
    offers = market.offers[market.kind_of[item], first : first + market.size]
    prices = market.prices[first : first + market.size]
    best = np.int32(0)
    for unit in range(len(prices)):
        best = max(best, np.int32(np.int32(offers[unit]) - np.int32(prices[unit])))
    return int(best)


@inlined
def _unit_at(market: _Market, item: int, first: int, profit: int) -> int:
    unit = first
    while market.offers[market.kind_of[item], unit] - market.prices[unit] != profit:
        unit += 1
    return unit


@inner
def _move_in(market: _Market, item: int, unit: int, first: int) -> None:
    while unit != NOBODY:
        item, market.owners[unit] = market.owners[unit], item
        unit = market.fallbacks[unit]
    _set_prices(market, first)


@inner
def _set_prices(market: _Market, first: int) -> None:
    """Start at each owner's whole weight, and take off what it could earn elsewhere."""
    for unit in range(first, first + market.size):
        owner = market.owners[unit]
        market.prices[unit] = 0 if owner == NOBODY else market.offers[market.kind_of[owner], unit]
        market.fallbacks[unit] = NOBODY
    has_changed = True
    while has_changed:
        has_changed = False
        for unit in range(first, first + market.size):
            owner = market.owners[unit]
            if owner != NOBODY:
                profit = _best_profit(market, owner, first)
                price = market.offers[market.kind_of[owner], unit] - profit
                if price < market.prices[unit]:
                    market.fallbacks[unit] = _unit_at(market, owner, first, profit)
                    market.prices[unit] = price
                    has_changed = True


@inner
def _fill_vacancy(market: _Market, first: int) -> None:
    """One chain of moves restores the best matching: from a price below 0, or an idle item."""
    best, best_item, best_unit = 0, NOBODY, NOBODY
    for item in listed(market.chosen):
        market.is_matched[item] = False
    for unit in range(first, first + market.size):
        if market.owners[unit] != NOBODY:
            market.is_matched[market.owners[unit]] = True
        if -market.prices[unit] > best:
            best, best_unit = -market.prices[unit], unit
    for item in listed(market.chosen):
        profit = 0 if market.is_matched[item] else _best_profit(market, item, first)
        if profit > best:
            best, best_item, best_unit = profit, item, _unit_at(market, item, first, profit)
    if best:
        _move_in(market, best_item, best_unit, first)
