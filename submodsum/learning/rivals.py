"""Loss-augmented inference: the summaries that a mixture most wrongly prefers to the references."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from submodsum.functions.members import copy
from submodsum.functions.mixture import Mixture
from submodsum.jit import compiled_in_place
from submodsum.learning.examples import Example
from submodsum.learning.losses import Loss, LossChoice
from submodsum.optimize.basket import Basket, keep_first
from submodsum.optimize.greedy import searching_by_groups, try_best_last_items
from submodsum.optimize.moves import Moves, fill, rate_openings
from submodsum.optimize.problem import ROUNDING


class Rivals(NamedTuple):
    """A row for each of some references: its number, and how its rival compares with it."""

    references: np.ndarray
    losses: np.ndarray
    leads: np.ndarray  # by term: the rival's value minus the reference's


class Contest:
    """The references of one example, each held against the summaries of its own length."""

    def __init__(
        self,
        example: Example,
        names: Sequence[str],
        loss: LossChoice,
        against: str,
        most_rivals: int | None = None,
    ) -> None:
        self.example, self.against, self.most_rivals = example, against, most_rivals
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

    def judge(self, weights: Mapping[str, float], greedily: bool) -> float:
        """The loss of the mixture's own summary."""
        losses = self._losses(weights, greedily)
        return float(losses.min() if self.against == "nearest" else losses.mean())

    def _losses(self, weights: Mapping[str, float], greedily: bool = False) -> np.ndarray:
        summary = self.example.best(self.example.mixture(weights), greedily=greedily)
        return self.loss(summary, np.arange(len(self.references)))

    def rivals(self, weights: Mapping[str, float]) -> Rivals:
        """For each reference that counts, the summary with the highest sum of value and loss."""
        numbers = np.arange(len(self.references))
        if self.against == "nearest":
            numbers = numbers[[self._losses(weights).argmin()]]
        elif self.most_rivals and len(numbers) > self.most_rivals:
            numbers = np.linspace(0, numbers[-1], self.most_rivals).round().astype(int)
        loss, set_reference = self.loss.for_search()
        problem = self.example.problem(self.example.mixture(weights) + loss, max(self._lengths))
        sharing: dict[float, list[int]] = {}  # the references that have the same rival
        for number in numbers.tolist():
            key = number if self.loss.is_personal else self._lengths[number]
            sharing.setdefault(key, []).append(number)
        summaries = []
        with searching_by_groups(problem) as (basket, moves):
            _open(basket, moves)
            found = basket.chosen.copy()
            for first, *_ in sharing.values():
                set_reference(self.references[first])
                basket.room[0] = self._lengths[first] * (1 + ROUNDING)
                _choose_and_empty(basket, moves, found)
                summaries.append(np.sort(found[1 : found[0] + 1]))
        groups = list(map(np.array, sharing.values()))
        numbers = np.concatenate(groups)
        values = self.values(summaries).repeat(list(map(len, groups)), axis=0)
        losses = np.concatenate(list(map(self.loss, summaries, groups)))
        return Rivals(numbers, losses, values - self._values[numbers])


@compiled_in_place
def _open(basket: Basket, moves: Moves) -> None:
    """Rate every first move, once for all references. For facility location that is most work."""
    rate_openings(basket, moves)


@compiled_in_place
def _choose_and_empty(basket: Basket, moves: Moves, found: np.ndarray) -> None:
    fill(basket, moves)
    try_best_last_items(basket, moves, found)
    copy(basket.chosen, found)
    keep_first(basket, 0)
