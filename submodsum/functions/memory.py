"""Refuse a table that would not fit in memory, before it is allocated."""

import contextlib
import math
import os
from pathlib import Path

from submodsum.errors import SubmodsumError

ALWAYS_FITS = 2**26


def require_memory(n_bytes: float, what: str, way_out: str) -> None:
    if n_bytes > ALWAYS_FITS and n_bytes > (available := available_bytes()):
        raise SubmodsumError(
            f"{what} needs {format_bytes(n_bytes)}, but {format_bytes(available)} of memory is "
            f"free. {way_out}"
        )


def available_bytes() -> float:
    """The least of the machine's memory, what Linux can free, and what a container is allowed."""
    limits = [math.inf]
    with contextlib.suppress(AttributeError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(OSError, IndexError):
        free = Path("/proc/meminfo").read_text().split("MemAvailable:")[1].split()[0]
        limits.append(1024 * int(free))
    with contextlib.suppress(OSError, ValueError):  # without a limit, the file says "max"
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limits)


def format_bytes(n_bytes: float) -> str:
    """
    >>> format_bytes(24e6), format_bytes(3.2e9), format_bytes(8e12)
    ('24 MB', '3.2 GB', '8,000 GB')
    """
    amount, unit = (n_bytes / 1e9, "GB") if n_bytes >= 1e9 else (n_bytes / 1e6, "MB")
    return f"{amount:,.0f} {unit}" if amount >= 10 else f"{amount:.1f} {unit}"
