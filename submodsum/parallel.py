"""Long work: how it reports progress, and how it spreads over workers."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


def no_progress(done: int, total: int) -> None:
    """The default `Progress`: the library itself prints nothing."""
