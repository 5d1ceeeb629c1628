"""What a user would run without us: a library's method, or the textbook's in vectorized NumPy."""

import heapq
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from peer_cases.inputs import COLUMNS, simulate_features

import submodsum as ss

CHOSEN = 100


class Race(NamedTuple):
    name: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    baseline_name: str
    value: Callable[[Any], float] | None = None  # of either's answer


class Data:
    """n rows for the jobs on all pairs, and ten times the items and picks for the linear ones."""

    def __init__(self, n: int, seed: int) -> None:
        rng = np.random.default_rng(seed)
        self.n, self.rows = n, simulate_features(n, rng)
        self.kernel = ss.similarity_kernel(self.rows, "rbf", gamma=1).T
        self.scores, self.costs = rng.random(10 * n), rng.integers(1, 100, 10 * n)
        self.labels, self.times = np.arange(10 * n) // 5, rng.random(n)


def races(data: Data) -> Iterator[Race]:
    yield from functions(data)
    yield from methods(data)
    yield from methods_of_peers(data)
    yield from kernels(data)


def race(name, make, theirs, baseline_name, budget=CHOSEN, **options) -> Race:
    """Our time is that of `make()` and `maximize`."""
    name = f"{name}, {make().n:,}"
    return Race(
        name, lambda: ss.maximize(make(), budget, **options).items, theirs, baseline_name, make()
    )


def functions(d: Data) -> Iterator[Race]:
    def clustered():
        best = np.zeros(d.labels[-1] + 1)
        for item in greedy(lambda: d.scores - best[d.labels]):
            best[d.labels[item]] = d.scores[item]
            yield item

    def events():
        gains = d.scores[d.labels]
        for item in greedy(gains.copy):
            gains[d.labels == d.labels[item]] += 2 * d.scores[d.labels[item]]
            yield item

    def diverse():
        units, ties = d.rows / np.linalg.norm(d.rows, axis=1)[:, None], np.zeros(d.n)
        for item in greedy(lambda: -ties):
            near = slice(max(item - 20, 0), item + 21)
            ties[near] += units[near] @ units[item]
            yield item

    def representative():
        sizes = (d.rows**2).sum(axis=1)
        squares = sizes[:, None] + sizes - 2 * d.rows @ d.rows.T
        return serving((squares.max() - squares).__getitem__, d.n)

    def evenly():
        return serving(lambda item: 1 - abs(d.times - d.times[item]), d.n)

    def root(items):
        return np.sqrt(d.rows[items].sum(axis=0)).sum()

    def custom():
        chosen, value = [], 0.0
        for item in lazily(lambda item: root([*chosen, item]) - value, d.n):  # noqa: B023
            chosen.append(item)
            value = root(chosen)
            yield item

    for name, make, steps, way in [
        ("ClusteredDiversity", lambda: ss.ClusteredDiversity(d.labels, d.scores), clustered, ""),
        (
            "MegaEventContinuity",
            lambda: ss.MegaEventContinuity(d.labels, d.scores[: 2 * d.n]),
            events,
            "",
        ),
        ("DiversityReward", lambda: ss.DiversityReward(d.rows), diverse, ""),
        (
            "RepresentativenessReward",
            lambda: ss.RepresentativenessReward(d.rows),
            representative,
            "lazy ",
        ),
        ("TemporalUniformity", lambda: ss.TemporalUniformity(d.times), evenly, "lazy "),
        ("a function in Python", lambda: ss.Custom(root, d.n, True, True), custom, "lazy "),
    ]:
        k = CHOSEN * make().n // d.n
        theirs = lambda steps=steps, k=k: list(itertools.islice(steps(), k))  # noqa: E731
        yield race(name, make, theirs, f"{way}greedy in NumPy", k, method="groups")


def greedy(all_gains: Callable[[], np.ndarray]) -> Iterator[int]:
    chosen: list[int] = []
    while True:
        gains = all_gains()
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        yield chosen[-1]


def lazily(gain: Callable[[int], float], n: int) -> Iterator[int]:
    queue = [(-np.inf, item) for item in range(n)]
    while queue:
        item = queue[0][1]
        heapq.heapreplace(queue, (-gain(item), item))
        if queue[0][1] == item:
            yield heapq.heappop(queue)[1]


def serving(offers_of: Callable[[int], np.ndarray], n: int) -> Iterator[int]:
    best = np.zeros(n)
    for item in lazily(lambda item: np.maximum(offers_of(item) - best, 0).sum(), n):
        np.maximum(best, offers_of(item), out=best)
        yield item


