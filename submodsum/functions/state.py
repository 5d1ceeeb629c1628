"""The changing side of a set function: the set chosen so far, and the gains from there."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from submodsum.errors import SubmodsumError
from submodsum.functions import handles
from submodsum.functions.checks import as_items
from submodsum.functions.handles import add, add_gains_to, gain, remove
from submodsum.jit import compiled_in_place


class State(Protocol):
    """What `SetFunction.start` returns. A `remove(item)` is optional, and speeds up swaps."""

    def gains(self, items: Any) -> ArrayLike: ...
    def add(self, item: int) -> None: ...


class EvaluatingState:
    """Gains straight from the definition, for a function that has nothing quicker."""

    def __init__(self, function: Callable[[list[int]], float]) -> None:
        self._function = function
        self._chosen: list[int] = []
        self._value: float | None = None

    def gain(self, item: int) -> float:
        """For an item that is not chosen."""
        if self._value is None:
            self._value = self._function(list(self._chosen))
        return self._function([*self._chosen, item]) - self._value

    def gains(self, items: Any) -> np.ndarray:
        chosen, wanted = set(self._chosen), np.asarray(items).tolist()
        return np.array([0 if item in chosen else self.gain(item) for item in wanted], float)

    def add(self, item: int) -> None:
        self._chosen.append(int(item))
        self._value = None

    def remove(self, item: int) -> None:
        self._chosen.remove(item)
        self._value = None


class LinkedState:
    """A state that compiled code can call through `handle`, and Python through the methods."""

    def __init__(self, n: int, table: handles.Table, *keep_alive: object) -> None:
        self.handle, _ = table.buffer_info()
        self._memory = table, keep_alive
        self._is_chosen = np.zeros(n, bool)

    def __reduce__(self) -> Any:
        raise TypeError("A state cannot be copied. Call start() again, and add the same items.")

    def gains(self, items: Any) -> np.ndarray:
        items = as_items(items, len(self._is_chosen))
        is_new = ~self._is_chosen[items]
        gains, new_gains = np.zeros(len(items)), np.zeros(is_new.sum())
        with python_errors():
            _add_gains(self.handle, items[is_new], new_gains)
        gains[is_new] = new_gains
        return gains

    def add(self, item: int) -> None:
        self._set([item], True)

    def add_all(self, items: Any) -> np.ndarray:
        """Add the items in turn, and return the gain of each at its time."""
        return self._set(items, True)

    def remove(self, item: int) -> None:
        self._set([item], False)

    def _set(self, items: Any, is_added: bool) -> np.ndarray:
        items = as_items(items, len(self._is_chosen))
        gains = np.zeros(len(items))
        with python_errors():
            _add_or_remove(self.handle, items, is_added, self._is_chosen, gains)
        return gains


@compiled_in_place
def _add_gains(state: int, items: np.ndarray, totals: np.ndarray) -> None:
    add_gains_to(state, 1.0, items, totals)


@compiled_in_place
def _add_or_remove(
    state: int, items: np.ndarray, is_added: bool, is_chosen: np.ndarray, gains: np.ndarray
) -> None:
    for k, item in enumerate(items):
        if is_added and not is_chosen[item]:
            gains[k] = gain(state, item)
            add(state, item)
        elif is_chosen[item] and not is_added:
            remove(state, item)
        is_chosen[item] = is_added


def link_compiled(
    n: int, fields: tuple[Any, ...], parts: Sequence[LinkedState] = ()
) -> LinkedState:
    """Compile a named tuple that has the methods `gain(item)`, `add(item)` and `remove(item)`.

    Its fields are numbers, or contiguous vectors and matrices. The methods allocate nothing.
    `parts` are the states whose handles it holds.
    """
    return LinkedState(n, handles.table_of_fields(fields), fields, parts)


def link_python(n: int, start: Callable[[], State], name: str) -> LinkedState:
    """Let compiled code call a state that is written in Python."""
    entry = handles.PythonEntry(_Callback(start, name))
    return LinkedState(n, handles.table_of_callback(entry), entry)


_failure = threading.local()


@contextmanager
def python_errors() -> Iterator[None]:
    """Raise what a Python state raised within, since no exception can cross compiled code."""
    yield
    if (error := vars(_failure).pop("error", None)) is not None:
        raise error


class _Callback:
    def __init__(self, start: Callable[[], State], name: str) -> None:
        self.start, self.name = start, name
        self.state: State | None = start()
        self.chosen: list[int] = []

    def __call__(
        self, _: int, operation: int, item: int, weight: float, items: Any, totals: Any
    ) -> float:
        if hasattr(_failure, "error"):
            return -math.inf  # nothing is worth choosing any more, so the optimizer winds down
        try:
            if operation == handles.GAIN:
                state = self.current()
                gained = float(state.gain(item)) if isinstance(state, EvaluatingState) else math.nan
                return gained if gained < math.inf else self.gains(np.array([item]))[0]
            if operation == handles.ADD:
                self.current().add(item)
                self.chosen.append(item)
            elif operation == handles.REMOVE:
                self.chosen.remove(item)
                if hasattr(self.state, "remove"):
                    self.state.remove(item)  # type: ignore[union-attr]
                else:
                    self.state = None
            elif item:
                batch, sums = (np.ctypeslib.as_array(p, (item,)) for p in (items, totals))
                sums += weight * self.gains(batch.copy())
        except BaseException as error:
            _failure.error = error
        return -math.inf

    def current(self) -> State:
        if self.state is None:
            self.state = self.start()
            for item in self.chosen:
                self.state.add(item)
        return self.state

    def gains(self, items: np.ndarray) -> np.ndarray:
        gains = np.asarray(self.current().gains(items), float)
        if gains.shape != items.shape or not (gains < math.inf).all():
            raise SubmodsumError(
                f"{self.name} gave the gains {gains} for the items {items}, with {self.chosen} "
                "chosen. It must give one number for each item, and neither NaN nor +infinity."
            )
        return gains
