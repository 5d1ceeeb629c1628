"""The randomization test, rank correlations, F1 against references, `evaluate` and `report`."""

import itertools
import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Row, Setting, Timing, run, time_call, time_command, time_process
from scipy import stats

import submodsum as ss
from submodsum import metrics
from submodsum.evaluation import Selector, randomization_test
from submodsum.io.datasets import read_tvsum
from submodsum.references.baselines import random_summary

RECIPES = Path(__file__).parents[1] / "recipes"


@dataclass(frozen=True)
class NumpySelector(Selector):
    """The knapsack in NumPy, one row of its table at a time, with no copy that can be spared."""

    def choose(self, means, lengths, capacity):
        n = means.shape[-1]
        rows = zip(
            means.reshape(-1, n), np.broadcast_to(lengths, means.shape).reshape(-1, n), strict=True
        )
        chosen = [self._solve(row.tolist(), sizes.tolist(), capacity) for row, sizes in rows]
        return np.reshape(chosen, means.shape)

    @staticmethod
    def _solve(values, weights, capacity):
        best, take = np.zeros(capacity + 1), np.zeros((len(values), capacity + 1), bool)
        for i, (value, weight) in enumerate(zip(values, weights, strict=True)):
            if 0 < weight <= capacity:
                taking, without = best[: capacity + 1 - weight] + value, best[weight:]
                np.greater(taking, without, out=take[i, weight:])
                np.maximum(taking, without, out=without)
        chosen = np.zeros(len(values), bool)
        for i in reversed(range(len(values))):
            if take[i, capacity]:
                chosen[i] = True
                capacity -= weights[i]
        return chosen


def randomization(setting: Setting, videos) -> Iterator[Row]:
    """Only the knapsack differs between the two sides, and each has one thread."""
    trials, videos = 100, list(videos)[:: 10 if setting.quick else 1]
    for segmentation in ("two-peak", "one-peak", "uniform"):
        found = {}

        def test(selector, segmentation=segmentation, found=found):
            options = {"trials": trials, "selector": selector, "seed": setting.seed, "workers": 1}
            found[selector] = randomization_test(videos, segmentation, **options).f_mean

        ours = time_call(lambda test=test: test(Selector()), repeats=1)
        theirs = time_call(lambda test=test: test(NumpySelector()), repeats=1, warm_up=False)
        np.testing.assert_equal(*found.values())
        note = " ".join(f"{name} {f.mean():.3f}" for name, f in found[Selector()].items())
        name = f"randomization test, {len(videos)} TVSum videos, {segmentation}"
        yield Row(name, ours, theirs, "a NumPy knapsack", note=note)


def rank_correlations(setting: Setting, videos) -> Iterator[Row]:
    tables = [video.user_scores for video in videos][: 5 if setting.quick else None]
    rng = np.random.default_rng(setting.seed)
    scores = [rng.random(table.shape[1]) for table in tables]

    def with_scipy(pairs):
        return np.mean([(stats.kendalltau(*p)[0], stats.spearmanr(*p)[0]) for p in pairs], axis=0)

    jobs = {
        "all pairs of people": (
            lambda: [metrics.human_rank_correlation(table) for table in tables],
            lambda: [with_scipy(itertools.combinations(table, 2)) for table in tables],
        ),
        "a score per frame": (
            lambda: list(map(metrics.rank_correlation, scores, tables)),
            lambda: [
                with_scipy((s, row) for row in t) for s, t in zip(scores, tables, strict=True)
            ],
        ),
    }
    for name, (ours, theirs) in jobs.items():
        expected = []
        baseline = time_call(lambda t=theirs, e=expected: e.extend(t()), repeats=1, warm_up=False)
        np.testing.assert_allclose(ours(), expected, atol=1e-12)
        name = f"tau and rho, {len(tables)} TVSum videos, {name}"
        yield Row(name, time_call(ours), baseline, "scipy.stats on each pair")


