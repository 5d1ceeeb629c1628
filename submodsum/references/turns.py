"""Whose turn it is: which weights the next reference is made for."""

from collections.abc import Callable, Iterator

import numpy as np

from submodsum.references.objective import Solution
from submodsum.references.strategies import WeightSearch

SPREAD = 0.002  # the quality that one more reference from a little-used place is worth
FAIR_SHARE = 0.55  # of an even split; a term whose mean weight falls below it gets its turn sooner
URGENCY = 8
BARREN_BATCHES = 2
PATIENCE = 15  # references from one batch, before another is fetched for the sake of a term


def take_turns(
    batches: Iterator[list[Solution]],
    searches: list[WeightSearch],
    make: Callable[[Solution, float], Solution | None],
    first_bar: float,
) -> Iterator[Solution]:
    """Each trial of a batch gets one turn, in order, and then more by how well it last did.

    A trial that gives no reference retires. The next batch comes when all have, or all those that
    could lift a term to its fair share. `make` takes the quality to reach, and a trial that misses
    `first_bar` in its first turn only goes to the back.
    """
    centre = {
        name: w for s in searches for name, w in zip(s.objective.names, s.centre, strict=True)
    }
    fair = FAIR_SHARE * np.array(list(centre.values()))
    trials: list[Solution] = []
    weights, merit, turns = np.zeros((0, len(centre))), np.zeros(0), np.zeros(0)
    count, count_at_batch, barren = 0, -1, 0
    while True:
        lacking = np.maximum(fair - turns @ weights / max(count, 1), 0)
        active = weights[merit > -np.inf]
        is_stuck = (lacking > 0) & (active <= fair).all(axis=0)
        if not len(active) or (is_stuck.any() and count >= count_at_batch + PATIENCE):
            barren, count_at_batch = barren + (count == count_at_batch), count
            if barren == BARREN_BATCHES:
                return
            for trial in next(batches, []):
                trials.append(trial)
                row = [trial.named_weights.get(name, 0.0) for name in centre]
                weights = np.vstack([weights, row])
                merit, turns = np.append(merit, np.inf), np.append(turns, 0)
            continue
        k = int((merit + URGENCY * weights @ lacking).argmax())
        bar = first_bar if merit[k] == np.inf else 0.0
        if (solution := make(trials[k], bar)) is None:
            merit[k] = 0.0 if bar else -np.inf
            continue
        turns[k], count = turns[k] + 1, count + 1
        merit[k] = solution.quality - SPREAD * turns[k]
        yield solution
