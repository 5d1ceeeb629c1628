"""Large-margin training of a mixture's weights, from many references for each problem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from submodsum.defaults import AGAINST
from submodsum.errors import SubmodsumError, unknown_choice
from submodsum.learning.cutting_planes import CuttingPlanes
from submodsum.learning.examples import Example, term_names
from submodsum.learning.losses import LossChoice
from submodsum.learning.refinement import refined
from submodsum.learning.rivals import Contest
from submodsum.parallel import Progress, no_progress, parallel_map
from submodsum.references.baselines import random_summary

PASSES = 30
PATIENCE = 6
CONVERGED = 1e-3  # the share of the objective that a further pass could still remove
RANDOM_SETS = 8
ROUNDS = 8  # of the refinement
CLOSE = 0.3  # an F1 loss below which the references are nearly reproduced, and finer rounds pay


class Pass(NamedTuple):
    """The weights of one pass, their hinge loss, and the loss of the summaries that they give.

    The refinement comes last, and has no hinge loss.
    """

    weights: dict[str, float]
    objective: float | None
    training_loss: float
    validation_loss: float | None


@dataclass(frozen=True)
class LearnedWeights:
    """`weights` apply to the terms as given, and sum to 1. They are those of `history[best]`."""

    weights: dict[str, float]
    history: list[Pass]
    best: int


def learn_weights(
    examples: Iterable[Example],
    seed: int = 0,
    *,
    loss: LossChoice = "f1",
    against: str = "each",
    validation: Iterable[Example] = (),
    passes: int = PASSES,
    patience: int = PATIENCE,
    refine: bool = True,
    most_rivals: int | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> LearnedWeights:
    """Find weights under which each reference beats any other set by that set's loss.

    - `loss`: "f1", "importance", "continuity", "diversity", "combined", a function of a summary
      and a reference, or a mapping from any of those to weights.
    - `against`: "each" reference, the "nearest" to the mixture's own summary, or the "merged" one.
    - `validation`: examples that choose the pass to keep. Training ends when it has converged, or
      when `patience` passes have brought them no gain.
    - `refine`: end with a search nearby for a lower loss of the mixture's own summaries.
    - `most_rivals`: in each example, only so many references, evenly spread over its list, get a
      rival. All of them count in the losses that choose the pass and guide the refinement.
    - `workers`: how many threads share the examples. The result does not depend on it.

    >>> from submodsum import Modular
    >>> terms = {"useful": Modular([0, 1, 2, 3]), "misleading": Modular([3, 0, 1, 0])}
    >>> learn_weights([Example(terms, references=[[2, 3]], budget=2)]).weights
    {'useful': 1.0, 'misleading': 0.0}
    """
    training, held = list(examples), list(validation)
    names = term_names(training and training + held)
    if against not in AGAINST:
        raise unknown_choice("way to use the references", against, AGAINST)
    if min(passes, patience, 1 if most_rivals is None else most_rivals) < 1:
        raise SubmodsumError("Give at least 1 for the passes (--epochs), patience and most_rivals.")

    progress(0, passes + 1)
    rng = np.random.default_rng(seed)
    contest = partial(Contest, names=names, loss=loss, against=against, most_rivals=most_rivals)
    run = _Run(training, held, names, contest, workers, rng)
    point = (run.scales > 0) / np.count_nonzero(run.scales)
    while True:
        shares = run.make_pass(point)
        progress(len(run.history), passes + 1)
        if len(run.history) == passes or (held and len(run.history) > run.best + patience):
            break
        point, objective = run.planes.solve(point, shares), run.planes.objective(point, shares)
        if run.planes.objective(point, shares) >= (1 - CONVERGED) * objective:
            break
    if refine and np.count_nonzero(run.scales) > 1:
        run.refine(loss == "f1" and run.history[run.best].training_loss < CLOSE, rng)
    progress(passes + 1, passes + 1)
    return LearnedWeights(run.history[run.best].weights, run.history, run.best)


class _Run:
    """A point is a vector of weights on the scaled terms."""

    def __init__(
        self,
        training: list[Example],
        held: list[Example],
        names: list[str],
        contest: Callable[[Example], Contest],
        workers: int | None,
        rng: np.random.Generator,
    ) -> None:
        self.names, self.workers = names, workers
        self.contests, self.judges = self._map(contest, training), self._map(contest, held)
        self.scales = _scales(self.contests, names, rng)
        self._firsts = np.cumsum([0, *(len(contest.references) for contest in self.contests)])
        self.planes = CuttingPlanes(self._firsts[-1], self.scales > 0)
        self.points: list[np.ndarray] = []
        self.history: list[Pass] = []

    @property
    def best(self) -> int:
        """The pass of least validation loss, then of least training loss, then the last."""
        losses = [(step.validation_loss or 0, step.training_loss) for step in self.history]
        return min(reversed(range(len(losses))), key=lambda k: np.round(losses[k], 9).tolist())

    def make_pass(self, point: np.ndarray) -> np.ndarray:
        """Returns each reference's share of the objective, in which all examples count the same."""
        weights = dict(zip(self.names, point * self.scales, strict=True))
        rivals = self._map(lambda contest: contest.rivals(weights), self.contests)
        counts = [len(found.references) for found in rivals]
        numbers, losses, leads = map(np.concatenate, zip(*rivals, strict=True))
        numbers += np.repeat(self._firsts[:-1], counts)
        self.planes.add(numbers, losses, leads * self.scales)
        shares = np.zeros(self._firsts[-1])
        shares[numbers] = 1 / np.repeat(counts, counts) / len(rivals)
        self._record(point, self.planes.objective(point, shares))
        return shares

    def refine(self, is_close: bool, rng: np.random.Generator) -> None:
        """By greedy summaries, which are quick. References that are nearly reproduced may be
        exact maxima, so they get a second search, by summaries that are nearly those.
        """
        for greedily in (True, False) if is_close else (True,):
            if self.history[self.best].training_loss:
                losses_of = partial(self._losses, self.contests, greedily)
                rounds = ROUNDS * (2 if is_close else 1)
                start = self.points[self.best]
                self._record(refined(start, losses_of, self.scales > 0, rounds, rng), None)

    def _record(self, point: np.ndarray, objective: float | None) -> None:
        """The losses are those of greedy or of local search, whichever agrees better."""
        training, greedily = min(
            (self._losses(self.contests, way, [point]).item(), way) for way in (False, True)
        )
        validation = self._losses(self.judges, greedily, [point]).item() if self.judges else None
        self.points.append(point)
        self.history.append(Pass(self._weights(point), objective, training, validation))

    def _losses(
        self, contests: list[Contest], greedily: bool, points: Iterable[np.ndarray]
    ) -> np.ndarray:
        tried = list(map(self._weights, points))
        return np.mean(self._map(lambda c: [c.judge(w, greedily) for w in tried], contests), axis=0)

    def _weights(self, point: np.ndarray) -> dict[str, float]:
        weights = point * self.scales
        return dict(zip(self.names, (weights / weights.sum()).tolist(), strict=True))

    def _map(self, job: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        return list(parallel_map(job, items, workers=self.workers, threads=True))


def _scales(contests: list[Contest], names: list[str], rng: np.random.Generator) -> np.ndarray:
    """Factors that put each term's best set 1 above a random set; 0 where all sets are alike.

    So a term's unit does not matter, and one that barely tells sets apart is no cheap way out.
    """
    spreads, sizes = np.zeros(len(names)), np.zeros(len(names))
    for contest in contests:
        example = contest.example
        sets = [random_summary(example.costs, example.budget, rng) for _ in range(RANDOM_SETS)]
        usual = contest.values(sets)
        bests = contest.values([example.best(example.terms[name]) for name in names]).diagonal()
        values = np.vstack([usual, bests, contest.values(example.references[:1])])
        if not np.isfinite(values).all():
            name = names[np.argwhere(~np.isfinite(values))[0, 1]]
            raise SubmodsumError(f"The term {name!r} must be finite for every set, and is not.")
        spreads += np.maximum(values.max(axis=0) - usual.mean(axis=0), values.std(axis=0))
        sizes += abs(values).max(axis=0)
    is_telling = spreads > 1e-9 * sizes
    if not is_telling.any():
        raise SubmodsumError(
            f"Under {', '.join(names)}, every set within the budget is worth the same, so there "
            "is nothing to learn. Give other terms, or a budget that leaves a choice."
        )
    return np.divide(len(contests), spreads, out=np.zeros(len(names)), where=is_telling)
