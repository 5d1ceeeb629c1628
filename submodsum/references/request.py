"""What a user asks of reference generation, checked, and turned into objectives."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from submodsum import defaults
from submodsum.annotations.model import Annotation
from submodsum.errors import SubmodsumError, unknown_choice, warn
from submodsum.functions.base import SetFunction
from submodsum.functions.checks import as_set
from submodsum.functions.custom import as_function
from submodsum.objectives.steering import Steering, Taste, Words
from submodsum.objectives.terms import UNRATED_LEAD, Terms
from submodsum.optimize.problem import ROUNDING
from submodsum.references.objective import Objective
from submodsum.references.strategies import STRATEGIES
from submodsum.timeline import DECIMALS, Budget

MAX_REFERENCES = 5000
LENGTHS_IN_A_RANGE = 5


@dataclass(frozen=True, kw_only=True)
class Request:
    """The arguments of `generate_references`.

    - `strategy`: "pareto" or "nash".
    - `terms`: names and set functions in a list, or in a mapping that names them.
    - `weights`: fixes the mixture; one weight for each term, or a mapping from term to weight.
    - `max_overlap`: the highest F1 between two references. 1 forbids only duplicates.
    - `min_quality`: the least share of the best value found that makes a reference good.
    - `certify`: prove each reference's share of the optimum.
    - `events_by_name`: rate an event by its name, and not by its best unit.
    - `candidates`: the only units that may be chosen.
    - `model`: a trained model, whose ratings, terms and weights are used.
    - `query`, `avoid`: concepts or categories that a reference should show, and that it must not.
    - `strict`: refuse a word of those that the annotation does not know.
    """

    n: int
    budget: str | Budget
    seed: int
    strategy: str = defaults.STRATEGY
    terms: Sequence[Any] | Mapping[str, Any] | None = None
    weights: Sequence[float] | Mapping[str, float] | None = None
    max_overlap: float = defaults.MAX_OVERLAP
    min_quality: float = defaults.MIN_QUALITY
    certify: bool = False
    events_by_name: bool = False
    candidates: Iterable[int] | None = None
    model: Taste | None = None
    query: Words = None
    avoid: Words = None
    strict: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.n, int | np.integer) or not 1 <= self.n <= MAX_REFERENCES:
            raise SubmodsumError(f"n is {self.n}. Ask for 1 to {MAX_REFERENCES:,} references.")
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise SubmodsumError(f"seed is {self.seed!r}, but must be a whole number from 0.")
        if self.strategy not in STRATEGIES:
            raise unknown_choice("strategy", self.strategy, STRATEGIES)
        for name, share in (("max-overlap", self.max_overlap), ("min-quality", self.min_quality)):
            if not 0 <= share <= 1:
                raise SubmodsumError(f"--{name} is {share}, but must lie between 0 and 1.")
        if self.model is not None and (self.terms is not None or self.weights is not None):
            raise SubmodsumError("A model has its own terms and weights. Leave those out.")

    @cached_property
    def length(self) -> Budget:
        return Budget.parse(self.budget)

    def steering(self, annotation: Annotation) -> Steering:
        return Steering(annotation, self.model, self.query, self.avoid, self.strict)

    def objectives(self, terms: Terms, steering: Steering) -> list[Objective]:
        """One for each length that holds a unit, the longest first."""
        usual = {} if self.model else self._functions(terms)
        candidates = steering.candidates(terms)
        if self.candidates is not None:
            candidates = np.intersect1d(
                candidates, as_set(self.candidates, len(terms.costs), "candidates")
            )
        lengths = self._lengths(terms, candidates)
        by_length = steering.functions(terms, lengths, usual)
        for name, function in by_length[0].items():
            if function is by_length[-1][name]:
                terms.bests(function, lengths)  # one pass answers all lengths
        objectives = [
            Objective(terms, functions, length, candidates, self.seed)
            for length, functions in zip(lengths, by_length, strict=True)
        ]
        functions = by_length[0]
        usable = [
            o
            for o in objectives
            if o.names and (self.weights is None or self.weight_floor(o, steering).any())
        ]
        if not usable:
            raise SubmodsumError(
                f"{terms.annotation.video}: every summary within {self.length} is worth 0 under "
                f"{', '.join(functions)}. Choose other terms, or a longer budget."
            )
        is_chosen = self.terms is not None or self.weights is not None
        if is_chosen and (dropped := [name for name in functions if name not in usable[0].names]):
            warn(f"{terms.annotation.video}: no summary gains from {', '.join(dropped)}; left out.")
        return usable

    def weight_floor(self, objective: Objective, steering: Steering) -> np.ndarray:
        """The weights that are fixed, with 0 for those that are left to the search."""
        if self.weights is None and self.model is None:
            is_unrated_default = self.terms is None and not objective.terms.annotation.is_rated
            return steering.weights(objective.names, UNRATED_LEAD if is_unrated_default else {})
        fixed = self.model.weights if self.model else self._fixed_weights(objective.terms)
        total = sum(fixed.get(name, 0.0) for name in objective.names) or 1
        floor = steering.weights(objective.names, {name: w / total for name, w in fixed.items()})
        return floor / (floor.sum() or 1)

    def settings(self, objectives: list[Objective]) -> dict[str, Any]:
        terms = objectives[0].terms
        settings = {
            "n": int(self.n),
            "budget": str(self.length),
            "seed": int(self.seed),
            "strategy": self.strategy,
            "terms": None if self.terms is None else list(self._sources()),
            "weights": None if self.weights is None else self._fixed_weights(terms),
            "max_overlap": float(self.max_overlap),
            "min_quality": float(self.min_quality),
            "certify": self.certify,
            "events_by_name": self.events_by_name,
            "candidates": None if self.candidates is None else objectives[0].candidates.tolist(),
        }
        return {name: value for name, value in settings.items() if value is not None}

    def _sources(self) -> dict[str, Any]:
        """Each term that the user chose: its name, and the name of one of ours or a function."""
        chosen = self.terms
        if chosen is None:
            return (
                {name: name for name in self.weights} if isinstance(self.weights, Mapping) else {}
            )
        if isinstance(chosen, Mapping):
            return dict(chosen)
        listed = [chosen] if isinstance(chosen, str) else chosen
        sources = {term if isinstance(term, str) else type(term).__name__: term for term in listed}
        if len(sources) < len(listed) or not sources:
            raise SubmodsumError("Give at least one term, and each once. A dict can name your own.")
        return sources

    def _functions(self, terms: Terms) -> dict[str, SetFunction]:
        if not (sources := self._sources()):
            return terms.of_mixture()
        ours = terms.of_mixture(source for source in sources.values() if isinstance(source, str))
        functions = {
            name: ours[source] if isinstance(source, str) else as_function(source)
            for name, source in sources.items()
        }
        for name, function in functions.items():
            if function.n != len(terms.annotation):
                raise SubmodsumError(
                    f"The term {name!r} has {function.n} items, but {terms.annotation.video} has "
                    f"{len(terms.annotation)} units."
                )
        return functions

    def _fixed_weights(self, terms: Terms) -> dict[str, float]:
        names = list(self._sources() or terms.of_mixture())
        given = self.weights if self.weights is not None else ()
        if not isinstance(given, Mapping) and len(given) != len(names):
            raise SubmodsumError(
                f"There are {len(given)} weights for the {len(names)} terms {', '.join(names)}. "
                "Give one for each."
            )
        pairs = given.items() if isinstance(given, Mapping) else zip(names, given, strict=True)
        weights = {name: float(weight) for name, weight in pairs}
        for name, weight in weights.items():
            if name not in names:
                raise unknown_choice("term", name, names)
            if not 0 <= weight < math.inf:
                raise SubmodsumError(f"The weight of {name} is {weight}. Give a number from 0.")
        if not any(weights.values()):
            raise SubmodsumError("All weights are 0. Give at least one that is above 0.")
        return weights

    def _lengths(self, terms: Terms, candidates: np.ndarray) -> list[float]:
        annotation = terms.annotation
        worthwhile = candidates[annotation.ratings[candidates] > 0]
        if not len(worthwhile := candidates if self.events_by_name else worthwhile):
            raise SubmodsumError(
                f"{annotation.video}: no unit may be chosen: each is a transition, has no concept, "
                "or has one that is rated 0 or avoided. Tag some units, or raise their ratings."
            )
        low, high = self.length.limits(annotation.timeline)
        lengths = np.linspace(high, low, min(LENGTHS_IN_A_RANGE, self.n)).round(DECIMALS)
        if self.length.measure == "units" or not annotation.timeline.timed:
            lengths = np.floor(lengths)
        shortest = float(terms.costs[worthwhile].min())
        if shortest > lengths[0] * (1 + ROUNDING):
            percent = math.ceil(1000 * shortest / annotation.timeline.total - 1e-9) / 10
            enough = (
                f"{math.ceil(shortest * 1000) / 1000:.12g}s"
                if annotation.timeline.timed
                else "1units"
            )
            raise SubmodsumError(
                f"{annotation.video}: no unit that is worth choosing fits in a budget of "
                f"{self.length}. The least that works is --budget {enough} ({percent:g}%)."
            )
        return [
            length
            for length in dict.fromkeys(lengths.tolist())
            if shortest <= length * (1 + ROUNDING)
        ]
