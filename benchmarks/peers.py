"""Every function that we share with apricot or submodlib, beside the faster of them.

Each time is construction plus `maximize` with the default method, on simulated data. A peer runs
with its quickest optimizer that is valid for the function.
"""

import functools
import multiprocessing
import statistics
import time
import warnings
from collections.abc import Iterator

from harness import Row, Setting, Timing, run
from numba.core import event
from peer_cases import CASES
from peer_cases.case import run_apricot, run_submodlib
from peer_cases.inputs import Inputs

import submodsum as ss
from submodsum.functions.memory import available_bytes

TIME_LIMIT = 120  # seconds for one case
SUBMODLIB_BYTES = {False: 60, True: 160}  # per entry of a given kernel, and of one that it makes
SUBMODLIB_MEMORY_SHARE = 0.5

inputs_of = functools.lru_cache(1)(Inputs)


def measure(setting: Setting) -> Iterator[Row]:
    ratios: dict[bool, list[tuple[float, str]]] = {False: [], True: []}
    seconds = {False: 0.0, True: 0.0}
    worker = None
    for n in [1000] if setting.quick else [1000, 5000, 20_000]:
        for number, case in enumerate(CASES):
            worker = worker or multiprocessing.get_context("spawn").Pool(1)
            try:
                row = worker.apply_async(race, (number, n, setting.seed)).get(TIME_LIMIT)
            except multiprocessing.TimeoutError:
                worker.terminate()
                worker, row = None, Row(f"{case.name}, {n:,}", Timing(TIME_LIMIT), note="timed out")
            if row:
                yield row
            if row and row.baseline:
                ratios[case.is_raw].append((row.baseline.seconds / row.ours.seconds, row.name))
                seconds[case.is_raw] += row.ours.seconds
    if worker:
        worker.terminate()
    for is_raw, found in ratios.items():
        mean, (least, where) = statistics.geometric_mean(r for r, _ in found), min(found)
        note = f"{mean:.1f}x faster in geometric mean of {len(found)}; least {least:.1f}x ({where})"
        name = "ALL, from features" if is_raw else "ALL, input given"
        yield Row(name, Timing(seconds[is_raw]), note=note)


def race(number: int, n: int, seed: int) -> Row | None:
    """One case beside the faster peer, or nothing if no peer can run it at this size."""
    warnings.simplefilter("ignore")
    case, inputs = CASES[number], inputs_of(n, seed)
    if n > 1000 and case.is_raw and case.is_square and case.name.endswith(("MI", "CG")):
        return None  # half a minute each, nearly all of it for the kernel of the plain function
    needed = case.is_square * SUBMODLIB_BYTES[case.is_raw] * n**2
    has_room = needed < SUBMODLIB_MEMORY_SHARE * available_bytes()
    peers = {"submodlib": run_submodlib} if case.submodlib and has_room else {}
    peers |= {"apricot": run_apricot} if case.apricot else {}
    if not peers:
        return None
    small = Inputs(400, seed)  # loads the libraries and our machine code
    ss.maximize(case.ours(small), small.budget)
    for name in peers:
        __import__(name)
    if case.is_raw or n > 5000:
        inputs.release()
    case.ours(inputs)  # makes the inputs, as the peers' first call does theirs
    if case.is_square and not case.is_raw and "submodlib" in peers:
        inputs.s  # noqa: B018
    ours, _, best = timed(lambda: ss.maximize(case.ours(inputs), inputs.budget))
    results = {name: timed(functools.partial(job, case, inputs)) for name, job in peers.items()}
    name = min(results, key=lambda name: results[name][0])
    theirs, _, items = results[name]
    value = case.ours(inputs)(items)
    note = f"value {(best.value - value) / abs(value):+.4%}"
    if "apricot" in results:
        spent, compiling, _ = results["apricot"]
        note += f"; apricot compiles for {compiling:.2f} of its {spent:.2f} s"
    title = f"{case.name}{', raw' * case.is_raw}, {n:,}"
    return Row(title, Timing(ours), Timing(theirs), name, note=note)


def timed(job) -> tuple[float, float, object]:
    """The best of up to nine runs in 0.3 s: its seconds, numba's part of them, and the result."""
    runs = []
    while len(runs) < 9 and sum(seconds for seconds, _ in runs) < 0.3:
        compiling = event.TimingListener()
        with event.install_listener("numba:compiler_lock", compiling):
            started = time.perf_counter()
            result = job()
            seconds = time.perf_counter() - started
        runs.append((seconds, compiling.duration if compiling.done else 0.0))
    return *min(runs), result


if __name__ == "__main__":
    run(measure)
