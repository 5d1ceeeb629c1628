"""Work on a large matrix in bands of rows, which threads can share."""

import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

THREADS_FROM = 10**7  # entries


def over_bands(work: Callable[[int], Result], bands: range, entries: int) -> list[Result]:
    """Do the work for each band. A large matrix gets as many threads as BLAS is allowed."""
    if entries < THREADS_FROM:
        return list(map(work, bands))
    cores = max((library["num_threads"] for library in _blas().info()), default=1)
    # BLAS itself would spread only the products, which are the smaller part of the work.
    with _blas().limit(limits=1), ThreadPoolExecutor(cores) as pool:
        return list(pool.map(work, bands))


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
