"""Make references one after another, each as good as it can be while unlike all before it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

import numpy as np

from submodsum.functions.groups import NO_GROUPS, Groups
from submodsum.optimize.constraints import GroupLimits
from submodsum.references.objective import Summary

# Weights whose next reference would fall below a bar wait until all others have reached it too.
BARS = (0.965, 0.95, 0.935)
WEAR = 0.1
ENOUGH = 0.995
ATTEMPTS = 4


class Variety:
    """The references so far. Their F1 with a newcomer must not exceed `max_overlap`."""

    def __init__(self, durations: np.ndarray, max_overlap: float, rng: np.random.Generator) -> None:
        self.durations, self.max_overlap, self.rng = durations, max_overlap, rng
        self.units = NO_GROUPS
        self.lengths = np.zeros(0)
        self.uses = np.zeros(len(durations))

    def references(
        self, models: list[Summary], min_quality: float, effort: float
    ) -> Iterator[Summary]:
        """Take turns over the weights of the models, for as long as any gives a good reference."""
        last_quality = dict.fromkeys(models, 1.0)
        for bar in [*(bar for bar in BARS if bar > min_quality), min_quality]:
            waiting = deque(model for model in models if last_quality[model] >= bar)
            while waiting:
                model = waiting.popleft()
                summary = self._unlike_the_others(model, effort)
                best = model.objective.best_known(model.weights)
                last_quality[model] = summary.value / best if summary and best > 0 else -1.0
                if summary and last_quality[model] >= bar:
                    self._keep(summary)
                    waiting.append(model)
                    yield summary

    def _unlike_the_others(self, model: Summary, effort: float) -> Summary | None:
        # F1 depends on the newcomer's own length, so that is guessed, and lowered if it was wrong.
        length = model.length - min(np.ptp(self.durations), self.durations.min()) / 2
        for _ in range(ATTEMPTS):
            # Among equals, prefer units that are little used, and else favour no part of the video.
            handicaps = 1e-6 * self.rng.random(len(self.uses))
            handicaps += (
                (WEAR if self.max_overlap < 1 else 1e-4) * self.uses / max(len(self.lengths), 1)
            )
            summary = model.objective.solve(
                model.weights,
                int(self.rng.integers(2**32)),
                handicaps,
                limits=self._limits(length),
                effort=effort,
                good_enough=ENOUGH * model.objective.best_known(model.weights)
                if self.max_overlap < 1 and len(self.lengths)
                else np.inf,
            )
            if summary.value <= 0:
                return None
            if (self._overlaps(summary) <= min(self.max_overlap + 1e-12, 1 - 1e-12)).all():
                return summary
            length = min(summary.length, length * 0.98)
        return None

    def _limits(self, length: float) -> GroupLimits:
        shared = self.max_overlap * (length + self.lengths) / 2
        # A reference that is about as long must not be repeated whole.
        is_alike = abs(self.lengths - length) < self.durations.max()
        shared = np.where(is_alike, np.minimum(shared, self.lengths * (1 - 1e-8)), shared)
        return GroupLimits(self.units, shared, self.durations)

    def _overlaps(self, summary: Summary) -> np.ndarray:
        seconds = np.zeros(len(self.durations))
        seconds[summary.units] = self.durations[summary.units]
        shared = np.add.reduceat(seconds[self.units.members], self.units.starts[:-1])
        return 2 * shared / (summary.length + self.lengths)

    def _keep(self, summary: Summary) -> None:
        self.units = self.units.followed_by(
            Groups(np.array([0, len(summary.units)]), summary.units)
        )
        self.lengths = np.append(self.lengths, summary.length)
        self.uses[summary.units] += 1
