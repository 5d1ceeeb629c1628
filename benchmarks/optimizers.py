"""Set functions and optimizers: beside apricot and submodlib, on real optima, and at scale.

Each time is construction plus `maximize` with the default method. Data are simulated, except for
the videos of ILS-SUMM. A peer runs with its quickest optimizer that is valid for the function.
"""

import functools
import multiprocessing
import statistics
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from harness import Row, Setting, Timing, run, time_call, time_process
from numba.core import event
from peer_cases import CASES, Inputs, run_apricot, run_submodlib, simulate_features

import submodsum as ss
from submodsum.functions.memory import available_bytes

TIME_LIMIT = 120  # seconds for one case
SUBMODLIB_BYTES = {False: 60, True: 160}  # per entry of a given kernel, and of one that it makes
SUBMODLIB_MEMORY_SHARE = 0.5

inputs_of = functools.lru_cache(1)(Inputs)


def measure(setting: Setting) -> Iterator[Row]:
    yield from beside_peers(setting)
    yield real_optima(setting)
    yield from at_scale(setting)


def beside_peers(setting: Setting) -> Iterator[Row]:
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


def real_optima(setting: Setting) -> Row:
    """The knapsack-median problems of ILS-SUMM, whose optima are proven."""
    shares: dict[str, list[float]] = {"auto": [], "lazy": []}
    slowest = 0.0
    for path in sorted(setting.shared.glob("data/ilssumm/*/*/optimal_total_distance.npy")):
        rows, lengths, stored = (
            np.load(path.with_name(f"{name}.npy"))
            for name in ("shots_features", "shots_durations", "optimal_representative_points")
        )
        for method, reached in shares.items():
            job = functools.partial(medians, rows, lengths, stored, method, setting.seed)
            if not reached:
                job()
            started = time.perf_counter()
            items = job()
            slowest = max(slowest, time.perf_counter() - started)
            reached.append(np.load(path) / ss.distance_matrix(rows)[items].min(axis=0).sum())
    parts = (f"{name} {np.mean(s):.4f}, worst {min(s):.4f}" for name, s in shares.items() if s)
    name = f"ILS-SUMM, slowest of {len(shares['auto'])} videos"
    return Row(name, Timing(slowest), note="optimum / distance: " + "; ".join(parts))


def medians(rows, lengths, stored, method: str, seed: int) -> list[int]:
    f = ss.FacilityLocation.from_features(rows, "euclidean")
    return ss.maximize(f, lengths[stored].sum(), lengths, method, seed=seed).items


def at_scale(setting: Setting) -> Iterator[Row]:
    shrink = 10 if setting.quick else 1
    for job, n in (select_by_features, 1_000_000), (select_by_neighbours, 200_000):
        job(simulate_features(300, np.random.default_rng(0)), 10)
        large, small = (
            time_process(sys.executable, __file__, job.__name__, size, setting.seed)
            for size in (n // shrink, n // shrink // 10)
        )
        name = f"{job.__name__.replace('_', ' ')}, 1,000 of {n // shrink:,}"
        yield Row(name, large, smaller=small, note="whole process")

    # The budget keeps its share of the rows, and so the neighbours keep their number.
    rows = simulate_features(20_000 // (1 + 3 * setting.quick), np.random.default_rng(setting.seed))
    k, dense = len(rows) // 200, ss.FacilityLocation.from_features(rows, "rbf", gamma=1)
    make = functools.partial(ss.FacilityLocation.from_features, metric="rbf", gamma=1)
    jobs = {"neighbours": lambda: select_by_neighbours(rows, k)} | _other_ways(make, rows, k, dense)
    yield from _losses("facility location", dense, k, jobs)
    whole = ss.FeatureBased(rows)
    yield from _losses("feature-based", whole, k, _other_ways(ss.FeatureBased, rows, k, whole))


def _other_ways(make, rows: np.ndarray, k: int, whole: ss.SetFunction) -> dict:
    def streamed() -> ss.Selection:
        stream = ss.Stream(make, k)
        for batch in np.array_split(rows, 10):
            stream.add(batch)
        return stream.selection()

    return {
        "lazier": lambda: ss.maximize(whole, k, method="lazier"),
        "10 shards": lambda: ss.maximize_shards(make, np.array_split(rows, 10), k, workers=1),
        "10 batches": streamed,
    }


def _losses(name: str, dense: ss.SetFunction, k: int, jobs: dict) -> Iterator[Row]:
    best = ss.maximize(dense, k).value
    by_chance = np.mean(
        [dense(np.random.default_rng(s).choice(dense.n, k, False)) for s in range(5)]
    )
    for way, job in jobs.items():
        lost = 1 - dense(job().items) / best
        note = (
            f"loses {lost:.2%} against the dense run (a random choice {1 - by_chance / best:.1%})"
        )
        row = Row(f"{name}, {k} of {dense.n:,}, {way}", time_call(job, 1, warm_up=False))
        yield replace(row, note=note)


def select_by_features(rows: np.ndarray, k: int) -> ss.Selection:
    return ss.maximize(ss.FeatureBased(rows), k)


def select_by_neighbours(rows: np.ndarray, k: int) -> ss.Selection:
    options = {"gamma": 1, "n_neighbors": 100, "dtype": "float32"}
    return ss.maximize(ss.FacilityLocation.from_features(rows, "rbf", **options), k)


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1].startswith("select_"):  # one job, in a process of its own
        name, size, seed = sys.argv[1:]
        globals()[name](simulate_features(int(size), np.random.default_rng(int(seed))), 1000)
    else:
        run(measure)
