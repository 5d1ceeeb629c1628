"""How this package compiles with numba: cached on disk, and safe in a read-only folder."""

import contextlib
import functools
import hashlib
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.types.misc import unliteral

from submodsum.jit.pipelines import EntryCompiler, StepCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them use vector instructions. Infinities still work.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "nsz"}, "error_model": "numpy"}
# Counting references to arrays costs more than a cheap gain does. Without it, nothing allocates.
NO_ALLOCATION: dict[str, Any] = OPTIONS | {"_nrt": False}
INNER: dict[str, Any] = NO_ALLOCATION | {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": StepCompiler,
}
INLINED: dict[str, Any] = INNER | {"forceinline": True}


def compiled(function: Function) -> Function:
    """Compile a function on its first call, and keep the machine code for later runs."""
    return _cached(function, OPTIONS)


def compiled_in_place(function: Function) -> Function:
    """Like `compiled`, for a hot loop that works in the arrays it is given and allocates none."""
    return _cached(function, NO_ALLOCATION)


def inner(function: Function) -> Function:
    """A step of compiled code, which allocates nothing and which Python does not call."""
    return _step(function, INNER)


def inlined(function: Function) -> Function:
    """An `inner` step so small that calling it would cost more than doing it."""
    return _step(function, INLINED)


def spliced(function: Function) -> Function:
    """A step that is copied into its caller, which lets it return a view without allocating."""
    return cast(Function, numba.njit(inline="always")(function))


def _step(function: Function, options: dict[str, Any]) -> Function:
    # numba would compile it anew for each constant that a caller passes, such as 0 or True.
    if numba.config.DISABLE_JIT:
        return function
    dispatcher: Any = numba.njit(**options)(function)
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda kinds, named: resolve([*map(unliteral, kinds)], named)
    return cast(Function, dispatcher)


def _cached(function: Function, options: dict[str, Any]) -> Function:
    # numba's cache notices changes to the function's own file only, but it does go by name.
    function.__qualname__ += f"_{source_digest(function.__module__)}"
    compile_ = numba.njit(
        **options, nogil=True, no_cfunc_wrapper=True, pipeline_class=EntryCompiler
    )
    dispatcher = compile_(function)
    if not numba.config.DISABLE_JIT:
        with contextlib.suppress(RuntimeError):  # no folder is writable: compile in each run
            dispatcher.enable_caching()
    return cast(Function, dispatcher)


@functools.cache
def source_digest(module: str) -> str:
    """A digest of a module's source, and of the modules whose compiled code it imports."""
    namespace = vars(sys.modules[module])
    imported = {
        value.__module__
        for value in namespace.values()
        if numba.extending.is_jitted(value) and value.__module__ != module
    }
    parts = [source_digest(other).encode() for other in sorted(imported)]
    files = [*sorted(Path(__file__).parent.glob("*.py")), Path(namespace["__file__"])]
    parts += [file.read_bytes() for file in files]
    return hashlib.sha256(b"".join(parts)).hexdigest()[:10]


class _FirstCompilation(event.Listener):
    announced = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.announced and module.startswith("submodsum"):
            self.announced = True
            logging.getLogger("submodsum").info("Compiling for this machine; later runs skip this.")

    def on_end(self, ended: event.Event) -> None:
        """Nothing to add."""


def _spare_scipy_import() -> None:
    """numba imports scipy.linalg only to see that it is there, which costs every run 0.2 s.

    SciPy is one of our dependencies, so the answer is known. numba still imports it when needed.
    """
    probe = "scipy.linalg.cython_blas"
    if probe not in sys.modules:
        sys.modules[probe] = None  # type: ignore[assignment]
        try:
            from numba.np import arraymath
        finally:
            del sys.modules[probe]
        arraymath._HAVE_BLAS = True


_spare_scipy_import()
event.register("numba:compile", _FirstCompilation())
