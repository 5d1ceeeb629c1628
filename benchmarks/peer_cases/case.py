"""A function as each library builds it, and how the peers are run."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .inputs import Inputs


@dataclass(frozen=True)
class Case:
    """`ours` gives a function. `submodlib` its own, and `apricot` a selector and its input."""

    name: str
    ours: Callable[[Inputs], Any]
    submodlib: Callable[[Inputs], Any] | None = None
    apricot: Callable[[Inputs], Any] | None = None
    is_raw: bool = False  # the kernel is part of the job
    is_square: bool = True  # submodlib copies an n x n kernel, mostly into Python lists
    optimizer: str = "LazyGreedy"


def sl(name: str, d: Inputs, *arguments: Any, **options: Any) -> Any:
    peer = importlib.import_module("submodlib")
    return getattr(peer, f"{name}Function")(d.n, *arguments, **options)


def ap(name: str, d: Inputs, data: np.ndarray, optimizer: str = "lazy", **options: Any) -> Any:
    peer = importlib.import_module("apricot")
    if name == "SaturatedCoverage" and 10 * d.budget >= d.n:  # near saturation, laziness is slower
        optimizer = "naive"
    return getattr(peer, f"{name}Selection")(d.budget, optimizer=optimizer, **options), data


def run_submodlib(case: Case, d: Inputs) -> list[int]:
    picks = case.submodlib(d).maximize(d.budget, case.optimizer, show_progress=False)
    return [item for item, _ in picks]


def run_apricot(case: Case, d: Inputs) -> list[int]:
    selector, data = case.apricot(d)
    return selector.fit(data).ranking.tolist()
