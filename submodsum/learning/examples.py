"""One problem to learn from: named terms, and sets that a good mixture of them would choose."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError
from submodsum.functions.base import SetFunction
from submodsum.functions.checks import as_set
from submodsum.functions.custom import as_function
from submodsum.functions.mixture import Mixture
from submodsum.functions.modular import Modular
from submodsum.optimize.auto import WORK, affordable_effort, run_suitable
from submodsum.optimize.greedy import group_greedy
from submodsum.optimize.local_search import iterated_local_search
from submodsum.optimize.problem import Problem

EFFORT = 0.1
SEARCH_WORK = WORK // 100  # training searches hundreds of times; on many items greedy errs little
LEAST = EFFORT / 20  # a shorter search is not worth starting


class Example:
    """Terms over the same items, one or more good sets of those items, and the budget.

    Without `costs` the budget counts items. The losses that judge content, such as `importance`,
    need the `annotation` whose units the items are.

    >>> Example({"score": Modular([1, 5, 2])}, references=[[1], [2]], budget=1)
    <Example: 3 items, 2 references, terms score>
    """

    def __init__(
        self,
        terms: Mapping[str, Any],
        references: Iterable[Iterable[int]],
        budget: float,
        costs: ArrayLike | None = None,
        annotation: Annotation | None = None,
    ) -> None:
        if not isinstance(terms, Mapping) or not terms:
            raise SubmodsumError('Give the terms by name, as in {"coverage": f, "score": g}.')
        self.terms: dict[str, SetFunction] = {name: as_function(f) for name, f in terms.items()}
        problem = Problem.of(Mixture(self.terms.values()), budget, costs)
        self.n, self.budget, self.costs = problem.n, budget, problem.costs
        self._given_costs = None if costs is None else self.costs
        self.references = [self._checked(r, number) for number, r in enumerate(references)]
        if not self.references:
            raise SubmodsumError("An example needs at least one reference.")
        if annotation is not None and len(annotation) != self.n:
            raise SubmodsumError(
                f"The terms have {self.n} items, but the annotation has {len(annotation)} units."
            )
        self.annotation = annotation

    def __repr__(self) -> str:
        counts = f"{self.n} items, {len(self.references)} references"
        return f"<Example: {counts}, terms {', '.join(self.terms)}>"

    def mixture(self, weights: Mapping[str, float]) -> Mixture:
        return Mixture([self.terms[name] for name in weights], weights.values(), self.n)

    def problem(self, function: SetFunction, budget: float) -> Problem:
        return Problem.of(function, budget, self._given_costs, effort=EFFORT)

    def best(
        self, function: SetFunction, budget: float | None = None, greedily: bool = False
    ) -> np.ndarray:
        """By a short local search where one is affordable, or else `greedily`."""
        problem = self.problem(function, budget or self.budget)
        if function.is_modular and not greedily:
            found = run_suitable(problem)[0]
        elif not greedily and (effort := affordable_effort(problem, None, SEARCH_WORK)) >= LEAST:
            found = iterated_local_search(replace(problem, effort=effort))
        else:
            found = group_greedy(problem)
        return np.sort(found.items)

    def length(self, items: np.ndarray) -> float:
        return float(self.costs[items].sum())

    def room_of(self, reference: np.ndarray) -> float:
        """The budget, if the reference about fills it; else the reference's own length."""
        length = self.length(reference)
        return self.budget if 0 <= self.budget - length < self.costs.mean() else length

    def merged_reference(self) -> np.ndarray:
        """The items that most references hold, up to the length of the median reference."""
        votes = np.bincount(np.concatenate(self.references), minlength=self.n)
        lengths = sorted(map(self.length, self.references))
        return self.best(Modular(votes * self.costs), lengths[len(lengths) // 2])

    def _checked(self, reference: Any, number: int) -> np.ndarray:
        units = getattr(reference, "units", reference)
        if not isinstance(units, Iterable):
            raise SubmodsumError("references must be a list of lists of items, like [[0, 3]].")
        items = as_set(units, self.n, f"Reference {number}")
        if not self.length(items):
            raise SubmodsumError(f"Reference {number} is empty or costs nothing. Leave it out.")
        return items


def term_names(examples: Sequence[Example]) -> list[str]:
    """The names, which all the examples must share."""
    if not examples or not all(isinstance(example, Example) for example in examples):
        raise SubmodsumError("Give a list of one or more Example objects to learn from.")
    names = list(examples[0].terms)
    for number, example in enumerate(examples):
        if set(example.terms) != set(names):
            raise SubmodsumError(
                f"Example {number} has the terms {', '.join(example.terms)}, but the first has "
                f"{', '.join(names)}. Where a term does not apply, give Modular([0] * n)."
            )
    return names
