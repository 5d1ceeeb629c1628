"""The contract of a set function, and the weighted mixtures that `+` and `*` build."""

from __future__ import annotations

import copy
import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions.checks import as_set
from submodsum.functions.groups import NO_GROUPS, Groups
from submodsum.functions.handles import add, add_gains_to, gain, remove
from submodsum.functions.labels import Labels, common_labels
from submodsum.functions.linear import Choices, Programme
from submodsum.functions.state import (
    EvaluatingState,
    LinkedState,
    State,
    link_compiled,
    link_python,
)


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

        mixture = Mixture([self])
        bests = [best_values(term, [budget], costs)[0] for term in mixture.terms]
        weights = [
            w / best if best > 0 else 0 for w, best in zip(mixture.weights, bests, strict=True)
        ]
        return Mixture(mixture.terms, weights, n=self.n).changed(labels=self.labels)

    def __add__(self, other: Any) -> Mixture:
        if isinstance(other, numbers.Real):
            return Mixture([self]) if other == 0 else NotImplemented  # `sum` starts at 0
        return Mixture([self, other])

    def __radd__(self, other: Any) -> Mixture:
        return self + other if isinstance(other, numbers.Real) else Mixture([other, self])

    def __mul__(self, weight: float) -> Mixture:
        return Mixture([self], [weight]) if isinstance(weight, numbers.Real) else NotImplemented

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


class Custom(SetFunction):
    """A set function from any callable.

    >>> Custom(lambda items: len(items) ** 0.5, n=9, is_submodular=True)([1, 2, 5, 7])
    2.0
    """

    def __init__(
        self,
        value: Callable[[list[int]], float],
        n: int,
        is_submodular: bool = False,
        is_monotone: bool = False,
    ) -> None:
        self._value, self.n = value, n
        self.is_submodular, self.is_monotone = is_submodular, is_monotone

    def __call__(self, items: Iterable[int]) -> float:
        return float(self._value([int(item) for item in items]))

    def start(self) -> State:
        return getattr(self._value, "start", super().start)()


def as_function(function: Any) -> SetFunction:
    """Accept any object that has `n` and `__call__`, whether or not it inherits from ours."""
    if not (callable(function) and hasattr(function, "n")):
        raise SubmodsumError(
            f"A {type(function).__name__} is not a set function, which needs `n` and `__call__`. "
            "Wrap a plain function as Custom(function, n)."
        )
    if isinstance(function, SetFunction):
        return function
    declared = (getattr(function, name, False) for name in ("is_submodular", "is_monotone"))
    return Custom(function, function.n, *declared)


class Mixture(CompiledFunction):
    """The sum of weight * term. It is flat: mixtures among the terms are spread out.

    Weights are not negative, and terms of weight 0 are dropped.
    """

    def __init__(
        self, terms: Iterable[Any], weights: Iterable[float] | None = None, n: int | None = None
    ) -> None:
        functions = [as_function(term) for term in terms]
        factors = [1.0] * len(functions) if weights is None else [float(w) for w in weights]
        if len(factors) != len(functions) or not all(0 <= w < math.inf for w in factors):
            raise SubmodsumError(
                f"A mixture of {len(functions)} terms needs as many weights, finite and not "
                f"negative, but got {factors}. For a penalty, add Modular(-penalties)."
            )
        sizes = {function.n for function in functions} | ({n} if n is not None else set())
        if len(sizes) != 1:
            raise SubmodsumError(f"A mixture needs terms over the same items, but got {functions}.")
        (self.n,) = sizes
        pairs: list[tuple[float, SetFunction]] = []
        for factor, f in zip(factors, functions, strict=True):
            inner = zip(f.weights, f.terms, strict=True) if isinstance(f, Mixture) else [(1.0, f)]
            pairs += [(factor * weight, term) for weight, term in inner if factor > 0]
        weighted = [f for factor, f in zip(factors, functions, strict=True) if factor > 0]
        self.weights: tuple[float, ...] = tuple(weight for weight, _ in pairs)
        self.terms: tuple[SetFunction, ...] = tuple(term for _, term in pairs)
        for name in ("is_submodular", "is_monotone", "is_modular", "starts_blind"):
            setattr(self, name, all(map(attrgetter(name), self.terms)))
        self.fills_budget = any(f.fills_budget for f in weighted)
        self.labels = common_labels(function.labels for function in functions)
        self.excluded = frozenset().union(*(function.excluded for function in functions))

    def value(self, chosen: np.ndarray) -> float:
        return sum(
            weight
            * (term.value(chosen) if isinstance(term, CompiledFunction) else term(chosen.tolist()))
            for weight, term in zip(self.weights, self.terms, strict=True)
        )

    def gain_work(self, capacity: int) -> float:
        return sum(term.gain_work(capacity) for term in self.terms)

    def link(self, capacity: int) -> LinkedState:
        parts = [term.link(capacity) for term in self.terms]
        return parts[0] if self.weights == (1.0,) else link_sum(self.n, parts, self.weights)

    @property
    def is_compiled(self) -> bool:
        return all(term.is_compiled for term in self.terms)

    @cached_property
    def all_synergies(self) -> Groups:
        """The groups that any of the terms declares."""
        groups = NO_GROUPS
        for term in self.terms:
            if term.synergies is not None:
                declared = Groups.of(term.synergies, self.n, "synergies")
                groups = groups.followed_by(declared) if len(groups) else declared
        return groups

    def split(self, belongs: Callable[[SetFunction], bool]) -> tuple[Mixture, Mixture]:
        """The terms that pass a test, and the rest."""
        passes = [belongs(term) for term in self.terms]
        if all(passes):
            return self, Mixture([], n=self.n)
        inside = np.multiply(self.weights, passes)
        outside = np.subtract(self.weights, inside)
        return Mixture(self.terms, inside, self.n), Mixture(self.terms, outside, self.n)

    def write_linear_form(self, programme: Programme, weight: float) -> None:
        for own_weight, term in zip(self.weights, self.terms, strict=True):
            term.write_linear_form(programme, weight * own_weight)

    def __repr__(self) -> str:
        parts = (f"{w:g} * {term!r}" for w, term in zip(self.weights, self.terms, strict=True))
        return " + ".join(parts) or f"Mixture([], n={self.n})"


def link_sum(n: int, parts: list[LinkedState], weights: Iterable[float]) -> LinkedState:
    """The state of a weighted sum of states."""
    handles = np.array([part.handle for part in parts], np.int64)
    return link_compiled(n, _Sum(handles, np.asarray(weights, float)), parts)


class _Sum(NamedTuple):
    parts: np.ndarray
    weights: np.ndarray

    def gain(self, item: int) -> float:
        total = 0.0
        for k in range(len(self.parts)):
            total += self.weights[k] * gain(self.parts[k], item)
        return total

    def add_gains_to(self, weight: float, items: np.ndarray, totals: np.ndarray) -> None:
        for k in range(len(self.parts)):
            add_gains_to(self.parts[k], weight * self.weights[k], items, totals)

    def add(self, item: int) -> None:
        for k in range(len(self.parts)):
            add(self.parts[k], item)

    def remove(self, item: int) -> None:
        for k in range(len(self.parts)):
            remove(self.parts[k], item)
