"""Long work: how it reports progress, and how it spreads over workers."""

import contextlib
import functools
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from submodsum.errors import SubmodsumError, require

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""

CONNECT_SECONDS = 10
_PREPARING = threading.Lock()


def no_progress(done: int, total: int) -> None:
    """The default `Progress`: the library itself prints nothing."""


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int | None = None,
    cluster: Any = None,
    threads: bool = False,
    progress: Progress = no_progress,
) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order, as the results come in.

    `workers` is a number of processes, one per core by default; with one, the work stays in this
    process. `threads` uses threads instead, which start at once and copy nothing, and suit work
    that releases the interpreter lock. `cluster` is a Dask scheduler's address, a Dask client, or
    `"local"`. Warnings and the first exception reach the caller as they would from a loop.

    >>> list(parallel_map(abs, [-2, 1], workers=1))
    [2, 1]
    """
    tasks = list(items)
    if workers is not None and workers < 1:
        raise SubmodsumError(f"workers is {workers}. Give 1 or more.")
    progress(0, len(tasks))
    if not tasks or (cluster is None and 1 in (workers, len(tasks))):
        results: Iterator[Result] = map(function, tasks)
    else:
        results = _spread(function, tasks, workers, cluster, threads)
    for done, result in enumerate(results, 1):
        progress(done, len(tasks))
        yield result


def _spread(
    function: Callable[[Item], Result],
    tasks: list[Item],
    workers: int | None,
    cluster: Any,
    threads: bool,
) -> Iterator[Result]:
    import joblib
    from joblib.externals.loky import BrokenProcessPool

    n_jobs = min(workers or joblib.cpu_count(), len(tasks))
    if cluster is None and (threads or n_jobs == 1):
        pool = joblib.Parallel(n_jobs, backend="threading", return_as="generator")
        yield from pool(map(joblib.delayed(function), tasks))
        return
    with contextlib.ExitStack() as stack:
        if cluster is None:
            # loky replaces a worker that has grown, and says so. No work is lost by that.
            warnings.filterwarnings("ignore", "A worker stopped while", module="joblib")
            backend = joblib.parallel_config("loky", n_jobs=n_jobs)
        else:
            client = stack.enter_context(_dask_client(cluster, n_jobs))
            backend = joblib.parallel_config("dask", n_jobs=-1, client=client)
        with backend:
            pool = joblib.Parallel(return_as="generator", batch_size=1)
        parent = os.getpid() if cluster is None else None
        try:
            with _deaf_to_interrupts() if cluster is None else contextlib.nullcontext():
                results = pool(joblib.delayed(_work)(function, t, parent) for t in tasks)
            for result, caught in results:
                for message in caught:
                    warnings.warn(message, stacklevel=3)
                yield result
        except BrokenProcessPool as error:
            raise SubmodsumError(
                "A worker process died, perhaps for lack of memory. Try fewer --workers."
            ) from error


@contextlib.contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Workers that start meanwhile stay so. Their parent stops them, and they print nothing."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(
                signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN)
            )
        yield


def _dask_client(cluster: Any, workers: int) -> contextlib.AbstractContextManager[Any]:
    distributed = require("distributed", "dask")
    if isinstance(cluster, distributed.Client):
        return contextlib.nullcontext(cluster)
    if cluster == "local":
        return distributed.Client(n_workers=workers, threads_per_worker=1, dashboard_address=None)
    try:
        return distributed.Client(cluster, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise SubmodsumError(
            f"No Dask scheduler answers at {cluster}. Give its address, as tcp://HOST:8786."
        ) from error


def _work(
    function: Callable[[Item], Result], task: Item, parent: int | None
) -> tuple[Result, list[Any]]:
    with _PREPARING:  # a Dask worker may run several threads
        _prepare_worker(parent)
    with warnings.catch_warnings(record=True) as caught:
        result = function(task)
    if parent not in (None, os.getpid()):
        _set_imports_aside()
    return result, [warning.message for warning in caught]


@functools.cache
def _set_imports_aside() -> None:
    """What the first task loaded stays, and a worker need not search it for garbage.

    It would on exit, and every second where psutil is not installed.
    """
    gc.freeze()


@functools.cache
def _prepare_worker(parent: int | None) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if sys.platform != "win32":
        from submodsum.compile_lock import compile_in_turn

        compile_in_turn()
        if parent not in (None, os.getpid()):  # else a killed run leaves workers for minutes
            threading.Thread(target=end_with_parent, daemon=True).start()
