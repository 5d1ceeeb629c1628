"""Make references one after another, each as good as it can be while unlike all before it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from submodsum.functions.groups import NO_GROUPS, Groups
from submodsum.references.objective import Summary

WEAR = 0.3
TURN = 0.003
BALANCE = 1.0
ROUNDS = 3
KEEP = 1.0
NEW = 0.1
ENOUGH = 0.995
ATTEMPTS = 4


class Variety:
    """The references so far. Their F1 with a newcomer must not exceed `max_overlap`."""

    def __init__(self, durations: np.ndarray, max_overlap: float, rng: np.random.Generator) -> None:
        self.durations, self.max_overlap, self.rng = durations, max_overlap, rng
        self.units = NO_GROUPS
        self.lengths = np.zeros(0)
        self.uses = np.zeros(len(durations))
        self._longest = durations.max()
        self._likely_gap = min(np.ptp(durations), durations.min()) / 2
        self._tolls: dict[Summary, np.ndarray] = {}

    def references(
        self, models: list[Summary], min_quality: float, effort: float
    ) -> Iterator[Summary]:
        """Take turns over the weights of the models, for as long as any gives a good reference."""
        quality, turns = np.ones(len(models)), np.zeros(len(models))
        weights = np.array([m.weights for m in models])
        while (quality >= min_quality).any():
            lacking = np.maximum(0.15 - turns @ weights / max(turns.sum(), 1), 0) * (
                turns.sum() > 0
            )
            priority = quality - TURN * turns + BALANCE * weights @ lacking + (turns == 0)
            priority = np.where(turns == 0, 9, priority)
            k = int(np.where(quality >= min_quality, priority, -np.inf).argmax())
            model = models[k]
            summary = self._unlike_the_others(model, effort)
            best = model.objective.best_known(model.weights)
            quality[k] = summary.value / best if summary and best > 0 else -1.0
            if summary and quality[k] >= min_quality:
                self._keep(summary)
                turns[k] += 1
                yield summary

    def _unlike_the_others(self, model: Summary, effort: float) -> Summary | None:
        objective, count = model.objective, len(self.lengths)
        limits_of = self.units.inverted(len(self.durations))
        # Among equals, prefer units that are little used, and else favour no part of the video.
        handicaps = 1e-6 * self.rng.random(len(self.uses))
        handicaps += (WEAR if self.max_overlap < 1 else 1e-4) / max(count, 1) * self.uses
        tolls = np.zeros(count)
        if (earlier := self._tolls.get(model)) is not None:
            tolls[: len(earlier)] = KEEP * earlier
            tolls[len(earlier) : len(earlier) + 1] = NEW
        self._tolls[model] = tolls
        enough = (
            ENOUGH * objective.best_known(model.weights)
            if self.max_overlap < 1 and count
            else np.inf
        )
        # F1 depends on the newcomer's own length, so that is guessed, and lowered if it was wrong.
        length = model.length - self._likely_gap
        for _ in range(ATTEMPTS):
            objective.search.set_limits(limits_of, self._allowances(length), self.durations)
            summary = objective.solve(
                model.weights,
                effort,
                good_enough=enough,
                handicaps=handicaps,
                tolls=tolls,
                rounds=ROUNDS,
            )
            if summary.value <= 0:
                return None
            if self._overlaps(summary).max(initial=0) <= min(self.max_overlap + 1e-12, 1 - 1e-12):
                return summary
            length = min(summary.length, length * 0.98)
        return None

    def _allowances(self, length: float) -> np.ndarray:
        """How much a summary of this length may share with each reference."""
        shared = self.max_overlap * (length + self.lengths) / 2
        # A reference that is about as long must not be repeated whole.
        is_alike = abs(self.lengths - length) < self._longest
        return np.where(is_alike, np.minimum(shared, self.lengths * (1 - 1e-8)), shared)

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
