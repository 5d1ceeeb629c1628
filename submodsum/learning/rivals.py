"""Loss-augmented inference: the summaries that a mixture most wrongly prefers to the references."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from submodsum.functions.base import Mixture
from submodsum.jit import compiled_in_place
from submodsum.learning.examples import Example
from submodsum.learning.losses import Loss, LossChoice
from submodsum.optimize.basket import Basket, keep_first
from submodsum.optimize.greedy import choose_greedily, searching_by_groups
from submodsum.optimize.problem import ROUNDING


class Rivals(NamedTuple):
    """A row for each of some references: its number, and how its rival compares with it."""

    references: np.ndarray
    losses: np.ndarray
    leads: np.ndarray  # by term: the rival's value minus the reference's


class Contest:
    """The references of one example, each held against the summaries of its own length."""

    def __init__(
        self, example: Example, names: Sequence[str], loss: LossChoice, against: str
    ) -> None:
        self.example, self.against = example, against
        self.references = (
            [example.merged_reference()] if against == "merged" else example.references
        )
        self.loss = Loss(loss, example, self.references)
        self._terms = [Mixture([example.terms[name]]) for name in names]
        self._lengths = [example.room_of(reference) for reference in self.references]
        self._values = self.values(self.references)

    def values(self, summaries: Sequence[np.ndarray]) -> np.ndarray:
        """A row for each summary, with a column for each term."""
        return np.array([[term.value(items) for term in self._terms] for items in summaries], float)

    def judge(self, weights: Mapping[str, float]) -> float:
        """The loss of the mixture's own summary."""
        losses = self._losses(weights)
        return float(losses.min() if self.against == "nearest" else losses.mean())

    def _losses(self, weights: Mapping[str, float]) -> np.ndarray:
        summary = self.example.best(self.example.mixture(weights))
        return self.loss([summary] * len(self.references), range(len(self.references)))

    def rivals(self, weights: Mapping[str, float]) -> Rivals:
        """For each reference that counts, the summary with the highest sum of value and loss."""
        numbers = np.arange(len(self.references))
        if self.against == "nearest":
            numbers = numbers[[self._losses(weights).argmin()]]
        loss, set_reference = self.loss.for_search()
        problem = self.example.problem(self.example.mixture(weights) + loss, max(self._lengths))
        found: dict[float, int] = {}
        summaries: list[np.ndarray] = []
        places = []
        with searching_by_groups(problem) as (basket, moves):  # opened once for all references
            for number in numbers.tolist():
                key = number if self.loss.is_personal else self._lengths[number]
                if key not in found:
                    set_reference(self.references[number])
                    basket.room[0] = self._lengths[number] * (1 + ROUNDING)
                    choose_greedily(basket, moves, basket.chosen.copy())
                    found[key] = len(summaries)
                    summaries.append(np.sort(basket.chosen[1 : basket.chosen[0] + 1]))
                    _empty(basket)
                places.append(found[key])
        losses = self.loss([summaries[place] for place in places], numbers.tolist())
        return Rivals(numbers, losses, self.values(summaries)[places] - self._values[numbers])


@compiled_in_place
def _empty(basket: Basket) -> None:
    keep_first(basket, 0)
