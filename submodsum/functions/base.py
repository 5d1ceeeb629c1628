"""The contract of a set function."""

from __future__ import annotations

import copy
import numbers
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_set
from submodsum.functions.groups import Groups
from submodsum.functions.labels import Labels
from submodsum.functions.linear import Choices, Programme
from submodsum.functions.state import (
    EvaluatingState,
    LinkedState,
    State,
    link_python,
)

if TYPE_CHECKING:
    from submodsum.functions.mixture import Mixture


class Context(NamedTuple):
    """What a set is judged against. Weights scale the similarities to these items."""

    query: np.ndarray | None
    private: np.ndarray
    query_weight: float
    private_weight: float


class SetFunction(ABC):
    """A value for each subset of the items 0 to n - 1. It never changes, so runs can share it.

    `n` and `__call__` are enough. Optimizers trust what it declares, and assume nothing else.

    >>> class Distinct(SetFunction):
    ...     n, is_submodular, is_monotone = 3, True, True
    ...     def __call__(self, items):
    ...         return len({"aab"[i] for i in items})
    >>> (2 * Distinct())([0, 1, 2])
    4.0
    """

    n: int
    is_submodular: bool = False
    """No item's gain grows as other items are chosen."""
    is_monotone: bool = False
    """No gain is negative."""
    is_modular: bool = False
    """No item's gain depends on what else is chosen."""
    fills_budget: bool = False
    """The budget is a size to reach even at a loss, since the best sets are trivially small."""
    synergies: Groups | None = None
    """Groups such that an item's gain grows only when another item of its group is chosen."""
    labels: Labels = None
    """The user's own name for each item."""
    excluded: frozenset[int] = frozenset()
    """Items that are never chosen, such as a query. The declarations hold for the others."""
    starts_blind: bool = False
    """All single items are worth the same, so greedy's first choice is arbitrary."""
    gain_bounds: np.ndarray | None = None
    """What no gain of each item exceeds, if that is known without a pass over the data."""

    __array_ufunc__ = None  # makes `numpy.float64(2) * f` a Mixture, and not an array

    @abstractmethod
    def __call__(self, items: Any) -> float:
        """The value of a set, which is given as a list of indices."""

    def start(self) -> State:
        """A state for the empty set. Override it where gains are quicker than two values."""
        return EvaluatingState(self)

    def gain_work(self, capacity: int) -> float:
        """About how many numbers a gain reads after a swap, which tells "auto" what is quick."""
        return 1

    def link(self, capacity: int) -> LinkedState:
        """A state for the optimizers, which will hold at most `capacity` items at a time."""
        return link_python(self.n, self.start, repr(self))

    @property
    def is_compiled(self) -> bool:
        return False

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        """Add `weight` times this function to an integer programme, for the exact method."""
        raise SubmodsumError(
            f'{self!r} has no linear form, which the exact method needs. Use method="local".'
        )

    def choices(self, costs: np.ndarray) -> Choices | None:
        """The function as a multiple-choice knapsack, if it is one."""
        return None

    def informed(self, context: Context) -> SetFunction | None:
        """The closed form of I(X; query | private), if the function's family has one."""
        return None

    def changed(self, **attributes: Any) -> Self:
        """A copy that shares its data, and differs in these attributes."""
        twin = copy.copy(self)
        vars(twin).update(attributes)
        return twin

    def with_labels(self, labels: Iterable[Any]) -> Self:
        """The same function with a name for each item, which results give as `labels`."""
        names = list(labels)
        if len(names) != self.n:
            raise SubmodsumError(f"There are {len(names)} labels for {self.n} items.")
        return self.changed(labels=names)

    def items_of(self, labels: Iterable[Any]) -> list[int]:
        """The indices of the items that have these labels."""
        index = {label: item for item, label in enumerate(self.labels or range(self.n))}
        if len(index) < self.n:
            raise SubmodsumError("Several items share a label, so give their indices instead.")
        try:
            return [index[label] for label in labels]
        except KeyError as error:
            raise SubmodsumError(f"No item has the label {error.args[0]!r}.") from error

    def normalized(self, budget: float, costs: ArrayLike | None = None) -> Mixture:
        """Divide each term by the best that it reaches alone, so that weights are comparable.

        A term whose best is 0 is dropped.
        """
        from submodsum.optimize.best_value import best_values  # the one look up the layers

        mixture = _mixture([self])
        bests = [best_values(term, [budget], costs)[0] for term in mixture.terms]
        weights = [
            w / best if best > 0 else 0 for w, best in zip(mixture.weights, bests, strict=True)
        ]
        return _mixture(mixture.terms, weights, self.n).changed(labels=self.labels)

    def __add__(self, other: Any) -> Mixture:
        if isinstance(other, numbers.Real):
            return _mixture([self]) if other == 0 else NotImplemented  # `sum` starts at 0
        return _mixture([self, other])

    def __radd__(self, other: Any) -> Mixture:
        return self + other if isinstance(other, numbers.Real) else _mixture([other, self])

    def __mul__(self, weight: float) -> Mixture:
        return _mixture([self], [weight]) if isinstance(weight, numbers.Real) else NotImplemented

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Mixture:
        return self * (1 / divisor)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(n={self.n})"


class CompiledFunction(SetFunction):
    """A function whose state is compiled: it gives `value` and `link`."""

    def __call__(self, items: Iterable[int]) -> float:
        return float(self.value(as_set(items, self.n)))

    @abstractmethod
    def value(self, chosen: np.ndarray) -> float:
        """The definition, for checked items in ascending order."""

    @abstractmethod
    def link(self, capacity: int) -> LinkedState: ...

    def start(self) -> LinkedState:
        return self.link(self.n)

    @property
    def is_compiled(self) -> bool:
        return True


def _mixture(*arguments: Any) -> Mixture:
    from submodsum.functions.mixture import Mixture  # which is a set function itself

    return Mixture(*arguments)
