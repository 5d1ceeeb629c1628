"""A user's own function, from a callable or from any object with `n` and `__call__`."""

from collections.abc import Callable, Iterable
from typing import Any

from submodsum.errors import SubmodsumError
from submodsum.functions.base import SetFunction
from submodsum.functions.checks import as_count
from submodsum.functions.state import EvaluatingState, State


class Custom(SetFunction):
    """A set function from any callable.

    >>> Custom(lambda items: len(items) ** 0.5, n=9, is_submodular=True)([1, 2, 5, 7])
    2.0
    """

    def __init__(
        self,
        value: Callable[[list[int]], float],
        n: int,
        is_submodular: bool = False,
        is_monotone: bool = False,
    ) -> None:
        self._value, self.n = value, as_count(n, "n", 0)
        self.is_submodular, self.is_monotone = bool(is_submodular), bool(is_monotone)

    def __call__(self, items: Iterable[int]) -> float:
        return float(self._value([int(item) for item in items]))

    def start(self) -> State:
        has_state = hasattr(self._value, "start")
        return self._value.start() if has_state else EvaluatingState(self._value)  # type: ignore[attr-defined]


def as_function(function: Any) -> SetFunction:
    """Accept any object that has `n` and `__call__`, whether or not it inherits from ours."""
    if isinstance(function, SetFunction) and hasattr(function, "n"):
        return function
    if not (callable(function) and hasattr(function, "n")):
        name = getattr(function, "__name__", f"A {type(function).__name__}")
        raise SubmodsumError(
            f"{name} is not a set function, which needs `n` and `__call__`. Build one from your "
            "data, as in FacilityLocation(kernel), or wrap a plain function as Custom(function, n)."
        )
    declared = (getattr(function, name, False) for name in ("is_submodular", "is_monotone"))
    return Custom(function, function.n, *declared)
