"""The one way in to all optimizers."""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from submodsum.errors import unknown_choice
from submodsum.optimize.auto import run_suitable
from submodsum.optimize.distributed import two_round_greedy
from submodsum.optimize.double_greedy import double_greedy
from submodsum.optimize.exact import exact
from submodsum.optimize.greedy import greedy, group_greedy, lazy_greedy
from submodsum.optimize.local_search import iterated_local_search, swap
from submodsum.optimize.modular import exact_knapsack
from submodsum.optimize.problem import Found, Problem
from submodsum.optimize.random_greedy import random_greedy
from submodsum.optimize.selection import Selection
from submodsum.optimize.sieve import sieve_streaming
from submodsum.optimize.stochastic import lazier_greedy, stochastic_greedy

METHODS: dict[str, Callable[[Problem], Found]] = {
    "greedy": greedy,
    "lazy": lazy_greedy,
    "groups": group_greedy,
    "swap": swap,
    "local": iterated_local_search,
    "stochastic": stochastic_greedy,
    "lazier": lazier_greedy,
    "random-greedy": random_greedy,
    "double-greedy": double_greedy,
    "sieve": sieve_streaming,
    "two-round": two_round_greedy,
    "knapsack": exact_knapsack,
    "exact": exact,
}


def maximize(
    function: Any,
    budget: float,
    costs: ArrayLike | None = None,
    method: str = "auto",
    initial: Any = None,
    seed: int = 0,
    **options: Any,
) -> Selection:
    """Choose the set of highest value within a budget.

    Without `costs` the budget counts items. Items in `initial` are in the set from the start, and
    cost nothing. The options are:

    - `candidates`: the only items that may be chosen.
    - `limits`: `GroupLimits` that hold beside the budget.
    - `groups`: items that a move takes together; by default the function's own `synergies`.
    - `stop`: at the first gain that is "zero", at the first that is "negative", or "never".
    - `effort`: scales the work of the methods "local" and "exact".
    - `good_enough`: a value at which "local" ends early.
    - `epsilon`: the share of their guarantee that "stochastic", "lazier" and "sieve" give up.

    >>> from submodsum import Modular
    >>> maximize(Modular([2, 10]), budget=10, costs=[1, 10]).items
    [1]
    """
    if method not in ("auto", *METHODS):
        raise unknown_choice("method", method, ("auto", *METHODS))
    problem = Problem.of(function, budget, costs, initial, seed, **options)
    if method == "auto":
        return problem.selection(*run_suitable(problem))
    return problem.selection(METHODS[method](problem), method)
