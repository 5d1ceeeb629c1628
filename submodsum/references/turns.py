"""Whose turn it is: which weights the next reference is made for."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from submodsum.references.objective import Solution
from submodsum.references.strategies import WeightSearch

SPREAD = 0.002  # the quality that one more reference from a little-used place is worth
FAIR_SHARE = 0.55  # of an even split; a term whose mean weight falls below it gets its turn sooner
URGENCY = 8
BARREN_BATCHES = 2


def take_turns(
    batches: Iterable[list[Solution]],
    searches: list[WeightSearch],
    make: Callable[[Solution], Solution | None],
) -> Iterator[Solution]:
    """Each trial of a batch gets one turn, in order, and then more by how well it last did.

    A trial that gives no reference retires. The next batch comes when all have.
    """
    centre = {
        name: w for s in searches for name, w in zip(s.objective.names, s.centre, strict=True)
    }
    fair = FAIR_SHARE * np.array(list(centre.values()))
    summed, count, barren = np.zeros(len(centre)), 0, 0
    for trials in batches:
        weights = np.array([[t.named_weights.get(name, 0.0) for name in centre] for t in trials])
        merit, turns = np.full(len(trials), np.inf), np.zeros(len(trials))
        while (merit > -np.inf).any():
            lacking = np.maximum(fair - summed / max(count, 1), 0)
            k = int((merit + URGENCY * weights @ lacking).argmax())
            if (solution := make(trials[k])) is None:
                merit[k] = -np.inf
                continue
            turns[k] += 1
            merit[k] = solution.quality - SPREAD * turns[k]
            summed, count = summed + weights[k], count + 1
            yield solution
        barren += not turns.any()
        if barren == BARREN_BATCHES:
            return
