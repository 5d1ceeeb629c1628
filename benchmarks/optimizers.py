"""Functions and optimizers beside plain baselines, on real optima, and at scale.

Data are simulated, except for the videos of ILS-SUMM. `peers.py` has the functions that apricot and
submodlib have too.
"""

import functools
import sys
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from harness import Row, Setting, Timing, run, time_call, time_process
from optimizer_baselines import Data, races
from peer_cases.inputs import simulate_features

import submodsum as ss


def measure(setting: Setting) -> Iterator[Row]:
    yield from beside_baselines(setting)
    yield real_optima(setting)
    yield from at_scale(setting)


def beside_baselines(setting: Setting) -> Iterator[Row]:
    data = Data(1000 if setting.quick else 5000, setting.seed)
    for race in races(data):
        ours, answer = time_call(race.ours, 2), race.ours()
        started, theirs = time.perf_counter(), race.theirs()
        baseline = Timing(time.perf_counter() - started)
        if baseline.seconds < 0.5:  # else a first call's own costs do not matter
            baseline = time_call(race.theirs, 2, warm_up=False)
        note = ""
        if race.value:
            value = race.value(theirs)
            note = f"value {(race.value(answer) - value) / abs(value):+.2%}"
        yield Row(race.name, ours, baseline, race.baseline_name, note=note)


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
