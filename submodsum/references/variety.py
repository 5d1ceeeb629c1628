"""Make references one after another, each as good as it can be while unlike all before it."""

from __future__ import annotations

import numpy as np

from submodsum.functions.groups import NO_GROUPS, Groups
from submodsum.optimize.reweighting import Limits
from submodsum.references.objective import Solution

WEAR = 0.1  # a unit that is in every reference looks this much dearer, which leaves room for later
GOOD_ENOUGH = 0.995
TOLL_ROUNDS = 2  # few will do, since each search goes on from the tolls of the last
WEAK = 0.95  # below this quality a second, thorough search is worth its time
NEAR_MISS = 0.05  # unless it is this far below the least quality
THOROUGH = 0.03
LENGTH_GUESSES = 4


class Variety:
    """The references so far. Their F1 with a newcomer must not exceed `max_overlap`."""

    def __init__(
        self,
        durations: np.ndarray,
        max_overlap: float,
        min_quality: float,
        rng: np.random.Generator,
    ) -> None:
        self.durations, self.rng = durations, rng
        self.max_overlap, self.min_quality = max_overlap, min_quality
        self.units = NO_GROUPS
        self.lengths = np.zeros(0)
        self.uses = np.zeros(len(durations))
        self._longest = durations.max()
        self._likely_gap = min(np.ptp(durations), durations.min()) / 2
        self._tolls: dict[Solution, np.ndarray] = {}
        self._well_known: set[Solution] = set()

    def add(self, trial: Solution, bar: float, effort: float) -> Solution | None:
        """Add a reference for the trial's weights and length, unless no good one is found."""
        solution = self._unlike_the_others(trial, effort)
        if solution and self.min_quality - NEAR_MISS < solution.quality < max(
            WEAK, self.min_quality
        ):
            if trial not in self._well_known:
                self._well_known.add(trial)
                trial.objective.solve(trial.weights, 2 * THOROUGH)  # which sharpens `quality`
            second = self._unlike_the_others(trial, effort + THOROUGH)
            solution = second if second and second.value > solution.value else solution
        if solution is None or solution.quality < max(self.min_quality, bar) - 1e-9:
            return None
        self.units = self.units.followed_by(
            Groups(np.array([0, len(solution.units)]), solution.units)
        )
        self.lengths = np.append(self.lengths, solution.length)
        self.uses[solution.units] += 1
        return solution

    def _unlike_the_others(self, trial: Solution, effort: float) -> Solution | None:
        objective, count = trial.objective, len(self.lengths)
        wants_variety = self.max_overlap < 1 and count > 0
        # Among equals, prefer units that are little used, and else favour no part of the video.
        handicaps = 1e-6 * self.rng.random(len(self.uses))
        handicaps += (WEAR if wants_variety else 1e-4) / max(count, 1) * self.uses
        earlier = self._tolls.get(trial, np.zeros(0))
        tolls = self._tolls[trial] = np.concatenate([earlier, np.zeros(count - len(earlier))])
        enough = GOOD_ENOUGH * objective.best_known(trial.weights) if wants_variety else np.inf
        limits_of = self.units.inverted(len(self.durations))
        # F1 depends on the newcomer's own length, so that is guessed, and lowered if it was wrong.
        length = trial.length - self._likely_gap
        for _ in range(LENGTH_GUESSES):
            limits = Limits(limits_of, self.durations, self._allowances(length), tolls, TOLL_ROUNDS)
            solution = objective.solve(
                trial.weights, effort, good_enough=enough, handicaps=handicaps, limits=limits
            )
            if not len(solution.units):
                return None
            if self._overlaps(solution).max(initial=0) <= min(self.max_overlap + 1e-12, 1 - 1e-12):
                return solution
            length = min(solution.length, length * 0.98)
        return None

    def _allowances(self, length: float) -> np.ndarray:
        """How much a summary of this length may share with each reference."""
        shared = self.max_overlap * (length + self.lengths) / 2
        # A reference that is about as long must not be repeated whole.
        is_alike = abs(self.lengths - length) < self._longest
        return np.where(is_alike, np.minimum(shared, self.lengths * (1 - 1e-8)), shared)

    def _overlaps(self, solution: Solution) -> np.ndarray:
        seconds = np.zeros(len(self.durations))
        seconds[solution.units] = self.durations[solution.units]
        shared = np.add.reduceat(seconds[self.units.members], self.units.starts[:-1])
        return 2 * shared / (solution.length + self.lengths)