def methods(d: Data) -> Iterator[Race]:
    small, k = d.kernel[: d.n // 5, : d.n // 5].copy(), CHOSEN // 5
    degrees = lambda: d.kernel.sum(axis=0) - d.kernel.diagonal()  # noqa: E731

    def swapped():
        chosen, has_improved = (
            list(itertools.islice(serving(small.__getitem__, len(small)), k)),
            True,
        )
        while has_improved:
            has_improved = False
            for place, item in enumerate(chosen):
                rest = small[chosen[:place] + chosen[place + 1 :]].max(axis=0)
                values = np.maximum(small, rest).sum(axis=1)
                if values.max() > values[item] * (1 + 1e-12):
                    chosen[place], has_improved = int(values.argmax()), True
        return chosen

    def packed():
        best, is_taken = np.zeros(d.n + 1), np.zeros((len(d.costs), d.n + 1), bool)
        for item, cost in enumerate(d.costs):
            taking = best[:-cost] + d.scores[item]
            is_taken[item, cost:] = taking > best[cost:]
            np.maximum(best[cost:], taking, out=best[cost:])
        room, chosen = d.n, []
        for item in reversed(range(len(d.costs))):
            if is_taken[item, room]:
                chosen.append(item)
                room -= d.costs[item]
        return chosen

    def by_roots(is_done, kinds=None):
        chosen, totals, counts = [], np.zeros(COLUMNS), np.zeros(d.n)

        def gain(item):
            is_full = kinds is not None and counts[kinds[item]] == 2
            return -np.inf if is_full else np.sqrt(totals + d.rows[item]).sum() - value

        value = 0.0
        for item in lazily(gain, d.n):
            chosen.append(item)
            totals += d.rows[item]
            counts[0 if kinds is None else kinds[item]] += 1
            if is_done(chosen, value := np.sqrt(totals).sum()):
                break
        return chosen

    def both_ways():
        rng, chosen = np.random.default_rng(0), []
        adding = degrees()
        dropping = adding.copy()
        for item in range(d.n):
            for_it, against_it = max(adding[item], 0), max(dropping[item], 0)
            is_kept = rng.random() * (for_it + against_it) <= for_it
            (adding if is_kept else dropping)[item:] -= 2 * d.kernel[item, item:]
            chosen += [item] * bool(is_kept)
        return chosen

    def at_random():
        rng, chosen, gains = np.random.default_rng(0), [], degrees()
        for rank in rng.integers(CHOSEN, size=CHOSEN):
            chosen.append(item := np.argpartition(-gains, rank)[rank])
            gains -= 2 * d.kernel[item]
            gains[item] = -np.inf
        return chosen

    facilities, cut = lambda: ss.FacilityLocation(small), lambda: ss.GraphCut(d.kernel)
    features, kinds = lambda: ss.FeatureBased(d.rows), np.arange(d.n) % CHOSEN
    yield race("swap", facilities, swapped, "swaps in NumPy", k, method="swap")
    yield race("local", facilities, swapped, "swaps in NumPy", k, method="local", effort=0.1)
    yield race(
        "knapsack",
        lambda: ss.Modular(d.scores),
        packed,
        "a table in NumPy",
        d.n,
        costs=d.costs,
        method="knapsack",
    )
    yield race("double-greedy", cut, both_ways, "the same in NumPy", d.n, method="double-greedy")
    yield race("random-greedy", cut, at_random, "the same in NumPy", method="random-greedy")
    yield race(
        "lazy under limits",
        features,
        lambda: by_roots(lambda chosen, _: len(chosen) == CHOSEN, kinds),
        "the same in NumPy",
        method="lazy",
        limits=ss.GroupLimits(kinds, 2),
    )
    yield race(
        "two-round",
        features,
        lambda: by_roots(lambda chosen, _: len(chosen) == CHOSEN),
        "lazy greedy in NumPy",
        method="two-round",
    )
    yield Race(
        f"cover, {d.n:,}",
        lambda: ss.cover(features(), 300, method="lazy").items,
        lambda: by_roots(lambda _, value: value >= 300),
        "lazy greedy in NumPy",
        lambda items: -len(items),
    )


def methods_of_peers(d: Data) -> Iterator[Race]:
    from apricot import FeatureBasedSelection
    from submodlib import FeatureBasedFunction
    from submodlib_cpp import FeatureBased

    def by_submodlib(optimizer):
        f = FeatureBasedFunction(d.n, d.rows, COLUMNS, False, mode=FeatureBased.squareRoot)
        return [
            item for item, _ in f.maximize(CHOSEN, optimizer, epsilon=0.01, show_progress=False)
        ]

    for method, theirs, peer in [
        ("stochastic", lambda: by_submodlib("StochasticGreedy"), "submodlib"),
        ("lazier", lambda: by_submodlib("LazierThanLazyGreedy"), "submodlib"),
        ("sieve", lambda: FeatureBasedSelection(CHOSEN).partial_fit(d.rows).ranking, "apricot"),
    ]:
        yield race(method, lambda: ss.FeatureBased(d.rows), theirs, peer, method=method)


def kernels(d: Data) -> Iterator[Race]:
    from sklearn.metrics import pairwise
    from sklearn.neighbors import kneighbors_graph

    many = simulate_features(4 * d.n, np.random.default_rng(d.n), np.float32)
    for name, ours, theirs in [
        (
            f"cosine kernel, {d.n:,}",
            lambda: ss.similarity_kernel(d.rows),
            lambda: pairwise.cosine_similarity(d.rows),
        ),
        (
            f"RBF kernel, {d.n:,}",
            lambda: ss.similarity_kernel(d.rows, "rbf"),
            lambda: pairwise.rbf_kernel(d.rows),
        ),
        (
            f"distances, {d.n:,}",
            lambda: ss.distance_matrix(d.rows),
            lambda: pairwise.euclidean_distances(d.rows),
        ),
        (
            f"100 neighbours, {len(many):,}",
            lambda: ss.similarity_kernel(many, "rbf", n_neighbors=100),
            lambda: kneighbors_graph(many, 100, mode="distance", include_self=True),
        ),
    ]:
        yield Race(name, ours, theirs, "scikit-learn")
