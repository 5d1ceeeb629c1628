"""Let the workers of one machine read numba's cache together, but write it one at a time.

numba updates the index of its cache without a lock, so workers that compile at once can file
one's machine code under another's signature. In turn, the first compiles and the rest load.
"""

import contextlib
import fcntl
import threading
from pathlib import Path

from numba.core import event


def compile_in_turn() -> None:
    file = Path(__file__).open("rb")  # noqa: SIM115  (it serves until the worker ends)
    guard, depth = threading.Lock(), 0

    def lock(mode: int) -> None:
        with contextlib.suppress(OSError):  # some file systems have no locks
            fcntl.flock(file, mode)

    class Loading(event.Listener):
        def on_start(self, started: event.Event) -> None:
            nonlocal depth
            with guard:
                if (depth := depth + 1) == 1:
                    lock(fcntl.LOCK_SH)

        def on_end(self, ended: event.Event) -> None:
            nonlocal depth
            with guard:
                if (depth := depth - 1) == 0:
                    lock(fcntl.LOCK_UN)

    class Compiling(event.Listener):
        def on_start(self, started: event.Event) -> None:
            lock(fcntl.LOCK_EX)

        def on_end(self, ended: event.Event) -> None:
            """The lock stays until the code has been saved, which `Loading` sees."""

    event.register("numba:compiler_lock", Loading())
    event.register("numba:compile", Compiling())