def f1_against_references(setting: Setting) -> Iterator[Row]:
    """Two hours at 30 fps in 3,600 shots. The masks are made before the clock starts."""
    rng = np.random.default_rng(setting.seed)
    frames = rng.multinomial(216_000 - 3600, rng.dirichlet(np.full(3600, 4))) + 1
    seconds = frames / 30
    units = [random_summary(seconds, rng.uniform(72, 360), rng) for _ in range(200)]
    masks = [np.isin(np.arange(3600), chosen).repeat(frames) for chosen in units]

    def with_masks(summaries):
        return [[2 * (a & b).sum() / (a.sum() + b.sum()) for b in masks[100:]] for a in summaries]

    def with_counted_masks(summaries):
        count = np.count_nonzero
        return [[2 * count(a & b) / (count(a) + count(b)) for b in masks[100:]] for a in summaries]

    for n in (1, 100):
        np.testing.assert_allclose(
            metrics.f1_table(units[:n], units[100:], seconds), with_counted_masks(masks[:n])
        )
        ours = time_call(lambda n=n: metrics.f1_table(units[:n], units[100:], seconds), repeats=9)
        for name, job in {"mask.sum()": with_masks, "count_nonzero": with_counted_masks}.items():
            theirs = time_call(
                lambda n=n, job=job: job(masks[:n]), repeats=3 if n == 1 else 1, warm_up=False
            )
            yield Row(
                f"F1 of {n} against 100 references, two hours",
                ours,
                theirs,
                f"frame masks by {name}",
            )


def commands(setting: Setting) -> Iterator[Row]:
    timings = {}
    usual = len(ss.read_annotation(setting.simulate("soccer")[0]))
    for n_units in (3600,) if setting.quick else (3600, 36_000):
        [path] = setting.simulate("soccer", scale=n_units / usual)
        annotation, references = ss.read_annotation(path), path.with_name("references.json")
        ss.write_references(ss.generate_references(annotation, seed=setting.seed), references)
        summary, page = setting.scratch / "summary.json", setting.scratch / "report.html"
        summary.write_text(json.dumps(list(range(0, len(annotation), 25))))
        given = (summary, "--annotation", path, "--references", references)
        for command, more in {"evaluate": (), "report": ("-o", page)}.items():
            smaller, timings[command] = timings.get(command), time_command(command, *given, *more)
            note = f"{page.stat().st_size / 1e6:.2f} MB" if more else ""
            name = f"submodsum {command}, {len(annotation)} units, 100 references"
            yield Row(name, timings[command], smaller=smaller, note=note)
        if chromium := shutil.which("chromium"):
            yield from in_browser(page, len(annotation), chromium)


def in_browser(path: Path, n_units: int, chromium: str) -> Iterator[Row]:
    """Each action counts until the frame that shows it has been drawn."""
    from playwright.sync_api import sync_playwright

    actions = {
        "pick a reference": "pick(references[step])",
        "zoom": "timeline.zoomTo(step, duration - 20 * step)",
    }
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        yield Row(f"report of {n_units} units: open", time_call(lambda: page.goto(path.as_uri())))
        for name, action in actions.items():
            seconds = page.evaluate(
                f"""async () => {{
                    const started = performance.now();
                    for (let step = 0; step < 30; step++) {{
                        {action};
                        await new Promise(requestAnimationFrame);
                    }}
                    return (performance.now() - started) / 30_000;
                }}"""
            )
            yield Row(f"report of {n_units} units: {name}", Timing(seconds))


def measure(setting: Setting) -> Iterator[Row]:
    data = setting.shared / "data"
    videos = read_tvsum(data)
    yield from f1_against_references(setting)
    yield from randomization(setting, videos)
    yield from rank_correlations(setting, videos)
    recipe = RECIPES / "reproduce_published.py"
    yield Row(recipe.name, time_process(sys.executable, recipe, data))
    yield from commands(setting)


if __name__ == "__main__":
    run(measure)
