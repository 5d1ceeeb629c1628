"""Relevance to a query and distance from a private set, for any function.

The query and the private set are items of the function itself, so build it over all three sets
together. Items keep their indices, and those of the two sets are never chosen.
"""

from typing import Any

import numpy as np

from submodsum.errors import SubmodsumError
from submodsum.functions.base import CompiledFunction, Context, SetFunction
from submodsum.functions.checks import as_amount, as_set
from submodsum.functions.groups import Groups
from submodsum.functions.mixture import Mixture
from submodsum.functions.routed import link_routed
from submodsum.functions.state import LinkedState


class ConditionalMutualInformation(Mixture):
    """I(X; Q | P) = f(X + P) + f(Q + P) - f(X + Q + P) - f(P): what X says of Q, and P does not.

    For a function of a kernel, `query_weight` and `private_weight` scale the similarities to the
    two sets.

    >>> from submodsum import SetCover
    >>> f = SetCover([{"cake", "song", "dog"}, {"cake", "song"}, {"song"}])
    >>> ConditionalMutualInformation(f, query=[1], private=[2])([0])
    1.0
    """

    def __init__(
        self,
        function: Any,
        query: Any,
        private: Any,
        query_weight: float = 1.0,
        private_weight: float = 1.0,
    ) -> None:
        whole = Mixture([function])
        hidden = as_set(private, whole.n, "private")
        wanted = None if query is None else as_set(query, whole.n, "query")
        excluded = whole.excluded.union(hidden.tolist(), () if wanted is None else wanted.tolist())
        if wanted is not None and len(hidden):
            wanted = np.setdiff1d(wanted, hidden, assume_unique=True)
        weights = (
            as_amount(query_weight, "query_weight"),
            as_amount(private_weight, "private_weight"),
        )
        context = Context(wanted, hidden, *weights)
        # Each form is linear in f, so every term of a mixture can use its own closed form.
        forms = [term.informed(context) or ByDefinition(term, context) for term in whole.terms]
        super().__init__([f.changed(excluded=excluded) for f in forms], whole.weights, whole.n)
        self.labels, self.excluded = whole.labels, excluded


class MutualInformation(ConditionalMutualInformation):
    """I(X; Q) = f(X) + f(Q) - f(X + Q): how much X has in common with the query."""

    def __init__(self, function: Any, query: Any, query_weight: float = 1.0) -> None:
        super().__init__(function, query, [], query_weight=query_weight)


class ConditionalGain(ConditionalMutualInformation):
    """f(X | P) = f(X + P) - f(P): what X adds to the private set."""

    def __init__(self, function: Any, private: Any, private_weight: float = 1.0) -> None:
        super().__init__(function, None, private, private_weight=private_weight)


class ByDefinition(CompiledFunction):
    """f(X | P), less f(X | P + Q) if there is a query. Only the first is sure to be submodular."""

    def __init__(self, function: SetFunction, context: Context) -> None:
        if context.query_weight != 1 or context.private_weight != 1:
            raise SubmodsumError(
                f"{function!r} has no kernel for query_weight or private_weight to scale. "
                "Leave them at 1, and scale its rows for those items instead."
            )
        self.n, self.function = function.n, function
        self._givens = [context.private]
        if context.query is None:
            self.is_submodular, self.is_monotone = function.is_submodular, function.is_monotone
            self.fills_budget, self.synergies = function.fills_budget, function.synergies
        else:
            self._givens.append(np.union1d(context.private, context.query))
            self.is_monotone = function.is_submodular
        self._signs = [1.0, -1.0][: len(self._givens)]
        self._bases = [function(given.tolist()) for given in self._givens]
        if not np.isfinite(self._bases).all():
            raise SubmodsumError(
                f"{function!r} is not finite on the query and private items. "
                "Remove those that repeat, or raise the ridge."
            )

    @property
    def is_compiled(self) -> bool:
        return self.function.is_compiled

    def value(self, chosen: np.ndarray) -> float:
        return sum(
            sign * (self.function(np.union1d(given, chosen).tolist()) - base)
            for sign, given, base in zip(self._signs, self._givens, self._bases, strict=True)
        )

    def gain_work(self, capacity: int) -> float:
        return sum(self.function.gain_work(capacity + len(given)) for given in self._givens)

    def link(self, capacity: int) -> LinkedState:
        states = [self.function.link(capacity + len(given)) for given in self._givens]
        for state, given in zip(states, self._givens, strict=True):
            state.add_all(given)
        others = [np.delete(np.arange(self.n), given) for given in self._givens]
        members = Groups(np.cumsum([0, *map(len, others)]), np.concatenate(others))
        return link_routed(self.n, states, self._signs, members, members.members)

    def __repr__(self) -> str:
        form = "ConditionalGain" if len(self._givens) == 1 else "MutualInformation"
        return f"{form}({self.function!r})"
