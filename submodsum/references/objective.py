"""The mixture of normalized terms at one summary length, and what it makes of any weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from submodsum.functions.base import SetFunction
from submodsum.functions.mixture import Mixture
from submodsum.metrics.annotated import TERM_OF, measure_all
from submodsum.objectives.terms import Terms
from submodsum.optimize.reweighting import Reweighting

# Greedy errs most on short videos, where exchanges also cost least. This is divided by the units.
SMALL_VIDEO_EFFORT = 0.8
STRAY_ROUNDS = 3


class Objective:
    """A term whose best at this length is 0 is dropped. Weights follow the order of `names`."""

    def __init__(
        self,
        terms: Terms,
        functions: Mapping[str, SetFunction],
        budget: float,
        candidates: np.ndarray,
        seed: int,
    ) -> None:
        self.terms, self.budget, self.candidates, self.seed = terms, budget, candidates, seed
        bests = {name: terms.bests(function, [budget])[0] for name, function in functions.items()}
        self.names = [name for name, best in bests.items() if best > 0]
        self.functions = [functions[name] for name in self.names]
        self.bests = np.array([bests[name] for name in self.names])
        self._found = np.zeros((1, len(self.names)))  # the shares of every summary so far

    @cached_property
    def search(self) -> Reweighting:
        return Reweighting(
            self.functions,
            self.budget,
            self.terms.costs,
            seed=self.seed,
            candidates=self.candidates,
        )

    def mixture(self, weights: np.ndarray) -> Mixture:
        return Mixture(self.functions, weights / self.bests)

    def solve(self, weights: np.ndarray, effort: float = 0.0, **options: Any) -> Solution:
        effort += SMALL_VIDEO_EFFORT / len(self.terms.costs)
        barred, solutions = None, []
        for _ in range(STRAY_ROUNDS):
            found, values = self.search.solve(
                weights / self.bests, effort, barred=barred, **options
            )
            if len(units := self._without_stray_units(found)) < len(found):
                values = np.array([function(units.tolist()) for function in self.functions])
            self._found = np.concatenate([self._found, [values / self.bests]])
            solutions.append(Solution(self, weights, units, self._found[-1].copy()))
            if len(units) == len(found):
                break
            strays = np.setdiff1d(found, units)  # whose room may now go to others
            barred = strays if barred is None else np.append(barred, strays)
        return max(solutions, key=lambda solution: solution.value)

    def best_known(self, weights: np.ndarray) -> float:
        """The most that any summary found so far is worth under these weights."""
        return float((self._found @ weights).max())

    def _without_stray_units(self, units: np.ndarray) -> np.ndarray:
        """A unit rated 0 stays only if a better part of its event is there too."""
        annotation = self.terms.annotation
        is_rated = annotation.ratings[units] > 0
        if is_rated.all():
            return units
        events = annotation.event_of[units] + 1
        has_better_part = np.bincount(events, is_rated)[events] > 0
        has_company = np.bincount(events)[events] > 1
        return units[has_better_part | (self.terms.events_by_name & has_company)]

    def scores(self, solutions: list[Solution]) -> np.ndarray:
        """What the weight search compares, from 0 to 1: the measures, and terms that have none."""
        measures = measure_all(
            [s.units for s in solutions], self.terms, [self.budget] * len(solutions)
        )
        unmeasured = [name not in TERM_OF.values() for name in self.names]
        return np.column_stack(
            [
                np.array([list(row.values()) for row in measures]) / 100,
                np.array([solution.shares[unmeasured] for solution in solutions]),
            ]
        )


@dataclass(frozen=True, eq=False)
class Solution:
    """Units that were chosen for some weights. `shares` are their normalized terms."""

    objective: Objective
    weights: np.ndarray
    units: np.ndarray
    shares: np.ndarray

    @property
    def named_weights(self) -> dict[str, float]:
        return dict(zip(self.objective.names, self.weights.tolist(), strict=True))

    @property
    def value(self) -> float:
        return float(self.weights @ self.shares)

    @cached_property
    def length(self) -> float:
        return float(self.objective.terms.annotation.timeline.durations[self.units].sum())

    @property
    def quality(self) -> float:
        """Its share of the best value that is known for its weights and length."""
        best = self.objective.best_known(self.weights)
        return self.value / best if best > 0 else 1.0
