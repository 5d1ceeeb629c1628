"""How this package compiles with numba: cached on disk, and safe in a read-only folder."""

import contextlib
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them use vector instructions. Infinities still work.
_OPTIONS = {"fastmath": {"reassoc", "nsz"}, "error_model": "numpy", "nogil": True}


def compiled(function: Function) -> Function:
    """Compile a function on its first call, and keep the machine code for later runs."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        with contextlib.suppress(RuntimeError):  # no folder is writable: compile in each run
            dispatcher.enable_caching()
    return cast(Function, dispatcher)


class _FirstCompilation(event.Listener):
    announced = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.announced and module.startswith("submodsum"):
            self.announced = True
            logging.getLogger("submodsum").info("Compiling for this machine; later runs skip this.")

    def on_end(self, ended: event.Event) -> None:
        """Nothing to add."""


event.register("numba:compile", _FirstCompilation())
