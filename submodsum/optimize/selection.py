"""What an optimizer gives back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Selection:
    """`items` are in the order chosen, each with its gain at the time, and without `initial`.

    `value` is that of the whole set, with `initial`. `method` is what ran. `labels` has the user's
    own name for each of the items, or else their indices again.
    """

    items: list[int]
    gains: list[float]
    value: float
    cost: float
    method: str
    labels: list[Any] = field(default_factory=list, repr=False)
    bound: InitVar[float | Callable[[], float] | None] = None

    def __post_init__(self, bound: float | Callable[[], float] | None) -> None:
        vars(self)["_bound"] = bound

    @property
    def upper_bound(self) -> float | None:
        """A value that no allowed set exceeds, if the function is monotone and submodular.

        It is worked out on first use, and the selection holds on to the function until then. The
        exact methods prove one for every function that they take.
        """
        if callable(bound := vars(self)["_bound"]):
            bound = vars(self)["_bound"] = bound()
        return None if bound is None else max(float(bound), self.value)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_bound": self.upper_bound}  # so that no kernel travels along
