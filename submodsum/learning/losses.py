"""How much worse a summary is than a reference. That is the margin which training asks for."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.functions.base import CompiledFunction, SetFunction
from submodsum.functions.custom import Custom
from submodsum.functions.mega_event import MegaEventContinuity
from submodsum.functions.mixture import Mixture, link_sum
from submodsum.functions.modular import Modular
from submodsum.functions.state import LinkedState
from submodsum.learning.examples import Example
from submodsum.objectives.terms import Terms

OwnLoss = Callable[[list[int], list[int]], float]
"""Takes a summary and a reference. It is 0 for the reference itself, and about 1 at worst."""
LossChoice = str | OwnLoss | Mapping[Any, float]

JUDGED_TERMS = {
    "importance": ("importance",),
    "continuity": ("mega_event",),
    "diversity": ("time_diversity", "concept_diversity"),
}
SINGLE_LOSSES = ("f1", *JUDGED_TERMS)
LOSSES = (*SINGLE_LOSSES, "combined")


def loss_weights(loss: LossChoice) -> dict[Any, float]:
    """The single losses and the user's own, with weights that sum to 1.

    >>> loss_weights({"f1": 3, "diversity": 1})
    {'f1': 0.75, 'diversity': 0.25}
    """
    given = loss if isinstance(loss, Mapping) else {loss: 1.0}
    if not all(0 <= weight < math.inf for weight in given.values()) or not any(given.values()):
        raise SubmodsumError("The weights of the losses must be from 0, and not all 0.")
    weights: dict[Any, float] = {}
    for name, weight in given.items():
        if not callable(name) and name not in LOSSES:
            raise unknown_choice("loss", name, LOSSES)
        parts = SINGLE_LOSSES if name == "combined" else (name,)
        for part in parts if weight else ():
            weights[part] = weights.get(part, 0) + weight / len(parts) / sum(given.values())
    return weights


class Loss:
    """A weighted sum of losses on one example.

    `f1` is 1 - F1 by cost. The others are what the summary lacks of the reference's value under
    a term of the annotation, as a share of that term's best.
    """

    def __init__(self, loss: LossChoice, example: Example, references: list[np.ndarray]) -> None:
        weights = loss_weights(loss)
        self.example, self.references = example, references
        self.f1_weight = weights.get("f1", 0.0)
        self.own = {function: w for function, w in weights.items() if callable(function)}
        self.content = _content({n: w for n, w in weights.items() if n in JUDGED_TERMS}, example)
        self._members = np.concatenate(references)
        self._firsts = np.cumsum([0, *map(len, references[:-1])])
        self._lengths = np.array([example.length(reference) for reference in references])
        self._contents = np.array([self.content.value(r) for r in references], float)

    @property
    def is_personal(self) -> bool:
        """Whether the worst summary depends on more of the reference than its length."""
        return bool(self.f1_weight or self.own)

    def __call__(self, summary: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """The summary's loss against the references that have these numbers."""
        costs = np.zeros(self.example.n)
        costs[summary] = self.example.costs[summary]
        if len(numbers) == 1:
            shared = costs[self.references[numbers[0]]].sum()
        else:
            shared = np.add.reduceat(costs[self._members], self._firsts)[numbers]
        losses = self.f1_weight * (1 - 2 * shared / (costs.sum() + self._lengths[numbers]))
        if self.own:
            losses += [self._own_loss(summary, self.references[number]) for number in numbers]
        return losses + self._contents[numbers] - self.content.value(summary)

    def for_search(self) -> tuple[Mixture, Callable[[np.ndarray], None]]:
        """The loss as a set function, up to a constant, and a call that sets its reference.

        F1 is taken as if the summary were as long as the reference, which makes it modular.
        Until a reference is set it counts as 0, which bounds its gains for every reference.
        """
        example = self.example
        penalties = Modular(np.zeros(example.n))
        penalties.scores, penalties.is_monotone = np.zeros(example.n), False
        aim = self.references[:1]

        def set_reference(reference: np.ndarray) -> None:
            aim[:] = [reference]
            costs = example.costs[reference]
            penalties.scores[:] = 0
            penalties.scores[reference] = -self.f1_weight * costs / costs.sum()

        function = penalties + Mixture(
            map(_Negated, self.content.terms), self.content.weights, example.n
        )
        if self.own:
            # The empty set counts as 0, so that an emptied state holds for the next reference.
            function += Custom(lambda x: self._own_loss(x, aim[0]) if x else 0, example.n)
        return function, set_reference

    def _own_loss(self, summary: Any, reference: np.ndarray) -> float:
        total = 0.0
        for function, weight in self.own.items():
            total += weight * function(sorted(map(int, summary)), reference.tolist())
        if not math.isfinite(total):
            raise SubmodsumError(f"The loss gave {total} for {summary}. It must be finite.")
        return total


def _content(weights: dict[str, float], example: Example) -> Mixture:
    if not weights:
        return Mixture([], n=example.n)
    if example.annotation is None:
        raise SubmodsumError(
            f"The {next(iter(weights))} loss needs an annotation of each video. "
            "Add those, or use the loss f1."
        )
    terms = Terms(example.annotation, example.costs)
    parts = [
        terms[name] * (weight / len(JUDGED_TERMS[loss]))
        for loss, weight in weights.items()
        for name in JUDGED_TERMS[loss]
    ]
    return Mixture(parts).normalized(example.budget, example.costs)


class _Negated(CompiledFunction):
    def __init__(self, term: SetFunction) -> None:
        self.term, self.n = term, term.n
        self.is_submodular = isinstance(term, Modular | MegaEventContinuity)

    def value(self, chosen: np.ndarray) -> float:
        return -self.term(chosen)

    def link(self, capacity: int) -> LinkedState:
        return link_sum(self.n, [self.term.link(capacity)], [-1.0])
