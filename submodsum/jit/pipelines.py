"""Two variants of numba's compiler that give the same machine code in half the time."""

import gc
from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class EntryCompiler(Compiler):
    """For a function that is called from outside. The steps that it uses compile within this."""

    def compile_extra(self, function: Any) -> Any:
        was_collecting = gc.isenabled()
        gc.disable()  # the compiler makes millions of objects, and keeps most
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()

    # CPython keeps frames in blocks of 16 KiB, and asks the system for a block at each call that
    # crosses into one. A frame this large gets a block with room for all of the compiler's calls.
    compile_extra.__code__ = compile_extra.__code__.replace(co_stacksize=2**16)


class StepCompiler(Compiler):
    """For a function that only compiled code calls, and which becomes machine code as part of that.

    numba would make machine code for each step by itself too, with all the steps below it.
    """

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _ForLinking(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _ForLinking(JITCodeLibrary):
    # A step touches no Python objects, so it needs no environment.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        """The caller's module is optimized, with this one in it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
