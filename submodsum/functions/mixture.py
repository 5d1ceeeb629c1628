"""The weighted sums of functions that `+` and `*` build."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.base import CompiledFunction, SetFunction
from submodsum.functions.custom import as_function
from submodsum.functions.groups import NO_GROUPS, Groups
from submodsum.functions.handles import add, add_gains_to, gain, remove
from submodsum.functions.labels import common_labels
from submodsum.functions.linear import Programme
from submodsum.functions.state import LinkedState, link_compiled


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
        self.labels = common_labels([function.labels for function in functions])
        all_weights: list[float] = []
        all_terms: list[SetFunction] = []
        for factor, f in zip(factors, functions, strict=True):
            self.excluded |= f.excluded
            if factor > 0:
                shares, parts = (f.weights, f.terms) if isinstance(f, Mixture) else ([1.0], [f])
                all_weights += [factor * share for share in shares]
                all_terms += parts
                self.fills_budget |= f.fills_budget
        self.weights: tuple[float, ...] = tuple(all_weights)
        self.terms: tuple[SetFunction, ...] = tuple(all_terms)
        self.is_submodular = self.is_monotone = self.is_modular = self.starts_blind = True
        for term in all_terms:
            self.is_submodular &= term.is_submodular
            self.is_monotone &= term.is_monotone
            self.is_modular &= term.is_modular
            self.starts_blind &= term.starts_blind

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

    def summed_gain_bounds(self) -> np.ndarray | None:
        total = np.zeros(self.n)
        for weight, term in zip(self.weights, self.terms, strict=True):
            if term.gain_bounds is None:
                return None
            total += weight * term.gain_bounds
        return total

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
